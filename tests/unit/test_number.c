#include "base/text.h"
#include "base/time/duration.h"
#include "tests/support/testing.h"

typedef NumberStatus (*Parser)(Span, Time *);

static Time parsed(Parser parse, const char *text)
{
    Time time = 0;
    if (parse(span_of(text), &time) != NUMBER_OK)
        fail_msg("'%s' was refused", text);
    return time;
}

static NumberStatus status_of(Parser parse, const char *text)
{
    Time time;
    return parse(span_of(text), &time);
}

TEST(seconds_are_exact_to_the_microsecond)
{
    assert_int_equal(parsed(seconds_parse, "317.62"), 317620000);
    assert_int_equal(parsed(seconds_parse, "99999999999.999999"), INT64_C(99999999999999999));
    assert_int_equal(parsed(seconds_parse, "1.5e3"), 1500000000);
    assert_int_equal(parsed(seconds_parse, "+25E-1"), 2500000);
    assert_int_equal(parsed(seconds_parse, ".5"), 500000);
    assert_int_equal(parsed(seconds_parse, "-1"), -1000000);
    assert_int_equal(parsed(seconds_parse, "0.000000000000000000000000000000001e33"), SECOND);
    assert_int_equal(parsed(seconds_parse, "1000000000000000000000000000000000e-33"), SECOND);
    assert_int_equal(parsed(seconds_parse, "0e99999999999999999999"), 0);
}

TEST(seconds_round_to_the_nearest_microsecond)
{
    assert_int_equal(parsed(seconds_parse, "0.0000005"), 1);
    assert_int_equal(parsed(seconds_parse, "0.00000049999999999999999999999999999"), 0);
    assert_int_equal(parsed(seconds_parse, "9e-8"), 0);
    assert_int_equal(parsed(seconds_parse, "1e-99999999999"), 0);
}

TEST(words_are_not_numbers)
{
    const char *words[] = {"",    "-",    ".",   "e5",    "1e",  "1e+", "nan",
                           "inf", "0x10", "1,5", "1.2.3", "1 2", "--1", "12abc"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_int_equal(status_of(seconds_parse, words[i]), NUMBER_MALFORMED);
}

TEST(times_stop_at_the_limit)
{
    assert_int_equal(parsed(seconds_parse, "1e11"), INT64_C(100000000000000000));
    assert_int_equal(status_of(seconds_parse, "100000000000.000001"), NUMBER_TOO_LARGE);
    assert_int_equal(status_of(seconds_parse, "100000000001"), NUMBER_TOO_LARGE);
    assert_int_equal(status_of(seconds_parse, "1e400"), NUMBER_TOO_LARGE);
    assert_int_equal(status_of(duration_parse, "999999999-00:00:00"), NUMBER_TOO_LARGE);
    assert_int_equal(status_of(duration_parse, "99999999999999999999999999d"), NUMBER_TOO_LARGE);
}

TEST(whole_numbers_may_have_a_point_or_an_exponent)
{
    assert_int_equal(parsed(number_parse_integer, "4.0"), 4);
    assert_int_equal(parsed(number_parse_integer, "1e3"), 1000);
    assert_int_equal(status_of(number_parse_integer, "4.5"), NUMBER_MALFORMED);
    assert_int_equal(status_of(number_parse_integer, "9223372036854775808"), NUMBER_TOO_LARGE);
}

TEST(durations_take_a_clock_or_a_unit)
{
    assert_int_equal(parsed(duration_parse, "01:02:03"), 3723 * SECOND);
    assert_int_equal(parsed(duration_parse, "2-12:00:00.5"), 216000 * SECOND + 500000);
    assert_int_equal(parsed(duration_parse, "100:00:00"), 360000 * SECOND);
    assert_int_equal(parsed(duration_parse, "90m"), 5400 * SECOND);
    assert_int_equal(parsed(duration_parse, "1.5h"), 5400 * SECOND);
    assert_int_equal(parsed(duration_parse, "2d"), 172800 * SECOND);
    assert_int_equal(status_of(duration_parse, "30:00"), NUMBER_MALFORMED);
    assert_int_equal(status_of(duration_parse, "00:61:00"), NUMBER_MALFORMED);
}

/* The expected values are those of `date -u +%s`. */
TEST(dates_count_from_1970_in_utc)
{
    assert_int_equal(parsed(instant_parse, "2024-02-29T12:00:00"), 1709208000 * SECOND);
    assert_int_equal(parsed(instant_parse, "2024-02-29 12:00:00.25Z"),
                     1709208000 * SECOND + 250000);
    assert_int_equal(parsed(instant_parse, "2024-02-29T15:00+03:00"), 1709208000 * SECOND);
    assert_int_equal(parsed(instant_parse, "2024-02-29T06:30:00-0530"), 1709208000 * SECOND);
    assert_int_equal(parsed(instant_parse, "2000-01-01"), 946684800 * SECOND);
    assert_int_equal(status_of(instant_parse, "2023-02-29T12:00:00"), NUMBER_MALFORMED);
    assert_int_equal(status_of(instant_parse, "2024-13-01T12:00:00"), NUMBER_MALFORMED);
    assert_int_equal(status_of(instant_parse, "01/02/2024 12:00"), NUMBER_MALFORMED);
}

TEST(numbers_print_exactly)
{
    Text text = {0};
    const Time times[] = {0, 1, 1500000, -2000010, INT64_C(99999999999999999)};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        text_add_time(&text, times[i]);
        text_add_char(&text, ' ');
    }
    text_add_grouped(&text, 1002003);
    text_add_char(&text, ' ');
    text_add_real(&text, 1.0 / 3);
    text_add_char(&text, ' ');
    text_add_duration(&text, 12600);
    assert_string_equal(
        text.data, "0 0.000001 1.5 -2.00001 99999999999.999999 1,002,003 0.333333333333 3.5 h");
    text_free(&text);
}

RUN_TESTS(CASE(seconds_are_exact_to_the_microsecond),
          CASE(seconds_round_to_the_nearest_microsecond), CASE(words_are_not_numbers),
          CASE(times_stop_at_the_limit), CASE(whole_numbers_may_have_a_point_or_an_exponent),
          CASE(durations_take_a_clock_or_a_unit), CASE(dates_count_from_1970_in_utc),
          CASE(numbers_print_exactly))
