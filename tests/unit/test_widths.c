#include "sched/candidates.h"
#include "tests/support/testing.h"

#define HEADER "app,ranks,cores_per_node,nodes,seconds\n"

static Profile profile_of(const char *text)
{
    Profile profile;
    Error error;
    if (profile_from_text(&profile, text, NULL, &error) < 0)
        fail_msg("%s", error.text);
    return profile;
}

static JobCurve curve_of(const Profile *profile, const char *app, int32_t cores,
                         int32_t cores_per_node)
{
    return job_curve(profile, names_find(&profile->apps, span_of(app)), (Ranks){cores, 1},
                     cores_per_node);
}

static Width picked_width(const JobCurve *curve, WidthRule rule)
{
    Candidates *candidates = candidates_create(*curve, footprint_on_whole_nodes(curve), rule);
    REQUIRE(candidates);
    Width width = candidates->widths[candidates_pick(candidates, rule)];
    free(candidates);
    return width;
}

static Width job_curve_best(const JobCurve *curve, int32_t most_nodes)
{
    return picked_width(curve, (WidthRule){PICK_BEST, 0, most_nodes});
}

TEST(a_matching_job_takes_the_measured_width_of_highest_efficiency)
{
    Profile profile = profile_of(NULL);
    JobCurve mg = curve_of(&profile, "mg", 512, 48);
    assert_true(mg.measured);
    assert_int_equal(job_curve_best(&mg, 100).nodes, 14); /* E = 0.113; on 16 it is 0.110 */
    assert_near(job_curve_best(&mg, 100).speedup, 35.90 / 25.91, 1e-15);
    assert_int_equal(job_curve_best(&mg, 13).nodes, 13);
    assert_int_equal(job_curve_best(&mg, 11).nodes, 11);
    profile_free(&profile);
}

TEST(a_matching_job_takes_no_width_between_the_measured)
{
    Profile profile = profile_of(HEADER "a,16,8,2,100\na,16,8,4,40\n");
    JobCurve measured = curve_of(&profile, "a", 16, 8);
    JobCurve transferred = curve_of(&profile, "a", 15, 8);
    assert_int_equal(job_curve_best(&measured, 3).nodes, 2);
    assert_int_equal(job_curve_best(&transferred, 3).nodes, 3);
    assert_near(job_curve_best(&transferred, 3).speedup, 1.75, 1e-15);
    profile_free(&profile);
}

TEST(a_transferred_curve_is_the_nearest_by_ratio)
{
    Profile profile = profile_of(HEADER "a,16,8,2,9\na,64,8,8,9\na,40,4,10,9\nb,33,8,5,9\n");
    assert_int_equal(curve_of(&profile, "a", 33, 8).curve->ranks,
                     64); /* though 16 is nearer by difference */
    assert_int_equal(curve_of(&profile, "a", 32, 8).curve->ranks, 16); /* a tie */
    assert_int_equal(curve_of(&profile, "a", 40, 8).curve->ranks, 64); /* the same P first */
    assert_int_equal(curve_of(&profile, "a", 40, 2).curve->ranks, 40);
    assert_false(curve_of(&profile, "a", 40, 2).measured);
    profile_free(&profile);
}

TEST(a_transferred_curve_stops_at_its_last_point_and_at_the_ranks)
{
    Profile profile = profile_of(HEADER "a,16,8,2,100\na,16,8,3,50\n");
    assert_int_equal(curve_of(&profile, "a", 40, 8).most_nodes, 7); /* 5 x 1.5 */
    assert_int_equal(curve_of(&profile, "a", 8, 8).most_nodes, 1);
    assert_int_equal(curve_of(&profile, "a", 40, 1).most_nodes, 40);
    profile_free(&profile);
}

TEST(equal_efficiency_goes_to_the_narrower_and_zero_to_none)
{
    /* K_s = 2 at K_f = 1.5, and 2.5 at 2. For b, K_s = K_f on paper. */
    Profile profile =
        profile_of(HEADER "a,16,8,2,100\na,16,8,3,50\na,16,8,4,40\nb,24,8,3,0.7\nb,24,8,7,0.3\n");
    JobCurve a = curve_of(&profile, "a", 16, 8);
    JobCurve b = curve_of(&profile, "b", 240, 8);
    assert_int_equal(job_curve_best(&a, 100).nodes, 3);
    assert_int_equal(job_curve_best(&b, 100).nodes, 30);
    profile_free(&profile);
}

/* Tries every width, interpolating in K_f as the manual puts it. */
static Width plain_best(const Curve *curve, int32_t base_nodes, WidthRule rule)
{
    const Timing *timings = curve->timings;
    Width best = {base_nodes, 1};
    for (int32_t nodes = base_nodes + 1; nodes <= rule.most_nodes; nodes++)
        for (size_t i = 1; i < curve->timing_count; i++) {
            double k_f = (double)nodes / base_nodes;
            double left = (double)timings[i - 1].nodes / timings[0].nodes;
            double right = (double)timings[i].nodes / timings[0].nodes;
            double weight = (k_f - left) / (right - left);
            double k_s = timings[0].seconds *
                         ((1 - weight) / timings[i - 1].seconds + weight / timings[i].seconds);
            bool beats = rule.pick == PICK_BEST &&
                         k_s - k_f > best.speedup - (double)best.nodes / base_nodes + 1e-12;
            if (k_f > left && k_f <= right && k_s - k_f > rule.least_efficiency + 1e-12 &&
                (best.nodes == base_nodes || rule.pick == PICK_WIDEST || beats))
                best = (Width){nodes, k_s};
        }
    return best;
}

TEST(each_pick_of_a_transferred_width_equals_a_search_of_all)
{
    for (uint64_t seed = 0; seed < 9000; seed++) {
        Random random = {seed};
        Timing timings[6] = {{.nodes = (int32_t)random_between(&random, 1, 12), .seconds = 100}};
        Curve curve = {
            0,           timings[0].nodes * 16, 16, timings, (size_t)random_between(&random, 1, 6),
            .threads = 1};
        for (size_t i = 1; i < curve.timing_count; i++) {
            timings[i].nodes = timings[i - 1].nodes + (int32_t)random_between(&random, 1, 3);
            timings[i].seconds =
                (double)random_between(&random, 70, 120) * timings[0].nodes / timings[i].nodes;
        }
        int32_t cores = (int32_t)random_between(&random, 1, 900);
        JobCurve job =
            job_curve(&(Profile){.curves = &curve, .curve_count = 1}, 0, (Ranks){cores, 1}, 3);
        int32_t machine = job.base_nodes + (int32_t)random_between(&random, 0, 300);
        WidthRule rule = {(Pick)(seed % 3),
                          seed % 2 ? 0 : (double)random_between(&random, 1, 20) / 100,
                          MIN(machine, cores)};
        Width expected = plain_best(&curve, (cores + 2) / 3, rule);
        assert_int_equal(picked_width(&job, rule).nodes, expected.nodes);
        assert_near(picked_width(&job, rule).speedup, expected.speedup, 1e-12);
    }
}

RUN_TESTS(CASE(a_matching_job_takes_the_measured_width_of_highest_efficiency),
          CASE(a_matching_job_takes_no_width_between_the_measured),
          CASE(a_transferred_curve_is_the_nearest_by_ratio),
          CASE(a_transferred_curve_stops_at_its_last_point_and_at_the_ranks),
          CASE(equal_efficiency_goes_to_the_narrower_and_zero_to_none),
          CASE(each_pick_of_a_transferred_width_equals_a_search_of_all))
