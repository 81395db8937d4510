/* The mathematics of `job optimize`, on functions whose answers are known. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_math.h>

#include "jobs/optimize/findings.h"
#include "jobs/optimize/search.h"
#include "jobs/optimize/sensitivity.h"
#include "tests/support/known_functions.h"
#include "tests/support/testing.h"

/* As in the program, where a matrix that cannot be factorised is no reason to abort. */
__attribute__((constructor)) static void turn_off_gsl_aborts(void)
{
    gsl_set_error_handler_off();
}

static Space space_of(const char *range)
{
    Space space = {0};
    Error error;
    assert_int_equal(space_add(&space, range, &error), 0);
    return space;
}

static double value_at(const char *range, double place)
{
    Space space = space_of(range);
    return space_values(&space, &(Point){{place}}).at[0];
}

TEST(values_are_short_and_within_their_range)
{
    assert_true(value_at("x=-5:5", 0.123456789) == -3.76543);
    assert_true(value_at(" x = 1e-6 : 1 : LOG", 0.5) == 0.001);
    assert_true(value_at("x=0.12345671:1", 1e-12) == 0.12345671);
    assert_true(value_at("x=0:0.7", 1.5) == 0.7);
    assert_true(value_at("x=1:4:int", 0.24) == 1 && value_at("x=1:4:int", 0.26) == 2);
    assert_false(signbit(value_at("x=-1:1:int", 0.4)));
}

TEST(a_bad_range_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {{"x=2:1", "empty"},
                                           {"x=1:1", "empty"},
                                           {"x", "NAME=LOW:HIGH"},
                                           {"x=1..5", "NAME=LOW:HIGH"},
                                           {"x=0:2,5", "bound is '2,5'"},
                                           {"x=0:", "bound is ''"},
                                           {"x=nan:1", "bound"},
                                           {"x=0:1e300", "bound"},
                                           {"x=0:1:0.1", "not ':0.1'"},
                                           {"x=0:1:log", "above 0"},
                                           {"x=0.5:3:int", "whole"},
                                           {"np=1:4", "own macros"},
                                           {"2x=0:1", "a letter"},
                                           {"=0:1", "a letter"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Space space = {0};
        Error error;
        assert_int_equal(space_add(&space, cases[i][0], &error), -1);
        assert_contains(error.text, cases[i][1]);
    }
}

TEST(the_design_has_a_run_in_each_slice_of_each_range)
{
    Trials trials = {.space = space_of("x=0:32")};
    Error error;
    uint32_t slices[2] = {0};
    assert_int_equal(space_add(&trials.space, "y=0:32", &error), 0);
    assert_int_equal(search_add_batch(&trials, 32, 7, &error), 0);
    for (size_t i = 0; i < trials.count; i++)
        for (size_t k = 0; k < 2; k++)
            slices[k] |= 1U << (int)trials.items[i].values.at[k];
    assert_int_equal(slices[0] & slices[1], UINT32_MAX);
    free(trials.items);
}

static Sensitivity sensitivity_of(const Trials *trials)
{
    Sensitivity sensitivity;
    Error error;
    assert_int_equal(sensitivity_estimate(&sensitivity, trials, &error), 0);
    return sensitivity;
}

static double product(const double *x)
{
    return x[0] + 3 * x[1] * x[2] + x[2];
}

/* On -1 to 1 the terms have the variances 1/3, 1 and 1/3, and are uncorrelated. */
TEST(total_effects_are_those_of_a_hand_calculation)
{
    const KnownFunction function = {"", product, 0, {"a=-1:1", "b=-1:1", "c=-1:1", "d=-1:1"}};
    const double expected[] = {0.2, 0.6, 0.8, 0};
    const size_t ranking[] = {2, 1, 0, 3};
    Trials trials = known_function_search(&function, 40, 1, 1);
    Sensitivity sensitivity = sensitivity_of(&trials);
    for (size_t k = 0; k < 4; k++)
        assert_near(sensitivity.effects[k], expected[k], 0.02);
    assert_memory_equal(sensitivity.ranking, ranking, sizeof ranking);
    assert_true(sensitivity.fit > 0.99);
    free(trials.items);
}

static double noise(const double *x)
{
    return fmod((x[0] + x[1]) * 1234567.891, 1);
}

static double constant(const double *x)
{
    return 0 * x[0] + 0.1;
}

static double cliff(const double *x)
{
    return x[0] > 0.7 ? GSL_DBL_MAX : 1 + gsl_pow_2(x[0] - 0.3);
}

TEST(noise_a_constant_and_a_cliff_mislead_nothing)
{
    KnownFunction function = {"", noise, 0, {"a=0:1", "b=0:1"}};
    Trials trials = known_function_search(&function, 40, 10, 1);
    assert_true(sensitivity_of(&trials).fit < 0.5);
    free(trials.items);
    function.at = constant;
    trials = known_function_search(&function, 40, 10, 1);
    assert_int_equal(trials.count, 40);
    assert_int_equal(sensitivity_of(&trials).count, 0);
    free(trials.items);
    function.at = cliff;
    trials = known_function_search(&function, 40, 10, 1);
    assert_true(trials_best(&trials)->loss < 1.001);
    assert_int_equal(sensitivity_of(&trials).ranking[0], 0);
    free(trials.items);
}

TEST(it_finds_known_minima_and_ranks_the_idle_parameter_last)
{
    size_t tried = 0;
    for (const KnownFunction *function = known_functions; function->name; function++) {
        if (!strstr("on a bound, int and log, Hartmann 3, fails nearby", function->name))
            continue;
        Trials trials = known_function_search(function, 80, 10, 1);
        assert_int_equal(trials.count, 80);
        assert_near(trials_best(&trials)->loss, function->minimum, 0.01 * fabs(function->minimum));
        assert_int_equal(sensitivity_of(&trials).ranking[3], 3);
        free(trials.items);
        tried++;
    }
    assert_int_equal(tried, 4);
}

TEST(the_ranking_after_the_design_warns_of_a_poor_model)
{
    Optimization optimization = {.trials.space = space_of("x=0:1")};
    Findings findings = {&optimization, .budget = 9,
                         .sensitivity = {.count = 2, .effects = {0.25, 0.75}, .ranking = {1, 0}}};
    Text lines = {0};
    Error error;
    assert_int_equal(space_add(&optimization.trials.space, "y=0:1", &error), 0);
    findings.sensitivity.fit = 0.5;
    findings_add_progress(&lines, &findings);
    assert_contains(text_string(&lines), "By sensitivity: y (75.0 %), x (25.0 %).\n");
    findings.sensitivity.fit = 0.49;
    findings_add_progress(&lines, &findings);
    assert_contains(text_string(&lines), "x (25.0 %). Do not rely on this ranking yet.\n");
    text_free(&lines);
}

RUN_TESTS(CASE(the_ranking_after_the_design_warns_of_a_poor_model),
          CASE(values_are_short_and_within_their_range),
          CASE(a_bad_range_is_refused_with_its_cause),
          CASE(the_design_has_a_run_in_each_slice_of_each_range),
          CASE(total_effects_are_those_of_a_hand_calculation),
          CASE(noise_a_constant_and_a_cliff_mislead_nothing),
          CASE(it_finds_known_minima_and_ranks_the_idle_parameter_last))
