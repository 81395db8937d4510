/* Lublin and Feitelson's model, and the estimates of Tsafrir, Etsion and Feitelson. */
#include "tests/support/testing.h"
#include "workloads/models/daily_cycle.h"
#include "workloads/models/estimates.h"
#include "workloads/models/lublin.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

static LublinSettings settings_for(int64_t jobs, int64_t streams)
{
    LublinSettings settings = {0};
    options_set_presets(lublin_options, &settings);
    settings.jobs = jobs;
    settings.streams = streams;
    settings.estimates = LUBLIN_ESTIMATES_EXACT;
    return settings;
}

static Workload drawn(LublinSettings settings, int64_t seed)
{
    Error error;
    Workload workload = {0};
    REQUIRE(lublin_settle(&settings, &error) == 0);
    REQUIRE(lublin_draw(&settings, seed, &workload, &error) == 0);
    REQUIRE(workload.count == (size_t)settings.jobs);
    return workload;
}

typedef struct {
    double size, run, gap, load; /* means, and the offered load */
    double serial;
    int32_t widest;
} Measures;

static Measures measure(const Workload *workload, double cores)
{
    Measures sums = {0};
    double count = (double)workload->count;
    double span = (double)(workload->jobs[workload->count - 1].submit - workload->jobs[0].submit);
    for (const Job *job = workload->jobs; job < workload->jobs + workload->count; job++) {
        sums.size += job->cores / count;
        sums.run += (double)job->runtime / SECOND / count;
        sums.load += job->cores * (double)job->runtime / cores / span;
        sums.serial += (job->cores == 1) / count;
        sums.widest = MAX(sums.widest, job->cores);
    }
    sums.gap = span / SECOND / (count - 1);
    return sums;
}

static int compare_runtimes(const void *a, const void *b)
{
    return COMPARE(((const Job *)a)->runtime, ((const Job *)b)->runtime);
}

/* The figures come from 400,000 draws of an independent implementation. */
TEST(each_fit_meets_its_check_values)
{
    static const struct {
        Measures means;
        double median;
    } fits[] = {[LUBLIN_WHOLE] = {{12.1, 4350, 904, 0.73, 0.244, 128}, 108},
                [LUBLIN_BATCH] = {{13.9, 9410, 3450, 0.37, 0.2927, 128}, 790},
                [LUBLIN_INTERACTIVE] = {{8.0, 239, 619, 0.04, 0.1541, 45}, 13}};
    for (size_t i = 0; i < COUNT_OF(fits); i++) {
        LublinSettings settings = settings_for(400000, (int64_t)i);
        settings.cycle = LUBLIN_CYCLE_NONE;
        Workload workload = drawn(settings, 1);
        Measures got = measure(&workload, 128);
        Measures wanted = fits[i].means;
        assert_near(got.size, wanted.size, 0.02 * wanted.size);
        assert_near(got.run, wanted.run, 0.04 * wanted.run);
        assert_near(got.gap, wanted.gap, 0.04 * wanted.gap);
        assert_near(got.load, wanted.load, MAX(0.05 * wanted.load, 0.005));
        assert_near(got.serial, wanted.serial, 0.003);
        assert_int_equal(got.widest, wanted.widest);
        qsort(workload.jobs, workload.count, sizeof(Job), compare_runtimes);
        assert_near((double)workload.jobs[200000].runtime / SECOND, fits[i].median,
                    0.04 * fits[i].median);
        assert_true(workload.jobs[399999].runtime <= 162754 * SECOND);
        workload_free(&workload);
    }
}

/* Rates add: 1 / (1/3450 + 1/619) = 525 s, and the loads 0.37 + 0.04. */
TEST(both_streams_merge_in_order)
{
    Workload workload = drawn(settings_for(400000, LUBLIN_BOTH), 1);
    Measures got = measure(&workload, 128);
    assert_near(got.gap, 525, 21);
    assert_near(got.load, 0.41, 0.025);
    for (size_t i = 1; i < workload.count; i++)
        REQUIRE(workload.jobs[i - 1].submit <= workload.jobs[i].submit &&
                workload.jobs[i].id == i + 1);
    workload_free(&workload);
}

TEST(the_widest_jobs_fill_any_machine)
{
    static const int32_t sizes[] = {1, 2, 3, 8, 100, 1024};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        LublinSettings settings = settings_for(5000, LUBLIN_WHOLE);
        settings.nodes = sizes[i];
        settings.cores_per_node = 4;
        Workload workload = drawn(settings, 1);
        assert_int_equal(measure(&workload, 1).widest, 4 * sizes[i]);
        workload_free(&workload);
    }
}

/* The whole sample's weights by the midpoint rule on the density, whose constant cancels. */
static DailyCycle integrated_cycle(void)
{
    DailyCycle cycle = {{0}};
    double total = 0;
    for (int i = 11; i <= 58; i++)
        for (int step = 0; step < 1000; step++) {
            double x = i - 0.5 + (step + 0.5) / 1000;
            double density = pow(x, 8.1737 - 1) * exp(-x / 3.9631);
            cycle.weights[(i - 1) % 48] += density;
            total += density;
        }
    for (int slot = 0; slot < 48; slot++)
        cycle.weights[slot] *= 48 / total;
    return cycle;
}

TEST(the_cycle_weighs_slots_by_the_gamma_density)
{
    DailyCycle wanted = integrated_cycle();
    DailyCycle got = daily_cycle_of(8.1737, 3.9631);
    for (int slot = 0; slot < 48; slot++)
        assert_near(got.weights[slot], wanted.weights[slot], 1e-6);
    /* A day, the first slot, and a third of the second. */
    double used = 86400 + 1800 * wanted.weights[0] + 600 * wanted.weights[1];
    assert_near(daily_cycle_clock(&got, used), 86400 + 2400, 0.01);
}

TEST(arrivals_follow_the_cycle_at_a_target_load)
{
    LublinSettings settings = settings_for(400000, LUBLIN_WHOLE);
    settings.load = 0.4;
    Workload workload = drawn(settings, 2);
    DailyCycle wanted = integrated_cycle();
    double weights[48] = {0};
    for (size_t i = 0; i < workload.count; i++)
        weights[workload.jobs[i].submit / (30 * MINUTE) % 48] += 48.0 / 400000;
    for (int slot = 0; slot < 48; slot++)
        assert_near(weights[slot], wanted.weights[slot], 0.08);
    workload_free(&workload);
}

TEST(the_target_load_is_met)
{
    static const int64_t counts[] = {2, 10, 100, 5000};
    static const double loads[] = {0.05, 0.8, 3};
    for (int64_t streams = LUBLIN_WHOLE; streams <= LUBLIN_BOTH; streams++)
        for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(loads) * 2; i++) {
            LublinSettings settings = settings_for(counts[i % 4], streams);
            settings.load = loads[i / 4 % 3];
            settings.cycle = (int64_t)i / 12;
            settings.nodes = 64;
            settings.cores_per_node = 8;
            settings.max_estimate = 6 * HOUR;
            Workload workload = drawn(settings, (int64_t)i);
            assert_near(measure(&workload, 512).load, settings.load, 0.002 * settings.load);
            workload_free(&workload);
        }
}

typedef struct {
    Time value;
    int jobs;
} Popular;

static int compare_popularity(const void *a, const void *b)
{
    return COMPARE(((const Popular *)b)->jobs, ((const Popular *)a)->jobs);
}

/* Assigns estimates to jobs of one run time. Gives the number of values, and lists them, commonest
 * first. */
static size_t assign_to_like_jobs(size_t count, Time runtime, Time largest, Popular values[600])
{
    Error error;
    Job *jobs = calloc(count, sizeof *jobs);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    REQUIRE(jobs && random);
    for (size_t i = 0; i < count; i++)
        jobs[i].runtime = runtime;
    REQUIRE(estimates_assign(jobs, count, largest, random, &error) == 0);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < distinct && values[at].value != jobs[i].estimate)
            at++;
        REQUIRE(at < 600);
        if (at == distinct)
            values[distinct++] = (Popular){jobs[i].estimate, 0};
        values[at].jobs++;
    }
    qsort(values, distinct, sizeof *values, compare_popularity);
    gsl_rng_free(random);
    free(jobs);
    return distinct;
}

TEST(twenty_round_estimates_cover_89_percent)
{
    /* The limit, the 15 favourites, the free multiples of 10 hours, and the first of 5 hours. */
    static const int head[] = {2880, 5,   10,  15,  20,  30,   60,   120,  180,  240,
                               300,  360, 480, 600, 720, 1080, 2400, 1800, 1200, 2700};
    Popular values[600] = {{0}};
    assert_int_equal(assign_to_like_jobs(10000, SECOND, 48 * HOUR, values), 90);
    assert_int_equal(values[0].value, 48 * HOUR);
    assert_near(values[0].jobs, 2170, 10);
    assert_near(values[1].jobs, 1031.3, 1); /* 14.0491 exp(-0.355062) + 0.462513 percent */
    assert_near(values[2].jobs, 871.0, 1);
    assert_near(values[19].jobs, 86.6, 1);
    assert_near(values[20].jobs, 76, 2); /* 0.80% of the tail's 11.59%, scaled to 11% */
    int covered = 0;
    for (size_t rank = 0; rank < 20; rank++)
        for (size_t i = 0; i < COUNT_OF(head); i++)
            covered += values[rank].value == head[i] * MINUTE ? values[rank].jobs : 0;
    assert_int_equal(covered, 8900);
    for (size_t rank = 0; rank < 90; rank++)
        assert_int_equal(values[rank].value % MINUTE, 0);
}

TEST(the_number_of_estimates_follows_the_number_of_jobs)
{
    Popular values[600] = {{0}};
    assert_int_equal(assign_to_like_jobs(1, SECOND, 48 * HOUR, values), 1);
    assert_int_equal(assign_to_like_jobs(200, SECOND, 48 * HOUR, values), 20);
    assert_int_equal(assign_to_like_jobs(1000, SECOND, 48 * HOUR, values), 35);
    /* An hour has only 60 whole minutes. */
    assert_int_equal(assign_to_like_jobs(10000, SECOND, HOUR, values), 60);
}

TEST(too_many_long_jobs_all_get_the_limit)
{
    Popular values[600] = {{0}};
    assert_int_equal(assign_to_like_jobs(1000, 5 * HOUR, 2 * HOUR, values), 1);
    assert_int_equal(values[0].value, 2 * HOUR);
}

TEST(no_estimate_is_below_its_run_time)
{
    static const int64_t counts[] = {1, 2, 3, 19, 21, 199, 230, 1000, 30000};
    static const Time limits[] = {HOUR, 3725 * SECOND, 18 * HOUR, 48 * HOUR, TIME_LIMIT};
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(limits); i++) {
        LublinSettings settings = settings_for(counts[i % COUNT_OF(counts)], LUBLIN_BATCH);
        settings.estimates = LUBLIN_ESTIMATES_MODEL;
        settings.max_estimate = limits[i / COUNT_OF(counts)];
        Workload workload = drawn(settings, (int64_t)i);
        for (const Job *job = workload.jobs; job < workload.jobs + workload.count; job++)
            REQUIRE(job->runtime >= SECOND && job->estimate >= job->runtime &&
                    job->estimate <= settings.max_estimate);
        workload_free(&workload);
    }
}

RUN_TESTS(CASE(each_fit_meets_its_check_values), CASE(both_streams_merge_in_order),
          CASE(the_widest_jobs_fill_any_machine), CASE(the_cycle_weighs_slots_by_the_gamma_density),
          CASE(arrivals_follow_the_cycle_at_a_target_load), CASE(the_target_load_is_met),
          CASE(twenty_round_estimates_cover_89_percent),
          CASE(the_number_of_estimates_follows_the_number_of_jobs),
          CASE(too_many_long_jobs_all_get_the_limit), CASE(no_estimate_is_below_its_run_time))
