#pragma once

#include "json/text.h"

#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// Finds, many bytes at a time, the end of white space, or of a run of plain text in a JSON string.
namespace mendbench::json {

constexpr bool endsRun(char c)
{
    return c == '"' || c == '\\' || isControl(c);
}

#ifdef __SSE2__
using Block = unsigned char __attribute__((vector_size(16)));

/// A bit for each byte of a comparison of blocks.
[[gnu::always_inline]] inline uint16_t bitsIn(auto comparison)
{
    return _mm_movemask_epi8(std::bit_cast<__m128i>(comparison));
}
#endif

/// The next byte that ends a run, or `end`. With a `Stride` that most runs fit in, the processor guesses fewer
/// branches.
template <size_t Stride = 16>
[[gnu::always_inline]] inline const char* runEnd(const char* from, const char* end)
{
#ifdef __SSE2__
    for (; end - from >= ptrdiff_t{Stride}; from += Stride) {
        uint64_t ends = 0;
#pragma GCC unroll 4
        for (size_t at = 0; at < Stride; at += sizeof(Block)) {
            Block block;
            std::memcpy(&block, from + at, sizeof block);
            ends |= uint64_t{bitsIn((block == '"') | (block == '\\') | (block < ' '))} << at;
        }
        if (ends != 0)
            return from + std::countr_zero(ends);
    }
    if constexpr (Stride > sizeof(Block))
        return runEnd(from, end);
#endif
    while (from != end && !endsRun(*from))
        ++from;
    return from;
}

/// The next byte that is not white space, or `end`.
[[gnu::always_inline]] inline const char* spaceEnd(const char* from, const char* end)
{
#ifdef __SSE2__
    for (Block block; end - from >= 16; from += 16) {
        std::memcpy(&block, from, sizeof block);
        if (const uint16_t others = ~bitsIn((block == ' ') | (block == '\n') | (block == '\r') | (block == '\t')))
            return from + std::countr_zero(others);
    }
#endif
    while (from != end && isSpace(*from))
        ++from;
    return from;
}

} // namespace mendbench::json
