/* Which node and core each rank gets, and which rank counts the benchmarks take. */
#include <stdio.h>
#include <stdlib.h>

#include "npb_runner/rank/binding.h"
#include "npb_runner/request/benchmarks.h"
#include "tests/support/testing.h"

#define TWO_SOCKETS "pack:2 numa:2 l3:2 core:3 pu:2"

static hwloc_topology_t machine(const char *description)
{
    hwloc_topology_t topology;
    REQUIRE(hwloc_topology_init(&topology) == 0);
    REQUIRE(hwloc_topology_set_synthetic(topology, description) == 0);
    REQUIRE(hwloc_topology_load(topology) == 0);
    return topology;
}

static void check_distribution(Layout layout)
{
    int32_t seated[64] = {0};
    for (int32_t rank = 0; rank < layout.ranks; rank++) {
        Seat seat = layout_seat(layout, rank);
        REQUIRE(seat.node >= 0 && seat.node < layout.nodes);
        assert_int_equal(seat.slot, seated[seat.node]++);
        assert_int_equal(seat.neighbours,
                         layout.ranks / layout.nodes + (seat.node < layout.ranks % layout.nodes));
        if (strstr(layout.placement, "cyclic"))
            assert_int_equal(seat.node, rank % layout.nodes);
        else if (rank)
            assert_in_range(seat.node - layout_seat(layout, rank - 1).node, 0, 1);
    }
    for (int32_t node = 0; node < layout.nodes; node++)
        assert_in_range(seated[node] - layout.ranks / layout.nodes, 0, 1);
}

TEST(ranks_are_distributed_evenly)
{
    for (int32_t ranks = 1; ranks <= 64; ranks++)
        for (int32_t nodes = 1; nodes <= ranks; nodes++) {
            check_distribution((Layout){ranks, nodes, "spread/block"});
            check_distribution((Layout){ranks, nodes, "compact/cyclic"});
        }
}

/* Of a rank with one thread, or -1. */
static int first_cpu(hwloc_topology_t topology, const char *placement, int32_t slot, int32_t ranks)
{
    Error error;
    hwloc_bitmap_t cpus = binding_cpus(topology, placement, (Seat){0, slot, ranks}, 1, &error);
    int first = cpus ? hwloc_bitmap_first(cpus) : -1;
    hwloc_bitmap_free(cpus);
    return first;
}

static void check_cores(const char *placement, int32_t ranks, const char *expected)
{
    hwloc_topology_t topology = machine(TWO_SOCKETS);
    Text cores = {0};
    for (int32_t slot = 0; slot < ranks; slot++) {
        int cpu = first_cpu(topology, placement, slot, ranks);
        text_format(&cores, "%s%d", slot ? " " : "", cpu < 0 ? -1 : cpu / 2);
    }
    assert_string_equal(text_string(&cores), expected);
    text_free(&cores);
    hwloc_topology_destroy(topology);
}

TEST(spread_takes_sockets_then_caches_and_compact_takes_neighbours)
{
    check_cores("spread/block", 2, "0 12");
    check_cores("spread/block", 4, "0 6 12 18");
    check_cores("spread/block", 8, "0 3 6 9 12 15 18 21");
    check_cores("compact/block", 4, "0 1 2 3");
    check_cores("5+0+20-21/block", 4, "5 0 20 21");
    check_cores("23+24/block", 2, "23 -1");
}

static void check_teams(const char *placement, Ranks ranks, const char *expected)
{
    hwloc_topology_t topology = machine("pack:2 numa:2 l3:2 core:3 pu:1");
    Text teams = {0};
    Error error;
    for (int32_t slot = 0; slot < ranks.count; slot++) {
        char list[64] = "none";
        hwloc_bitmap_t cpus =
            binding_cpus(topology, placement, (Seat){0, slot, ranks.count}, ranks.threads, &error);
        if (cpus)
            hwloc_bitmap_list_snprintf(list, sizeof list, cpus);
        text_format(&teams, "%s%s", slot ? " " : "", list);
        hwloc_bitmap_free(cpus);
    }
    assert_string_equal(text_string(&teams), expected);
    text_free(&teams);
    hwloc_topology_destroy(topology);
}

TEST(a_ranks_threads_stay_in_the_smallest_part_that_holds_them)
{
    check_teams("spread/block", (Ranks){4, 2}, "0-1 6-7 12-13 18-19");
    check_teams("spread/block", (Ranks){2, 4}, "0-3 12-15");
    check_teams("spread/block", (Ranks){4, 4}, "0-3 6-9 12-15 18-21");
    check_teams("spread/block", (Ranks){6, 4}, "0-3 4-7 8-11 12-15 16-19 20-23");
    check_teams("spread/block", (Ranks){3, 7}, "0-6 8-14 16-22");
    check_teams("compact/block", (Ranks){3, 7}, "0-6 7-13 14-20");
    check_teams("5+0+20-21+9/block", (Ranks){3, 2}, "0,5 20-21 none");
}

static void check_own_cores(hwloc_topology_t topology, Ranks ranks)
{
    hwloc_bitmap_t taken = hwloc_bitmap_alloc();
    Error error;
    for (int32_t slot = 0; slot < ranks.count; slot++) {
        hwloc_bitmap_t cpus = binding_cpus(topology, "spread/block", (Seat){0, slot, ranks.count},
                                           ranks.threads, &error);
        REQUIRE(cpus && hwloc_bitmap_or(taken, taken, cpus) == 0);
        assert_int_equal(hwloc_bitmap_weight(cpus), 2 * ranks.threads);
        hwloc_bitmap_free(cpus);
    }
    assert_int_equal(hwloc_bitmap_weight(taken), 2 * ranks.threads * ranks.count);
    hwloc_bitmap_free(taken);
}

TEST(ranks_that_fit_on_a_node_share_no_core)
{
    hwloc_topology_t topology = machine(TWO_SOCKETS);
    for (int32_t threads = 1; threads <= 24; threads++)
        for (int32_t ranks = 1; ranks * threads <= 24; ranks++)
            check_own_cores(topology, (Ranks){ranks, threads});
    hwloc_topology_destroy(topology);
}

TEST(an_emulated_node_is_the_largest_domain_of_which_there_are_enough)
{
    static const struct {
        int32_t nodes, cores;
        const char *kind;
    } cases[] = {{2, 12, "package"}, {3, 6, "NUMA node"}, {8, 3, "L3 cache"}, {9, 1, "core"}};
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        hwloc_topology_t topology = machine(TWO_SOCKETS);
        const char *kind = binding_emulate(topology, cases[i].nodes, 1, &error);
        REQUIRE(kind);
        assert_string_equal(kind, cases[i].kind);
        assert_int_equal(binding_core_count(topology), cases[i].cores);
        assert_int_equal(hwloc_bitmap_first(hwloc_get_root_obj(topology)->cpuset),
                         2 * cases[i].cores);
        hwloc_topology_destroy(topology);
    }
    hwloc_topology_t topology = machine(TWO_SOCKETS);
    assert_null(binding_emulate(topology, 25, 0, &error));
    assert_contains(error.text, "24 cores");
    hwloc_topology_destroy(topology);
}

/* The first processor of each rank's core, on one half of a node. */
static void check_half(const char *description, int32_t half, int32_t ranks, const char *expected)
{
    hwloc_topology_t topology = machine(description);
    Text cpus = {0};
    Error error;
    REQUIRE(binding_halve(topology, half, &error) == 0);
    for (int32_t slot = 0; slot < ranks; slot++)
        text_format(&cpus, "%s%d", slot ? " " : "",
                    first_cpu(topology, "spread/block", slot, ranks));
    assert_string_equal(text_string(&cpus), expected);
    text_free(&cpus);
    hwloc_topology_destroy(topology);
}

TEST(a_half_has_half_of_each_socket)
{
    check_half("pack:2 core:4 pu:1", 1, 4, "0 2 4 6");
    check_half("pack:2 core:4 pu:1", 2, 2, "1 5");
    check_half("pack:2 core:2 pu:2", 2, 2, "2 6");
    /* Sockets of five give three and two, then two and three. */
    check_half("pack:2 core:5 pu:1", 1, 5, "0 2 4 6 8");
    check_half("pack:2 core:5 pu:1", 2, 5, "1 3 5 7 9");
    check_half("pack:3 core:3 pu:1", 1, 4, "0 2 4 6");
    /* The system numbers the cores across the sockets: 0, 2, 4 and 6 are the first socket. */
    check_half("pack:2 core:4 pu:1(indexes=0,2,4,6,1,3,5,7)", 1, 4, "0 4 1 5");
}

static void check_halves(int sockets, int caches, int cores)
{
    char description[64];
    int taken[2][16] = {{0}}; /* by half and cache */
    bool is_given[128] = {false};
    int ranks = sockets * caches * cores / 2;
    Error error;
    snprintf(description, sizeof description, "pack:%d l3:%d core:%d pu:1", sockets, caches, cores);
    for (int half = 0; half < 2; half++) {
        hwloc_topology_t topology = machine(description);
        REQUIRE(binding_halve(topology, half + 1, &error) == 0);
        for (int slot = 0; slot < ranks; slot++) {
            int cpu = first_cpu(topology, "spread/block", slot, ranks);
            REQUIRE(cpu >= 0);
            assert_false(is_given[cpu]);
            is_given[cpu] = true;
            taken[half][cpu / cores]++;
        }
        hwloc_topology_destroy(topology);
    }
    for (int socket = 0, lead = 0; socket < sockets; socket++, lead = 0) {
        for (int cache = socket * caches; cache < (socket + 1) * caches; cache++) {
            assert_true(abs(taken[0][cache] - taken[1][cache]) <= 1);
            lead += taken[0][cache] - taken[1][cache];
        }
        assert_true(abs(lead) <= 1);
    }
}

TEST(full_halves_share_no_core_and_are_even_in_every_socket_and_cache)
{
    for (int sockets = 1; sockets <= 4; sockets++)
        for (int caches = 1; caches <= 3; caches++)
            for (int cores = sockets * caches > 1 ? 1 : 2; cores <= 7; cores++)
                check_halves(sockets, caches, cores);
}

TEST(each_benchmark_takes_its_own_rank_counts)
{
    static const char *const cases[][2] = {{"EP", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 "},
                                           {"is", "1 2 4 8 16 "},
                                           {"cg", "1 2 4 8 16 "},
                                           {"mg", "1 2 4 8 16 "},
                                           {"ft", "1 2 4 8 16 "},
                                           {"bt", "1 4 9 16 "},
                                           {"sp", "1 4 9 16 "},
                                           {"lu", "1 2 4 6 8 9 12 15 16 "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text counts = {0};
        Error error;
        for (int32_t ranks = 1; ranks <= 16; ranks++)
            if (benchmark_check_ranks(benchmark_named(span_of(cases[i][0])), ranks, &error) == 0)
                text_format(&counts, "%d ", ranks);
        assert_string_equal(text_string(&counts), cases[i][1]);
        text_free(&counts);
    }
}

RUN_TESTS(CASE(ranks_are_distributed_evenly),
          CASE(spread_takes_sockets_then_caches_and_compact_takes_neighbours),
          CASE(a_ranks_threads_stay_in_the_smallest_part_that_holds_them),
          CASE(ranks_that_fit_on_a_node_share_no_core),
          CASE(an_emulated_node_is_the_largest_domain_of_which_there_are_enough),
          CASE(a_half_has_half_of_each_socket),
          CASE(full_halves_share_no_core_and_are_even_in_every_socket_and_cache),
          CASE(each_benchmark_takes_its_own_rank_counts))
