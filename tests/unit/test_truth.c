/* Replays in which the profile is wrong, on seeded random cases. */
#include <math.h>

#include "tests/support/reference.h"
#include "tests/support/ruled_sites.h"

static void make_profile_wrong(ReplaySettings *settings, Random *random)
{
    static const double scales[] = {1, 0.5, 0, -0.7, -30, 2};
    settings->speedup_scale = scales[random_between(random, 0, COUNT_OF(scales) - 1)];
    settings->limit_rule = random_chance(random, 30) ? LIMIT_KEPT : LIMIT_SCALED;
    settings->timeouts = random_chance(random, 30) ? TIMEOUTS_SAME : TIMEOUTS_FASTER;
}

static Time divided(Time time, double speedup)
{
    return MAX(llround((double)time / speedup), 1);
}

/* As docs/method.md has it, for the width that the replay chose. */
static WidenedJob expected_times(const Replay *replay, const Assignment *assignment, size_t i)
{
    const ReplaySettings *settings = &replay->settings;
    const Request *request = &replay->schedule.requests[i];
    const Job *job = schedule_job(&replay->schedule, i);
    Time limit =
        settings->overrun == OVERRUN_EXTEND ? MAX(job->estimate, job->runtime) : job->estimate;
    Time work = MIN(job->runtime, limit);
    if (!schedule_extra_nodes(&replay->schedule, i) ||
        (settings->timeouts == TIMEOUTS_SAME && job->runtime >= job->estimate))
        return (WidenedJob){limit, work};
    JobCurve curve = job_curve(assignment->profile, assignment_app(assignment, request->job),
                               (Ranks){job->cores, 1}, (int32_t)settings->cores_per_node);
    double believed = job_curve_speedup(&curve, request->nodes);
    limit = settings->limit_rule == LIMIT_KEPT ? limit : divided(limit, believed);
    work = divided(work, MAX(1 + settings->speedup_scale * (believed - 1), 0.1));
    return (WidenedJob){limit, work == limit + 1 ? limit : work};
}

/* Gives the number of jobs that widening kills. */
static int64_t check_times(const Replay *replay, ReplayInputs inputs)
{
    const Schedule *schedule = &replay->schedule;
    Widening widening = {.schedule = &(Schedule){0}};
    Assignment assignment;
    Error error;
    int64_t killed = 0;
    *widening.schedule = *schedule;
    REQUIRE(assignment_init(&assignment, inputs.workload, inputs.profile, 100,
                            replay->settings.seed, &error) == 0);
    for (RequestId i = 0; i < schedule->count; i++) {
        WidenedJob job = expected_times(replay, &assignment, i);
        SeenRun seen = widening_seen(&widening, i);
        bool timed_out = schedule_job(schedule, i)->runtime >= schedule_job(schedule, i)->estimate;
        assert_int_equal(schedule->runtimes[i], job.work);
        assert_int_equal(schedule->requests[i].estimate,
                         replay->settings.estimates == ESTIMATES_EXACT ? job.work
                                                                       : MAX(job.limit, job.work));
        assert_int_equal(seen.limit, job.limit);
        assert_int_equal(seen.ran, MIN(job.work, job.limit));
        assert_int_equal(seen.was_killed,
                         job.work > job.limit || (job.work == job.limit && timed_out));
        killed += job.work > job.limit;
    }
    assert_int_equal(replay->metrics.killed_by_widening, killed);
    assignment_free(&assignment);
    return killed;
}

static void check_capacity(const Schedule *schedule)
{
    for (size_t i = 0; i < schedule->count; i++) {
        int64_t busy = 0;
        for (size_t j = 0; j < schedule->count; j++)
            if (schedule->starts[j] <= schedule->starts[i] &&
                schedule->starts[i] < schedule_finish(schedule, j))
                busy += schedule->requests[j].nodes;
        assert_true(busy <= schedule->machine.nodes);
    }
}

static void check_starts(const Schedule *schedule, bool backfill)
{
    Time *starts = reference_starts(schedule, backfill);
    assert_memory_equal(schedule->starts, starts, schedule->count * sizeof *starts);
    free(starts);
}

static int64_t any_of(const char *(*name)(size_t), int64_t first, Random *random)
{
    int64_t count = 0;
    while (name((size_t)count))
        count++;
    return random_between(random, first, count - 1);
}

/* Half of the cases are those that the plain reference knows. */
TEST(times_kills_and_starts_are_those_of_the_plain_rules)
{
    Profile profile;
    Error error;
    int64_t killed = 0;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(900); seed++) {
        Random random = {seed};
        Workload workload;
        Machine machine = random_workload(&workload, seed, 60);
        ReplaySettings settings = replay_settings_preset();
        ReplayInputs inputs = {&workload, .profile = &profile};
        bool is_plain = seed % 2;
        workload.format = "csv";
        workload.has_real_limits = true;
        set_option(&settings, "fragment", is_plain || seed % 3 == 0 ? "always" : "idle");
        set_option(&settings, "policy", seed % 4 == 1 ? "fcfs" : "easy");
        if (!is_plain) {
            settings.policy = any_of(policy_name, 0, &random);
            vary_options(&settings, &random);
        }
        settings.min_efficiency = -1;
        make_profile_wrong(&settings, &random);
        Replay replay = replayed(inputs, settings, machine);
        killed += check_times(&replay, inputs);
        check_capacity(&replay.schedule);
        if (is_plain)
            check_starts(&replay.schedule, seed % 4 != 1);
        replay_free(&replay);
        workload_free(&workload);
    }
    assert_true(killed > 100);
    profile_free(&profile);
}

static const char *widening_mode_name(size_t mode)
{
    return mode_halves(mode_at(mode)) ? NULL : mode_name(mode);
}

/* Gives the number of jobs that widening kills. */
static int64_t replay_on_site(const Sources *sources, ReplaySettings settings, Random *random)
{
    const Cluster *cluster = site_files_cluster(&sources->site, settings.cluster, NULL);
    ReplayInputs inputs = sources_inputs(sources);
    inputs.wants_nodes = true; /* which fails if a node is given out twice */
    settings.policy = any_of(policy_name, 0, random);
    settings.fragment = any_of(widening_mode_name, MODE_OFF + 1, random);
    vary_options(&settings, random);
    settings.min_efficiency = -1;
    make_profile_wrong(&settings, random);
    Replay replay = replayed(inputs, settings,
                             (Machine){cluster->nodes, cluster->cores_per_node, SIZE_FROM_CLUSTER});
    int64_t killed = replay.metrics.killed_by_widening;
    if (settings.speedup_scale >= 1 ||
        (settings.speedup_scale >= 0 && settings.limit_rule == LIMIT_KEPT))
        assert_int_equal(killed, 0);
    for (size_t i = 0; !replay.metrics.abandoned && i < replay.schedule.count; i++)
        assert_true(replay.schedule.runtimes[i] >=
                    (replay.schedule.requests[i].curve ? replay.schedule.widened[i].work : 1));
    replay_free(&replay);
    return killed;
}

TEST(on_sites_with_failures_and_partitions_every_job_does_all_of_its_work)
{
    int64_t killed = 0;
    for (uint64_t seed = 0; seed < SEEDS(300); seed++) {
        Random random = {seed};
        TestSite site;
        RuledSite ruled;
        random_site(&site, &random, seed % 2);
        site.settings.checkpoint_interval = seed % 3 ? 0 : 20 * SECOND;
        site.settings.checkpoint_cost = SECOND;
        killed += replay_on_site(&site.sources, site.settings, &random);
        sources_free(&site.sources);
        random_ruled_site(&ruled, &random);
        killed += replay_on_site(&ruled.sources, ruled.settings, &random);
        sources_free(&ruled.sources);
    }
    assert_true(killed > SEEDS(100));
}

RUN_TESTS(CASE(times_kills_and_starts_are_those_of_the_plain_rules),
          CASE(on_sites_with_failures_and_partitions_every_job_does_all_of_its_work))
