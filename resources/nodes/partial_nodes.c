#include "resources/nodes/partial_nodes.h"

#include <stdlib.h>

/* Pools are in the order of their nodes, so equal ranks go by node. */
static int by_rank(const void *first, const void *second)
{
    const Bucket *a = first;
    const Bucket *b = second;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->pool, b->pool);
}

static void list_buckets(PartialNodes *partial)
{
    const Pools *pools = partial->pools;
    for (int32_t i = 0; i < (int32_t)pools->count; i++) {
        int32_t cores = pools->pools[i].cores;
        partial->offsets[i] = (size_t)partial->bucket_count;
        for (int32_t free_cores = 1; free_cores < cores; free_cores++)
            partial->buckets[partial->bucket_count++] =
                (Bucket){pools->choice == PLACE_BEST_FIT ? free_cores : -(double)free_cores / cores,
                         0, i, free_cores};
    }
    qsort(partial->buckets, (size_t)partial->bucket_count, sizeof(Bucket), by_rank);
}

static int32_t *first_place_of(const PartialNodes *partial, ptrdiff_t pool, int32_t free_cores)
{
    return &partial->first_places[partial->offsets[pool] + (size_t)free_cores - 1];
}

/* There are fewer places than cores, which are NODE_LIMIT at most. */
static bool lay_out_places(PartialNodes *partial)
{
    const Pools *pools = partial->pools;
    size_t most = 1;
    int32_t places = 0;
    for (size_t i = 0; i < pools->count; i++)
        most += (size_t)pools->pools[i].cores;
    if (!(partial->buckets = malloc(most * sizeof(Bucket))) ||
        !(partial->first_places = malloc(most * sizeof(int32_t))) ||
        !(partial->offsets = malloc((pools->count + 1) * sizeof(size_t))))
        return false;
    list_buckets(partial);
    for (Bucket *bucket = partial->buckets; bucket < partial->buckets + partial->bucket_count;
         bucket++) {
        bucket->first_place = *first_place_of(partial, bucket->pool, bucket->free_cores) = places;
        places += range_size(pools->pools[bucket->pool].nodes);
    }
    partial->buckets[partial->bucket_count] = (Bucket){.first_place = places};
    return bitset_init(&partial->places, places);
}

bool partial_nodes_init(PartialNodes *partial, const Pools *pools)
{
    int32_t nodes = pools_node_count(pools);
    *partial = (PartialNodes){pools, .used = calloc((size_t)nodes, sizeof(int32_t))};
    return partial->used && (pools->choice == PLACE_FIRST_FIT ? bitset_init(&partial->places, nodes)
                                                              : lay_out_places(partial));
}

void partial_nodes_free(PartialNodes *partial)
{
    free(partial->used);
    free(partial->buckets);
    free(partial->first_places);
    free(partial->offsets);
    bitset_free(&partial->places);
    *partial = (PartialNodes){0};
}

static int32_t place_of(const PartialNodes *partial, const Pool *pool, int32_t node)
{
    if (!partial->buckets)
        return node;
    return node - pool->nodes.first +
           *first_place_of(partial, pool - partial->pools->pools,
                           pool->cores - partial->used[node]);
}

void partial_nodes_set(PartialNodes *partial, const Pool *pool, int32_t node, int32_t used)
{
    if (partial->used[node] % pool->cores) {
        int32_t place = place_of(partial, pool, node);
        bitset_remove(&partial->places, place, place + 1);
    }
    partial->used[node] = used;
    if (used % pool->cores) {
        int32_t place = place_of(partial, pool, node);
        bitset_add(&partial->places, place, place + 1);
    }
}

static Vacancy vacancy_at(const PartialNodes *partial, int32_t place)
{
    const Bucket *bucket = partial->buckets;
    if (place < 0 || place == partial->places.size)
        return (Vacancy){INT32_MAX, 0};
    if (!bucket)
        return (Vacancy){place, pool_of_node(partial->pools, place)->cores - partial->used[place]};
    for (int32_t left = partial->bucket_count; left > 1; left -= left / 2)
        bucket += bucket[left / 2].first_place <= place ? left / 2 : 0;
    return (Vacancy){partial->pools->pools[bucket->pool].nodes.first + place - bucket->first_place,
                     bucket->free_cores};
}

Vacancy partial_nodes_first(const PartialNodes *partial)
{
    return vacancy_at(partial, bitset_next(&partial->places, 0));
}

Vacancy partial_nodes_tightest(const PartialNodes *partial, int32_t cores)
{
    const Bucket *bucket = partial->buckets;
    for (int32_t left = partial->bucket_count + 1; left > 1; left -= left / 2)
        bucket += bucket[left / 2 - 1].free_cores < cores ? left / 2 : 0;
    return vacancy_at(partial, bitset_next(&partial->places, bucket->first_place));
}

Vacancy partial_nodes_roomiest(const PartialNodes *partial)
{
    Vacancy last = vacancy_at(partial, bitset_previous(&partial->places, partial->places.size));
    return last.free_cores ? partial_nodes_tightest(partial, last.free_cores) : last;
}
