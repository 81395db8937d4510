#include "base/digits.h"

#include <stdio.h>

/* Rows of characters, since GCC 15 warns of each string that fills its array without a NUL. */
// clang-format off
#define ROW(a, b, c, d) {a, b, c, d}
// clang-format on
#define TEN(a, b, c) \
    ROW(a, b, c, '0'), ROW(a, b, c, '1'), ROW(a, b, c, '2'), ROW(a, b, c, '3'), ROW(a, b, c, '4'), \
        ROW(a, b, c, '5'), ROW(a, b, c, '6'), ROW(a, b, c, '7'), ROW(a, b, c, '8'), \
        ROW(a, b, c, '9')
#define HUNDRED(a, b) \
    TEN(a, b, '0'), TEN(a, b, '1'), TEN(a, b, '2'), TEN(a, b, '3'), TEN(a, b, '4'), \
        TEN(a, b, '5'), TEN(a, b, '6'), TEN(a, b, '7'), TEN(a, b, '8'), TEN(a, b, '9')
#define THOUSAND(a) \
    HUNDRED(a, '0'), HUNDRED(a, '1'), HUNDRED(a, '2'), HUNDRED(a, '3'), HUNDRED(a, '4'), \
        HUNDRED(a, '5'), HUNDRED(a, '6'), HUNDRED(a, '7'), HUNDRED(a, '8'), HUNDRED(a, '9')

const char digit_quads[10000][4] = {THOUSAND('0'), THOUSAND('1'), THOUSAND('2'), THOUSAND('3'),
                                    THOUSAND('4'), THOUSAND('5'), THOUSAND('6'), THOUSAND('7'),
                                    THOUSAND('8'), THOUSAND('9')};

#define EIGHT_DIGITS 100000000

static char *put_quad(char *at, uint64_t value)
{
    return mempcpy(at, digit_quads[value], 4);
}

static char *put_eight(char *at, uint64_t value)
{
    return put_quad(put_quad(at, value / 10000), value % 10000);
}

static char *put_magnitude(char *at, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return digits_put_integer(at, (int64_t)value);
    return put_eight(digits_put_integer(at, (int64_t)(value / EIGHT_DIGITS)), value % EIGHT_DIGITS);
}

static uint64_t put_sign(char **at, int64_t value)
{
    if (value >= 0)
        return (uint64_t)value;
    *(*at)++ = '-';
    return -(uint64_t)value;
}

char *digits_put_any_integer(char *at, int64_t value)
{
    uint64_t magnitude = put_sign(&at, value);
    return put_magnitude(at, magnitude);
}

/* A point and twelve decimals, which are not all zeros, without the zeros at their end. */
static char *put_decimals(char *at, uint64_t decimals)
{
    *at++ = '.';
    at = put_eight(put_quad(at, decimals / EIGHT_DIGITS), decimals % EIGHT_DIGITS);
    uint64_t last;
    memcpy(&last, at - 8, sizeof last);
    last = le64toh(last) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    if (last)
        return at - __builtin_clzll(last) / 8;
    while (at[-1] == '0')
        at--;
    return at;
}

char *digits_put_any_time(char *at, Time time)
{
    uint64_t magnitude = put_sign(&at, time);
    at = put_magnitude(at, magnitude / SECOND);
    return magnitude % SECOND ? put_decimals(at, magnitude % SECOND * SECOND) : at;
}

enum { SIGNIFICANT = 12, FRACTION_BITS = 52 };

/* From 1 on, a double's fraction is a whole number of 2^-52. Its product with a power of ten is
 * therefore exact in 128 bits, and can be rounded as printf does: a tie goes to the even digit. */
static uint64_t round_fraction(double fraction, uint64_t scale)
{
    Wide exact = (Wide)(int64_t)(fraction * 0x1p52) * (int64_t)scale;
    uint64_t is_odd = (uint64_t)(exact >> FRACTION_BITS) & 1;
    return (uint64_t)((exact + (INT64_C(1) << (FRACTION_BITS - 1)) - 1 + is_odd) >> FRACTION_BITS);
}

char *digits_put_real(char *at, double value)
{
    static const uint64_t tens[SIGNIFICANT] = {1,         10,         100,         1000,
                                               10000,     100000,     1000000,     10000000,
                                               100000000, 1000000000, 10000000000, 100000000000};
    if (!(value >= 1 && value < 1e11) && value != 0)
        return at + snprintf(at, DIGITS_ROOM, "%.12g", value);
    int64_t whole = (int64_t)value;
    char *point = digits_put_integer(at, whole);
    if (value == (double)whole)
        return point;
    uint64_t scale = tens[SIGNIFICANT - (point - at)];
    uint64_t decimals = round_fraction(value - (double)whole, scale);
    if (decimals == scale)
        return digits_put_integer(at, whole + 1);
    return decimals ? put_decimals(point, decimals * tens[point - at]) : point;
}
