/* The engine's data structures, each against a plain array. */
#include "base/os/cpu.h"
#include "resources/counts/releases.h"
#include "sched/queue/queue.h"
#include "sim/ends.h"
#include "sim/metrics/percentiles.h"
#include "tests/support/testing.h"

enum { MOST = 3000 };

/* Fills and empties in waves, so that every size is passed both ways. */
static bool should_add(Random *random, size_t step, size_t wave, size_t count)
{
    return !count || (count < MOST && random_chance(random, step / wave % 2 ? 25 : 75));
}

TEST(ends_come_out_earliest_first)
{
    Random random = {1};
    Ends ends;
    Time plain[MOST];
    size_t count = 0;
    REQUIRE(ends_init(&ends, MOST));
    for (size_t step = 0; step < 40000; step++) {
        if (should_add(&random, step, 2500, count)) {
            /* Later on, the times are too far apart for one word. */
            plain[count] = random_between(&random, 0, step % 3 ? 50 : 5000) *
                           (step < 20000 ? 1 : INT64_MAX / 5001);
            ends_push(&ends, (End){plain[count], .turn = (uint32_t)plain[count]});
            count++;
            continue;
        }
        size_t first = 0;
        for (size_t i = 1; i < count; i++)
            first = plain[i] < plain[first] ? i : first;
        assert_int_equal(ends_next(&ends), plain[first]);
        assert_int_equal(ends_pop(&ends).turn, (uint32_t)plain[first]);
        plain[first] = plain[--count];
        assert_true(count || ends_next(&ends) == TIME_NEVER);
    }
    ends_free(&ends);
}

static int32_t back_by(const End *plain, size_t count, Time time)
{
    int32_t nodes = 0;
    for (size_t i = 0; i < count; i++)
        nodes += plain[i].at <= time ? plain[i].nodes : 0;
    return nodes;
}

static void check_earliest(const Releases *releases, const End *plain, size_t count, Random *random)
{
    int32_t lacking = (int32_t)random_between(random, 1, back_by(plain, count, TIME_NEVER));
    Shadow found = releases_earliest(releases, lacking);
    assert_int_equal(found.spare, back_by(plain, count, found.shadow) - lacking);
    assert_int_equal(found.lacking, lacking - back_by(plain, count, found.shadow - 1));
    assert_true(found.spare >= 0 && found.lacking > 0);
}

TEST(releases_find_the_first_time_with_enough_nodes)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        Random random = {seed};
        Releases *releases = releases_create(MOST);
        End plain[MOST];
        size_t count = 0;
        REQUIRE(releases);
        for (size_t step = 0; step < 30000; step++) {
            if (should_add(&random, step, 7000, count)) {
                Time at = seed ? random_between(&random, 1, seed == 1 ? 200 : 1000000) : (Time)step;
                plain[count] = (End){.at = at, .nodes = (int32_t)random_between(&random, 1, 9)};
                releases_add(releases, at, plain[count++].nodes);
                check_earliest(releases, plain, count, &random);
            } else {
                End *gone = &plain[random_between(&random, 0, (int64_t)count - 1)];
                releases_remove(releases, gone->at, gone->nodes);
                *gone = plain[--count];
            }
        }
        releases_destroy(releases);
    }
}

typedef struct {
    const Request *requests;
    RequestId waiting[MOST];
    size_t count;
} PlainQueue;

static void take_one(Queue *queue, PlainQueue *plain, Random *random, Gap *gap)
{
    /* Often a gap within the last, as in a pass, where the queue resumes its search. */
    bool shrinks = random_chance(random, 60) && gap->length;
    gap->nodes =
        (int32_t)random_between(random, shrinks ? gap->spare : 0, shrinks ? gap->nodes : 70);
    gap->spare = (int32_t)random_between(random, 0, shrinks ? gap->spare : gap->nodes / 8);
    gap->length = random_between(random, 0, shrinks ? gap->length : 1000);
    bool takes_head = random_chance(random, 50);
    size_t at = 0;
    for (const Request *job; !takes_head && at < plain->count; at++)
        if (job = &plain->requests[plain->waiting[at]],
            job->nodes <= gap->nodes && (job->nodes <= gap->spare || job->estimate <= gap->length))
            break;
    assert_true(takes_head || at == plain->count || queue_may_fit(queue, gap->nodes));
    Place place = takes_head ? queue_head(queue) : queue_find(queue, *gap);
    assert_int_equal(place.request, at < plain->count ? plain->waiting[at] : NO_REQUEST);
    if (at == plain->count)
        return;
    queue_remove(queue, place);
    memmove(plain->waiting + at, plain->waiting + at + 1,
            (--plain->count - at) * sizeof(RequestId));
}

TEST(the_queue_equals_a_list_when_packed_and_when_indexed)
{
    enum { REQUESTS = 20000 };
    Request *requests = calloc(REQUESTS, sizeof *requests);
    REQUIRE(requests);
    for (uint64_t seed = 0; seed < 12; seed++) {
        Random random = {seed};
        PlainQueue plain = {.requests = requests};
        Queue queue;
        Gap gap = {0};
        size_t moves = 0;
        for (size_t i = 0; i < REQUESTS; i++)
            requests[i] =
                (Request){.nodes = (int32_t)random_between(&random, 1, 1 + (int64_t)seed / 2 * 30),
                          .estimate = random_between(&random, 1, 1200)};
        JobTable table = {.requests = requests, .count = REQUESTS};
        queue_init(&queue, &table,
                   (QueueSettings){.needs_tree = seed >= 8, .simd = seed % 2 && cpu_has_vectors()});
        for (RequestId next = 0, step = 0; next < REQUESTS; step++) {
            bool was_indexed = queue.indexed;
            if (!plain.count ||
                (plain.count < MOST && random_chance(&random, step % 12000 < 3000 ? 75 : 20)))
                REQUIRE(queue_push(&queue, plain.waiting[plain.count++] = next++));
            else
                take_one(&queue, &plain, &random, &gap);
            moves += queue.indexed != was_indexed;
        }
        assert_true(moves >= 4);
        queue_free(&queue);
    }
    free(requests);
}

TEST(the_vector_scans_equal_the_portable_ones)
{
    enum { CAPACITY = 70 };
    QueueScan fast = queue_scan_choose(true);
    QueueScan plain = queue_scan_choose(false);
    Random random = {3};
    if (!cpu_has_vectors())
        skip();
    for (int trial = 0; trial < 20000; trial++) {
        int32_t nodes[CAPACITY + SCAN_STEP];
        Time estimates[CAPACITY + SCAN_STEP];
        size_t count = (size_t)random_between(&random, 0, CAPACITY);
        for (size_t i = 0; i < COUNT_OF(nodes); i++) {
            nodes[i] = i < count && random_chance(&random, 90)
                           ? (int32_t)random_between(&random, 1, 99)
                           : GONE;
            estimates[i] = random_between(&random, 1, 40) << 31;
        }
        Gap gap = {(int32_t)random_between(&random, 3, 30), (int32_t)random_between(&random, 0, 3),
                   random_between(&random, 0, 20) << 31};
        size_t found = fast.first_fit(nodes, estimates, count, gap);
        assert_int_equal(MIN(found, count), plain.first_fit(nodes, estimates, count, gap));
        assert_int_equal(fast.narrowest(nodes, count), plain.narrowest(nodes, count));
    }
}

static int by_time(const void *a, const void *b)
{
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

static Time value_in(const void *values, size_t index)
{
    return ((const Time *)values)[index];
}

TEST(percentiles_equal_those_of_a_sorted_copy)
{
    enum { CAPACITY = 6000 };
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        Time values[CAPACITY];
        Time sorted[CAPACITY];
        size_t count = (size_t)random_between(&random, 1, seed % 2 ? 30 : CAPACITY);
        int zeros = (int)random_between(&random, 0, 110);
        Time most = INT64_MAX >> random_between(&random, 1, 62);
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] =
                random_chance(&random, zeros) ? 0 : random_between(&random, 0, most);
        qsort(sorted, count, sizeof *sorted, by_time);
        uint16_t buckets[CAPACITY];
        Histogram histogram = {.buckets = buckets};
        Percentiles found;
        for (size_t i = 0; i < count; i++)
            histogram_add(&histogram, i, values[i]);
        REQUIRE(percentiles_find(&found, seed % 3 ? &histogram : NULL, count, value_in, values));
        assert_int_equal(found.p50, sorted[(size_t)ceil((double)count * 50 / 100) - 1]);
        assert_int_equal(found.p90, sorted[(size_t)ceil((double)count * 90 / 100) - 1]);
        assert_int_equal(found.p95, sorted[(size_t)ceil((double)count * 95 / 100) - 1]);
        assert_int_equal(found.p99, sorted[(size_t)ceil((double)count * 99 / 100) - 1]);
    }
}

RUN_TESTS(CASE(ends_come_out_earliest_first), CASE(releases_find_the_first_time_with_enough_nodes),
          CASE(the_queue_equals_a_list_when_packed_and_when_indexed),
          CASE(the_vector_scans_equal_the_portable_ones),
          CASE(percentiles_equal_those_of_a_sorted_copy))
