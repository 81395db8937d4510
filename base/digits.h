/* Numbers as text, straight into a buffer. Each function gives the end of what it wrote, and may
 * spoil bytes beyond that: the buffer needs DIGITS_ROOM from where the number starts. */
#ifndef FRAGSIM_BASE_DIGITS_H
#define FRAGSIM_BASE_DIGITS_H

#include <endian.h>
#include <string.h>

#include "base/types.h"

enum { DIGITS_ROOM = 32, DIGITS_SHORT = 100000000 };

/* "0000" to "9999". */
extern const char digit_quads[10000][4];

/* The rare cases of the functions that follow them. */
char *digits_put_any_integer(char *at, int64_t value);
char *digits_put_any_time(char *at, Time time);

static inline uint64_t digits_quad(uint32_t value)
{
    uint32_t quad;
    memcpy(&quad, digit_quads[value], sizeof quad);
    return le32toh(quad);
}

/* Writes the `count` digits of a word, whose first is in the lowest byte, without leading zeros.
 * They are shifted out, because a branch on a number's length would often be mispredicted. */
static inline char *digits_put_word(char *at, uint64_t word, unsigned count)
{
    uint64_t last = UINT64_C(1) << 8 * (count - 1);
    unsigned zeros = (unsigned)__builtin_ctzll((word & UINT64_C(0x0F0F0F0F0F0F0F0F)) | last) / 8;
    word = htole64(word >> 8 * zeros);
    memcpy(at, &word, sizeof word);
    return at + count - zeros;
}

/* For a value below DIGITS_SHORT. */
static inline char *digits_put_short(char *at, uint32_t value)
{
    return digits_put_word(at, digits_quad(value / 10000) | digits_quad(value % 10000) << 32, 8);
}

static inline char *digits_put_integer(char *at, int64_t value)
{
    return (uint64_t)value < DIGITS_SHORT ? digits_put_short(at, (uint32_t)value)
                                          : digits_put_any_integer(at, value);
}

/* The same, but quicker where nearly all values are below 10,000, or nearly none. */
static inline char *digits_put_count(char *at, int64_t value)
{
    return (uint64_t)value < 10000 ? digits_put_word(at, digits_quad((uint32_t)value), 4)
                                   : digits_put_integer(at, value);
}

/* Seconds, exact, without trailing zeros. */
static inline char *digits_put_time(char *at, Time time)
{
    uint64_t seconds = (uint64_t)time / SECOND;
    if (seconds >= DIGITS_SHORT || seconds * SECOND != (uint64_t)time) /* a negative one is large */
        return digits_put_any_time(at, time);
    return digits_put_integer(at, (int64_t)seconds);
}

/* As printf's %.12g, but -0 is 0. */
char *digits_put_real(char *at, double value);

#endif
