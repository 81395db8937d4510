/* The map of the nodes against arrays that hold a number for each node. */
#include "resources/nodes/node_map.h"
#include "tests/support/testing.h"

TEST(a_bit_set_equals_an_array)
{
    enum { SIZE = 64 * 64 * 3 };
    for (uint64_t seed = 0; seed < 6; seed++) {
        Random random = {seed};
        bool plain[SIZE + 1] = {false};
        int32_t size = SIZE - (int32_t)seed % 3 * 63;
        BitSet set;
        REQUIRE(bitset_init(&set, size));
        for (int step = 0; step < 1000; step++) {
            bool adds = random_chance(&random, 30);
            int32_t first = (int32_t)random_between(&random, 0, size - 1);
            int32_t most = (int32_t)random_between(&random, 1, adds ? 200 : 3000);
            int32_t end = MIN(first + most, size);
            (adds ? bitset_add : bitset_remove)(&set, first, end);
            memset(plain + first, adds, (size_t)(end - first));
            int32_t from = (int32_t)random_between(&random, 0, size);
            int32_t next = from;
            int32_t previous = from;
            while (next < size && !plain[next])
                next++;
            while (previous >= 0 && !plain[previous])
                previous--;
            assert_int_equal(bitset_next(&set, from), next);
            assert_int_equal(bitset_previous(&set, from), previous);
            for (end = next; plain[end];)
                end++;
            assert_true(next == size || bitset_run_end(&set, next, size) == end);
        }
        bitset_free(&set);
    }
}

enum { POOLS = 3, MOST_NODES = 600, JOBS = 40 };

typedef struct {
    Pool pools[POOLS];
    int32_t nodes, free_cores;
    int32_t cores[MOST_NODES], used[MOST_NODES];
    int32_t held[JOBS][MOST_NODES];
} PlainMap;

/* The lower, the better, as docs/sites.md has the placements. */
static double rank_of(const PlainMap *plain, NodeChoice choice, int32_t node, int32_t left)
{
    int32_t room = plain->cores[node] - plain->used[node];
    if (choice == PLACE_BEST_FIT)
        return room >= left ? room : 1e6 - room;
    return choice == PLACE_LEAST_UTILIZED ? -(double)room / plain->cores[node] : 0;
}

static void place_plainly(PlainMap *plain, NodeChoice choice, int32_t *held, int32_t left)
{
    plain->free_cores -= left;
    while (left) {
        int32_t best = -1;
        for (int32_t node = 0; node < plain->nodes; node++)
            if (plain->used[node] < plain->cores[node] &&
                (best < 0 ||
                 rank_of(plain, choice, node, left) < rank_of(plain, choice, best, left)))
                best = node;
        REQUIRE(best >= 0);
        held[best] = MIN(left, plain->cores[best] - plain->used[best]);
        plain->used[best] += held[best];
        left -= held[best];
    }
}

static void release_plainly(PlainMap *plain, int32_t *held)
{
    for (int32_t node = 0; node < plain->nodes; node++) {
        plain->used[node] -= held[node];
        plain->free_cores += held[node];
        held[node] = 0;
    }
}

static void assert_holds(const NodeMap *map, const Holding *holding, const int32_t *held,
                         uint32_t job)
{
    int32_t listed[MOST_NODES] = {0};
    Pieces pieces = {0};
    REQUIRE(node_map_list(map, holding, &pieces));
    for (size_t i = 0; i < pieces.count; i++)
        for (int32_t node = pieces.items[i].nodes.first; node < pieces.items[i].nodes.end; node++) {
            listed[node] += pieces.items[i].cores;
            assert_true(node_map_is_shared(map, node) ||
                        whole_nodes_holder(&map->whole, node) == job);
        }
    assert_memory_equal(listed, held, sizeof listed);
    free(pieces.items);
}

static void make_pools(PlainMap *plain, Random *random)
{
    for (size_t i = 0; i < POOLS; i++) {
        Pool *pool = &plain->pools[i];
        pool->nodes.first = plain->nodes;
        pool->nodes.end = plain->nodes + (int32_t)random_between(random, 1, MOST_NODES / POOLS);
        pool->cores = (int32_t)random_between(random, 1, 12);
        for (; plain->nodes < pool->nodes.end; plain->nodes++)
            plain->free_cores += plain->cores[plain->nodes] = pool->cores;
    }
}

static void check_placement(PlainMap *plain, NodeChoice choice, Random *random)
{
    Pools pools = {plain->pools, .count = POOLS, .grain = GRAIN_CORES, .choice = choice};
    Holding holdings[JOBS] = {0};
    NodeMap map;
    REQUIRE(node_map_init(&map, &pools));
    for (int step = 0; step < 200; step++) {
        uint32_t job = (uint32_t)random_between(random, 0, JOBS - 1);
        node_map_take_back(&map, &holdings[job]);
        release_plainly(plain, plain->held[job]);
        int32_t most = random_chance(random, 80) ? MIN(20, plain->free_cores) : plain->free_cores;
        Booking booking = {.nodes = (int32_t)random_between(random, 0, most)};
        REQUIRE(node_map_give_out(&map, &booking, job, &holdings[job]));
        place_plainly(plain, choice, plain->held[job], booking.nodes);
        assert_holds(&map, &holdings[job], plain->held[job], job);
    }
    for (size_t job = 0; job < JOBS; job++)
        free(holdings[job].shared.items);
    node_map_free(&map);
}

TEST(each_placement_takes_the_cores_that_a_look_at_every_node_would)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        PlainMap *plain = calloc(1, sizeof *plain);
        REQUIRE(plain);
        make_pools(plain, &random);
        check_placement(plain, (NodeChoice)(seed % 3), &random);
        free(plain);
    }
}

RUN_TESTS(CASE(a_bit_set_equals_an_array),
          CASE(each_placement_takes_the_cores_that_a_look_at_every_node_would))
