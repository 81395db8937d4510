/* Each speed-up of the engine against the same replay without it, on workloads that reach it. */
#include <stdio.h>

#include "base/os/cpu.h"
#include "sched/pass.h"
#include "sim/simulation.h"
#include "tests/support/cases.h"

enum { NODES = 256 };

/* An overloaded machine with arrays of like jobs, and estimates far beyond the run times. */
static void make_workload(Workload *workload, uint64_t seed, size_t jobs, int64_t users)
{
    Random random = {seed};
    Error error;
    Job job = {0};
    *workload = (Workload){.keeps_users = true};
    while (workload->count < jobs) {
        JobDetail detail = JOB_DETAIL_NONE;
        char user[16];
        if (!job.cores || random_chance(&random, 60))
            job = (Job){job.submit + random_between(&random, 0, 30) * SECOND, 0,
                        random_between(&random, 1, 30) * 100 * SECOND,
                        .cores = (int32_t)random_between(&random, 1,
                                                         NODES >> random_between(&random, 0, 7))};
        job.runtime = random_between(&random, 1, job.estimate / SECOND) * SECOND;
        snprintf(user, sizeof user, "%d", (int)random_between(&random, 1, users));
        REQUIRE(workload_name_user(workload, span_of(user), &detail));
        REQUIRE(workload_add(workload, job, &detail, &error) == 0);
    }
}

static Schedule scheduled(const Workload *workload, Rules rules)
{
    Schedule schedule;
    Error error;
    rules.simd = cpu_has_vectors();
    REQUIRE(schedule_init(&schedule, workload, (Machine){NODES, .cores_per_node = 1}, (Intake){0},
                          &error) == 0);
    REQUIRE(simulation_run(&(SimSetup){&schedule, .rules = &rules}, &error) == 0);
    return schedule;
}

static void assert_same_schedule(const Workload *workload, Rules fast, Rules plain)
{
    Schedule a = scheduled(workload, fast);
    Schedule b = scheduled(workload, plain);
    assert_memory_equal(a.starts, b.starts, a.count * sizeof *a.starts);
    assert_memory_equal(a.runtimes, b.runtimes, a.count * sizeof *a.runtimes);
    assert_memory_equal(a.start_order, b.start_order, a.count * sizeof *a.start_order);
    assert_true(a.idle_with_queue == b.idle_with_queue && a.checkpoint_time == b.checkpoint_time);
    schedule_free(&a);
    schedule_free(&b);
}

TEST(the_short_cut_gives_the_schedule_of_the_general_loop)
{
    const Policy *policies[] = {&policy_fcfs, &policy_easy, &policy_first_fit};
    for (uint64_t seed = 0; seed < 12; seed++) {
        Workload workload;
        Policy general = *policies[seed % 3];
        Rules fast = {policies[seed % 3], .reservations = 1,
                      .checkpoints = {(Time)(seed % 2) * 250 * SECOND, 7 * SECOND}};
        Rules plain = fast;
        general.shortcut = SHORTCUT_NONE;
        plain.policy = &general;
        make_workload(&workload, seed, 3000, 1);
        assert_same_schedule(&workload, fast, plain);
        workload_free(&workload);
    }
}

static double rank_all_alike(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    (void)jobs;
    return 0;
}

/* Under any order the plan is made afresh in each pass, and this one is that of arrival. */
TEST(a_plan_that_is_kept_equals_one_that_is_made_afresh)
{
    const Order alike = {"alike", .rank = rank_all_alike};
    for (uint64_t seed = 0; seed < SEEDS(12); seed++) {
        Workload workload;
        Rules fast = {&policy_easy, .reservations = 2 + (int64_t)(seed * seed)};
        Rules plain = fast;
        plain.order = plain.backfill_order = &alike;
        make_workload(&workload, seed, 1500, 1);
        assert_same_schedule(&workload, fast, plain);
        workload_free(&workload);
    }
}

/* It promises no bound, so that a search looks at each job. */
static double rank_by_usage_alone(Scheduler *scheduler, const JobRange *jobs)
{
    return usage_now(&scheduler->usages, jobs->user);
}

TEST(fair_share_by_old_keys_equals_a_look_at_every_user)
{
    static const Time half_lives[] = {1, 60 * SECOND, 3600 * SECOND, 604800 * SECOND};
    const Order unbounded = {"unbounded", rank_by_usage_alone, .by_user = true};
    for (uint64_t seed = 0; seed < 8; seed++) {
        Workload workload;
        Rules fast = {&policy_easy, &order_fairshare, &order_fairshare, 1 + (int64_t)seed / 6,
                      .half_life = half_lives[seed % 4]};
        Rules plain = fast;
        plain.order = plain.backfill_order = &unbounded;
        make_workload(&workload, seed, 1200, seed < 4 ? 40 : 400);
        assert_same_schedule(&workload, fast, plain);
        workload_free(&workload);
    }
}

RUN_TESTS(CASE(the_short_cut_gives_the_schedule_of_the_general_loop),
          CASE(a_plan_that_is_kept_equals_one_that_is_made_afresh),
          CASE(fair_share_by_old_keys_equals_a_look_at_every_user))
