/* A plug-in must see the same in the lean loop as in the general one. */
#include "base/os/cpu.h"
#include "policies/plugin/adapters.h"
#include "policies/plugin/view.h"
#include "sim/simulation.h"
#include "tests/support/cases.h"

enum { NODES = 200, WRONG_CALLS = 10 };

/* How the plug-in behaves in a replay, and a digest of every answer that it got. */
static struct {
    Random random;
    int64_t decisions, wrong_at, wrong_call, longest_queue;
    uint64_t digest;
    bool is_lean;
} script;

static int64_t seen(int64_t answer)
{
    script.digest = (script.digest ^ (uint64_t)answer) * UINT64_C(0x100000001B3) + 1;
    return answer;
}

static bool chance(int percent)
{
    return random_chance(&script.random, percent);
}

static int64_t any_of(const int64_t *jobs, int64_t count)
{
    return jobs[random_between(&script.random, 0, count - 1)];
}

static void look_at(FragsimDecision *decision, int64_t job)
{
    FragsimJob is;
    const FragsimWidth *widths;
    seen(fragsim_job(decision, job, &is));
    seen(is.nodes + is.submit + is.estimate);
    seen(is.start);
    seen(is.end);
    seen(fragsim_widths(decision, job, &widths));
}

static void look_around(FragsimDecision *decision, int64_t arrived)
{
    const int64_t *running;
    for (int64_t i = 0, count = seen(fragsim_running(decision, &running)); i < count; i++)
        seen(running[i]);
    look_at(decision, random_between(&script.random, 0, arrived));
    seen(fragsim_now(decision));
    seen(fragsim_free_nodes(decision));
}

static void call_wrongly(FragsimDecision *decision, const int64_t *waiting, int64_t count)
{
    int64_t job = any_of(waiting, count);
    switch (script.wrong_call) {
    case 0:
        for (int64_t i = 0; i <= count; i++)
            seen(fragsim_start(decision, waiting[i % count], 0));
        break;
    case 1:
        seen(fragsim_reserve(decision, job));
        seen(fragsim_start(decision, job, 0));
        break;
    case 2:
    case 3:
        seen(fragsim_reserve(decision, job));
        seen(fragsim_reserve(decision, script.wrong_call == 2 ? job : waiting[0]));
        break;
    case 4:
        seen(fragsim_start(decision, job, NODES + 1));
        break;
    case 5:
        seen(fragsim_fits(decision, INT32_MAX, 0));
        break;
    case 6:
        seen(fragsim_reserve(decision, waiting[0] - 1));
        break;
    case 7:
        seen(fragsim_wake(decision, fragsim_now(decision)));
        break;
    default:
        break;
    }
}

static void start_some(FragsimDecision *decision, int percent)
{
    for (int64_t job; (job = seen(fragsim_first_to_fit(decision))) >= 0 && chance(percent);)
        seen(fragsim_start(decision, job, 0));
}

/* It reserves and starts jobs anywhere in the queue. The last two wrong calls are to give up, and
 * to start nothing any more. */
static int decide(FragsimDecision *decision, void *state)
{
    const int64_t *waiting;
    int64_t count = seen(fragsim_waiting(decision, &waiting));
    (void)state;
    script.is_lean = decision->simulation->lean;
    script.longest_queue = MAX(script.longest_queue, count);
    if (++script.decisions >= script.wrong_at) {
        call_wrongly(decision, waiting, count);
        return script.wrong_call == WRONG_CALLS - 1 ? 0 : -1;
    }
    int64_t other = any_of(waiting, count);
    look_around(decision, waiting[count - 1]);
    if (chance(30) && seen(fragsim_fits(decision, other, 0)))
        seen(fragsim_start(decision, other, 0));
    else if (chance(40))
        seen(fragsim_reserve(decision, other));
    else if (chance(80))
        seen(fragsim_reserve(decision, seen(fragsim_first(decision))));
    seen(fragsim_first(decision));
    start_some(decision, 90);
    seen(fragsim_first(decision));
    look_around(decision, waiting[count - 1]);
    if (chance(10) || fragsim_free_nodes(decision) == NODES)
        seen(fragsim_wake(decision, fragsim_now(decision) + 7 * SECOND));
    return 0;
}

/* Many jobs arrive together and end together. */
static void make_workload(Workload *workload, uint64_t seed, size_t jobs, int64_t pause)
{
    Random random = {seed};
    Error error;
    Time submit = 0;
    *workload = (Workload){0};
    while (workload->count < jobs) {
        Time runtime = random_between(&random, 1, 12) * 10 * SECOND;
        int64_t widest = NODES >> random_between(&random, 0, 7);
        submit += random_between(&random, 0, pause) * 10 * SECOND * random_chance(&random, 30);
        Job job = {submit, runtime, runtime * random_between(&random, 1, 3),
                   .cores = (int32_t)random_between(&random, 1, widest)};
        REQUIRE(workload_add(workload, job, &JOB_DETAIL_NONE, &error) == 0);
    }
}

typedef struct {
    Schedule schedule;
    Error error;
    int status;
    uint64_t digest;
} Outcome;

static Outcome replay(const Workload *workload, uint64_t seed, int64_t wrong_at, bool is_lean)
{
    const FragsimPlugin plugin = {FRAGSIM_PLUGIN_ABI, "fickle", .decide = decide};
    Adapters adapters = adapters_for(&plugin);
    Rules rules = {&adapters.policy, .reservations = 1, .simd = seed % 2 && cpu_has_vectors()};
    Outcome outcome = {0};
    if (!is_lean)
        adapters.policy.shortcut = SHORTCUT_NONE;
    script.random = (Random){seed};
    script.decisions = script.longest_queue = 0;
    script.digest = 0;
    script.wrong_at = wrong_at;
    script.wrong_call = (int64_t)(seed % WRONG_CALLS);
    REQUIRE(schedule_init(&outcome.schedule, workload, (Machine){NODES, .cores_per_node = 1},
                          (Intake){0}, &outcome.error) == 0);
    outcome.status =
        simulation_run(&(SimSetup){&outcome.schedule, .rules = &rules}, &outcome.error);
    outcome.digest = script.digest;
    assert_int_equal(script.is_lean, is_lean);
    return outcome;
}

/* Gives the status of both. */
static int compare_loops(uint64_t seed, size_t jobs, int64_t pause, int64_t wrong_at)
{
    Workload workload;
    make_workload(&workload, seed, jobs, pause);
    Outcome lean = replay(&workload, seed, wrong_at, true);
    Outcome general = replay(&workload, seed, wrong_at, false);
    Schedule *a = &lean.schedule;
    Schedule *b = &general.schedule;
    assert_int_equal(lean.digest, general.digest);
    assert_int_equal(lean.status, general.status);
    assert_string_equal(lean.error.text, general.error.text);
    if (!lean.status) {
        assert_memory_equal(a->starts, b->starts, jobs * sizeof *a->starts);
        assert_memory_equal(a->runtimes, b->runtimes, jobs * sizeof *a->runtimes);
        assert_memory_equal(a->start_order, b->start_order, jobs * sizeof *a->start_order);
        assert_true(a->idle_with_queue == b->idle_with_queue);
    }
    schedule_free(a);
    schedule_free(b);
    workload_free(&workload);
    return lean.status;
}

/* Here a wish to wake often comes due when no job waits. */
TEST(short_queues_give_the_same_answers)
{
    for (uint64_t seed = 0; seed < SEEDS(20); seed++)
        assert_int_equal(compare_loops(seed, 1000, 4 + (int64_t)(seed % 20) * 2, INT64_MAX), 0);
}

TEST(so_do_queues_that_outgrow_the_front_of_the_line)
{
    for (uint64_t seed = 0; seed < SEEDS(4); seed++) {
        assert_int_equal(compare_loops(seed, 4000, (int64_t)(seed / 2 % 2), INT64_MAX), 0);
        assert_true(script.longest_queue > 1100);
    }
}

TEST(a_wrong_call_ends_both_with_the_same_words)
{
    for (uint64_t seed = 0; seed < UINT64_C(4) * WRONG_CALLS; seed++)
        assert_int_equal(compare_loops(seed, 300, 3, 1 + (int64_t)seed * 3), -1);
}

RUN_TESTS(CASE(short_queues_give_the_same_answers),
          CASE(so_do_queues_that_outgrow_the_front_of_the_line),
          CASE(a_wrong_call_ends_both_with_the_same_words))
