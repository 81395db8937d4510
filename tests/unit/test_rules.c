/* Partitions, limits and holds, on seeded random sites. */
#include "policies/registry.h"
#include "resources/admissible.h"
#include "sim/simulation.h"
#include "tests/support/halves_reference.h"
#include "tests/support/ruled_sites.h"

extern const Policy released_policy;

enum { PLAIN_POLICIES = 4, MODES = 5 };

static Replay replayed_on(const RuledSite *site)
{
    ReplayInputs inputs = sources_inputs(&site->sources);
    inputs.wants_nodes = true;
    return replayed(inputs, site->settings, (Machine){0});
}

/* An explanation asks the policy for its whole plan, which must change no start. */
static Replay explained_on(const RuledSite *site, Random *random)
{
    ReplayInputs inputs = sources_inputs(&site->sources);
    int64_t job = random_between(random, 0, site->job_count - 1);
    IdBuffer buffer;
    Explanation explanation = {
        .id = workload_id_text(inputs.workload, inputs.workload->jobs[job].id, &buffer)};
    inputs.explanation = ruled_admitted(site, &site->jobs[job]) ? &explanation : NULL;
    Replay replay = replayed(inputs, site->settings, (Machine){0});
    explanation_free(&explanation);
    return replay;
}

static void compare_with_reference(const RuledSite *site, const Replay *replay, uint64_t seed)
{
    const Schedule *schedule = &replay->schedule;
    RuledResult results[RULED_JOBS];
    Time held = 0;
    size_t request = 0;
    ruled_reference(site, results);
    for (int32_t job = 0; job < site->job_count; job++) {
        if (results[job].start < 0)
            continue;
        REQUIRE(request < schedule->count && (int32_t)schedule->requests[request].job == job);
        if (schedule->starts[request] != results[job].start * SECOND ||
            schedule->eligible[request] != results[job].eligible * SECOND ||
            schedule->partitions[request] != results[job].partition)
            fail_msg("seed %d: job %d starts at %d in p%d, and should at %d in p%d", (int)seed, job,
                     (int)(schedule->starts[request] / SECOND), schedule->partitions[request],
                     results[job].start, results[job].partition);
        held += (results[job].eligible - site->jobs[job].submit) * SECOND;
        request++;
    }
    assert_int_equal(request, schedule->count);
    if (request)
        assert_near((double)replay->metrics.mean_held, (double)held / (double)request, 1);
}

TEST(starts_and_partitions_are_those_of_a_plain_scan)
{
    static const char *const policies[PLAIN_POLICIES] = {"fcfs", "easy", "conservative",
                                                         "first-fit"};
    for (uint64_t seed = 0; seed < SEEDS(600); seed++) {
        Random random = {seed};
        RuledSite site;
        random_ruled_site(&site, &random);
        set_option(&site.settings, "policy", policies[seed % PLAIN_POLICIES]);
        set_option(&site.settings, "order", random_chance(&random, 70) ? "arrival" : "sjf");
        if (policy_at((size_t)site.settings.policy) == &policy_easy)
            site.settings.reservations = random_between(&random, 1, 3);
        Replay replay =
            random_chance(&random, 50) ? replayed_on(&site) : explained_on(&site, &random);
        compare_with_reference(&site, &replay, seed);
        replay_free(&replay);
        sources_free(&site.sources);
    }
}

/* What a replay did, to be held against the site's rules. */
typedef struct {
    const RuledSite *site;
    const Schedule *schedule;
    const SiteRecord *record;
} Outcome;

/* A job on halves counts as it would compact. */
static RuledStay stay_of(Outcome outcome, const Attempt *attempt)
{
    return (RuledStay){
        &outcome.site->jobs[outcome.schedule->requests[attempt->request].job],
        attempt->is_halved ? schedule_base_nodes(outcome.schedule, attempt->request) * RULED_CORES
                           : (int32_t)attempt->cores,
        attempt->is_interrupted ? -1 : outcome.schedule->partitions[attempt->request]};
}

static void check_nodes(Outcome outcome, const Attempt *attempt, int32_t *cores_used)
{
    const RuledSite *site = outcome.site;
    RuledStay stay = stay_of(outcome, attempt);
    unsigned possible =
        ruled_admitted(site, stay.job) & (stay.partition < 0 ? ~0U : 1U << stay.partition);
    for (size_t i = 0; i < attempt->piece_count; i++) {
        Piece piece = outcome.record->pieces[attempt->first_piece + i];
        for (int32_t node = piece.nodes.first; node < piece.nodes.end; node++) {
            assert_true((cores_used[node] += piece.cores) <= RULED_CORES);
            for (int32_t in = 0; in < site->partition_count; in++)
                if (!(site->partitions[in].groups >> ruled_group_of(site, node) & 1) ||
                    (!site->partitions[in].shares_nodes &&
                     piece.cores < RULED_CORES >> attempt->is_halved))
                    possible &= ~(1U << in);
        }
    }
    assert_true(possible && attempt->piece_count);
}

/* Of the machine as an attempt starts. */
static void check_instant(Outcome outcome, const Attempt *own)
{
    RuledStay stays[RULED_JOBS];
    int32_t cores_used[RULED_NODES] = {0};
    int32_t array = stay_of(outcome, own).job->array;
    int32_t tasks = 0;
    size_t count = 0;
    for (const Attempt *attempt = outcome.record->attempts; attempt <= own; attempt++)
        if (attempt->end > own->start || attempt == own) {
            stays[count++] = stay_of(outcome, attempt);
            tasks += stay_of(outcome, attempt).job->array == array;
            check_nodes(outcome, attempt, cores_used);
        }
    assert_true(ruled_limits_hold(outcome.site, stays, count));
    assert_true(array < 0 || tasks <= outcome.site->throttles[array]);
}

static void check_hold(const RuledJob *job, Time start, const Time *starts, const Time *ends)
{
    int32_t known = 0;
    int32_t met = 0;
    for (const RuledDependency *after = job->after; after < job->after + job->after_count; after++)
        if (ends[after->job]) {
            known++;
            met += (after->on_start ? starts : ends)[after->job] + after->lag * SECOND <= start;
        }
    assert_true(start >= (job->submit + job->delay) * SECOND);
    assert_true(met == known || (job->needs_any && met));
}

static void check_rules(Outcome outcome)
{
    const RuledSite *site = outcome.site;
    Time starts[RULED_JOBS] = {0};
    Time ends[RULED_JOBS] = {0};
    int32_t completed[RULED_JOBS] = {0};
    for (size_t i = 0; i < outcome.record->attempt_count; i++) {
        const Attempt *attempt = &outcome.record->attempts[i];
        size_t job = outcome.schedule->requests[attempt->request].job;
        starts[job] = ends[job] ? starts[job] : attempt->start;
        ends[job] = attempt->end;
        completed[job] += !attempt->is_interrupted;
        check_instant(outcome, attempt);
    }
    for (int32_t job = 0; job < site->job_count; job++) {
        assert_int_equal(completed[job], ruled_admitted(site, &site->jobs[job]) != 0);
        if (completed[job])
            check_hold(&site->jobs[job], starts[job], starts, ends);
    }
}

static size_t count_policies(void)
{
    size_t count = PLAIN_POLICIES;
    while (policy_name(count))
        count++;
    return count;
}

TEST(every_policy_order_and_mode_keeps_the_rules_through_failures)
{
    int64_t fragmented[MODES] = {0};
    int64_t interrupted = 0;
    for (uint64_t seed = 0; seed < SEEDS(600); seed++) {
        Random random = {seed + 10000};
        RuledSite site;
        random_ruled_site(&site, &random);
        site.settings.policy = (int64_t)(seed / MODES % count_policies());
        site.settings.fragment = (int64_t)(seed % MODES);
        vary_options(&site.settings, &random);
        site.settings.placement = random_between(&random, 0, 2);
        site.settings.mtbf = random_chance(&random, 30) ? 3000 * SECOND : 0;
        site.settings.repair_time = 50 * SECOND;
        Replay replay = replayed_on(&site);
        check_rules((Outcome){&site, &replay.schedule, &replay.record});
        fragmented[seed % MODES] += replay.metrics.fragmented;
        interrupted += replay.metrics.interrupted;
        replay_free(&replay);
        sources_free(&site.sources);
    }
    assert_true(fragmented[1] && fragmented[2] && fragmented[3] && fragmented[4] && interrupted);
}

TEST(so_does_co_scheduling)
{
    int64_t coscheduled = 0;
    for (uint64_t seed = 0; seed < SEEDS(500); seed++) {
        Random random = {seed + 30000};
        RuledSite site;
        TestPairs pairs;
        random_ruled_site(&site, &random);
        random_pairs(&pairs, &site.sources.pairs, &random, RULED_CORES);
        site.settings.policy = (int64_t)(seed % count_policies());
        set_option(&site.settings, "fragment", site.shares_nodes ? "off" : "coschedule");
        set_option(&site.settings, "pairing", seed % 7 ? "first" : "adaptive");
        vary_options(&site.settings, &random);
        site.settings.mtbf = random_chance(&random, 30) ? 3000 * SECOND : 0;
        site.settings.repair_time = 50 * SECOND;
        Replay replay = replayed_on(&site);
        check_rules((Outcome){&site, &replay.schedule, &replay.record});
        coscheduled += replay.metrics.coscheduled;
        replay_free(&replay);
        sources_free(&site.sources);
    }
    assert_true(coscheduled > SEEDS(300));
}

TEST(so_does_a_policy_written_with_the_released_names)
{
    for (uint64_t seed = 0; seed < SEEDS(100); seed++) {
        Random random = {seed + 20000};
        RuledSite ruled;
        Site site;
        Schedule schedule;
        SiteRecord record = {0};
        Error error;
        random_ruled_site(&ruled, &random);
        const Workload *workload = &ruled.sources.workload;
        const Cluster *cluster =
            site_files_cluster(&ruled.sources.site, ruled.settings.cluster, NULL);
        REQUIRE(site_init(&site, (SiteModel){.cluster = cluster}, workload, &error) == 0);
        REQUIRE(site_find_rejected(&site));
        REQUIRE(schedule_init(&schedule, workload, site.machine,
                              (Intake){.rejected = site.rejected}, &error) == 0);
        REQUIRE(schedule_keep_partitions(&schedule, &cluster->partition_names, &error) == 0);
        schedule.on_site = true;
        REQUIRE(simulation_run(&(SimSetup){&schedule, &(Rules){&released_policy, .reservations = 1},
                                           &site, &record, .keeps_nodes = true},
                               &error) == 0);
        check_rules((Outcome){&ruled, &schedule, &record});
        site_record_free(&record);
        schedule_free(&schedule);
        site_free(&site);
        sources_free(&ruled.sources);
    }
}

RUN_TESTS(CASE(starts_and_partitions_are_those_of_a_plain_scan),
          CASE(every_policy_order_and_mode_keeps_the_rules_through_failures),
          CASE(so_does_co_scheduling), CASE(so_does_a_policy_written_with_the_released_names))
