/* A line of up to 128 bytes becomes two bit masks, which check all its characters at once and show
 * where its fields end. Only the fields in use are converted, four or two to a vector. */
#include "workloads/formats/swf/vector.h"

#include "base/os/cpu.h"

#if HAVE_AVX2_PATHS

#include <immintrin.h>
#include <string.h>

#include "workloads/formats/swf/columns.h"
#include "workloads/formats/swf/fields.h"

#define KERNEL static inline __attribute__((always_inline)) AVX2_FUNCTION

__extension__ typedef unsigned __int128 Mask; /* bit i is about byte i of the line */

typedef struct {
    Mask filled;  /* not a blank or a control character */
    Mask foreign; /* not a space, a tab, a digit, a minus or a point; a line ending is the first */
} Masks;

/* Where the fields end. Most logs are set in columns, so it seldom changes from line to line. */
typedef struct {
    Mask ends;
    size_t end[SWF_STATUS + 1];
    size_t lines; /* in a row that had it */
} Layout;

KERNEL uint64_t top_bits(__m256i bytes)
{
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

KERNEL __m256i filled_in(__m256i bytes)
{
    return _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(' '));
}

/* Looks up, by a byte's low four bits, the only character besides a digit that it may be. For
 * digits, '0' is moved to the lowest signed byte, so that one comparison tests the range. */
KERNEL __m256i familiar_in(__m256i bytes)
{
    __m256i others = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', 0, 0, 0, '-', '.', 0));
    __m256i shifted = _mm256_add_epi8(bytes, _mm256_set1_epi8(128 - '0'));
    return _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(others, bytes)),
                           _mm256_cmpgt_epi8(_mm256_set1_epi8(-128 + 10), shifted));
}

KERNEL Mask mask_of(__m256i a, __m256i b, __m256i c, __m256i d)
{
    return (top_bits(a) | top_bits(b) << 32) | (Mask)(top_bits(c) | top_bits(d) << 32) << 64;
}

KERNEL Masks classify(const char *line)
{
    const __m256i *at = (const void *)line;
    __m256i a = _mm256_loadu_si256(at);
    __m256i b = _mm256_loadu_si256(at + 1);
    __m256i c = _mm256_loadu_si256(at + 2);
    __m256i d = _mm256_loadu_si256(at + 3);
    return (Masks){mask_of(filled_in(a), filled_in(b), filled_in(c), filled_in(d)),
                   ~mask_of(familiar_in(a), familiar_in(b), familiar_in(c), familiar_in(d))};
}

KERNEL size_t lowest_bit(Mask mask)
{
    uint64_t low = (uint64_t)mask;
    return low ? _tzcnt_u64(low) : 64 + _tzcnt_u64((uint64_t)(mask >> 64));
}

KERNEL bool adopt_layout(Layout *layout, Mask ends)
{
    if (_mm_popcnt_u64((uint64_t)ends) + _mm_popcnt_u64((uint64_t)(ends >> 64)) < SWF_FIELD_COUNT)
        return false;
    layout->ends = ends;
    layout->lines = 0;
    for (size_t i = 0; i < COUNT_OF(layout->end); i++, ends &= ends - 1)
        layout->end[i] = lowest_bit(ends);
    return true;
}

/* The value of the eight digits in each 64-bit lane; the first is in the lowest byte. */
KERNEL __m256i lane_values(__m256i digits)
{
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    return _mm256_add_epi64(_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)),
                            _mm256_srli_epi64(fours, 32));
}

KERNEL __m128i two_lanes(const char *first_end, const char *second_end)
{
    return _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)(first_end - 8)),
                              _mm_loadl_epi64((const void *)(second_end - 8)));
}

/* Reads four fields of up to seven digits; -1, SWF's "unknown", gives 0. Anything else sets a bit
 * in `unsure`. */
KERNEL __m256i short_fields(__m128i low, __m128i high, uint64_t *unsure)
{
    __m256i bytes = _mm256_set_m128i(high, low);
    __m256i before = _mm256_cmpgt_epi8(_mm256_set1_epi8(' ' + 1), bytes); /* up to the last blank */
    before = _mm256_or_si256(before, _mm256_srli_epi64(before, 8));
    before = _mm256_or_si256(before, _mm256_srli_epi64(before, 16));
    before = _mm256_or_si256(before, _mm256_srli_epi64(before, 32));
    __m256i unknown = _mm256_cmpeq_epi64(_mm256_andnot_si256(before, bytes),
                                         _mm256_set1_epi64x((int64_t)('1' << 8 | '-') << 48));
    __m256i digits = _mm256_andnot_si256(_mm256_or_si256(before, unknown),
                                         _mm256_sub_epi8(bytes, _mm256_set1_epi8('0')));
    *unsure |= top_bits(digits) | (~top_bits(before) & 0x01010101);
    return lane_values(digits);
}

/* Reads the job number and the submit time, of up to 15 digits each. An id is text, so one with a
 * leading zero is for the portable reader to keep as it is. */
KERNEL void long_fields(const char *id_end, const char *submit_end, uint64_t *values,
                        uint64_t *unsure)
{
    __m256i bytes = _mm256_set_m128i(_mm_loadu_si128((const void *)(submit_end - 16)),
                                     _mm_loadu_si128((const void *)(id_end - 16)));
    __m256i before = _mm256_cmpgt_epi8(_mm256_set1_epi8(' ' + 1), bytes);
    before = _mm256_or_si256(before, _mm256_srli_si256(before, 1));
    before = _mm256_or_si256(before, _mm256_srli_si256(before, 2));
    before = _mm256_or_si256(before, _mm256_srli_si256(before, 4));
    before = _mm256_or_si256(before, _mm256_srli_si256(before, 8));
    __m256i digits = _mm256_andnot_si256(before, _mm256_sub_epi8(bytes, _mm256_set1_epi8('0')));
    uint64_t outside = top_bits(before);
    *unsure |=
        top_bits(digits) | (~outside & 0x00010001) | (*(id_end - 16 + _tzcnt_u64(~outside)) == '0');
    __m256i halves = lane_values(digits);
    __m256i whole = _mm256_add_epi64(_mm256_mul_epu32(halves, _mm256_set1_epi64x(100000000)),
                                     _mm256_srli_si256(halves, 8));
    values[0] = (uint64_t)_mm256_extract_epi64(whole, 0);
    values[1] = (uint64_t)_mm256_extract_epi64(whole, 2);
}

/* One digit that does not mark a part, or -1. */
KERNEL bool is_plain_status(const char *end)
{
    return ((end[-2] <= ' ') | ((end[-2] == '-') & (end[-3] <= ' '))) & (end[-1] >= '0') &
           !swf_marks_part(end[-1] - '0');
}

KERNEL bool read_job(const char *line, const size_t *end, Job *job, JobDetail *detail)
{
    uint64_t unsure = !is_plain_status(line + end[SWF_STATUS]);
    uint64_t id_and_submit[2];
    long_fields(line + end[SWF_ID], line + end[SWF_SUBMIT], id_and_submit, &unsure);
    __m256i values =
        short_fields(two_lanes(line + end[SWF_RUNTIME], line + end[SWF_ESTIMATE]),
                     two_lanes(line + end[SWF_REQUESTED], line + end[SWF_ALLOCATED]), &unsure);
    if (detail) {
        __m128i waits = two_lanes(line + end[SWF_WAIT], line + end[SWF_WAIT]);
        Time wait = _mm256_extract_epi64(short_fields(waits, waits, &unsure), 0) * SECOND;
        *detail = JOB_DETAIL_NONE;
        detail->wait = wait;
    }
    if (unsure | (id_and_submit[0] >= JOB_ID_TEXT) | (id_and_submit[1] > TIME_LIMIT / SECOND))
        return false;
    int32_t requested = _mm256_extract_epi32(values, 4);
    int32_t allocated = _mm256_extract_epi32(values, 6);
    *job = (Job){.submit = (Time)id_and_submit[1] * SECOND,
                 .runtime = _mm256_extract_epi64(values, 0) * SECOND,
                 .estimate = _mm256_extract_epi64(values, 1) * SECOND,
                 .cores = requested ? requested : allocated,
                 .id = (JobId)id_and_submit[0]};
    return true;
}

static Span field_after(const char *at)
{
    while (*at <= ' ')
        at++;
    Span field = {at, 1};
    while (at[field.size] > ' ')
        field.size++;
    return field;
}

/* Takes the block's first line as the workload's next job, unless it is not sure of it. */
KERNEL bool take_line(Span *block, Layout *layout, Workload *workload)
{
    const char *line = block->at;
    JobDetail *detail = workload->details ? workload->details + workload->count : NULL;
    Masks masks = classify(line);
    if (!masks.foreign)
        return false;
    const char *ending = line + lowest_bit(masks.foreign);
    Mask filled = masks.filled & (masks.foreign - 1) & ~masks.foreign;
    Mask ends = filled << 1 & ~filled;
    if (*ending == '\r')
        ending++;
    if (*ending != '\n' || (ends != layout->ends && !adopt_layout(layout, ends)) ||
        !read_job(line, layout->end, workload->jobs + workload->count, detail))
        return false;
    if (detail && workload->keeps_users &&
        !workload_name_user(workload, field_after(line + layout->end[SWF_STATUS]), detail))
        return false;
    *block = (Span){ending + 1, block->size - (size_t)(ending + 1 - line)};
    layout->lines++;
    workload->count++;
    return true;
}

enum { RECENT_BITS = 7 };

/* Users who were met lately, by the eight bytes that end with their field. */
typedef struct {
    uint64_t bytes[1 << RECENT_BITS];
    uint32_t users[1 << RECENT_BITS];
} RecentUsers;

/* Where the fields of the status and of the user end in a line. */
typedef struct {
    size_t status, user;
} UserColumn;

/* Gives the details of jobs that were read in columns, whose waits nobody has asked for; and the
 * number of those for which there was memory. */
static size_t name_users(Workload *workload, Span lines, size_t line_size, UserColumn column,
                         RecentUsers *recent)
{
    size_t count = lines.size / line_size;
    for (size_t i = 0; i < count; i++) {
        const char *line = lines.at + i * line_size;
        JobDetail *detail = &workload->details[workload->count + i];
        uint64_t bytes;
        memcpy(&bytes, line + column.user - sizeof bytes, sizeof bytes);
        size_t slot = bytes * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_BITS);
        *detail = JOB_DETAIL_NONE;
        if (recent->bytes[slot] == bytes) {
            detail->user = recent->users[slot];
            continue;
        }
        Span user = field_after(line + column.status);
        if (!workload_name_user(workload, user, detail))
            return i;
        recent->bytes[slot] = user.size < sizeof bytes ? bytes : 0; /* else they may not hold it */
        recent->users[slot] = detail->user;
    }
    return count;
}

static UserColumn learn_user_column(const char *line, size_t status_end, RecentUsers *recent)
{
    Span user = field_after(line + status_end);
    memset(recent->bytes, 0, sizeof recent->bytes);
    return (UserColumn){status_end, (size_t)(user.at - line) + user.size};
}

/* Learning columns costs as much as this many lines, so it waits until as many were alike. */
enum { LINES_TO_LEARN = 8 };

AVX2_FUNCTION size_t swf_vector_read(Span *block, Workload *workload, size_t most)
{
    size_t first = workload->count;
    Span rest = *block;
    Layout layout = {.ends = ~(Mask)0}; /* which no line has */
    SwfColumns columns;
    UserColumn user_column = {0};
    RecentUsers recent; /* cleared with the columns */
    bool needs_waits = workload->details && (workload->keeps_waits || !workload->stated_processors);
    columns.size = 0;
    while (workload->count < first + most && rest.size) {
        const char *line = rest.at;
        if (!take_line(&rest, &layout, workload))
            break;
        size_t size = (size_t)(rest.at - line);
        if (layout.lines == LINES_TO_LEARN && !needs_waits && size <= SWF_LONGEST_LINE) {
            swf_columns_learn(&columns, (Span){line, size}, layout.end);
            if (workload->details)
                user_column = learn_user_column(line, layout.end[SWF_STATUS], &recent);
        }
        if (!columns.size)
            continue;
        size_t count = swf_columns_read(&columns, rest, workload->jobs + workload->count,
                                        first + most - workload->count);
        if (workload->details)
            count = name_users(workload, (Span){rest.at, count * columns.size}, columns.size,
                               user_column, &recent);
        rest = span_after(rest, count * columns.size);
        workload->count += count;
        layout.lines = count ? 0 : layout.lines;
    }
    *block = rest;
    return workload->count - first;
}

#else

size_t swf_vector_read(Span *block, Workload *workload, size_t most)
{
    (void)block;
    (void)workload;
    (void)most;
    return 0;
}

#endif
