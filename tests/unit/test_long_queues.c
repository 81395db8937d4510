/* Queues of over 10,000 jobs, which leave the packed arrays and outgrow their index. */
#include "base/os/cpu.h"
#include "tests/support/cases.h"

enum { JOBS = 15000, LONG_QUEUE = 10000, NODES = 32, CORES_PER_NODE = 48 };

/* Five times the work that the machine can do. */
static const JobBounds OVERLOAD = {
    .gap = 40, .runtime = 1000, .cores = 14 * CORES_PER_NODE, .users = 26};

/* Assigns the jobs to nodes in the order of their starts, and fails if one finds too few free. */
static void assert_valid(const Schedule *schedule)
{
    Time busy_until[NODES] = {0};
    size_t waiting_at_last_arrival = 0;
    for (size_t turn = 0; turn < JOBS; turn++) {
        RequestId job = schedule->start_order[turn];
        int32_t lacking = schedule->requests[job].nodes;
        assert_true(schedule->starts[job] >= schedule->requests[job].submit);
        for (size_t node = 0; node < NODES && lacking; node++)
            if (busy_until[node] <= schedule->starts[job]) {
                busy_until[node] = schedule_finish(schedule, job);
                lacking--;
            }
        assert_int_equal(lacking, 0);
        waiting_at_last_arrival += schedule->starts[job] > schedule->requests[JOBS - 1].submit;
    }
    assert_true(schedule->count == JOBS && waiting_at_last_arrival > LONG_QUEUE / 2);
}

/* Nodes that could fail, but never do, send the same queue through the general loop. */
static void check(const char *policy, const char *order, const char *mode, uint64_t seed)
{
    Workload workload = uniform_workload(seed, JOBS, OVERLOAD);
    Profile profile;
    Error error;
    Machine machine = {NODES, CORES_PER_NODE, SIZE_FROM_OPTION};
    ReplaySettings settings = replay_settings_preset();
    ReplayInputs inputs = {&workload, &profile, .vectors = cpu_has_vectors()};
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    set_option(&settings, "policy", policy);
    set_option(&settings, "order", order);
    set_option(&settings, "fragment", mode);
    Replay replay = replayed(inputs, settings, machine);
    assert_valid(&replay.schedule);
    if (strcmp(mode, "adaptive") != 0) {
        settings.mtbf = TIME_LIMIT;
        Replay other = replayed(inputs, settings, machine);
        assert_int_equal(other.metrics.failures, 0);
        assert_memory_equal(replay.schedule.starts, other.schedule.starts, JOBS * sizeof(Time));
        replay_free(&other);
    }
    if (strcmp(policy, "fcfs") == 0 && strcmp(order, "arrival") == 0)
        assert_true(replay.schedule.starts[JOBS - LONG_QUEUE] >
                    replay.schedule.requests[JOBS - 1].submit);
    replay_free(&replay);
    workload_free(&workload);
    profile_free(&profile);
}

TEST(every_mode_keeps_a_long_queue_whole)
{
    static const char *const policies[] = {"fcfs", "easy", "first-fit"};
    for (size_t policy = 0; policy < COUNT_OF(policies); policy++)
        for (size_t mode = 0; !mode_halves(mode_at(mode)); mode++)
            check(policies[policy], "arrival", mode_name(mode), 4 * policy + mode);
}

TEST(so_does_every_order)
{
    for (size_t order = 1; order_name(order); order++)
        check("easy", order_name(order), "idle", order);
}

RUN_TESTS(CASE(every_mode_keeps_a_long_queue_whole), CASE(so_does_every_order))
