#include "study/statistics/paired.h"
#include "tests/support/testing.h"

/* With two degrees of freedom Student's distribution has a closed form: the two-sided p of t is
 * 1 - t / sqrt(2 + t^2), so the 95% point is 0.95 sqrt(2 / (1 - 0.95^2)). */
TEST(three_pairs_give_the_closed_form)
{
    double scratch[3];
    Comparison c = paired_compare((double[]){20, 40, 160}, (double[]){10, 10, 20}, 3, scratch);
    double t = 2 * sqrt(3); /* the logarithms are 1, 2 and 3 times log 2 */
    double margin = 0.95 * sqrt(2 / (1 - 0.95 * 0.95)) / sqrt(3);
    assert_near(c.time_ratio, 40.0 / 220, 1e-15);
    assert_near(c.speedup, 4, 1e-14);
    assert_near(c.speedup_low, pow(2, 2 - margin), 1e-9);
    assert_near(c.speedup_high, pow(2, 2 + margin), 1e-9);
    assert_near(c.p_value, 1 - t / sqrt(2 + t * t), 1e-12);
}

TEST(no_change_has_p_1_and_a_constant_change_has_none)
{
    double scratch[3];
    Comparison same = paired_compare((double[]){5, 0, 7}, (double[]){5, 0, 7}, 3, scratch);
    Comparison constant =
        paired_compare((double[]){3, 0.3, 33}, (double[]){1, 0.1, 11}, 3, scratch);
    assert_near(same.p_value, 1, 0);
    assert_near(same.speedup, 1, 0);
    assert_true(isnan(constant.p_value));
    assert_near(constant.speedup_low, 3, 1e-14);
}

TEST(one_repeat_has_no_interval)
{
    double scratch[1];
    Comparison c = paired_compare((double[]){6}, (double[]){4}, 1, scratch);
    assert_near(c.speedup, 1.5, 1e-15);
    assert_true(isnan(c.speedup_low) && isnan(c.speedup_high) && isnan(c.p_value));
}

TEST(a_wait_that_becomes_zero_is_compared_by_the_means)
{
    double scratch[2];
    Comparison c = paired_compare((double[]){6, 2}, (double[]){0, 2}, 2, scratch);
    assert_near(c.time_ratio, 0.25, 1e-15);
    assert_near(c.speedup, 4, 1e-15);
    assert_string_equal(comparison_verdict(&c), "undecided");
}

TEST(holm_steps_down_and_never_falls)
{
    double p[] = {0.04, 0.01, 0.6, 0.012, 0.7};
    const double expected[] = {0.12, 0.05, 1, 0.05, 1};
    holm_adjust((double *[]){p, p + 1, p + 2, p + 3, p + 4}, 5);
    for (size_t i = 0; i < COUNT_OF(p); i++)
        assert_near(p[i], expected[i], 1e-15);
}

RUN_TESTS(CASE(three_pairs_give_the_closed_form),
          CASE(no_change_has_p_1_and_a_constant_change_has_none), CASE(one_repeat_has_no_interval),
          CASE(a_wait_that_becomes_zero_is_compared_by_the_means),
          CASE(holm_steps_down_and_never_falls))
