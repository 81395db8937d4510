/* The checks that need a question which no study file can put. tests/cli/checks.bats has the rest.
 */
#include "tests/support/testing.h"

#include "study/advice/decided.h"
#include "study/advice/decision.h"

enum { CYCLES = 120, CYCLE = 7200 };

/* On 8 nodes of 4 cores, each cycle has a job that gains 500 s on 3 nodes in place of 2. In the
 * first `crowded` ones, six jobs of 6 nodes then wait about 490 s each, unless they are held. */
static void make_log(Workload *workload, int crowded, int held)
{
    Text text = {0};
    Error error;
    text_add(&text, "job_id,submit,cores,runtime,estimate,app,eligible\n");
    for (int cycle = 0, id = 0; cycle < CYCLES; cycle++) {
        int at = cycle * CYCLE;
        text_format(&text, "%d,%d,8,1000,3000,a,%d\n", id++, at, at);
        for (int i = 1; cycle < crowded && i <= 6; i++)
            text_format(&text, "%d,%d,24,5,10,,%d\n", id++, at + 6 * i, at + 6 * i + held);
    }
    REQUIRE(workload_from_text(workload, text_string(&text), false, &error) == 0);
    text_free(&text);
}

static int64_t option_value(size_t option, const char *text)
{
    ReplaySettings settings = {0};
    Error error;
    REQUIRE(option_set(&replay_options[option], &settings, text, "option", &error) == 0);
    return (int64_t)replay_setting(&settings, option);
}

/* The verdict, and the checks that did not pass. */
static void assert_outcome(Question question, const char *expected)
{
    Profile profile = {0};
    SiteFiles files = {0};
    Error error;
    Text outcome = {0};
    Candidate candidate = {replay_settings_preset(), replay_settings_preset(),
                           .machine = {8, 4, SIZE_FROM_OPTION}};
    candidate.setting.fragment = option_value(REPLAY_OPTION(fragment), "always");
    REQUIRE(profile_from_text(&profile,
                              "app,ranks,cores_per_node,nodes,seconds\na,8,4,2,100\na,8,4,3,50\n",
                              NULL, &error) == 0);
    question.inputs.profile = &profile;
    question.inputs.files = &files;
    question.metric = METRIC_TURNAROUND;
    question.model = (ModelTrust){.trust = "good"};
    question.tolerance = 10;
    question.threads = 3;
    Decision *decision = decision_reach(&question, &candidate, 1, &error);
    REQUIRE(decision);
    text_add(&outcome, advice_name(decision_advice(decision)));
    for (CheckName check = 0; check < CHECK_COUNT; check++)
        if (decision->evidence->findings[check].result != CHECK_PASSED)
            text_format(&outcome, " %s", check_name(check));
    assert_string_equal(text_string(&outcome), expected);
    text_free(&outcome);
    decision_destroy(decision);
    profile_free(&profile);
}

/* The judged cycles gain 80 x 500 s, and the first 40 lose about 2,400 s each. */
TEST(whole_log_alone_fails_where_the_first_part_loses_more)
{
    Workload log = {0};
    make_log(&log, 40, 0);
    assert_outcome((Question){{.workload = &log}, .judged_from = SECOND * 40 * CYCLE},
                   "keep whole_log");
    workload_free(&log);
}

TEST(whole_log_alone_fails_where_only_the_holds_keep_jobs_apart)
{
    Workload log = {0};
    make_log(&log, CYCLES, 1000);
    assert_outcome((Question){{.workload = &log}, .has_plain_model = false}, "adopt");
    assert_outcome((Question){{.workload = &log}, .has_plain_model = true}, "keep whole_log");
    workload_free(&log);
}

static int draw_crowded_at_seed_3(const Generator *generator, int64_t seed, Workload *workload,
                                  Error *error)
{
    (void)generator;
    (void)error;
    make_log(workload, seed == 3 ? CYCLES : 0, 0);
    return 0;
}

TEST(broad_alone_fails_where_another_seed_loses)
{
    static const WorkloadModel model = {.name = "test", .draw = draw_crowded_at_seed_3};
    Generator generator = {.model = &model};
    assert_outcome((Question){.generator = &generator}, "keep broad");
}

RUN_TESTS(CASE(whole_log_alone_fails_where_the_first_part_loses_more),
          CASE(whole_log_alone_fails_where_only_the_holds_keep_jobs_apart),
          CASE(broad_alone_fails_where_another_seed_loses))
