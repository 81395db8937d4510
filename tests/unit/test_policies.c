/* Every policy, order, kind of estimate and mode against the plain model. */
#include "base/os/cpu.h"
#include "tests/support/cases.h"
#include "tests/support/model.h"
#include "tests/support/reference.h"

/* Beyond this, `idle` sees only a sample of a job's widths. */
enum { MOST_NODES_FOR_IDLE = 150 };

static void check_policy(const char *policy, uint64_t seeds, size_t most_jobs)
{
    Profile profile;
    Error error;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(seeds); seed++) {
        Workload workload;
        Random random = {seed + 1000000};
        Machine machine = random_workload(&workload, seed, most_jobs);
        ReplayInputs inputs = {&workload, &profile, .vectors = cpu_has_vectors()};
        ReplaySettings settings = replay_settings_preset();
        set_option(&settings, "policy", policy);
        settings.fragment = (int64_t)(seed % 4);
        settings.cores_per_node = machine.cores_per_node;
        settings.seed = (int64_t)seed;
        settings.share = 80;
        if (mode_at((size_t)settings.fragment) == &mode_idle)
            machine.nodes = MIN(machine.nodes, MOST_NODES_FOR_IDLE);
        vary_options(&settings, &random);
        Replay replay = replayed(inputs, settings, machine);
        assert_equals_model(&replay, inputs);
        replay_free(&replay);
        workload_free(&workload);
    }
    profile_free(&profile);
}

#define POLICY_TEST(name, policy, seeds, most_jobs) \
    TEST(name) \
    { \
        check_policy(policy, seeds, most_jobs); \
    }

POLICY_TEST(fcfs_equals_the_model, "fcfs", 400, 50)
POLICY_TEST(first_fit_equals_the_model, "first-fit", 400, 50)
POLICY_TEST(easy_equals_the_model_at_any_depth, "easy", 1200, 40)
POLICY_TEST(conservative_equals_the_model, "conservative", 600, 36)
POLICY_TEST(easy_does_with_longer_queues, "easy", 24, 160)

RUN_TESTS(CASE(fcfs_equals_the_model), CASE(first_fit_equals_the_model),
          CASE(easy_equals_the_model_at_any_depth), CASE(conservative_equals_the_model),
          CASE(easy_does_with_longer_queues))
