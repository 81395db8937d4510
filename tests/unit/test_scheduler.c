/* The scheduler under a clock of the test's own, which alone knows the run times. */
#include "policies/registry.h"
#include "sched/downtime.h"
#include "sched/pass.h"
#include "tests/support/testing.h"

/* Three jobs on 4 nodes: one of 2 nodes for 100, one of all for 10, and one of 2 for 50. */
static const Request requests[] = {{0, 100, .nodes = 2}, {0, 10, .nodes = 4}, {0, 50, .nodes = 2}};
static const JobTable table = {requests, COUNT_OF(requests), .machine = {4, .cores_per_node = 1}};

static void open_scheduler(Scheduler *scheduler, const Rules *rules)
{
    scheduler_init(scheduler, (SchedulerSettings){&table, .rules = rules});
    REQUIRE(!scheduler->failure);
}

/* A letter for each job: unsubmitted, pending, running or done. */
static void assert_decides(Scheduler *scheduler, const char *expected)
{
    static const char letters[] = {
        [JOB_UNSUBMITTED] = 'u', [JOB_PENDING] = 'p', [JOB_RUNNING] = 'r', [JOB_DONE] = 'd'};
    char states[COUNT_OF(requests) + 1] = "";
    scheduler_decide(scheduler);
    for (RequestId job = 0; job < COUNT_OF(requests); job++)
        states[job] = letters[scheduler_job_state(scheduler, job)];
    assert_null(scheduler->failure);
    assert_string_equal(states, expected);
}

TEST(jobs_pass_through_their_states_beside_an_adopted_one)
{
    const Policy *policies[] = {&policy_easy, &policy_conservative};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        Rules rules = {policies[i], .reservations = 1};
        Scheduler scheduler;
        open_scheduler(&scheduler, &rules);
        assert_true(scheduler_adopt(&scheduler, 0, NULL));
        assert_false(scheduler_adopt(&scheduler, 1, NULL));
        scheduler_submit(&scheduler, 1);
        assert_decides(&scheduler, "rpu");
        /* From 60 on, job 2 would still run at 100, when job 1 is to start. */
        scheduler_advance(&scheduler, 60);
        scheduler_submit(&scheduler, 2);
        assert_decides(&scheduler, "rpp");
        scheduler_advance(&scheduler, 70);
        scheduler_finish(&scheduler, 0);
        assert_decides(&scheduler, "drp");
        assert_int_equal(scheduler_booking(&scheduler, 1)->until, 80);
        scheduler_free(&scheduler);
    }
}

TEST(a_clone_has_the_downtime_and_leaves_the_original_as_it_is)
{
    Rules rules = {&policy_easy, .reservations = 1};
    Booking outage = downtime_booking(0, 30);
    Scheduler original;
    Scheduler clone;
    open_scheduler(&original, &rules);
    open_scheduler(&clone, &rules);
    scheduler_add_nodes(&original, &outage, &(Pool){{0, 4}, .cores = 1}, (NodeRange){3, 4});
    scheduler_take_down(&original, &outage, false);
    assert_true(scheduler_adopt(&original, 0, NULL));
    scheduler_clone_downtime(&clone, &original);
    assert_true(scheduler_adopt(&clone, 0, scheduler_booking(&original, 0)));
    scheduler_submit(&clone, 2);
    assert_decides(&clone, "rup");
    assert_int_equal(scheduler_next_downtime_change(&clone), 30);
    scheduler_advance(&clone, 30);
    scheduler_follow_downtime(&clone);
    assert_decides(&clone, "rur");
    assert_decides(&original, "ruu");
    assert_int_equal(original.free_nodes, 1);
    scheduler_free(&clone);
    scheduler_free(&original);
}

static void reserve_twice(Scheduler *scheduler)
{
    Booking reservations[2];
    scheduler_reserve(scheduler, 1, 0, &reservations[0]);
    scheduler_reserve(scheduler, 2, 0, &reservations[1]);
}

TEST(a_policy_that_holds_more_reservations_than_it_states_is_stopped)
{
    Rules rules = {&(Policy){"greedy", .pass = reserve_twice}, .reservations = 1};
    Scheduler scheduler;
    open_scheduler(&scheduler, &rules);
    scheduler_decide(&scheduler);
    REQUIRE(scheduler.failure);
    assert_contains(scheduler.failure, "more reservations");
    scheduler_free(&scheduler);
}

RUN_TESTS(CASE(jobs_pass_through_their_states_beside_an_adopted_one),
          CASE(a_clone_has_the_downtime_and_leaves_the_original_as_it_is),
          CASE(a_policy_that_holds_more_reservations_than_it_states_is_stopped))
