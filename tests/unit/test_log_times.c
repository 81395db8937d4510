/* The fast paths of reading a log's times, against plain ones. */
#include "tests/support/testing.h"

#include <time.h>

#include "base/time/duration.h"
#include "workloads/finish.h"
#include "workloads/peak.h"

TEST(dates_equal_the_c_librarys)
{
    Random random = {1};
    for (int i = 0; i < 200000; i++) {
        time_t seconds = random_between(&random, 0, INT64_C(5000000000));
        char text[32];
        struct tm parts;
        Time time;
        REQUIRE(strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts)));
        REQUIRE(instant_parse(span_of(text), &time) == NUMBER_OK);
        assert_int_equal(time, seconds * SECOND);
    }
}

TEST(impossible_dates_are_refused)
{
    static const char *const dates[] = {
        "2023-02-29T00:00:00", "2100-02-29T00:00:00", "2024-04-31T00:00:00", "2024-13-01T00:00:00",
        "2024-00-10T00:00:00", "2024-01-00T00:00:00", "2024-01-01T25:00:00", "2024-01-01T00:60:00",
        "2024-01-01T00:00:61", "2024-01-01T00-00-00", "2024-01-0xT00:00:00"};
    Time time;
    for (size_t i = 0; i < COUNT_OF(dates); i++)
        assert_int_not_equal(instant_parse(span_of(dates[i]), &time), NUMBER_OK);
}

TEST(a_date_may_be_spelt_in_any_way_that_is_unambiguous)
{
    static const char *const dates[] = {"2024-03-25 19:18:42",
                                        "2024/3/25 19:18:42",
                                        "2024.03.25 19:18:42",
                                        "25/03/2024 19:18:42",
                                        "03/25/2024 7:18:42 PM",
                                        "25 Mar 2024 19:18:42",
                                        "25-MAR-2024 19:18:42",
                                        "March 25, 2024, 7:18:42 pm",
                                        "Mon Mar 25 19:18:42 2024",
                                        "Mon Mar 25 19:18:42 UTC 2024",
                                        "Mon, 25 Mar 2024 21:18:42 +0200",
                                        "20240325T191842Z",
                                        "2024-03-25 20:18:42 GMT+01:00"};
    static const char *const unclear[] = {"01/02/2024",
                                          "25/03/24",
                                          "2024-03",
                                          "25 Mar 24",
                                          "2024-03-25 13:00 PM",
                                          "2024-03-25 19:18:42 CST",
                                          "31/04/2024"};
    Time time;
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        REQUIRE(instant_parse(span_of(dates[i]), &time) == NUMBER_OK);
        assert_int_equal(time, 1711394322 * SECOND);
    }
    for (size_t i = 0; i < COUNT_OF(unclear); i++)
        assert_int_equal(instant_parse(span_of(unclear[i]), &time), NUMBER_MALFORMED);
}

TEST(so_may_a_duration)
{
    static const char *const durations[] = {
        "1 days 01:30:00", "1 day, 1:30:00", "1-01:30", "1+01:30:00",          "1:01:30:00",
        "P1DT1H30M0S",     "PT25.5H",        "1d1h30m", "25 hours 30 minutes", "1530 min"};
    static const char *const unclear[] = {"30:00",        "P1M", "1h30", "30m1h",
                                          "1 days 30:00", "P",   "h",    "1 month"};
    Time time;
    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        REQUIRE(duration_parse(span_of(durations[i]), &time) == NUMBER_OK);
        assert_int_equal(time, 91800 * SECOND);
    }
    for (size_t i = 0; i < COUNT_OF(unclear); i++)
        assert_int_equal(duration_parse(span_of(unclear[i]), &time), NUMBER_MALFORMED);
}

static Time start_of(const Workload *workload, size_t job)
{
    return workload->jobs[job].submit + MAX(workload_detail(workload, job).wait, 0);
}

static int64_t plain_peak(const Workload *workload)
{
    int64_t peak = 0;
    for (size_t i = 0; i < workload->count; i++) {
        int64_t used = 0;
        for (size_t j = 0; j < workload->count; j++) {
            Time since = start_of(workload, i) - start_of(workload, j);
            used += since >= 0 && since < workload->jobs[j].runtime ? workload->jobs[j].cores : 0;
        }
        peak = MAX(peak, used);
    }
    return peak;
}

TEST(the_peak_equals_a_count_at_every_start)
{
    Random random = {2};
    for (int round = 0; round < 300; round++) {
        Error error;
        Workload workload = {0};
        Time unit = random_chance(&random, 50) ? SECOND : 1;
        int64_t span = random_between(&random, 1, 20000);
        for (int64_t i = random_between(&random, 1, 400); i; i--) {
            Job job = {random_between(&random, 0, span) * unit,
                       random_between(&random, 1, 200) * unit,
                       .cores = (int32_t)random_between(&random, 1, 64)};
            JobDetail detail = JOB_DETAIL_NONE;
            detail.wait =
                random_chance(&random, 80) ? random_between(&random, 0, 300) * unit : TIME_NONE;
            REQUIRE(workload_add(&workload, job, round % 4 ? &detail : NULL, &error) == 0);
        }
        REQUIRE(workload_finish(&workload, &error) == 0);
        assert_int_equal(workload_peak_processors(&workload, &error), plain_peak(&workload));
        workload_free(&workload);
    }
}

RUN_TESTS(CASE(a_date_may_be_spelt_in_any_way_that_is_unambiguous), CASE(so_may_a_duration),
          CASE(dates_equal_the_c_librarys), CASE(impossible_dates_are_refused),
          CASE(the_peak_equals_a_count_at_every_start))
