/* The small languages of `fragsim job`: patterns, shell code, and what PBS prints. */
#include "tests/support/testing.h"

#include "batch/pbs.h"
#include "batch/pbs_listing.h"
#include "jobs/classes/pattern.h"
#include "jobs/classes/shell_code.h"

static Excerpt value_in(const char *line, const char *source)
{
    regex_t pattern;
    Error error;
    Span groups[PATTERN_GROUPS];
    REQUIRE(pattern_compile(&pattern, source, &error) == 0);
    Span value = pattern_match(&pattern, span_of(line), groups) ? pattern_value(&pattern, groups)
                                                                : span_of("none");
    regfree(&pattern);
    return span_excerpt(value);
}

TEST(patterns_take_perls_classes_also_in_brackets)
{
    assert_string_equal(value_in("step 12 of 40", "step (\\d+) of").text, "12");
    assert_string_equal(value_in("step dd", "step (\\d+)").text, "none");
    assert_string_equal(value_in("E = -1.5e+3;", "=\\s*([\\d.\\-+e]+)").text, "-1.5e+3");
    assert_string_equal(value_in("a_1 b\\", "\\w+\\W\\S+").text, "a_1 b\\");
    assert_string_equal(value_in("x[7] (ok)", "\\[([[:digit:]]{1,3})\\] \\(").text, "7");
}

TEST(patterns_that_would_mislead_or_take_long_are_refused)
{
    static const char *const wrong[] = {"(a",          "a+?",   "(?:a)", "(a)\\1",
                                        "(a{99}){99}", "*.log", "[a"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        regex_t pattern;
        Error error;
        assert_int_equal(pattern_compile(&pattern, wrong[i], &error), -1);
    }
}

TEST(one_program_is_told_from_longer_code)
{
    assert_true(code_is_one_program("srun ./a 'x; y' \"a|b\" c\\;d >log 2>&1\n"));
    assert_false(code_is_one_program("module load x; ./a"));
    assert_false(code_is_one_program("./a | tee log"));
    assert_false(code_is_one_program("./a # fast"));
    assert_false(code_is_one_program("./a <<END\nx\nEND"));
}

TEST(torques_listing_gives_tasks_tags_times_and_endings)
{
    BatchJobs jobs = {0};
    Error error;
    const char *listing =
        "Job Id: 12[].server\n    job_state = R\n\n"
        "Job Id: 12[3].server\n    Job_Name = wing_0a1b2c3d-3\n    job_state = R\n"
        "    Resource_List.nodect = 2\n    Resource_List.walltime = 100:00:00\n"
        "    resources_used.walltime = 00:01:02\n\n"
        "Job Id: 13.server\n    job_state = C\n    exit_status = -11\n\n"
        "Job Id: 14.server\n    job_state = C\n    exit_status = 2\n\n"
        "Job Id: 15.server\n    job_state = C\n    exit_status = 271\n\n"
        "Job Id: 16.server\n    job_state = F\n    Exit_status = -29\n\n"
        "Job Id: 17.server\n    job_state = H\n";
    static const BatchState states[] = {BATCH_RUNNING, BATCH_TIMEOUT, BATCH_FAILED,
                                        BATCH_ENDED,   BATCH_TIMEOUT, BATCH_PENDING};
    REQUIRE(pbs_read_jobs(span_of(listing), NULL, &jobs, &error) == 0 &&
            jobs.count == COUNT_OF(states));
    for (size_t i = 0; i < jobs.count; i++)
        assert_int_equal(jobs.items[i].state, states[i]);
    assert_string_equal(batch_id_text(&batch_torque, jobs.items->id).text, "12[3]");
    assert_string_equal(jobs.items->tag, "0a1b2c3d");
    assert_int_equal(jobs.items->nodes, 2);
    assert_int_equal(jobs.items->limit, 360000 * SECOND);
    assert_int_equal(jobs.items->used, 62 * SECOND);
    assert_true(jobs.items[5].is_held);
    free(jobs.items);
}

RUN_TESTS(CASE(patterns_take_perls_classes_also_in_brackets),
          CASE(patterns_that_would_mislead_or_take_long_are_refused),
          CASE(one_program_is_told_from_longer_code),
          CASE(torques_listing_gives_tasks_tags_times_and_endings))
