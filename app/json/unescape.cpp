#include "json/unescape.h"

#include "json/string_scan.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace mendbench::json {
namespace {

#ifdef __x86_64__

/// For each choice of bytes to keep out of eight, the shuffle that moves them to the front.
constexpr auto gatherings = [] {
    std::array<std::array<uint8_t, 8>, 256> table{};
    for (size_t kept = 0; kept < table.size(); ++kept) {
        for (size_t from = 0, to = 0; from < 8; ++from) {
            if ((kept >> from & 1) != 0)
                table[kept][to++] = from;
        }
    }
    return table;
}();

using Bytes = unsigned char __attribute__((vector_size(32)));

[[gnu::target("avx2")]] uint32_t bitsOf(auto marks)
{
    return _mm256_movemask_epi8(reinterpret_cast<__m256i>(marks));
}

/// Looks each byte of `slots` up in a table of sixteen.
[[gnu::target("avx2")]] Bytes lookUp(const char* table, Bytes slots)
{
    const __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(table)));
    return reinterpret_cast<Bytes>(_mm256_shuffle_epi8(twice, reinterpret_cast<__m256i>(slots)));
}

/// The opposite of bitsOf(): not zero in each byte whose bit is set.
[[gnu::target("avx2")]] Bytes bytesOf(uint32_t bits)
{
    constexpr int64_t each = 0x0101010101010101;
    const __m256i spread =
        _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(bits)), _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
    return reinterpret_cast<Bytes>(spread & _mm256_set1_epi64x(static_cast<int64_t>(0x8040201008040201)));
}

/// Writes those of sixteen bytes whose bit is set, and returns their end.
[[gnu::target("avx2,popcnt"), gnu::always_inline]] inline char* writeKept(char* out, __m128i bytes, uint16_t kept)
{
    const uint8_t low = kept;
    const uint8_t high = kept >> 8;
    _mm_storeu_si64(out, _mm_shuffle_epi8(bytes, _mm_loadu_si64(&gatherings[low])));
    out += std::popcount(low);
    _mm_storeu_si64(out, _mm_shuffle_epi8(_mm_srli_si128(bytes, 8), _mm_loadu_si64(&gatherings[high])));
    return out + std::popcount(high);
}

/// Takes 32 bytes at a time with no branch for each escape, and leaves the last few to the caller.
[[gnu::target("avx2,bmi,bmi2,popcnt")]] Decoding decodeBlocks(Decoding from, const char* end)
{
    // Adding the high half of a byte to it, and halving, gives each of the eight letters of an escape its own place
    // among sixteen.
    static constexpr auto tables = [] {
        std::array<std::array<char, 16>, 2> lettersAndMeanings{};
        lettersAndMeanings[0].fill('n'); // an unused slot must match no byte that leads to it
        for (size_t i = 0; i < escapeLetters.size(); ++i) {
            const int slot = (escapeLetters[i] + (escapeLetters[i] >> 4)) >> 1 & 15;
            lettersAndMeanings[0][slot] = escapeLetters[i];
            lettersAndMeanings[1][slot] = escapeMeanings[i];
        }
        return lettersAndMeanings;
    }();
    auto [at, out] = from;
    uint64_t startsEscaped = 0;
    for (Bytes block; end - at >= ptrdiff_t{sizeof block}; at += sizeof block) {
        std::memcpy(&block, at, sizeof block);
        // In a row of backslashes every second one starts an escape. The borrow of a subtraction runs along each row.
        constexpr uint64_t odd = 0xAAAAAAAAAAAAAAAA;
        const uint64_t backslashes = bitsOf(block == '\\') & ~startsEscaped;
        const uint64_t starts = (((backslashes << 1 | odd) - backslashes) ^ odd) & backslashes;
        const auto escaped = static_cast<uint32_t>(starts << 1 | startsEscaped);

        const Bytes slots = (block + (block >> 4)) >> 1 & 15;
        const uint32_t unusual = escaped & ~bitsOf(lookUp(tables[0].data(), slots) == block);
        const uint32_t stops = (bitsOf((block == '"') | (block < ' ')) & ~escaped) | unusual;
        const auto decoded = reinterpret_cast<__m256i>(bytesOf(escaped) != 0 ? lookUp(tables[1].data(), slots) : block);
        const auto kept = static_cast<uint32_t>(~starts) & ((stops & -stops) - 1);
        out = writeKept(out, _mm256_castsi256_si128(decoded), kept);
        out = writeKept(out, _mm256_extracti128_si256(decoded, 1), kept >> 16);
        if (stops != 0)
            return {at + std::countr_zero(stops) - (escaped >> std::countr_zero(stops) & 1), out};
        startsEscaped = starts >> 31;
    }
    return {at - startsEscaped, out};
}

#endif

} // namespace

Decoding decodeSimpleText(Decoding from, const char* end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("x86-64-v3"))
        from = decodeBlocks(from, end);
#endif
    for (auto [at, out] = from;; at += 2) {
        const char* const stop = runEnd(at, end);
        out = std::copy(at, stop, out);
        at = stop;
        if (end - at < 2 || at[0] != '\\' || meaningOfEscape(at[1]) == '\0')
            return {at, out};
        *out++ = meaningOfEscape(at[1]);
    }
}

} // namespace mendbench::json
