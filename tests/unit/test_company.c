/* Whether a run was beside its partner. */
#include <math.h>

#include "npb_runner/launch/company.h"
#include "tests/support/testing.h"

#define ON(half, first, ...) \
    { \
        half, first, sizeof((Stay[]){__VA_ARGS__}) / sizeof(Stay), (Stay[]) \
        { \
            __VA_ARGS__ \
        } \
    }

static void expect(const Presence *all, size_t count, double share, bool from_start)
{
    Company company = company_of(all, all, count);
    assert_true(fabs(company.share - share) < 1e-12);
    assert_int_equal(company.from_start, from_start);
}

TEST(the_gaps_between_a_partners_runs_are_not_company)
{
    Presence all[] = {ON(1, 0, {100, 200}), ON(2, 0, {90, 130}), ON(2, 0, {135, 180}),
                      ON(2, 0, {190, INFINITY})};
    expect(all, 1, 0, false);
    expect(all, 2, 0.3, true);
    expect(all, 4, 0.85, true);
}

TEST(a_partner_may_be_late_by_a_hundredth)
{
    expect((Presence[]){ON(2, 0, {0, 100}), ON(1, 0, {0.5, INFINITY})}, 2, 0.995, true);
    expect((Presence[]){ON(2, 0, {0, 100}), ON(1, 0, {2, INFINITY})}, 2, 0.98, false);
    expect((Presence[]){ON(2, 0, {0, 100}), ON(1, 0, {INFINITY, INFINITY})}, 2, 0, false);
}

/* The second node's clock is 1000 s ahead. */
TEST(the_worst_node_counts_and_each_has_its_own_clock)
{
    Presence all[] = {ON(1, 0, {0, 10}, {1000, 1010}), ON(2, 0, {0, 20}), ON(1, 1, {990, 1000}),
                      ON(2, 1, {999, 1006})};
    expect(all, 3, 0, false);
    expect(all, 4, 0.6, true);
}

TEST(a_copy_that_reaches_past_its_partner_has_none)
{
    expect((Presence[]){ON(2, 2, {1, 2}, {1, 2}), ON(1, 0, {0, 9}, {0, 9}, {0, 9})}, 2, 0, false);
    expect((Presence[]){ON(2, 1, {1, 2}, {1, 2}), ON(1, 0, {0, 9}, {0, 9}, {0, 9})}, 2, 1, true);
}

RUN_TESTS(CASE(the_gaps_between_a_partners_runs_are_not_company),
          CASE(a_partner_may_be_late_by_a_hundredth),
          CASE(the_worst_node_counts_and_each_has_its_own_clock),
          CASE(a_copy_that_reaches_past_its_partner_has_none))
