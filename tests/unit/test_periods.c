#include <gsl/gsl_randist.h>

#include "study/statistics/periods.h"
#include "tests/support/testing.h"

enum { MOST_PERIODS = 150, LOGS = 2000 };

/* Three stretches of two: 60, 60 and 60 without, and 20, 30 and 40 with. Leaving one out gives
 * 120/70, 120/60 and 120/50. The second arm has 90^2 / 2900 effective stretches; the figures for
 * 1.793 degrees of freedom come from integrating Student's density in Python. */
TEST(six_periods_give_the_jackknife_of_three_stretches)
{
    Comparison c = paired_compare_totals((double[]){10, 50, 30, 30, 60, 0},
                                         (double[]){15, 5, 0, 30, 20, 20}, 6);
    assert_near(c.speedup, 2, 1e-15);
    assert_near(c.time_ratio, 0.5, 1e-15);
    assert_near(c.p_value, 0.082537, 1e-5);
    assert_near(c.speedup_low, 0.78398, 1e-4);
    assert_near(c.speedup_high, 5.10214, 1e-4);
}

TEST(five_periods_give_no_interval)
{
    Comparison c = paired_compare_totals((double[]){4, 5, 6, 7, 8}, (double[]){1, 2, 3, 4, 5}, 5);
    assert_near(c.speedup, 2, 1e-15);
    assert_true(isnan(c.speedup_low) && isnan(c.speedup_high));
    assert_string_equal(comparison_verdict(&c), "untested");
}

/* Of the 2^10 ways to swap the arms, two are as one-sided. */
TEST(ten_of_ten_from_zero_is_a_loss_however_unequal)
{
    const double none[10] = {0};
    const double hardly_any[10] = {0, 0.5, 0, 0, 0, 0, 0, 0, 0.001};
    const double waits[10] = {1564, 2, 1564, 1e7, 3, 1564, 80, 1564, 1564, 9};
    double scratch[10];
    const Comparison losses[] = {paired_compare_totals(none, waits, 10),
                                 paired_compare_totals(hardly_any, waits, 10),
                                 paired_compare(none, waits, 10, scratch)};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        assert_near(losses[i].p_value, 2.0 / 1024, 0);
        assert_true(losses[i].speedup_low <= losses[i].speedup && losses[i].speedup_high < 1);
        assert_string_equal(comparison_verdict(&losses[i]), "loss");
    }
    Comparison gain = paired_compare_totals(waits, none, 10);
    assert_true(isinf(gain.speedup) && gain.speedup_low > 1);
    assert_string_equal(comparison_verdict(&gain), "gain");
}

TEST(two_of_ten_from_zero_may_be_chance_and_none_is_no_change)
{
    const double none[10] = {0};
    Comparison rare = paired_compare_totals(none, (double[10]){0, 7, 0, 0, 9}, 10);
    Comparison same = paired_compare_totals(none, none, 10);
    assert_near(rare.p_value, 0.5, 0);
    assert_true(rare.speedup_low == 0 && isinf(rare.speedup_high));
    assert_near(same.speedup, 1, 0);
    assert_near(same.p_value, 1, 0);
}

TEST(periods_count_by_their_jobs_and_seeds_change_nothing)
{
    const PeriodSums without[] = {{.jobs = 1, .wait = 100}, {.jobs = 9, .wait = 90}};
    const PeriodSums with_two_seeds[] = {{.jobs = 2, .wait = 40}, {.jobs = 18, .wait = 720}};
    Comparison c;
    Error error;
    assert_int_equal(periods_compare(&c, without, with_two_seeds, 2, METRIC_WAIT, &error), 0);
    assert_near(c.speedup, 19.0 / 38, 1e-15);
}

/* Each period has a log-normal number of jobs, a load and an effect. The last two follow their
 * neighbours, and the effect may grow with the load. Both arms have the same expected total. */
typedef struct {
    const char *name;
    double load_spread, effect_spread, coupling, correlation;
    double least_coverage;
} Kind;

static bool interval_holds_one(const Kind *kind, size_t count, gsl_rng *random)
{
    double without[MOST_PERIODS];
    double with[MOST_PERIODS];
    double fresh = sqrt(1 - kind->correlation * kind->correlation);
    double load = gsl_ran_ugaussian(random);
    double effect = gsl_ran_ugaussian(random);
    double before = kind->load_spread;
    double after = before + kind->coupling;
    double noise = kind->effect_spread;
    for (size_t i = 0; i < count; i++) {
        double jobs = gsl_ran_lognormal(random, 0, 0.7);
        load = kind->correlation * load + gsl_ran_gaussian(random, fresh);
        effect = kind->correlation * effect + gsl_ran_gaussian(random, fresh);
        without[i] = jobs * exp(before * load - before * before / 2);
        with[i] = jobs * exp(after * load + noise * effect - (after * after + noise * noise) / 2);
    }
    Comparison c = paired_compare_totals(without, with, count);
    bool holds = c.speedup_low <= 1 && 1 <= c.speedup_high;
    assert_true(holds == (c.p_value >= SIGNIFICANCE));
    return holds;
}

/* docs/statistics.md quotes what this prints. */
TEST(the_interval_covers_the_true_speedup)
{
    static const Kind kinds[] = {{"even", 0.3, 0.2, 0, 0, 0.93},
                                 {"heavy tails", 1.5, 0.3, 0, 0, 0.93},
                                 {"correlated", 1, 0.3, 0, 0.5, 0.92},
                                 {"strongly correlated", 1, 0.3, 0, 0.8, 0.8},
                                 {"worst when busy", 1, 0.3, 0.3, 0.5, 0.8}};
    static const size_t counts[] = {10, 40, MOST_PERIODS};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            double covered = 0;
            for (size_t log = 0; log < LOGS; log++)
                covered += interval_holds_one(&kinds[kind], counts[i], random);
            print_message("%s, %zu periods: %.3f\n", kinds[kind].name, counts[i], covered / LOGS);
            assert_true(covered / LOGS >= kinds[kind].least_coverage && covered / LOGS < 0.99);
        }
    gsl_rng_free(random);
}

RUN_TESTS(CASE(six_periods_give_the_jackknife_of_three_stretches),
          CASE(five_periods_give_no_interval), CASE(ten_of_ten_from_zero_is_a_loss_however_unequal),
          CASE(two_of_ten_from_zero_may_be_chance_and_none_is_no_change),
          CASE(periods_count_by_their_jobs_and_seeds_change_nothing),
          CASE(the_interval_covers_the_true_speedup))
