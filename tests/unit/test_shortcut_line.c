/* The parts of the short cut that the general loop does not share. */
#include "sim/shortcut/line.h"
#include "tests/support/cases.h"

enum { JOBS = 6000 };

/* Many of them differ by less than the rounding, or lie beyond its range. */
static int32_t some_nodes(Random *random)
{
    return (int32_t)(random_between(random, 1, 40) + (random_chance(random, 30) ? 32750 : 0));
}

static Time some_time(Random *random)
{
    return (INT64_C(1) << 12 * random_between(random, 0, 5)) + random_between(random, 0, 9);
}

static RequestId take_from_list(RequestId *list, size_t *count, const Request *requests, Gap gap)
{
    for (size_t i = 0; i < *count; i++) {
        RequestId request = list[i];
        if (gap_holds(gap, requests[request].nodes, requests[request].estimate)) {
            memmove(list + i, list + i + 1, (--*count - i) * sizeof *list);
            return request;
        }
    }
    return NO_REQUEST;
}

/* Fills and empties in waves, the longest of which overflow the front and index the rest. */
static void check_line(Line *line, Random *random, size_t wave, bool simd)
{
    RequestId list[JOBS];
    size_t count = 0;
    for (size_t step = 0, next = 0; next < JOBS; step++) {
        if (!count || random_chance(random, step / wave % 2 ? 10 : 80)) {
            REQUIRE(line_push(line, list[count++] = (RequestId)next++));
            continue;
        }
        int32_t nodes = some_nodes(random);
        int32_t spare = some_nodes(random) - 20;
        Gap gap = {nodes, MAX(MIN(spare, nodes), 0), some_time(random) - 1};
        assert_int_equal(line->waiting[line_head(line)], list[0]);
        bool may_fit = line_may_fit(line, nodes, simd);
        RequestId expected = take_from_list(list, &count, line->requests, gap);
        assert_int_equal(line_take(line, gap, simd), expected);
        assert_true(may_fit || expected == NO_REQUEST);
        assert_int_equal(line->in_front + line->rest.length, count);
    }
}

TEST(the_line_equals_a_list)
{
    Request *requests = calloc(JOBS, sizeof *requests);
    REQUIRE(requests);
    for (uint64_t seed = 0; seed < 12; seed++) {
        Random random = {seed};
        bool simd = seed % 2 && cpu_has_vectors();
        Line line;
        for (size_t i = 0; i < JOBS; i++)
            requests[i] = (Request){.estimate = some_time(&random), .nodes = some_nodes(&random)};
        line_init(&line, &(JobTable){requests, .count = JOBS}, simd);
        check_line(&line, &random, (size_t)80 << seed / 2, simd);
        line_free(&line);
    }
    free(requests);
}

/* The first job's shadow lapses for good, while billions of nodes come back. */
TEST(the_widest_jobs_run_one_after_another)
{
    Workload workload = {0};
    Error error;
    for (size_t i = 0; i < 1000; i++)
        REQUIRE(workload_add(&workload, (Job){0, SECOND, SECOND, .cores = NODE_LIMIT}, NULL,
                             &error) == 0);
    Replay replay = replayed((ReplayInputs){&workload, .vectors = cpu_has_vectors()},
                             replay_settings_preset(), (Machine){NODE_LIMIT, 1, SIZE_FROM_OPTION});
    assert_int_equal(replay.metrics.makespan, 1000 * SECOND);
    replay_free(&replay);
    workload_free(&workload);
}

RUN_TESTS(CASE(the_line_equals_a_list), CASE(the_widest_jobs_run_one_after_another))
