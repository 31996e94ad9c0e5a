#pragma once

#include "json/text.h"

#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// Finds, many bytes at a time, those that end a run of plain text in a JSON string.
namespace mendbench::json {

constexpr bool endsRun(char c)
{
    return c == '"' || c == '\\' || isControl(c);
}

/// A bit for each of the next `Count` bytes, set if it ends a run.
template <size_t Count>
[[gnu::always_inline]] inline uint64_t runEndsIn(const char* bytes)
{
    uint64_t ends = 0;
#ifdef __SSE2__
    using Block = unsigned char __attribute__((vector_size(16)));
#pragma GCC unroll 4
    for (size_t at = 0; at < Count; at += sizeof(Block)) {
        Block block;
        std::memcpy(&block, bytes + at, sizeof block);
        const auto found = (block == '"') | (block == '\\') | (block < ' ');
        ends |= static_cast<uint64_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(found))) << at;
    }
#else
    for (size_t at = 0; at < Count; ++at)
        ends |= static_cast<uint64_t>(endsRun(bytes[at])) << at;
#endif
    return ends;
}

/// The next byte that ends a run, or `end`.
[[gnu::always_inline]] inline const char* runEnd(const char* from, const char* end)
{
    for (; end - from >= 16; from += 16) {
        if (const uint64_t ends = runEndsIn<16>(from))
            return from + std::countr_zero(ends);
    }
    while (from != end && !endsRun(*from))
        ++from;
    return from;
}

} // namespace mendbench::json
