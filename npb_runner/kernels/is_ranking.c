#include "npb_runner/kernels/is_ranking.h"

#include <stdlib.h>
#include <string.h>

/* The unit of work_add is a double. */
#define WORD 0.5

/* The keys that one rank exchanges with each other, as MPI wants them told. Two ranks or more have
 * under 2^31 keys each, and one exchanges none. */
typedef struct {
    int counts[BUCKETS], starts[BUCKETS];
} Messages;

Ranking ranking_create(const World *world, int log2_keys, int log2_values)
{
    size_t all = (size_t)1 << log2_keys;
    bool alone = world->size == 1;
    if (world->size > BUCKETS)
        world_fail(world, EXIT_USAGE, "is can use at most %d ranks, not %d", BUCKETS, world->size);
    Ranking ranking = {world, all / (size_t)world->size, .shift = log2_values - LOG2_BUCKETS};
    /* A rank is sent less than its share and one bucket. The keys lie on a bell curve, whose
     * fullest bucket has 8/3 of the mean; in class S, chance makes that 3.1. */
    ranking.capacity = ranking.count + 4 * all / BUCKETS;
    ranking.keys = world_allocate(world, (alone ? 2 : 3) * ranking.capacity, sizeof(Key));
    ranking.grouped = ranking.keys + ranking.capacity;
    ranking.received = alone ? ranking.grouped : ranking.grouped + ranking.capacity;
    /* The keys decide how many values a rank gets. It touches, and so takes, only that many. */
    ranking.positions = calloc((size_t)1 << log2_values, sizeof *ranking.positions);
    if (world_max(!ranking.positions) > 0)
        world_fail(world, EXIT_FAILURE, "out of memory; use a smaller class");
    return ranking;
}

void ranking_free(Ranking *ranking)
{
    free(ranking->keys);
    free(ranking->positions);
}

/* Turns counts into the position at which each run starts. */
static void accumulate(uint32_t *counts, size_t length, uint32_t first)
{
    for (size_t i = 0; i < length; i++) {
        uint32_t count = counts[i];
        counts[i] = first;
        first += count;
    }
}

/* Gives where each bucket starts, and one more entry for the end. */
static void group_by_bucket(Ranking *ranking, uint32_t starts[BUCKETS + 1])
{
    const Key *restrict keys = ranking->keys;
    Key *restrict grouped = ranking->grouped;
    const size_t count = ranking->count;
    const int shift = ranking->shift;
    uint32_t next[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[keys[i] >> shift]++;
    accumulate(next, BUCKETS + 1, 0);
    memcpy(starts, next, sizeof next);
    for (size_t i = 0; i < count; i++) {
        Key *to = grouped + next[keys[i] >> shift]++;
        /* The hardware cannot follow a thousand streams. The capacity leaves room to look ahead. */
        __builtin_prefetch(to + 16, 1);
        *to = keys[i];
    }
    work_add(&ranking->work, count, 0, 3 * WORD);
}

/* A rank gets the buckets that start within its equal share of the positions. */
static void distribute_buckets(Ranking *ranking, const uint32_t *starts, Messages *sent)
{
    const World *world = ranking->world;
    uint32_t positions[BUCKETS + 1];
    MPI_Allreduce(starts, positions, BUCKETS + 1, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
    size_t end = 0;
    for (int rank = 0; rank < world->size; rank++) {
        size_t begin = end, share_end = (size_t)(rank + 1) * ranking->count;
        while (end < BUCKETS && (positions[end] < share_end || rank == world->size - 1))
            end++;
        if (positions[end] - positions[begin] > ranking->capacity)
            world_fail(world, EXIT_FAILURE, "the keys are not those of the benchmark");
        sent->starts[rank] = (int)starts[begin];
        sent->counts[rank] = (int)(starts[end] - starts[begin]);
        if (rank != world->rank)
            continue;
        ranking->low = (Key)begin << ranking->shift;
        ranking->high = (Key)end << ranking->shift;
        ranking->first = positions[begin];
        ranking->received_count = positions[end] - positions[begin];
    }
}

static void exchange(Ranking *ranking, const Messages *sent)
{
    Messages got = {0};
    MPI_Alltoall(sent->counts, 1, MPI_INT, got.counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 1; rank < ranking->world->size; rank++)
        got.starts[rank] = got.starts[rank - 1] + got.counts[rank - 1];
    MPI_Alltoallv(ranking->grouped, sent->counts, sent->starts, MPI_UINT32_T, ranking->received,
                  got.counts, got.starts, MPI_UINT32_T, MPI_COMM_WORLD);
}

/* The keys come bucket by bucket, so the counts in use stay in the cache. */
static void count_values(Ranking *ranking)
{
    const Key *restrict keys = ranking->received;
    uint32_t *restrict counts = ranking->positions;
    const Key low = ranking->low;
    const size_t count = ranking->received_count, values = ranking->high - low;
    memset(counts, 0, values * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[keys[i] - low]++;
    accumulate(counts, values, ranking->first);
    work_add(&ranking->work, count, 0, WORD);
    work_add(&ranking->work, values, 0, 5 * WORD);
}

void ranking_update(Ranking *ranking)
{
    uint32_t starts[BUCKETS + 1];
    Messages sent = {0};
    group_by_bucket(ranking, starts);
    distribute_buckets(ranking, starts, &sent);
    if (ranking->world->size > 1)
        exchange(ranking, &sent);
    count_values(ranking);
}

uint32_t ranking_position(const Ranking *ranking, Key key)
{
    return key >= ranking->low && key < ranking->high ? ranking->positions[key - ranking->low] : 0;
}

/* The same for the same keys in any order, and on any ranks. */
static uint64_t fingerprint(const Key *keys, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (keys[i] + UINT64_C(1)) * (keys[i] + UINT64_C(1));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

double ranking_sort_and_check(Ranking *ranking)
{
    uint64_t before = fingerprint(ranking->keys, ranking->count);
    size_t count = ranking->received_count, in_order = 0;
    Key *sorted = memset(ranking->keys, 0, count * sizeof(Key));
    for (size_t i = 0; i < count; i++) {
        Key key = ranking->received[i];
        uint32_t place = ranking->positions[key - ranking->low]++ - ranking->first;
        if (place < count)
            sorted[place] = key;
    }
    Key last = count ? sorted[count - 1] : 0, of_lower_ranks = 0;
    MPI_Exscan(&last, &of_lower_ranks, 1, MPI_UINT32_T, MPI_MAX, MPI_COMM_WORLD);
    Key previous = ranking->world->rank ? of_lower_ranks : 0;
    for (size_t i = 0; i < count; previous = sorted[i++])
        in_order += sorted[i] >= previous;
    return world_sum(fingerprint(sorted, count) == before ? (double)in_order : 0);
}

double ranking_working_set(const Ranking *ranking)
{
    size_t received = ranking->received == ranking->grouped ? 0 : ranking->received_count;
    return (double)((2 * ranking->count + received + ranking->high - ranking->low) * sizeof(Key));
}
