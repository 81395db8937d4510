#include "resources/machine.h"
#include "tests/support/testing.h"
#include "workloads/draws.h"
#include "workloads/finish.h"

TEST(jobs_are_ordered_by_submit_with_ties_in_file_order)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = {seed};
        Workload workload = {0};
        Error error;
        int64_t disorder = seed % 2 ? 5 : 2000; /* one for each way of sorting */
        for (JobId i = 0; i < 1000; i++) {
            Job job = {i / 4 + random_between(&random, 0, disorder) / 4, 1, 1, 1, i};
            REQUIRE(workload_add(&workload, job, &(JobDetail){.wait = i, .extra = NAME_NONE},
                                 &error) == 0);
        }
        REQUIRE(workload_finish(&workload, &error) == 0 && workload.count == 1000);
        for (size_t i = 1; i < workload.count; i++) {
            const Job *job = &workload.jobs[i];
            assert_true(job[-1].submit < job->submit ||
                        (job[-1].submit == job->submit && job[-1].id < job->id));
            assert_int_equal(workload.details[i].wait, job->id);
        }
        workload_free(&workload);
    }
}

TEST(a_job_table_goes_by_column_name)
{
    Workload workload;
    Error error;
    IdBuffer buffer;
    REQUIRE(workload_from_text(
                &workload,
                "\xEF\xBB\xBFRuntime, app ,note,CORES,job_id,submit,fragment,estimate\r\n"
                "1-00:00:01,mg,\"a, \"\"b\"\"\n c\",2.5,'=x,1970-01-01 00:01:00,1,\r\n,,,,,,,\r\n"
                " 5 ,MG,,4,4000000000,1e1,,00:00:09",
                false, &error) == 0);
    assert_int_equal(workload.count, 2);
    assert_int_equal(workload.apps.count, 1);
    assert_string_equal(workload_id_text(&workload, workload.jobs[0].id, &buffer), "4000000000");
    assert_int_equal(workload.jobs[0].estimate, 9 * SECOND);
    assert_int_equal(workload.details[0].fragment, FRAGMENT_NO);
    assert_string_equal(workload_id_text(&workload, workload.jobs[1].id, &buffer), "=x");
    assert_int_equal(workload.jobs[1].submit, 60 * SECOND);
    assert_int_equal(workload.jobs[1].estimate, 86401 * SECOND);
    assert_int_equal(workload.jobs[1].cores, 3);
    assert_int_equal(workload.details[1].fragment, FRAGMENT_YES);
    workload_free(&workload);
}

static Machine machine_of(const char *text, int64_t cores_per_node)
{
    Workload workload;
    Machine machine;
    Error error;
    REQUIRE(workload_from_text(&workload, text, false, &error) == 0);
    REQUIRE(machine_for(&machine, &workload, 0, cores_per_node, &error) == 0);
    workload_free(&workload);
    return machine;
}

#define JOB_OF_24 "1 0 0 10 24 -1 -1 24 -1 -1 1 -1 -1 -1 -1 -1 -1 -1\n"

TEST(the_machine_is_the_header_or_else_the_peak)
{
    assert_int_equal(machine_of("; MaxNodes: 5\n; MaxProcs: 338\n" JOB_OF_24, 4).nodes, 85);
    assert_int_equal(machine_of("; MaxNodes: 5\n" JOB_OF_24, 8).nodes, 5);
    assert_int_equal(machine_of("; MaxNodes: 5\n" JOB_OF_24, 1).source, SIZE_FROM_PEAK);
    /* a runs 0-10, b 10-20 after its wait, c 15-25: an end frees its cores for a start then. */
    Machine peak =
        machine_of("job_id,submit,wait,cores,runtime\na,0,0,8,10\nb,0,10,6,10\nc,15,,3,10\n", 1);
    assert_int_equal(peak.nodes, 9);
    assert_int_equal(peak.source, SIZE_FROM_PEAK);
}

enum { MOST = 1250 };

static size_t pick(size_t count, bool is_mix, double share, int64_t seed, bool *picked)
{
    size_t total = 0;
    pick_jobs(&(Workload){.count = count, .is_mix = is_mix}, share, seed, picked);
    for (size_t i = 0; i < count; i++)
        total += picked[i];
    return total;
}

TEST(a_mix_picks_an_exact_count_and_higher_shares_only_add)
{
    const size_t counts[] = {1, 7, 100, 150, 299, MOST};
    for (size_t c = 0; c < 2 * COUNT_OF(counts); c++) {
        size_t count = counts[c / 2];
        bool before[MOST] = {0};
        bool picked[MOST];
        for (size_t halves = 0; halves <= 200; halves++) {
            size_t total = pick(count, c % 2, (double)halves / 2, 5, picked);
            if (c % 2 || halves % 200 == 0)
                assert_int_equal(total, (count * halves + 100) / 200);
            for (size_t i = 0; i < count; i++)
                assert_true(picked[i] || !before[i]);
            memcpy(before, picked, count);
        }
    }
}

TEST(a_pick_in_a_log_depends_only_on_the_seed_and_position)
{
    bool whole[MOST];
    bool part[MOST];
    pick(MOST, false, 33.3, 9, whole);
    pick(777, false, 33.3, 9, part);
    assert_memory_equal(whole, part, 777);
    pick(MOST, false, 33.3, 10, part);
    assert_memory_not_equal(whole, part, MOST);
}

TEST(every_position_is_picked_with_the_share_as_its_chance)
{
    enum { SEEDS = 20000, JOBS = 120 };
    size_t times[JOBS] = {0};
    size_t total = 0;
    for (int64_t seed = 0; seed < SEEDS; seed++) {
        bool picked[JOBS];
        total += pick(JOBS, false, 20.5, seed, picked);
        for (size_t i = 0; i < JOBS; i++)
            times[i] += picked[i];
    }
    for (size_t i = 0; i < JOBS; i++) /* five standard deviations */
        assert_near((double)times[i] / SEEDS, 0.205, 5 * sqrt(0.205 * 0.795 / SEEDS));
    assert_near((double)total / SEEDS / JOBS, 0.205, 0.001);
}

RUN_TESTS(CASE(jobs_are_ordered_by_submit_with_ties_in_file_order),
          CASE(a_job_table_goes_by_column_name), CASE(the_machine_is_the_header_or_else_the_peak),
          CASE(a_mix_picks_an_exact_count_and_higher_shares_only_add),
          CASE(a_pick_in_a_log_depends_only_on_the_seed_and_position),
          CASE(every_position_is_picked_with_the_share_as_its_chance))
