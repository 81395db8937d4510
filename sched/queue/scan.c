#include "sched/queue/scan.h"

#include "base/os/cpu.h"

static size_t first_fit_portable(const int32_t *nodes, const Time *estimates, size_t count, Gap gap)
{
    size_t i = 0;
    while (i < count && !gap_holds(gap, nodes[i], estimates[i]))
        i++;
    return i;
}

static int32_t narrowest_portable(const int32_t *nodes, size_t count)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = MIN(least, nodes[i]);
    return least;
}

#if HAVE_AVX2_PATHS

#include <immintrin.h>

AVX2_FUNCTION static inline unsigned wider_than(const int32_t *nodes, int32_t limit)
{
    __m256i eight = _mm256_loadu_si256((const void *)nodes);
    return (unsigned)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpgt_epi32(eight, _mm256_set1_epi32(limit))));
}

AVX2_FUNCTION static inline unsigned longer_than(const Time *estimates, Time limit)
{
    __m256i four = _mm256_loadu_si256((const void *)estimates);
    return (unsigned)_mm256_movemask_pd(
        _mm256_castsi256_pd(_mm256_cmpgt_epi64(four, _mm256_set1_epi64x(limit))));
}

AVX2_FUNCTION static inline unsigned unfit_among_eight(const int32_t *nodes, const Time *estimates,
                                                       Gap gap)
{
    unsigned too_long = longer_than(estimates, gap.length) | longer_than(estimates + 4, gap.length)
                                                                 << 4;
    return wider_than(nodes, gap.spare) & (wider_than(nodes, gap.nodes) | too_long);
}

AVX2_FUNCTION static size_t first_fit_vector(const int32_t *nodes, const Time *estimates,
                                             size_t count, Gap gap)
{
    for (size_t i = 0; i < count; i += SCAN_STEP) {
        uint32_t unfit = 0;
#pragma GCC unroll 4
        for (size_t part = 0; part < SCAN_STEP; part += 8)
            unfit |= unfit_among_eight(nodes + i + part, estimates + i + part, gap) << part;
        if (unfit != UINT32_MAX)
            return i + _tzcnt_u32(~unfit);
    }
    return count;
}

AVX2_FUNCTION static int32_t narrowest_vector(const int32_t *nodes, size_t count)
{
    __m256i eight = _mm256_set1_epi32(INT32_MAX);
    for (size_t i = 0; i < count; i += SCAN_STEP) {
        const __m256i *at = (const void *)(nodes + i);
        eight = _mm256_min_epi32(
            eight, _mm256_min_epi32(
                       _mm256_min_epi32(_mm256_loadu_si256(at), _mm256_loadu_si256(at + 1)),
                       _mm256_min_epi32(_mm256_loadu_si256(at + 2), _mm256_loadu_si256(at + 3))));
    }
    __m128i least =
        _mm_min_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    least = _mm_min_epi32(least, _mm_srli_si128(least, 8));
    return _mm_cvtsi128_si32(_mm_min_epi32(least, _mm_srli_si128(least, 4)));
}

#endif

QueueScan queue_scan_choose(bool simd)
{
#if HAVE_AVX2_PATHS
    if (simd)
        return (QueueScan){first_fit_vector, narrowest_vector};
#else
    (void)simd;
#endif
    return (QueueScan){first_fit_portable, narrowest_portable};
}
