/* A program's ceiling, headroom and remedy, against hand calculations. */
#include "npb_runner/results/results.h"
#include "tests/support/testing.h"

#define LAYOUT \
    "\"status\": \"ok\", \"placement\": \"spread/block\", \"ranks\": 2, \"cores_per_node\": 2, " \
    "\"nodes\": 1"

/* For each of two ranks: L1 100 GB/s, L3 20, memory 5; scalar 2 Gflop/s, vector 16. */
#define CEILINGS \
    "{\"kind\": \"ceilings\", " LAYOUT ", \"ceilings\": {" \
    "\"L1\": {\"rate\": 100e9, \"capacity\": 32e3}, \"L3\": {\"rate\": 20e9, \"capacity\": 8e6}, " \
    "\"memory\": {\"rate\": 5e9, \"capacity\": 0}, \"scalar\": {\"rate\": 2e9, \"capacity\": 0}, " \
    "\"vector\": {\"rate\": 16e9, \"capacity\": 0}}}"

/* A run of 10 s on two ranks, so that 20e9 of anything is 1e9 a second for a rank. */
static void check_run(const char *keys, const char *bound_by, double headroom, const char *remedy)
{
    Text json = {0};
    Results results;
    Error error;
    text_format(&json, "[" CEILINGS ", {\"kind\": \"timed\", \"seconds\": 10, " LAYOUT ", %s}]",
                keys);
    cJSON *runs = cJSON_Parse(text_string(&json));
    REQUIRE(runs && results_gather(&results, runs, &error) == 0 && results.count == 1);
    if (bound_by) {
        assert_string_equal(results.items->bound_by, bound_by);
        assert_near(results.items->headroom, headroom, 1e-9);
        assert_contains(results.items->remedy, remedy);
    } else {
        assert_true(!results.items->bound_by && !results.items->remedy);
        assert_true(isnan(results.items->headroom));
    }
    results_free(&results);
    cJSON_Delete(runs);
    text_free(&json);
}

#define MODEL(operations, bytes, working_set) \
    "\"operations\": " #operations ", \"bytes\": " #bytes ", \"working_set\": " #working_set

TEST(the_bandwidth_is_that_of_the_level_that_holds_a_ranks_data)
{
    check_run(MODEL(20e9, 80e9, 1e9), "memory", 5.0 / 4, "extra nodes often help");
    check_run(MODEL(20e9, 200e9, 16e6), "L3", 20.0 / 10, "extra nodes often help");
    check_run(MODEL(20e9, 1000e9, 64e3), "L1", 100.0 / 50, "registers");
}

TEST(the_peak_binds_beyond_the_ridge)
{
    /* The ridge of memory is at 16 / 5 = 3.2 operations a byte. */
    check_run(MODEL(124e9, 40e9, 1e9), "memory", 5.0 / 2, "extra nodes often help");
    check_run(MODEL(132e9, 40e9, 1e9), "vector", 16 / 6.6, "fused multiply-adds");
    check_run(MODEL(20e9, 1e9, 1e9), "vector", 16, "below even the scalar peak");
}

TEST(far_below_its_ceiling_something_else_is_to_blame)
{
    check_run(MODEL(2e9, 20e9, 1e9), "memory", 5, "latency");
    check_run(MODEL(2e9, 20e9, 1e3), "L1", 100, "slow instructions");
    check_run(MODEL(2e9, 20e9, 1e9) ", \"mpi_share\": 0.4, \"io_share\": 0.3", "memory", 5, "MPI");
    check_run(MODEL(2e9, 20e9, 1e9) ", \"mpi_share\": 0.3, \"io_share\": 0.4", "memory", 5, "I/O");
    check_run(MODEL(2e9, 80e9, 1e9) ", \"mpi_share\": 0.4", "memory", 1.25, "often help");
    check_run(MODEL(2e9, 80e9, 1e9) ", \"shared_cores\": true", "memory", 1.25, "shared a core");
}

TEST(a_kernel_without_arithmetic_has_a_headroom_in_bandwidth)
{
    check_run(MODEL(0, 50e9, 1e9), "memory", 2, "often help");
}

TEST(counts_come_before_the_model_and_are_of_memory)
{
    check_run(MODEL(20e9, 1000e9, 64e3) ", \"counters\": {\"gflops\": {\"mean\": 0.33}, "
                                        "\"memory_gb_s\": {\"mean\": 2.5}}",
              "memory", 2, "often help");
}

TEST(a_program_with_neither_gets_no_advice)
{
    check_run("\"mpi_share\": 0.5", NULL, 0, NULL);
}

RUN_TESTS(CASE(the_bandwidth_is_that_of_the_level_that_holds_a_ranks_data),
          CASE(the_peak_binds_beyond_the_ridge),
          CASE(far_below_its_ceiling_something_else_is_to_blame),
          CASE(a_kernel_without_arithmetic_has_a_headroom_in_bandwidth),
          CASE(counts_come_before_the_model_and_are_of_memory),
          CASE(a_program_with_neither_gets_no_advice))
