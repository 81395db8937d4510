#include "sim/shortcut/sweep.h"

#include "base/os/cpu.h"

#if HAVE_AVX2_PATHS
#include <immintrin.h>
#endif

typedef struct {
    Time next;     /* the first estimated end after the time */
    int64_t nodes; /* that come back at it */
} Sweep;

static Sweep sweep_portable(const Ends *ends, Time time)
{
    Sweep found = {TIME_NEVER, 0};
    for (size_t seat = 0; seat < ends->width; seat++) {
        Time until = ends->until[seat];
        found.nodes += ends->nodes[seat] & -(until == time);
        found.next = MIN(found.next, until | (TIME_NEVER & -(Time)(until <= time)));
    }
    return found;
}

#if HAVE_AVX2_PATHS
/* AVX2 has no minimum of 64-bit integers, but positive doubles are in the order of their bits, and
 * this one, infinity, is beyond every estimated end. Times that do not count become NaN, of which
 * the instruction takes no notice when they come first. */
#define BEYOND_ALL INT64_C(0x7FF0000000000000)

AVX2_FUNCTION static inline __m256d take_four(const Ends *ends, size_t seat, __m256i time,
                                              __m256i *nodes)
{
    __m256i until = _mm256_loadu_si256((const void *)(ends->until + seat));
    __m256i four = _mm256_cvtepi32_epi64(_mm_loadu_si128((const void *)(ends->nodes + seat)));
    __m256i is_now = _mm256_cmpeq_epi64(until, time);
    *nodes = _mm256_add_epi64(*nodes, _mm256_and_si256(four, is_now));
    return _mm256_castsi256_pd(
        _mm256_or_si256(until, _mm256_or_si256(is_now, _mm256_cmpgt_epi64(time, until))));
}

AVX2_FUNCTION static Sweep sweep_vector(const Ends *ends, Time time)
{
    __m256i times = _mm256_set1_epi64x(time);
    __m256i nodes = _mm256_setzero_si256();
    __m256d even = _mm256_castsi256_pd(_mm256_set1_epi64x(BEYOND_ALL));
    __m256d odd = even;
    for (size_t seat = 0; seat < ends->width; seat += LEAST_SEATS)
#pragma GCC unroll 2
        for (size_t part = 0; part < LEAST_SEATS; part += 8) {
            even = _mm256_min_pd(take_four(ends, seat + part, times, &nodes), even);
            odd = _mm256_min_pd(take_four(ends, seat + part + 4, times, &nodes), odd);
        }
    __m256d four = _mm256_min_pd(even, odd);
    __m128d two = _mm_min_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd(four, 1));
    __m128i sums = _mm_add_epi64(_mm256_castsi256_si128(nodes), _mm256_extracti128_si256(nodes, 1));
    return (Sweep){_mm_cvtsi128_si64(_mm_castpd_si128(_mm_min_sd(two, _mm_unpackhi_pd(two, two)))),
                   _mm_cvtsi128_si64(sums) + _mm_extract_epi64(sums, 1)};
}
#else
#define sweep_vector sweep_portable
#endif

bool sweep_for_shadow(const Ends *ends, int32_t lacking, size_t most_sweeps, bool simd,
                      Shadow *found)
{
    for (Time time = 0; most_sweeps--;) {
        Sweep step = (simd ? sweep_vector : sweep_portable)(ends, time);
        if (step.nodes >= lacking) {
            *found = (Shadow){time, (int32_t)step.nodes - lacking, lacking};
            return true;
        }
        lacking -= (int32_t)step.nodes;
        time = step.next;
    }
    return false;
}
