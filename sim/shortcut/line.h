/* The short cut's waiting jobs, in order of arrival. The first few hundred stand in the front,
 * where a job's nodes and estimate are rounded to 16 bits each, so that a search looks at 64 jobs
 * in twenty instructions. The rounding keeps their order: it lets through all that fit and a few
 * more, which an exact test then refuses. Jobs that find the front full wait behind it, in a Queue.
 */
#ifndef FRAGSIM_SIM_SHORTCUT_LINE_H
#define FRAGSIM_SIM_SHORTCUT_LINE_H

#include <string.h>

#include "base/os/cpu.h"
#include "sched/queue/queue.h"

#if HAVE_AVX2_PATHS
#include <immintrin.h>
#endif

enum { LINE_WORD = 64, FRONT_WORDS = 8, FRONT_ROOM = LINE_WORD * FRONT_WORDS };

/* The front is empty only if the rest is. */
typedef struct {
    _Alignas(32) int16_t nodes[FRONT_ROOM];
    int16_t estimates[FRONT_ROOM];
    RequestId waiting[FRONT_ROOM];
    const Request *requests;
    size_t in_front;
    size_t back;                 /* the first place that has not been used */
    uint64_t taken[FRONT_WORDS]; /* a bit for each place */
    Queue rest;
} Line;

void line_init(Line *line, const JobTable *table, bool simd);
void line_free(Line *line);

/* The rare cases of the functions that follow them. */
bool line_push_elsewhere(Line *line, RequestId request);
void line_refill(Line *line);
RequestId line_take_from_rest(Line *line, Gap gap);

/* Exact up to 2^14, and then in steps of 1,024, which reach NODE_LIMIT. */
static inline int16_t rounded_nodes(int32_t nodes)
{
    return (int16_t)MIN(nodes, (1 << 14) + (nodes >> 10));
}

/* The exponent and first nine bits of a float, which are in the order of its value. */
static inline int16_t rounded_time(Time time)
{
    float real = (float)(time | 1);
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return (int16_t)((bits >> 14) - (127 << 9));
}

static inline void line_place(Line *line, RequestId request)
{
    size_t place = line->back++;
    line->in_front++;
    line->taken[place / LINE_WORD] |= UINT64_C(1) << place % LINE_WORD;
    line->nodes[place] = rounded_nodes(line->requests[request].nodes);
    line->estimates[place] = rounded_time(line->requests[request].estimate);
    line->waiting[place] = request;
}

/* False when memory ran out. */
static inline bool line_push(Line *line, RequestId request)
{
    if (line->back % LINE_WORD == 0 || line->rest.length)
        return line_push_elsewhere(line, request);
    line_place(line, request);
    return true;
}

/* The place of the first job, of which there must be one. */
static inline size_t line_head(const Line *line)
{
    size_t word = 0;
    while (!line->taken[word])
        word++;
    return word * LINE_WORD + (size_t)__builtin_ctzll(line->taken[word]);
}

static inline void line_remove(Line *line, size_t place)
{
    line->taken[place / LINE_WORD] &= ~(UINT64_C(1) << place % LINE_WORD);
    if (!--line->in_front)
        line_refill(line);
}

#if HAVE_AVX2_PATHS
typedef struct {
    __m256i nodes, spare, length;
} RoundedGap;

AVX2_FUNCTION static inline __m256i unfit_among_16(const Line *line, size_t place, RoundedGap gap)
{
    __m256i estimates = _mm256_load_si256((const void *)(line->estimates + place));
    __m256i most =
        _mm256_blendv_epi8(gap.nodes, gap.spare, _mm256_cmpgt_epi16(estimates, gap.length));
    return _mm256_cmpgt_epi16(_mm256_load_si256((const void *)(line->nodes + place)), most);
}

/* Packing works on each half of a vector, so the quarters have to be put back in order. */
AVX2_FUNCTION static inline uint64_t unfit_among_32(const Line *line, size_t place, RoundedGap gap)
{
    __m256i bytes =
        _mm256_packs_epi16(unfit_among_16(line, place, gap), unfit_among_16(line, place + 16, gap));
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xD8));
}

/* A bit for each of the 64 places from this one on whose job cannot fit. */
AVX2_FUNCTION static inline uint64_t line_unfit(const Line *line, size_t place, Gap gap)
{
    RoundedGap rounded = {_mm256_set1_epi16(rounded_nodes(gap.nodes)),
                          _mm256_set1_epi16(rounded_nodes(gap.spare)),
                          _mm256_set1_epi16(rounded_time(gap.length))};
    return unfit_among_32(line, place, rounded) | unfit_among_32(line, place + 32, rounded) << 32;
}
#else
#define line_unfit(line, place, gap) 0
#endif

/* The place of the first job in the front that fits, or FRONT_ROOM. With `simd`, the caller must be
 * an AVX2_FUNCTION for this to be quick. */
HOT_INLINE size_t line_find(const Line *line, Gap gap, bool simd)
{
    size_t first = 0;
    do {
        uint64_t hopeful =
            line->taken[first / LINE_WORD] & ~(simd ? line_unfit(line, first, gap) : 0);
        for (; hopeful; hopeful &= hopeful - 1) {
            size_t place = first + (size_t)__builtin_ctzll(hopeful);
            const Request *job = &line->requests[line->waiting[place]];
            if (job->nodes <= (job->estimate <= gap.length ? gap.nodes : gap.spare))
                return place;
        }
    } while ((first += LINE_WORD) < line->back);
    return FRONT_ROOM;
}

/* Takes out the first job that fits, or gives NO_REQUEST. */
HOT_INLINE RequestId line_take(Line *line, Gap gap, bool simd)
{
    size_t place = line_find(line, gap, simd);
    if (place == FRONT_ROOM)
        return line->rest.length ? line_take_from_rest(line, gap) : NO_REQUEST;
    RequestId request = line->waiting[place];
    line_remove(line, place);
    return request;
}

/* As line_take, but the job stays. */
HOT_INLINE RequestId line_first_to_fit(Line *line, Gap gap, bool simd)
{
    size_t place = line_find(line, gap, simd);
    if (place != FRONT_ROOM)
        return line->waiting[place];
    return line->rest.length && queue_may_fit(&line->rest, gap.nodes)
               ? queue_find(&line->rest, gap).request
               : NO_REQUEST;
}

/* Of a job that waits: its place in the front, or FRONT_ROOM. The places that were given up are in
 * order of arrival too. */
static inline size_t line_place_of(const Line *line, RequestId request)
{
    size_t place = line_head(line);
    if (line->waiting[place] == request)
        return place;
    for (size_t count = line->back - place; count > 1; count -= count / 2)
        place += line->waiting[place + count / 2] <= request ? count / 2 : 0;
    return line->waiting[place] == request ? place : FRONT_ROOM;
}

/* Takes out any job that waits. */
static inline void line_withdraw(Line *line, RequestId request)
{
    size_t place = line_place_of(line, request);
    if (place == FRONT_ROOM)
        queue_remove(&line->rest, queue_place_of(&line->rest, request));
    else
        line_remove(line, place);
}

/* As line_first_to_fit, passing over one job that waits. False when memory ran out. */
bool line_find_other(Line *line, Gap gap, RequestId passed_over, RequestId *found);

/* False only if every job needs more nodes than this. */
HOT_INLINE bool line_may_fit(Line *line, int32_t nodes, bool simd)
{
    return line_find(line, (Gap){nodes, nodes, 0}, simd) != FRONT_ROOM ||
           (line->rest.length && queue_may_fit(&line->rest, nodes));
}

#endif
