/* Which of the rules that were tried get judged. */
#include <math.h>

#include "study/advice/rules.h"
#include "study/advice/search.h"
#include "tests/support/testing.h"

#define SAFE .is_harmless = true, .half_speedup = 1.01

/* The picks' places among the tried, as digits. */
static void expect_picks(RuleTrial *tried, size_t count, const char *expected)
{
    Candidate picks[MOST_LOOKS];
    char places[MOST_LOOKS + 1] = "";
    for (size_t i = 0; i < count; i++)
        tried[i].candidate.setting.seed = (int64_t)i;
    size_t picked = search_pick(picks, tried, count);
    for (size_t i = 0; i < picked; i++)
        places[i] = (char)('0' + picks[i].setting.seed);
    assert_string_equal(places, expected);
}

/* With nothing known of half the gain, the gains are 0.16, 0.18 and 0.2, and 85% of 0.2 is 0.17. */
TEST(a_simpler_rule_wins_only_if_it_is_about_as_good)
{
    RuleTrial tried[] = {{.speedup = 1.16, .is_harmless = true},
                         {.speedup = 1.18, .is_harmless = true},
                         {.speedup = 1.2, .is_harmless = true}};
    expect_picks(tried, COUNT_OF(tried), "120");
}

/* The geometric means are 1.10, 1.25, 1.14, 1.05 and 1.17. */
TEST(the_looks_go_to_a_hedged_rule_a_robust_one_and_a_milder_one)
{
    RuleTrial tried[] = {
        {.speedup = 1.5, .half_speedup = 0.8, .extra_share = 0.3, .is_harmless = true},
        {.speedup = 1.48, .half_speedup = 1.05, .extra_share = 0.2, .is_harmless = true},
        {.speedup = 1.2, .half_speedup = 1.09, .extra_share = 0.15, .is_harmless = true},
        {.speedup = 1.1, .extra_share = 0.05, SAFE},
        {.speedup = 1.35, .extra_share = 0.19, SAFE}};
    expect_picks(tried, COUNT_OF(tried), "123");
}

TEST(a_rule_that_seemed_harmful_gets_the_last_look_if_it_gains_far_more)
{
    RuleTrial tried[] = {{.speedup = 1.4},
                         {.speedup = 1.2, .extra_share = 0.2, SAFE},
                         {.speedup = 1.1, .extra_share = 0.1, SAFE},
                         {.speedup = 1.05, .extra_share = 0.05, SAFE}};
    expect_picks(tried, COUNT_OF(tried), "120");
    tried[0].speedup = 1.25;
    expect_picks(tried, COUNT_OF(tried), "123");
}

TEST(rules_that_do_the_same_get_one_look)
{
    RuleTrial tried[] = {{.speedup = 1.2, .widened = 9, SAFE},
                         {.speedup = 1.2, .widened = 9, SAFE}};
    expect_picks(tried, COUNT_OF(tried), "0");
}

TEST(with_no_gain_the_least_bad_rule_that_widens_is_judged)
{
    RuleTrial tried[] = {
        {.speedup = 0.5, .widened = 9}, {.speedup = 1}, {.speedup = 0.9, .widened = 4}};
    expect_picks(tried, COUNT_OF(tried), "2");
    RuleTrial unsearched[] = {{.speedup = NAN}, {.speedup = NAN}};
    expect_picks(unsearched, COUNT_OF(unsearched), "0");
}

TEST(every_rule_is_a_call_that_run_takes)
{
    ReplaySettings preset = replay_settings_preset();
    Candidate candidate;
    Error error;
    for (size_t rule = 0; rule < advice_rule_count(); rule++) {
        assert_int_equal(advice_rule_apply(&candidate, rule, preset, (Machine){0}, &error), 0);
        assert_true(replay_fragments(&candidate.setting));
        assert_false(replay_fragments(&candidate.baseline));
        for (size_t option = 0; option < REPLAY_OPTION_COUNT; option++)
            assert_int_equal(replay_option_check(&candidate.setting, &preset, option, true, &error),
                             0);
    }
}

RUN_TESTS(CASE(a_simpler_rule_wins_only_if_it_is_about_as_good),
          CASE(the_looks_go_to_a_hedged_rule_a_robust_one_and_a_milder_one),
          CASE(a_rule_that_seemed_harmful_gets_the_last_look_if_it_gains_far_more),
          CASE(rules_that_do_the_same_get_one_look),
          CASE(with_no_gain_the_least_bad_rule_that_widens_is_judged),
          CASE(every_rule_is_a_call_that_run_takes))
