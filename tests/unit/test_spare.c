/* Which width a job takes of the nodes that it finds idle, by hand. */
#include "policies/fragment/spare.h"
#include "tests/support/testing.h"

/* N is 2, and every wider width has E < 0. On 100 nodes they cost (100 + price * nodes) / K_s:
 *
 *   nodes   K_s   price 10   price 40   price 80
 *       2   1          120        180        260
 *       4   1.6       87.5      162.5      262.5
 *       8   2.5         72        168        296
 *      16   3           87        247        460 */
static const Width widths[] = {{2, 1}, {4, 1.6}, {8, 2.5}, {16, 3}};

/* Gives the nodes picked for a job to which the rule gave the width at `choice`. */
static int32_t pick(SpareNodes *spare, size_t choice)
{
    Candidates *candidates = calloc(1, sizeof *candidates + sizeof widths);
    REQUIRE(candidates);
    candidates->count = COUNT_OF(widths);
    memcpy(candidates->widths, widths, sizeof widths);
    choice = spare_pick(spare, candidates, choice);
    free(candidates);
    REQUIRE(choice < COUNT_OF(widths));
    return widths[choice].nodes;
}

#define SPARE(price, most_nodes, idle) (&(SpareNodes){price, 100, most_nodes, idle, 0})

TEST(a_dearer_price_buys_fewer_nodes)
{
    assert_int_equal(pick(SPARE(10, 100, 100), 0), 8);
    assert_int_equal(pick(SPARE(40, 100, 100), 0), 4);
    assert_int_equal(pick(SPARE(80, 100, 100), 0), 2);
    assert_int_equal(pick(SPARE(10, 100, 100), 3), 8);
}

TEST(a_width_must_fit_in_the_idle_nodes_and_in_the_limit)
{
    assert_int_equal(pick(SPARE(10, 100, 8), 0), 8);
    assert_int_equal(pick(SPARE(10, 100, 7), 0), 4);
    assert_int_equal(pick(SPARE(10, 100, 3), 0), 2);
    assert_int_equal(pick(SPARE(10, 8, 100), 0), 8);
    assert_int_equal(pick(SPARE(10, 7, 100), 0), 4);
}

TEST(a_job_takes_less_than_the_rules_width_if_that_saves_it_a_wait)
{
    assert_int_equal(pick(SPARE(10, 100, 7), 2), 4);
    assert_int_equal(pick(SPARE(10, 100, 2), 2), 2);
    assert_int_equal(pick(SPARE(10, 100, 1), 2), 8);
}

TEST(without_a_price_the_rule_holds)
{
    assert_int_equal(pick(SPARE(0, 100, 100), 0), 2);
    assert_int_equal(pick(SPARE(0, 100, 100), 1), 4);
    assert_int_equal(pick(SPARE(0, 100, 3), 2), 8);
}

TEST(jobs_that_arrive_together_share_the_idle_nodes)
{
    SpareNodes *spare = SPARE(10, 100, 18);
    spare_take(spare, 19); /* it must wait, and takes none */
    spare_take(spare, 3);
    assert_int_equal(pick(spare, 0), 8);
    assert_int_equal(pick(spare, 0), 4);
    assert_int_equal(pick(spare, 0), 2);
    assert_int_equal(pick(spare, 0), 2);
    assert_int_equal(spare->idle, 1);
}

RUN_TESTS(CASE(a_dearer_price_buys_fewer_nodes),
          CASE(a_width_must_fit_in_the_idle_nodes_and_in_the_limit),
          CASE(a_job_takes_less_than_the_rules_width_if_that_saves_it_a_wait),
          CASE(without_a_price_the_rule_holds),
          CASE(jobs_that_arrive_together_share_the_idle_nodes))
