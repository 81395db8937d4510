/* The library, through its public header alone. tests/cli/library.bats sets it against the command.
 */
#include <pthread.h>

#include "include/fragsim/fragsim.h"
#include "tests/support/testing.h"

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_OPTIONS ((const char *const[]){NULL})
#define assert_refused(simulation, status, words) \
    do { \
        assert_int_equal(status, -1); \
        assert_contains(fragsim_error(simulation), words); \
    } while (0)

static bool set_all(FragsimSimulation *simulation, const char *const *options)
{
    for (; *options; options += 2)
        if (fragsim_set(simulation, options[0], options[1]) < 0)
            return false;
    return true;
}

static FragsimSimulation *loaded(const char *path, const char *const *options)
{
    FragsimSimulation *simulation = fragsim_create();
    if (!set_all(simulation, options) || fragsim_load(simulation, &path, 1) < 0)
        fail_msg("%s", fragsim_error(simulation));
    return simulation;
}

/* On 4 nodes, job 3 may pass job 2, and job 4 may not. */
static FragsimSimulation *four_jobs(void)
{
    const FragsimColumn columns[] = {{"job_id", .texts = (const char *[]){"a", "b,\"", "=c", "d"}},
                                     {"submit", .numbers = (double[]){0, 1, 2, 3.25}},
                                     {"cores", .numbers = (double[]){2, 4, 1, 1}},
                                     {"runtime", .numbers = (double[]){100, 50, 10, 500}},
                                     {"estimate", .numbers = (double[]){100, NAN, 20, 500}},
                                     {"user", .texts = (const char *[]){"ann", NULL, "bo", "ann"}}};
    FragsimSimulation *simulation = fragsim_create();
    assert_int_equal(fragsim_load_columns(simulation, columns, COUNT_OF(columns), 4), 0);
    assert_int_equal(fragsim_set(simulation, "nodes", "4"), 0);
    return simulation;
}

static FragsimColumn column_of(FragsimSimulation *simulation, const char *name, size_t *rows)
{
    size_t count;
    const FragsimColumn *columns = fragsim_schedule(simulation, &count, rows);
    REQUIRE(columns);
    while (count && strcmp(columns[count - 1].name, name) != 0)
        count--;
    REQUIRE(count);
    return columns[count - 1];
}

static void assert_starts(FragsimSimulation *simulation, const double *starts)
{
    size_t rows;
    FragsimColumn column = column_of(simulation, "starting_time", &rows);
    assert_memory_equal(column.numbers, starts, rows * sizeof(double));
}

static void assert_same_schedule(FragsimSimulation *first, FragsimSimulation *second)
{
    static const char *const names[] = {"starting_time", "finish_time", "nodes"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t rows[2];
        FragsimColumn columns[] = {column_of(first, names[i], &rows[0]),
                                   column_of(second, names[i], &rows[1])};
        assert_int_equal(rows[0], rows[1]);
        assert_memory_equal(columns[0].numbers, columns[1].numbers, rows[0] * sizeof(double));
    }
}

typedef void Decide(FragsimDecision *decision);

static void decide_easy(FragsimDecision *decision)
{
    int64_t job;
    while ((job = fragsim_first(decision)) >= 0 && fragsim_fits(decision, job, 0) == 1)
        fragsim_start(decision, job, 0);
    if (job >= 0)
        fragsim_reserve(decision, job);
    while ((job = fragsim_first_to_fit(decision)) >= 0)
        fragsim_start(decision, job, 0);
}

/* It uses all that a clone must repeat: widths, a reservation and a wish to wake. */
static void decide_fancy(FragsimDecision *decision)
{
    const int64_t hour = 3600 * FRAGSIM_SECOND;
    const FragsimWidth *widths;
    int64_t job = fragsim_first(decision);
    if (fragsim_now(decision) / hour % 5 == 0) {
        fragsim_wake(decision, fragsim_now(decision) + hour / 2);
        return;
    }
    int64_t count = fragsim_widths(decision, job, &widths);
    if (count > 1)
        fragsim_start(decision, job, widths[count - 1].nodes);
    decide_easy(decision);
}

/* Takes so many decisions, or all for -1, beginning with the one at which it stands. */
static int take_decisions(FragsimSimulation *simulation, Decide *decide, int count)
{
    FragsimDecision *decision = fragsim_decision(simulation);
    int status = decision ? 1 : fragsim_step(simulation, &decision);
    for (; status > 0 && count--; status = fragsim_step(simulation, &decision))
        decide(decision);
    return status;
}

TEST(columns_go_in_and_come_out)
{
    size_t rows;
    FragsimSimulation *simulation = four_jobs();
    assert_int_equal(fragsim_run(simulation), 0);
    assert_starts(simulation, (double[]){0, 100, 2, 150});
    assert_true(column_of(simulation, "waiting_time", &rows).numbers[3] == 146.75);
    assert_int_equal(rows, 4);
    assert_string_equal(column_of(simulation, "job_id", &rows).texts[1], "b,\"");
    assert_string_equal(column_of(simulation, "job_id", &rows).texts[2], "=c");
    assert_string_equal(column_of(simulation, "user", &rows).texts[1], "");
    assert_string_equal(column_of(simulation, "allocated_resources", &rows).texts[1], "0-3");
    fragsim_destroy(simulation);
}

TEST(a_failed_load_says_why_and_may_be_tried_again)
{
    FragsimColumn columns[] = {{"job_id", .numbers = (double[]){1, 2}},
                               {"submit", .numbers = (double[]){0, 0}},
                               {"cores", .texts = (const char *[]){"1", "many"}},
                               {"runtime", .numbers = (double[]){5, 5}},
                               {.name = "user"}};
    FragsimSimulation *simulation = fragsim_create();
    assert_refused(simulation, fragsim_load(simulation, OPTIONS("gone.swf"), 1), "gone.swf");
    assert_refused(simulation, fragsim_load(simulation, NO_OPTIONS, 1), "NULL");
    assert_refused(simulation, fragsim_load_columns(simulation, columns, 5, 2), "column 5");
    assert_refused(simulation, fragsim_load_columns(simulation, columns, 4, 0), "no rows");
    assert_refused(simulation, fragsim_load_columns(simulation, columns, 4, 2), "(columns):3:");
    assert_int_equal(fragsim_load_columns(simulation, columns, 4, 1), 0);
    assert_refused(simulation, fragsim_load_columns(simulation, columns, 4, 1), "already has");
    fragsim_destroy(simulation);
}

TEST(wrong_options_are_refused)
{
    FragsimSimulation *simulation = four_jobs();
    assert_refused(simulation, fragsim_set(simulation, "polcy", "easy"), "did you mean 'policy'");
    assert_refused(simulation, fragsim_set(simulation, "nodes", "some"), "whole number");
    assert_refused(simulation, fragsim_set(simulation, "nodes", NULL), "a value");
    assert_refused(simulation, fragsim_set(simulation, "out", "results"), "belongs to the command");
    assert_refused(simulation, fragsim_set(simulation, "head", "2"), "before the workload");
    assert_refused(simulation, fragsim_set(simulation, "cluster", "a"), "before the workload");
    assert_true(set_all(simulation, OPTIONS("policy", "fcfs", "reservations", "2")));
    assert_refused(simulation, fragsim_run(simulation), "only with --policy easy");
    assert_refused(simulation, fragsim_step(simulation, NULL), "leave out --policy");
    assert_true(set_all(simulation, OPTIONS("reservations", "1", "width-rule", "speedup")));
    assert_refused(simulation, fragsim_step(simulation, NULL), "only with --fragment");
    assert_true(set_all(simulation, OPTIONS("width-rule", "none")));
    assert_int_equal(fragsim_run(simulation), 0);
    assert_starts(simulation, (double[]){0, 100, 150, 150});
    fragsim_destroy(simulation);
}

TEST(calls_out_of_turn_are_refused)
{
    FragsimSimulation *simulation = fragsim_create();
    assert_refused(NULL, fragsim_run(NULL), "no simulation");
    assert_refused(simulation, fragsim_run(simulation), "no workload");
    assert_refused(simulation, fragsim_step(simulation, NULL), "no workload");
    fragsim_destroy(simulation);
    simulation = four_jobs();
    assert_int_equal(fragsim_step(simulation, NULL), 1);
    FragsimDecision *decision = fragsim_decision(simulation);
    assert_refused(simulation, fragsim_run(simulation), "has begun");
    assert_refused(simulation, fragsim_set(simulation, "nodes", "8"), "has begun");
    assert_null(fragsim_summary(simulation));
    assert_null(fragsim_schedule(simulation, NULL, NULL));
    assert_contains(fragsim_error(simulation), "has not ended");
    assert_int_equal(take_decisions(simulation, decide_easy, -1), 0);
    assert_int_equal(fragsim_step(simulation, NULL), 0);
    assert_int_equal(fragsim_start(decision, 0, 0), FRAGSIM_ERROR);
    assert_null(fragsim_clone(simulation));
    assert_contains(fragsim_summary(simulation), "\"program\"");
    fragsim_destroy(simulation);
}

TEST(starting_nothing_on_an_idle_machine_is_an_error_that_can_be_mended)
{
    FragsimSimulation *simulation = four_jobs();
    FragsimDecision *decision;
    for (int arrival = 0; arrival < 4; arrival++)
        assert_int_equal(fragsim_step(simulation, &decision), 1);
    assert_refused(simulation, fragsim_step(simulation, &decision), "idle machine");
    assert_int_equal(fragsim_start(decision, 1, 0), 0);
    assert_int_equal(fragsim_start(decision, 1, 0), FRAGSIM_ERROR);
    assert_int_equal(fragsim_start(decision, 0, 0), FRAGSIM_ERROR);
    assert_int_equal(take_decisions(simulation, decide_easy, -1), 0);
    assert_starts(simulation, (double[]){53.25, 3.25, 53.25, 53.25});
    fragsim_destroy(simulation);
}

TEST(nodes_that_fail_for_ever_do_not_hide_that_error)
{
    FragsimSimulation *simulation = four_jobs();
    int steps = 0;
    assert_true(set_all(simulation, OPTIONS("mtbf", "1d")));
    while (steps < 100 && fragsim_step(simulation, NULL) > 0)
        steps++;
    assert_contains(fragsim_error(simulation), "idle machine");
    fragsim_destroy(simulation);
}

TEST(with_every_job_rejected_there_is_no_decision)
{
    size_t rows;
    FragsimSimulation *simulation = loaded("examples/jobs.csv", OPTIONS("nodes", "1"));
    assert_int_equal(fragsim_step(simulation, NULL), 0);
    assert_non_null(fragsim_schedule(simulation, NULL, &rows));
    assert_int_equal(rows, 0);
    assert_contains(fragsim_warnings(simulation), "rejected 6 jobs");
    fragsim_destroy(simulation);
}

TEST(a_stepped_easy_equals_the_built_in_one)
{
    const char *const *const cases[] = {
        NO_OPTIONS,
        OPTIONS("order", "sjf", "estimates", "history"),
        OPTIONS("cores-per-node", "8", "fragment", "always"),
        OPTIONS("cores-per-node", "8", "fragment", "always", "width-rule", "speedup", "order",
                "estimate / (1 + wait)"),
        OPTIONS("cores-per-node", "8", "fragment", "idle"),
        OPTIONS("cores-per-node", "8", "fragment", "range"),
        OPTIONS("cores-per-node", "8", "sharing", "cores"),
        OPTIONS("mtbf", "30d", "checkpoint-interval", "1h"),
        OPTIONS("cluster", "examples/cluster.yaml", "events", "examples/events.csv")};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool is_site = i + 1 == COUNT_OF(cases);
        FragsimSimulation *ran =
            loaded(is_site ? "examples/hybrid.csv" : "examples/small.swf", cases[i]);
        FragsimSimulation *stepped = fragsim_clone(ran);
        assert_int_equal(fragsim_run(ran), 0);
        assert_int_equal(take_decisions(stepped, decide_easy, -1), 0);
        assert_same_schedule(ran, stepped);
        fragsim_destroy(ran);
        fragsim_destroy(stepped);
    }
}

TEST(a_clone_goes_on_alike_and_apart)
{
    FragsimSimulation *first =
        loaded("examples/small.swf", OPTIONS("cores-per-node", "8", "mtbf", "30d"));
    assert_int_equal(take_decisions(first, decide_fancy, 400), 1);
    FragsimSimulation *twin = fragsim_clone(first);
    FragsimSimulation *other = fragsim_clone(twin);
    assert_int_equal(fragsim_now(fragsim_decision(other)), fragsim_now(fragsim_decision(first)));
    assert_int_equal(take_decisions(other, decide_easy, -1), 0);
    assert_int_equal(take_decisions(first, decide_fancy, -1), 0);
    char *summary = strdup(fragsim_summary(first));
    fragsim_destroy(first);
    assert_int_equal(take_decisions(twin, decide_fancy, -1), 0);
    assert_string_equal(fragsim_summary(twin), summary);
    assert_string_not_equal(fragsim_summary(other), summary);
    free(summary);
    fragsim_destroy(twin);
    fragsim_destroy(other);
}

static int64_t widest(void *context, FragsimDecision *decision, int64_t job)
{
    const FragsimWidth *widths;
    int64_t count = fragsim_widths(decision, job, &widths);
    return context ? *(int64_t *)context : widths[count - 1].nodes;
}

TEST(a_width_rule_equals_the_mode_that_it_copies)
{
    FragsimSimulation *ruled = loaded("examples/small.swf", OPTIONS("cores-per-node", "8"));
    FragsimSimulation *built_in = fragsim_clone(ruled);
    fragsim_set_width_rule(ruled, widest, &(int64_t){-1});
    assert_refused(ruled, fragsim_run(ruled), "width rule fail");
    fragsim_set_width_rule(ruled, widest, &(int64_t){9999});
    assert_refused(ruled, fragsim_run(ruled), "no width of 9999");
    fragsim_set_width_rule(ruled, widest, NULL);
    assert_int_equal(fragsim_run(ruled), 0);
    assert_true(set_all(
        built_in, OPTIONS("fragment", "always", "width", "widest", "min-efficiency", "-1000")));
    assert_int_equal(fragsim_run(built_in), 0);
    assert_same_schedule(ruled, built_in);
    fragsim_destroy(ruled);
    fragsim_destroy(built_in);
}

static int64_t interrupt_at_job_100(void *simulation, FragsimDecision *decision, int64_t job)
{
    (void)decision;
    if (job == 100)
        fragsim_interrupt(simulation);
    return job < 200 ? 0 : -1;
}

TEST(an_interrupted_run_stops_soon_and_may_be_run_again)
{
    FragsimSimulation *simulation = loaded("examples/small.swf", NO_OPTIONS);
    fragsim_interrupt(simulation);
    assert_refused(simulation, fragsim_run(simulation), "interrupted");
    fragsim_set_width_rule(simulation, interrupt_at_job_100, simulation);
    assert_refused(simulation, fragsim_run(simulation), "interrupted");
    fragsim_set_width_rule(simulation, NULL, NULL);
    assert_int_equal(fragsim_run(simulation), 0);
    fragsim_destroy(simulation);
}

enum { THREADS = 8 };

typedef struct {
    FragsimSimulation *simulation;
    const char *const *options; /* NULL for one that steps */
    bool loads, is_done;
} Task;

static void *perform(void *context)
{
    Task *task = context;
    FragsimSimulation *simulation = task->simulation;
    task->is_done =
        (!task->options || set_all(simulation, task->options)) &&
        (!task->loads || fragsim_load(simulation, OPTIONS("examples/hybrid.csv"), 1) == 0) &&
        (task->options ? fragsim_run(simulation) : take_decisions(simulation, decide_fancy, -1)) ==
            0 &&
        fragsim_summary(simulation) && fragsim_schedule(simulation, NULL, NULL);
    return NULL;
}

/* Six share one workload, and two read their own meanwhile. */
TEST(eight_threads_give_the_results_of_single_runs)
{
    const char *const *const options[THREADS] = {
        OPTIONS("cluster", "examples/cluster.yaml", "mtbf", "30d"),
        OPTIONS("cluster", "examples/cluster.yaml", "policy", "slurm"),
        NULL,
        NO_OPTIONS,
        OPTIONS("policy", "conservative", "fragment", "idle", "order", "log(nodes) * estimate"),
        OPTIONS("fragment", "adaptive"),
        OPTIONS("order", "fairshare", "estimates", "history"),
        OPTIONS("sharing", "cores", "fragment", "always")};
    FragsimSimulation *shared = loaded("examples/small.swf", OPTIONS("cores-per-node", "8"));
    Task tasks[2][THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        for (size_t way = 0; way < 2; way++)
            tasks[way][i] = (Task){i < 2 ? fragsim_create() : fragsim_clone(shared), options[i],
                                   .loads = i < 2};
    fragsim_destroy(shared);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, perform, &tasks[0][i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++) {
        FragsimSimulation *together = tasks[0][i].simulation;
        FragsimSimulation *alone = tasks[1][i].simulation;
        perform(&tasks[1][i]);
        assert_true(tasks[0][i].is_done && tasks[1][i].is_done);
        assert_string_equal(fragsim_summary(together), fragsim_summary(alone));
        assert_same_schedule(together, alone);
        fragsim_destroy(together);
        fragsim_destroy(alone);
    }
}

RUN_TESTS(CASE(columns_go_in_and_come_out), CASE(a_failed_load_says_why_and_may_be_tried_again),
          CASE(wrong_options_are_refused), CASE(calls_out_of_turn_are_refused),
          CASE(starting_nothing_on_an_idle_machine_is_an_error_that_can_be_mended),
          CASE(nodes_that_fail_for_ever_do_not_hide_that_error),
          CASE(with_every_job_rejected_there_is_no_decision),
          CASE(a_stepped_easy_equals_the_built_in_one), CASE(a_clone_goes_on_alike_and_apart),
          CASE(a_width_rule_equals_the_mode_that_it_copies),
          CASE(an_interrupted_run_stops_soon_and_may_be_run_again),
          CASE(eight_threads_give_the_results_of_single_runs))
