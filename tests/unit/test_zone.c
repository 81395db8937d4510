#include <stdlib.h>
#include <time.h>

#include "base/time/duration.h"
#include "base/time/zone.h"
#include "base/time/zone_rule.h"
#include "tests/support/testing.h"

#define YEAR_2100 INT64_C(4102444800)

static time_t wall_by_c_library(time_t instant)
{
    struct tm parts;
    return instant + localtime_r(&instant, &parts)->tm_gmtoff;
}

/* The earliest reading that is not before the instant is the instant, also in a repeated hour. */
static void expect_instant(const Zone *zone, const char *name, time_t instant)
{
    if (zone_instant(zone, wall_by_c_library(instant) * SECOND, instant * SECOND) !=
        instant * SECOND)
        fail_msg("%s at %lld", name, (long long)instant);
}

/* Each week, and to the second around each change of the clock. */
static void compare_with_c_library(const char *name)
{
    Error error;
    Zone *zone = zone_create(name, &error);
    REQUIRE(zone);
    setenv("TZ", name, true);
    tzset();
    for (time_t low = 0, high; (high = low + 7L * 86400) < YEAR_2100; low = high) {
        time_t offset = wall_by_c_library(low) - low;
        while (high - low > 1 && wall_by_c_library(high) - high != offset) {
            time_t middle = low + (high - low) / 2;
            *(wall_by_c_library(middle) - middle == offset ? &low : &high) = middle;
        }
        expect_instant(zone, name, high - 1);
        expect_instant(zone, name, high);
    }
    zone_destroy(zone);
}

TEST(zones_agree_with_the_c_library)
{
    /* Summer in the south, of half an hour, and as a negative winter; changes at 26:00 and at
     * -1:00; a day left out; no rule at all. */
    static const char *const names[] = {
        "Europe/Berlin",  "America/New_York", "Australia/Lord_Howe", "Europe/Dublin",
        "Asia/Jerusalem", "America/Nuuk",     "Pacific/Apia",        "Africa/Casablanca",
        "Asia/Kathmandu", "America/Santiago", "Pacific/Chatham",     "Etc/GMT+5"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        compare_with_c_library(names[i]);
}

TEST(a_rule_may_count_the_days_of_the_year)
{
    ZoneRule rule;
    REQUIRE(zone_rule_parse(span_of("AAA0BBB,J60/0,59/1"), &rule));
    assert_int_equal(zone_rule_instant(&rule, 0, 2024), 1709251200); /* 1 March */
    assert_int_equal(zone_rule_instant(&rule, 1, 2024), 1709164800); /* 29 February */
    assert_false(zone_rule_parse(span_of("<+0545>-5:45"), &rule));
}

RUN_TESTS(CASE(zones_agree_with_the_c_library), CASE(a_rule_may_count_the_days_of_the_year))
