/* What must hold for every policy and mode, on seeded random workloads. */
#include "base/os/cpu.h"
#include "policies/registry.h"
#include "sim/node_ids.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"

typedef struct {
    ReplayInputs inputs;
    Replay replay;
} Case;

typedef void (*Property)(const Case *);

static const Policy *policy_of(const Case *each)
{
    return policy_at((size_t)each->replay.settings.policy);
}

static int64_t check_case(Property property, ReplayInputs inputs, ReplaySettings settings,
                          Machine machine)
{
    Case each = {inputs, replayed(inputs, settings, machine)};
    if (each.replay.schedule.count)
        property(&each);
    replay_free(&each.replay);
    return each.replay.metrics.fragmented;
}

/* The first so many policies and modes: the later ones take longer. */
typedef struct {
    int64_t policies, modes;
    uint64_t seeds;
    size_t most_jobs;
} Scope;

static void for_all_cases(Property property, Scope scope)
{
    Profile profile;
    Error error;
    int64_t fragmented = 0;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(scope.seeds); seed++) {
        Workload workload;
        Machine machine = random_workload(&workload, seed, scope.most_jobs);
        ReplaySettings settings = replay_settings_preset();
        settings.overrun = seed % 4 == 0;
        settings.seed = (int64_t)seed;
        settings.share = 70;
        for (settings.policy = 0; settings.policy < scope.policies; settings.policy++)
            for (settings.fragment = 0; settings.fragment < scope.modes; settings.fragment++)
                fragmented += check_case(
                    property, (ReplayInputs){&workload, &profile, .vectors = cpu_has_vectors()},
                    settings, machine);
        workload_free(&workload);
    }
    assert_true(fragmented > 0);
    profile_free(&profile);
}

static void equals_the_reference(const Case *each)
{
    const Schedule *schedule = &each->replay.schedule;
    Time *starts = reference_starts(schedule, policy_of(each) == &policy_easy);
    assert_memory_equal(schedule->starts, starts, schedule->count * sizeof *starts);
    free(starts);
}

static void starts_follow_submits(const Case *each)
{
    const Schedule *schedule = &each->replay.schedule;
    for (size_t i = 0; i < schedule->count; i++)
        assert_true(schedule->starts[i] >= schedule_job(schedule, i)->submit);
}

/* A job holds exactly the lowest nodes whose last job has ended. */
static void check_nodes(const Schedule *schedule, const NodeIds *ids, RequestId request,
                        Time *busy_until)
{
    size_t count;
    const NodeRange *range = node_ids_of(ids, request, &count);
    int32_t held = 0;
    for (int32_t node = 0; count; node++) {
        REQUIRE(node < schedule->machine.nodes);
        assert_int_equal(node >= range->first, busy_until[node] <= schedule->starts[request]);
        if (node < range->first)
            continue;
        busy_until[node] = schedule_finish(schedule, request);
        held++;
        if (node + 1 == range->end && --count)
            assert_true((++range)->first > node + 1);
    }
    assert_int_equal(held, schedule->requests[request].nodes);
}

static void nodes_are_not_shared(const Case *each)
{
    const Schedule *schedule = &each->replay.schedule;
    NodeIds ids;
    Error error;
    Time *busy_until = calloc((size_t)schedule->machine.nodes, sizeof *busy_until);
    REQUIRE(busy_until && node_ids_assign(&ids, schedule, &error) == 0);
    for (size_t turn = 0; turn < schedule->count; turn++)
        check_nodes(schedule, &ids, schedule->start_order[turn], busy_until);
    node_ids_free(&ids);
    free(busy_until);
}

static void backfilling_keeps_the_shadow(const Case *each)
{
    const Schedule *schedule = &each->replay.schedule;
    Time *starts = calloc(schedule->count, sizeof *starts);
    REQUIRE(starts);
    for (size_t i = 0; i < schedule->count; i++)
        starts[i] = TIME_NONE;
    for (size_t turn = 0, head = 0; turn < schedule->count; turn++) {
        RequestId job = schedule->start_order[turn];
        Time now = schedule->starts[job];
        while (starts[head] != TIME_NONE)
            head++;
        int32_t nodes = schedule->requests[head].nodes;
        Time shadow = head == job ? now : reference_shadow(schedule, starts, now, nodes);
        starts[job] = now;
        assert_true(head == job || reference_shadow(schedule, starts, now, nodes) == shadow);
        assert_true(schedule->starts[head] <= shadow);
    }
    free(starts);
}

static void shares_add_up(const Case *each)
{
    const Metrics *m = &each->replay.metrics;
    assert_near(m->used + m->natural_fragmentation + m->artificial_fragmentation +
                    m->external_fragmentation,
                1, 1e-14);
    assert_near(m->utilization + m->external_fragmentation, 1, 1e-14);
    assert_true(m->makespan >= m->area_bound && m->bound_ratio >= 1);
    assert_true(m->used > 0 && m->natural_fragmentation >= 0 && m->artificial_fragmentation >= 0);
    assert_true(m->external_with_queue >= 0 && m->external_with_queue <= m->external_fragmentation);
}

static void assert_alike(Replay a, const Replay *b)
{
    assert_memory_equal(&a.metrics, &b->metrics, sizeof a.metrics);
    assert_memory_equal(a.schedule.starts, b->schedule.starts, a.schedule.count * sizeof(Time));
    replay_free(&a);
}

static void share_zero_is_off(const Case *each)
{
    ReplaySettings settings = each->replay.settings;
    Machine machine = each->replay.schedule.machine;
    Replay off = replayed(each->inputs, replay_settings_off(settings), machine);
    settings.share = 0;
    assert_alike(replayed(each->inputs, settings, machine), &off);
    replay_free(&off);
}

static void portable_is_the_same(const Case *each)
{
    ReplayInputs inputs = each->inputs;
    inputs.vectors = false;
    assert_alike(replayed(inputs, each->replay.settings, each->replay.schedule.machine),
                 &each->replay);
}

/* Rounding to the microsecond may add half of one on each node. */
static void widening_saves_node_time(const Case *each)
{
    const Schedule *schedule = &each->replay.schedule;
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        const Job *job = schedule_job(schedule, i);
        int32_t base_nodes = schedule_base_nodes(schedule, i);
        assert_in_range(request->nodes, base_nodes, MIN(job->cores, schedule->machine.nodes));
        assert_true((schedule->runtimes[i] - 1) * request->nodes < job->runtime * base_nodes);
        assert_in_range(schedule->runtimes[i], 1, request->estimate);
    }
}

#define PROPERTY(name, property, ...) \
    TEST(name) \
    { \
        for_all_cases(property, (Scope){__VA_ARGS__}); \
    }

PROPERTY(every_start_equals_the_plain_reference, equals_the_reference, 2, 2, 400, 100)
PROPERTY(so_it_does_with_queues_of_over_a_thousand, equals_the_reference, 2, 2, 8, 2400)
PROPERTY(no_job_starts_before_it_is_submitted, starts_follow_submits, 4, 4, 60, 80)
PROPERTY(no_node_is_used_twice, nodes_are_not_shared, 4, 4, 60, 80)
PROPERTY(a_backfilled_job_never_moves_the_shadow_time, backfilling_keeps_the_shadow, 2, 2, 200, 120)
PROPERTY(the_four_shares_sum_to_1, shares_add_up, 4, 4, 60, 80)
PROPERTY(share_0_equals_off, share_zero_is_off, 4, 4, 40, 80)
PROPERTY(the_vector_paths_equal_the_portable_ones, portable_is_the_same, 2, 3, 60, 3000)
PROPERTY(always_and_idle_never_cost_a_job_more_node_time, widening_saves_node_time, 4, 3, 100, 200)

RUN_TESTS(CASE(every_start_equals_the_plain_reference),
          CASE(so_it_does_with_queues_of_over_a_thousand),
          CASE(no_job_starts_before_it_is_submitted), CASE(no_node_is_used_twice),
          CASE(a_backfilled_job_never_moves_the_shadow_time), CASE(the_four_shares_sum_to_1),
          CASE(share_0_equals_off), CASE(the_vector_paths_equal_the_portable_ones),
          CASE(always_and_idle_never_cost_a_job_more_node_time))
