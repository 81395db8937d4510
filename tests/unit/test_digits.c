/* The quick ways to write numbers, against printf. */
#include <inttypes.h>
#include <stdio.h>

#include "base/digits.h"
#include "tests/support/testing.h"

typedef struct {
    char text[DIGITS_ROOM];
} Buffer;

static void assert_wrote(Buffer *buffer, char *end, const char *expected)
{
    *end = '\0';
    assert_string_equal(buffer->text, expected);
}

static void check_integer(int64_t value)
{
    Buffer buffer;
    char expected[32];
    snprintf(expected, sizeof expected, "%" PRId64, value);
    assert_wrote(&buffer, digits_put_integer(buffer.text, value), expected);
    assert_wrote(&buffer, digits_put_count(buffer.text, value), expected);
}

static void check_time(Time time)
{
    Buffer buffer;
    char expected[32];
    int size = snprintf(expected, sizeof expected, "%s%" PRId64 ".%06" PRId64, time < 0 ? "-" : "",
                        imaxabs(time / SECOND), imaxabs(time % SECOND));
    while (expected[size - 1] == '0')
        size--;
    expected[size - (expected[size - 1] == '.')] = '\0';
    assert_wrote(&buffer, digits_put_time(buffer.text, time), expected);
}

static void check_real(double value)
{
    Buffer buffer;
    char expected[32];
    snprintf(expected, sizeof expected, "%.12g", value);
    assert_wrote(&buffer, digits_put_real(buffer.text, value), expected);
}

static int64_t of_any_length(Random *random)
{
    return random_between(random, 0, INT64_MAX >> random_between(random, 1, 62));
}

TEST(integers_and_times_are_written_as_printf_does)
{
    Random random = {1};
    for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10)
        for (int64_t value = 10 * power - 1; value <= 10 * power + 1; value++) {
            check_integer(value);
            check_time(value);
        }
    check_integer(INT64_MIN);
    check_integer(INT64_MAX);
    check_time(INT64_MIN);
    check_time(INT64_MAX);
    for (size_t i = 0; i < SEEDS(100000); i++) {
        int64_t value = of_any_length(&random) * (i % 8 ? 1 : -1);
        check_integer(value);
        check_time(value);
        check_time(value - value % (i % 2 ? SECOND : 1000));
    }
}

TEST(reals_are_written_as_printf_does)
{
    static const double odd[] = {0, -1.5, 0.25, 1e-7, 1e300, -1.23456789012345e-300, INFINITY, NAN};
    Random random = {2};
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        check_real(odd[i]);
    for (size_t i = 0; i < SEEDS(100000); i++) {
        double power = pow(10, (double)random_between(&random, 0, 13));
        check_real((double)of_any_length(&random) / (double)(1 + of_any_length(&random)));
        /* Just beside a power of ten or a whole number, rounding carries or leaves only zeros. */
        double beside = 1 + (double)random_between(&random, -200, 200) * 1e-13;
        check_real(power * beside);
        check_real((double)random_between(&random, 1, 99999) * beside);
        /* Few bits give few decimals, and so exact ties. */
        check_real(floor(power) + (double)random_between(&random, 0, 99999) /
                                      (double)(1 << random_between(&random, 1, 14)));
    }
}

TEST(characters_are_counted_in_text_of_any_length)
{
    Random random = {3};
    char text[1500];
    for (size_t round = 0; round < 300; round++) {
        size_t size = (size_t)random_between(&random, 0, sizeof text);
        size_t count = 0;
        for (size_t i = 0; i < size; i++)
            count += (text[i] = random_chance(&random, (int)round % 101) ? '\n' : 'x') == '\n';
        assert_int_equal(span_count((Span){text, size}, '\n'), count);
    }
}

RUN_TESTS(CASE(integers_and_times_are_written_as_printf_does),
          CASE(reals_are_written_as_printf_does),
          CASE(characters_are_counted_in_text_of_any_length))
