/* The pieces that durations and dates are both made of. */
#ifndef FRAGSIM_BASE_TIME_TIME_TEXT_H
#define FRAGSIM_BASE_TIME_TIME_TEXT_H

#include <string.h>

#include "base/number.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static inline bool take_digits(Span *text, size_t least, size_t most, int *value)
{
    size_t count = 0;
    for (*value = 0; count < MIN(most, text->size) && is_digit(text->at[count]); count++)
        *value = *value * 10 + (text->at[count] - '0');
    *text = span_after(*text, count);
    return count >= least;
}

/* `SS` or `SS.fff`; 60 is a leap second. */
static inline bool take_seconds(Span *text, Time *time)
{
    Span number = {text->at, 0};
    while (number.size < text->size &&
           (is_digit(text->at[number.size]) || text->at[number.size] == '.'))
        number.size++;
    *text = span_after(*text, number.size);
    return number_parse_scaled(number, SECOND, TIME_LIMIT, time) == NUMBER_OK &&
           *time < MINUTE + SECOND;
}

static inline bool take_hours_and_minutes(Span *text, int *hours, int *minutes)
{
    return take_digits(text, 1, 9, hours) && span_take(text, ":") &&
           take_digits(text, 1, 2, minutes) && *minutes < 60;
}

/* Eight bytes with digits wherever the pattern has a 0, and its other characters elsewhere. Each
 * digit's byte becomes the value of the pair that starts with it. */
static inline bool read_pairs(const char *text, const char *pattern, uint8_t pairs[8])
{
    uint64_t bytes;
    uint64_t model;
    memcpy(&bytes, text, sizeof bytes);
    memcpy(&model, pattern, sizeof model);
    uint64_t marks = (model ^ UINT64_C(0x3030303030303030)) + UINT64_C(0x7F7F7F7F7F7F7F7F);
    uint64_t limits =
        UINT64_C(0x7676767676767676) + (marks >> 7 & UINT64_C(0x0101010101010101)) * 9;
    uint64_t digits = bytes ^ model;
    bytes = digits * 10 + (digits >> 8);
    memcpy(pairs, &bytes, sizeof bytes);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&
           !((digits | (digits + limits)) & UINT64_C(0x8080808080808080));
}

#endif
