/* Every policy, order, kind of estimate and mode against the plain model. */
#include "base/os/cpu.h"
#include "sched/pass.h"
#include "sim/simulation.h"
#include "tests/support/cases.h"
#include "tests/support/model.h"
#include "tests/support/reference.h"

/* Beyond this, `idle` sees only a sample of a job's widths. */
enum { MOST_NODES_FOR_IDLE = 150 };
enum { MODES = 5 };

static void check_policy(const char *policy, uint64_t seeds, size_t most_jobs)
{
    Profile profile;
    Error error;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(seeds); seed++) {
        Workload workload;
        Random random = {seed + 1000000};
        Machine machine = random_workload(&workload, seed, most_jobs);
        ReplayInputs inputs = {&workload, &profile, .vectors = cpu_has_vectors()};
        ReplaySettings settings = replay_settings_preset();
        set_option(&settings, "policy", policy);
        settings.fragment = (int64_t)(seed % MODES);
        settings.cores_per_node = machine.cores_per_node;
        settings.seed = (int64_t)seed;
        settings.share = 80;
        if (mode_at((size_t)settings.fragment) == &mode_idle)
            machine.nodes = MIN(machine.nodes, MOST_NODES_FOR_IDLE);
        vary_options(&settings, &random);
        Replay replay = replayed(inputs, settings, machine);
        assert_equals_model(&replay, inputs);
        replay_free(&replay);
        workload_free(&workload);
    }
    profile_free(&profile);
}

#define POLICY_TEST(name, policy, seeds, most_jobs) \
    TEST(name) \
    { \
        check_policy(policy, seeds, most_jobs); \
    }

POLICY_TEST(fcfs_equals_the_model, "fcfs", 400, 50)
POLICY_TEST(first_fit_equals_the_model, "first-fit", 400, 50)
POLICY_TEST(easy_equals_the_model_at_any_depth, "easy", 1200, 40)
POLICY_TEST(conservative_equals_the_model, "conservative", 600, 36)
POLICY_TEST(easy_does_with_longer_queues, "easy", 24, 160)

/* First fit by its own count of the free nodes, which it takes from a job after starting it. */
static void pass_by_own_count(Scheduler *scheduler)
{
    int32_t *held = scheduler->state;
    for (Place next; (next = scheduler_first_to_fit(scheduler, NULL)).request != NO_REQUEST;) {
        scheduler_start(scheduler, next);
        *held += scheduler->requests[next.request].nodes;
    }
    assert_int_equal(*held + scheduler->free_nodes, scheduler->table->machine.nodes);
}

static void *create_count(const Scheduler *scheduler)
{
    (void)scheduler;
    return calloc(1, sizeof(int32_t));
}

static void release_from_count(Scheduler *scheduler, Time until, int32_t nodes)
{
    (void)until;
    *(int32_t *)scheduler->state -= nodes;
}

TEST(ranges_leave_a_policys_own_account_right)
{
    static const Policy policy = {"own-count", pass_by_own_count, .create = create_count,
                                  .destroy = free, .release = release_from_count};
    Profile profile;
    Error error;
    int64_t widened = 0;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(40); seed++) {
        Workload workload;
        Schedule schedule;
        Assignment assignment;
        Machine machine = random_workload(&workload, seed, 50);
        Rules rules = {&policy, .reservations = 1};
        ModeSettings settings = {
            {.most_nodes = machine.nodes}, .limit_rule = LIMIT_KEPT, .truth.scale = 1};
        Widening widening = {&schedule,   &rules,   NULL,
                             &assignment, settings, .explained = NO_REQUEST};
        Observer observer = {.passed = mode_range.passed, .context = &widening};
        REQUIRE(schedule_init(&schedule, &workload, machine, (Intake){0}, &error) == 0 &&
                assignment_init(&assignment, &workload, &profile, 100, 1, &error) == 0 &&
                widening_init(&widening, &error) == 0 &&
                mode_range.prepare(&widening, &error) == 0);
        rules.ranges = widening.ranges;
        REQUIRE(simulation_run(
                    &(SimSetup){&schedule, &rules, .observers = &observer, .observer_count = 1},
                    &error) == 0);
        for (size_t i = 0; i < schedule.count; i++)
            widened += schedule.requests[i].curve != CURVE_NONE;
        mode_range.destroy(widening.state);
        widening_free(&widening);
        assignment_free(&assignment);
        schedule_free(&schedule);
        workload_free(&workload);
    }
    assert_true(widened > 0);
    profile_free(&profile);
}

RUN_TESTS(CASE(fcfs_equals_the_model), CASE(first_fit_equals_the_model),
          CASE(easy_equals_the_model_at_any_depth), CASE(conservative_equals_the_model),
          CASE(easy_does_with_longer_queues), CASE(ranges_leave_a_policys_own_account_right))
