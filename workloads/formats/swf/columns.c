#include "workloads/formats/swf/columns.h"

#include "base/os/cpu.h"

#if HAVE_AVX2_PATHS

#include <immintrin.h>
#include <string.h>

#include "workloads/formats/swf/fields.h"

#define KERNEL static inline __attribute__((always_inline)) AVX2_FUNCTION
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Each holds up to eight digits, so the submit time takes two. The first four may be -1. */
enum { RUNTIME, ESTIMATE, REQUESTED, ALLOCATED, STATUS, ID, SUBMIT_LOW, SUBMIT_HIGH };

/* The low five bits tell the allowed characters apart: a blank is 0, a digit 0x10 and its value,
 * and the low four bits of a minus or a point are above 9. Where a column is wider than its lanes,
 * their first byte has to be a blank. */
static void learn_lane(SwfColumns *columns, size_t lane, size_t from, size_t end, bool is_first)
{
    size_t width = end > from ? end - from : 0;
    uint64_t blank = is_first && width > 8 ? 0xFF : 0;
    uint64_t inside = width >= 8 ? UINT64_MAX : ~(UINT64_MAX >> 8 * width);
    columns->lane_at[lane] = (ptrdiff_t)end - 8;
    columns->lane_bits[lane] = EACH_BYTE(0x1F) & inside;
    columns->lane_value[lane] = EACH_BYTE(0x0F) | blank;
    columns->lane_most[lane] = EACH_BYTE(9) & ~blank;
}

void swf_columns_learn(SwfColumns *columns, Span line, const size_t *end)
{
    static const size_t fields[] = {SWF_RUNTIME, SWF_ESTIMATE, SWF_REQUESTED, SWF_ALLOCATED,
                                    SWF_STATUS};
    bool suits = end[SWF_ID] <= sizeof columns->id && !memchr(line.at, '\t', line.size);
    columns->size = suits ? line.size : 0;
    for (size_t i = 0; i < line.size; i++) {
        columns->blanks[i] = (char)(line.at[i] == '\r' || line.at[i] == '\n' ? line.at[i] : ' ');
        columns->ends[i] = (char)-(i && line.at[i] <= ' ' && line.at[i - 1] > ' ');
    }
    for (size_t i = 0; i < sizeof columns->id; i++)
        columns->id[i] = (char)-(i < end[SWF_ID]);
    for (size_t lane = RUNTIME; lane <= STATUS; lane++)
        learn_lane(columns, lane, end[fields[lane] - 1], end[fields[lane]], true);
    learn_lane(columns, ID, 0, end[SWF_ID], true);
    learn_lane(columns, SUBMIT_LOW, end[SWF_ID], end[SWF_SUBMIT], false);
    learn_lane(columns, SUBMIT_HIGH, end[SWF_ID], MAX(end[SWF_SUBMIT], 8) - 8, true);
}

KERNEL __m256i load(const void *at)
{
    return _mm256_loadu_si256(at);
}

KERNEL __m256i filled_before(const char *at)
{
    return _mm256_cmpgt_epi8(load(at - 1), _mm256_set1_epi8(' '));
}

/* All ones for each of 32 bytes that is in order: it is a blank or part of a number, and a field
 * ends there only if one should. The table gives, by a byte's low four bits, the only part of a
 * number that it may be. */
KERNEL __m256i in_order(const SwfColumns *columns, const char *line, size_t from)
{
    __m256i parts = _mm256_broadcastsi128_si256(
        _mm_setr_epi8('0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 0, 0, 0, '-', '.', 0));
    __m256i bytes = load(line + from);
    __m256i blank = _mm256_cmpeq_epi8(bytes, load(columns->blanks + from));
    __m256i number = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(parts, bytes));
    __m256i ends = _mm256_and_si256(filled_before(line + from), blank);
    return _mm256_andnot_si256(_mm256_xor_si256(ends, load(columns->ends + from)),
                               _mm256_or_si256(blank, number));
}

/* A line has more than 32 bytes; its last vector overlaps the one before. An id is text, so one
 * with a leading zero is not for this path. */
KERNEL __m256i line_in_order(const SwfColumns *columns, const char *line, size_t size)
{
    __m256i zeros = _mm256_cmpeq_epi8(load(line), _mm256_set1_epi8('0'));
    __m256i leading =
        _mm256_and_si256(_mm256_andnot_si256(filled_before(line), zeros), load(columns->id));
    __m256i all = _mm256_andnot_si256(leading, in_order(columns, line, 0));
    if (size > 64)
        all = _mm256_and_si256(all, in_order(columns, line, 32));
    if (size > 96)
        all = _mm256_and_si256(all, in_order(columns, line, 64));
    return _mm256_and_si256(all, in_order(columns, line, size - 32));
}

KERNEL __m256i lane(const SwfColumns *columns, const char *line, size_t index)
{
    return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(line + columns->lane_at[index])));
}

/* Gives four lanes as pairs of numbers of four digits, with 0 for -1 where `unknown` allows that.
 * Any other sign or point sets bytes of `unsure`. */
KERNEL __m256i four_lanes(const SwfColumns *columns, const char *line, size_t first,
                          __m256i unknown, __m256i *unsure)
{
    __m256i low =
        _mm256_blend_epi32(lane(columns, line, first), lane(columns, line, first + 1), 0x0C);
    __m256i high =
        _mm256_blend_epi32(lane(columns, line, first + 2), lane(columns, line, first + 3), 0xC0);
    __m256i bytes =
        _mm256_and_si256(_mm256_blend_epi32(low, high, 0xF0), load(columns->lane_bits + first));
    __m256i digits =
        _mm256_and_si256(_mm256_andnot_si256(_mm256_cmpeq_epi64(bytes, unknown), bytes),
                         load(columns->lane_value + first));
    *unsure = _mm256_or_si256(*unsure, _mm256_cmpgt_epi8(digits, load(columns->lane_most + first)));
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

/* Packing works on each half of a vector, so this is the order in which the values come. */
enum { AT_RUNTIME, AT_ESTIMATE, AT_STATUS, AT_ID, AT_REQUESTED, AT_ALLOCATED, AT_LOW, AT_HIGH };

_Static_assert(sizeof(Job) == 32 && offsetof(Job, estimate) == 16 && offsetof(Job, id) == 28,
               "job_of lays a job out by hand");

KERNEL __m256i pick(__m256i values, int a, int b, int c, int d, int last)
{
    return _mm256_permutevar8x32_epi32(values, _mm256_setr_epi32(a, 0, b, 0, c, 0, d, last));
}

/* Multiplying takes the low half of each 64 bits, and 10^14 is 5^13 times 5 << 14. */
KERNEL __m256i job_of(__m256i values)
{
    __m256i low = pick(values, AT_LOW, AT_RUNTIME, AT_ESTIMATE, AT_REQUESTED, AT_ID);
    __m256i high = pick(values, AT_HIGH, 0, 0, AT_ALLOCATED, 0);
    __m256i lacks_request = _mm256_and_si256(_mm256_cmpeq_epi32(low, _mm256_setzero_si256()),
                                             _mm256_setr_epi64x(0, 0, 0, 1));
    __m256i scaled = _mm256_mul_epu32(high, _mm256_setr_epi64x(5 << 14, 0, 0, 1));
    __m256i job = _mm256_add_epi64(
        _mm256_mul_epu32(low, _mm256_setr_epi64x(SECOND, SECOND, SECOND, 1)),
        _mm256_mul_epu32(scaled,
                         _mm256_or_si256(_mm256_setr_epi64x(1220703125, 0, 0, 0), lacks_request)));
    return _mm256_blend_epi32(job, low, 0x80);
}

KERNEL bool read_line(const SwfColumns *columns, const char *line, size_t size, Job *job)
{
    const int64_t minus_one = (int64_t)(('1' & 0x1F) << 8 | ('-' & 0x1F)) << 48;
    __m256i unsure = _mm256_setzero_si256();
    __m256i first = four_lanes(columns, line, RUNTIME, _mm256_set1_epi64x(minus_one), &unsure);
    __m256i second =
        four_lanes(columns, line, STATUS, _mm256_setr_epi64x(minus_one, -1, -1, -1), &unsure);
    __m256i values =
        _mm256_madd_epi16(_mm256_packus_epi32(first, second), _mm256_set1_epi32(1 << 16 | 10000));
    if (_mm256_movemask_epi8(_mm256_andnot_si256(unsure, line_in_order(columns, line, size))) !=
            -1 ||
        line[size - 1] != '\n' || swf_marks_part(_mm256_extract_epi32(values, AT_STATUS)) ||
        _mm256_extract_epi32(values, AT_HIGH) >= TIME_LIMIT / SECOND / 100000000)
        return false;
    _mm256_storeu_si256((void *)job, job_of(values));
    return true;
}

AVX2_FUNCTION size_t swf_columns_read(const SwfColumns *restrict columns, Span block,
                                      Job *restrict jobs, size_t most)
{
    size_t size = columns->size;
    size_t count = 0;
    const char *line = block.at;
    most = MIN(most, block.size / size);
    for (; count < most && read_line(columns, line, size, &jobs[count]); line += size)
        count++;
    return count;
}

#endif
