/* Orders that need not be monotone: random formulas, and orders in C that promise nothing. */
#include "base/formula.h"
#include "sched/pass.h"
#include "sim/simulation.h"
#include "tests/support/cases.h"
#include "tests/support/model.h"

static const char *const NAMES[] = {"nodes", "cores", "estimate", "submit", "wait", "usage"};
enum { FIXED_NAMES = 4, CORES_PER_NODE = 48 };

/* Each @ is a smaller formula. These have a value whatever that is. */
static const char *const SAFE_FORMS[] = {
    "(@ + @)",      "(@ - @)",           "(@ * @)",           "-(@)",
    "abs(@ - 40)",  "min(@, @)",         "max(@, @)",         "floor(@ / 50)",
    "ceil(@ / 7)",  "log(1 + abs(@))",   "(@ - 100) ^ 2",     "(@) / (1 + abs(@))",
    "sqrt(abs(@))", "log10(2 + abs(@))", "exp(min(@, 9) / 3)"};
static const char *const RISKY_FORMS[] = {"(@ / @)", "(@) ^ (@)", "(@) ^ 3", "(@) ^ -2", "log2(@)"};

static void add_formula(Text *out, Random *random, int depth, int64_t names, bool is_risky)
{
    if (!depth && random_chance(random, 15)) {
        text_add_integer(out, random_between(random, 0, 9));
    } else if (!depth) {
        text_add(out, NAMES[random_between(random, 0, names - 1)]);
    } else {
        const char *form = is_risky && random_chance(random, 40)
                               ? RISKY_FORMS[random_between(random, 0, COUNT_OF(RISKY_FORMS) - 1)]
                               : SAFE_FORMS[random_between(random, 0, COUNT_OF(SAFE_FORMS) - 1)];
        for (; *form; form++)
            if (*form == '@')
                add_formula(out, random, (int)random_between(random, 0, depth - 1), names,
                            is_risky);
            else
                text_add_char(out, *form);
    }
}

static double within(ValueRange range, Random *random)
{
    return range.least + (range.most - range.least) * (double)random_between(random, 0, 4) / 4;
}

TEST(no_value_is_below_a_formulas_floor)
{
    size_t bounded = 0;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        Random random = {seed};
        Text text = {0};
        Error error;
        add_formula(&text, &random, 3, 2, true);
        Formula *formula = formula_create(text_string(&text), NAMES, 2, &error);
        REQUIRE(formula);
        ValueRange ranges[2];
        for (size_t i = 0; i < 2; i++) {
            ranges[i].least = (double)random_between(&random, -4, 6);
            ranges[i].most = ranges[i].least + (double)random_between(&random, 0, 8);
        }
        double least = formula_floor(formula, ranges);
        for (int sample = 0; isfinite(least) && sample < 40; sample++) {
            const double values[] = {within(ranges[0], &random), within(ranges[1], &random)};
            if (!(formula_evaluate(formula, values) >= least))
                fail_msg("%s at %g, %g is below %g", text_string(&text), values[0], values[1],
                         least);
        }
        bounded += isfinite(least) != 0;
        formula_destroy(formula);
        text_free(&text);
    }
    assert_true(bounded > 2000);
}

/* Jobs arrive far faster than they can run, so that most of them wait at once. */
static const JobBounds CROWD = {.gap = 4, .runtime = 100, .cores = 9 * CORES_PER_NODE, .users = 6};

static void check_formulas(const char *policy, uint64_t seed, size_t jobs, const Profile *profile)
{
    Workload workload = uniform_workload(seed, jobs, CROWD);
    Random random = {seed + 1000000};
    Text order = {0};
    Text backfill = {0};
    ReplaySettings settings = replay_settings_preset();
    ReplayInputs inputs = {&workload, profile, .vectors = false};
    add_formula(&order, &random, 3, FIXED_NAMES + (int64_t)(seed % 3), false);
    add_formula(&backfill, &random, 2, random_between(&random, FIXED_NAMES, 6), false);
    set_option(&settings, "policy", policy);
    set_option(&settings, "order", random_chance(&random, 15) ? "fairshare" : text_string(&order));
    if (strcmp(policy, "easy") == 0 && random_chance(&random, 50))
        set_option(&settings, "backfill-order", text_string(&backfill));
    settings.fragment = jobs > 100 ? 0 : (int64_t)(seed % 5);
    settings.half_life = 200 * SECOND;
    Replay replay = replayed(inputs, settings, (Machine){16, CORES_PER_NODE, SIZE_FROM_OPTION});
    assert_equals_model(&replay, inputs);
    replay_free(&replay);
    workload_free(&workload);
    text_free(&order);
    text_free(&backfill);
}

TEST(random_formulas_equal_the_model)
{
    static const char *const policies[] = {"fcfs", "easy", "first-fit", "conservative"};
    Profile profile;
    Error error;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(240); seed++)
        check_formulas(policies[seed % 4], seed, seed % 4 == 3 ? 20 : 40, &profile);
    for (uint64_t seed = 0; seed < SEEDS(12); seed++)
        check_formulas(policies[seed % 2], seed, seed % 3 == 2 ? 150 : 300, &profile);
    profile_free(&profile);
}

/* Of several jobs this would be no bound at all. */
static double nearest_to_a_minute(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return fabs((double)jobs->shortest / SECOND - 60) * jobs->narrowest;
}

static double no_number_for_three_nodes(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return jobs->widest == 3 ? NAN : 0;
}

static int run_in_order(Schedule *schedule, const Workload *workload, const Order *order,
                        Error *error)
{
    Rules rules = {&policy_easy, order, order, .reservations = 1};
    REQUIRE(schedule_init(schedule, workload, (Machine){16, CORES_PER_NODE, SIZE_FROM_OPTION},
                          (Intake){0}, error) == 0);
    return simulation_run(&(SimSetup){.schedule = schedule, .rules = &rules}, error);
}

TEST(an_order_in_c_need_not_be_monotone)
{
    enum { JOBS = 2000 };
    Workload workload = uniform_workload(1, JOBS, CROWD);
    Schedule schedule = {0};
    Error error;
    ReplaySettings settings = replay_settings_preset();
    set_option(&settings, "order", "abs(estimate - 60) * nodes");
    Replay replay = replayed((ReplayInputs){.workload = &workload}, settings,
                             (Machine){16, CORES_PER_NODE, SIZE_FROM_OPTION});
    REQUIRE(run_in_order(&schedule, &workload, &(Order){"c", .rank = nearest_to_a_minute},
                         &error) == 0);
    assert_memory_equal(schedule.starts, replay.schedule.starts, JOBS * sizeof(Time));
    schedule_free(&schedule);
    assert_int_equal(run_in_order(&schedule, &workload,
                                  &(Order){"c", .rank = no_number_for_three_nodes}, &error),
                     -1);
    assert_contains(error.text, ": the order's value is not a number");
    schedule_free(&schedule);
    replay_free(&replay);
    workload_free(&workload);
}

RUN_TESTS(CASE(no_value_is_below_a_formulas_floor), CASE(random_formulas_equal_the_model),
          CASE(an_order_in_c_need_not_be_monotone))
