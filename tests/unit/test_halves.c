/* Co-scheduling, on seeded random cases. */
#include "policies/fragment/coscheduling.h"
#include "resources/admissible.h"
#include "sim/simulation.h"
#include "tests/support/halves_reference.h"

typedef struct {
    TestSite site;
    TestPairs pairs;
    int32_t cores;
    double scale; /* of the real gains */
} Case;

/* How much of a site a case has. */
typedef enum { ONLY_NODES, WITH_MAINTENANCE, WITH_FAILURES } Trouble;

static int32_t between(Random *random, int32_t least, int32_t most)
{
    return (int32_t)random_between(random, least, most);
}

static void write_jobs(Text *out, const Case *own, Random *random, int32_t count, bool has_needs)
{
    int32_t gap = count > 500 ? 0 : between(random, 0, 30);
    text_format(out, "job_id,submit,cores,runtime,estimate,user,app%s\n",
                has_needs ? ",gpus,resources" : "");
    for (int32_t job = 0, submit = 0; job < count; job++, submit += between(random, 0, gap)) {
        int32_t most = own->cores * (random_chance(random, 75) ? 2 : own->site.nodes);
        int32_t cores = between(random, 1, most);
        int32_t runtime = between(random, 1, 100);
        int32_t estimate = runtime + between(random, 0, 1) * between(random, 0, 100);
        int32_t user = between(random, 0, 2);
        int32_t program = random_chance(random, 10) ? PROGRAMS : between(random, 0, PROGRAMS - 1);
        text_format(out, "%d,%d,%d,%d,%d,u%d,p%d", job, submit, cores, runtime, estimate, user,
                    program);
        if (has_needs)
            text_format(out, ",%d", random_chance(random, 10));
        text_add(out, !has_needs ? "\n" : random_chance(random, 20) ? ",a\n" : ",\n");
    }
}

static void random_case(Case *own, Random *random, int32_t jobs, Trouble trouble)
{
    Text texts[3] = {{0}};
    bool has_needs = trouble && random_chance(random, 50);
    int32_t with_gpus = has_needs ? between(random, 1, 4) : 0;
    *own = (Case){{.nodes = between(random, 2 + with_gpus, MOST_HALVED_NODES),
                   .settings = replay_settings_preset()},
                  .cores = between(random, 2, 5),
                  .scale = 1};
    text_format(&texts[0], "nodes:\n- {count: %d, cpu: {cores: %d}}\n", own->site.nodes - with_gpus,
                own->cores);
    if (has_needs)
        text_format(&texts[0],
                    "- {count: %d, cpu: {cores: %d}, gpu: {count: 1}}\n"
                    "resources:\n- {name: a, count: 2}\n",
                    with_gpus, own->cores);
    text_add(&texts[1], "start,end,nodes,kind\n");
    for (int32_t left = trouble ? between(random, 0, 3) : 0; left; left--) {
        int32_t start = 10 * between(random, 0, 60);
        int32_t end = start + 10 * between(random, 1, 20);
        text_format(&texts[1], "%d,%d,%d,maintenance\n", start, end, between(random, 1, 3));
    }
    write_jobs(&texts[2], own, random, jobs, has_needs);
    read_site(&own->site, texts);
    random_pairs(&own->pairs, &own->site.sources.pairs, random, own->cores);
    ReplaySettings *settings = &own->site.settings;
    settings->events = trouble ? settings->events : NULL;
    set_option(settings, "fragment", "coschedule");
    set_option(settings, "pairing", "first");
    if (trouble == WITH_FAILURES) {
        settings->mtbf = random_chance(random, 70) ? 2000 * SECOND : 0;
        settings->repair_time = 30 * SECOND;
        settings->checkpoint_interval = between(random, 0, 1) * between(random, 5, 30) * SECOND;
        settings->checkpoint_cost = between(random, 0, 3) * SECOND;
    }
}

static Replay replay_of(const Case *own, bool wants_nodes)
{
    ReplayInputs inputs = sources_inputs(&own->site.sources);
    inputs.wants_nodes = wants_nodes;
    return replayed(inputs, own->site.settings, (Machine){0});
}

/* The mode's own kinds, with each job reserved compact as under `adaptive`. */
static void ask_for_compact(Widening *widening, double stretch)
{
    Coscheduling *mode = widening->state;
    Schedule *schedule = widening->schedule;
    for (size_t kind = 0; kind < mode->halving.kind_count; kind++)
        mode->kinds[kind].stretch = stretch;
    for (size_t i = 0; i < schedule->count; i++) {
        schedule_put(schedule, i, schedule_base_job(schedule, i));
        schedule->halved[i].limit = (Time)((double)schedule_base_limit(schedule, i) * stretch);
    }
}

/* A replay with an observer, and a stretch as in HalvesRules. */
static Schedule simulated(const Case *own, double stretch, const Observer *observer)
{
    const Sources *sources = &own->site.sources;
    const ReplaySettings *settings = &own->site.settings;
    const Cluster *cluster = site_files_cluster(&sources->site, settings->cluster, NULL);
    Rules rules = replay_rules(settings, true);
    Site site;
    Schedule schedule;
    Assignment assignment;
    SiteRecord record = {0};
    Error error;
    rules.cluster = cluster;
    rules.checkpoints = (Checkpoints){0};
    REQUIRE(site_init(&site,
                      replay_site_model(settings, cluster,
                                        site_files_events(&sources->site, settings->events)),
                      &sources->workload, &error) == 0);
    REQUIRE(site_find_rejected(&site));
    REQUIRE(schedule_init(&schedule, &sources->workload, site.machine,
                          (Intake){.rejected = site.rejected}, &error) == 0);
    REQUIRE(assignment_init(&assignment, &sources->workload, &sources->profile, 100, 1, &error) ==
            0);
    schedule.on_site = true;
    Widening widening = {&schedule,
                         &rules,
                         &site,
                         &assignment,
                         replay_mode_settings(settings),
                         .explained = NO_REQUEST,
                         .pairs = &sources->pairs};
    widening.settings.rule.most_nodes = own->site.nodes;
    REQUIRE(mode_coschedule.prepare(&widening, &error) == 0);
    if (stretch > 0)
        ask_for_compact(&widening, stretch);
    rules.halving = widening.halving;
    if (simulation_run(&(SimSetup){&schedule, &rules, &site, &record, false, observer,
                                   observer != NULL, .speeds = widening.speeds},
                       &error) < 0)
        fail_msg("%s", error.text);
    mode_coschedule.destroy(widening.state);
    assignment_free(&assignment);
    site_record_free(&record);
    site_free(&site);
    return schedule;
}

static void compare_with_reference(uint64_t seed, int32_t jobs)
{
    static const char *const policies[] = {"fcfs", "first-fit", "easy", "easy", "easy"};
    Random random = {seed};
    Case own;
    random_case(&own, &random, jobs, ONLY_NODES);
    HalvesRules rules = {&own.pairs, (int32_t)(seed % 5) - 1, seed % 3 ? 0 : 2};
    set_option(&own.site.settings, "policy", policies[seed % 5]);
    own.site.settings.reservations = MAX(rules.depth, 1);
    Schedule schedule = simulated(&own, rules.stretch, NULL);
    HalvesResult *expected = halves_reference(&schedule, rules);
    for (size_t i = 0; i < schedule.count; i++)
        if (schedule.starts[i] != expected[i].start ||
            schedule_finish(&schedule, i) != expected[i].end ||
            schedule.requests[i].halved != expected[i].halved)
            fail_msg("seed %d: job %zu runs from %lld to %lld, and should from %lld to %lld",
                     (int)seed, i, (long long)schedule.starts[i],
                     (long long)schedule_finish(&schedule, i), (long long)expected[i].start,
                     (long long)expected[i].end);
    free(expected);
    schedule_free(&schedule);
    sources_free(&own.site.sources);
}

TEST(starts_and_ends_are_those_of_a_plain_scan_of_the_nodes)
{
    for (uint64_t seed = 0; seed < SEEDS(600); seed++)
        compare_with_reference(seed, 50);
}

TEST(so_they_are_in_a_queue_that_is_searched_by_class)
{
    for (uint64_t seed = 1; seed < SEEDS(15); seed++)
        compare_with_reference(seed, PACKED_MOST + 100);
}

static bool share_a_node(const SiteRecord *record, const Attempt *a, const Attempt *b)
{
    for (size_t i = 0; a != b && i < (size_t)a->piece_count * b->piece_count; i++) {
        NodeRange one = record->pieces[a->first_piece + i / b->piece_count].nodes;
        NodeRange other = record->pieces[b->first_piece + i % b->piece_count].nodes;
        if (one.first < other.end && other.first < one.end)
            return true;
    }
    return false;
}

static double really(const Case *own, double speed)
{
    assert_true(speed > 0);
    return 1 + own->scale * (speed - 1);
}

/* At a time, by who is on its nodes. It also gives the next time at which that changes. */
static double speed_at(const Case *own, const Replay *replay, const Attempt *attempt, Time time,
                       Time *next)
{
    const SiteRecord *record = &replay->record;
    int32_t program = program_of(&replay->schedule, attempt->request);
    double speed = INFINITY;
    *next = attempt->end;
    for (const Attempt *other = record->attempts; other < record->attempts + record->attempt_count;
         other++) {
        if (other->end <= time || other->start >= *next || !share_a_node(record, attempt, other))
            continue;
        *next = MIN(*next, other->start > time ? other->start : other->end);
        if (other->start <= time)
            speed = fmin(
                speed,
                really(own,
                       own->pairs.beside[program][program_of(&replay->schedule, other->request)]));
    }
    if (!attempt->is_halved)
        return 1;
    return isinf(speed) ? really(own, best_pair(&own->pairs, program)) : speed;
}

/* The work that an attempt did, or if it was struck the work that it saved. */
static double work_of(const Case *own, const Replay *replay, const Attempt *attempt)
{
    Time interval = replay->settings.checkpoint_interval;
    Time round = interval ? interval + replay->settings.checkpoint_cost : TIME_LIMIT;
    double done = 0;
    double saved = 0;
    for (Time time = attempt->start, next; time < attempt->end; time = next) {
        Time into = (time - attempt->start) % round;
        bool works = !interval || into < interval;
        double speed = speed_at(own, replay, attempt, time, &next);
        next = MIN(next, time - into + (works && interval ? interval : round));
        done += works ? speed * (double)(next - time) : 0;
        saved = (next - attempt->start) % round ? saved : done;
    }
    return attempt->is_interrupted ? saved : done;
}

/* As an attempt starts. A compact job has both halves, and a node that is down has none. */
static void check_halves(const Case *own, const Replay *replay, const Attempt *last)
{
    const SiteRecord *record = &replay->record;
    int32_t halves[MOST_HALVED_NODES] = {0};
    int32_t licences = 0;
    for (const DownNodes *down = record->down; down < record->down + record->down_count; down++)
        for (int32_t node = down->nodes.first; node < down->nodes.end; node++)
            halves[node] += down->start <= last->start && last->start < down->end ? 2 : 0;
    for (const Attempt *attempt = record->attempts; attempt <= last; attempt++) {
        if (attempt->end <= last->start)
            continue;
        licences += licences_needed(&own->site, replay->schedule.requests[attempt->request].job, 0);
        for (size_t i = 0; i < attempt->piece_count; i++) {
            Piece piece = record->pieces[attempt->first_piece + i];
            assert_int_equal(piece.cores, attempt->is_halved ? own->cores / 2 : own->cores);
            for (int32_t node = piece.nodes.first; node < piece.nodes.end; node++)
                assert_in_range(halves[node] += attempt->is_halved ? 1 : 2, 1, 2);
        }
    }
    assert_in_range(licences, 0, 2);
    if (last->is_halved)
        assert_int_equal(
            last->nodes,
            (schedule_job(&replay->schedule, last->request)->cores - 1) / (own->cores / 2) + 1);
}

static void check_replay(const Case *own, const Replay *replay)
{
    const Schedule *schedule = &replay->schedule;
    const SiteRecord *record = &replay->record;
    double *work = calloc(schedule->count + 1, sizeof *work);
    double charged = 0;
    REQUIRE(work);
    for (const Attempt *at = record->attempts; at < record->attempts + record->attempt_count;
         at++) {
        check_halves(own, replay, at);
        work[at->request] += work_of(own, replay, at);
        charged += (double)(at->end - at->start) * at->nodes *
                   (at->is_halved ? own->cores / 2 : own->cores) / CORE_HOUR;
    }
    for (size_t i = 0; i < schedule->count; i++)
        assert_near(work[i], (double)schedule_job(schedule, i)->runtime, 10);
    assert_near(replay->metrics.charged_core_hours, charged, 1e-9);
    assert_true(own->scale != 1 || !replay->metrics.killed_by_widening);
    if (replay->settings.pairing == PAIRING_ADAPTIVE)
        assert_true(replay->metrics.max_job_slowdown <= replay->settings.max_slowdown / 100 + 1e-5);
    assert_true(isnan(replay->metrics.bound_ratio) || replay->metrics.bound_ratio >= 1 - 1e-6);
    free(work);
}

/* Nothing may depend on whether the nodes are written down. */
static void check_without_nodes(const Case *own, const Replay *with)
{
    Replay without = replay_of(own, false);
    assert_memory_equal(without.schedule.starts, with->schedule.starts,
                        with->schedule.count * sizeof(Time));
    assert_near(without.metrics.utilization, with->metrics.utilization, 1e-12);
    assert_near(without.metrics.charged_core_hours, with->metrics.charged_core_hours, 1e-12);
    assert_near(without.metrics.natural_fragmentation, with->metrics.natural_fragmentation, 1e-12);
    replay_free(&without);
}

static int64_t count_policies(void)
{
    int64_t count = 1;
    while (policy_name((size_t)count))
        count++;
    return count;
}

TEST(speeds_sum_to_the_work_and_no_half_is_given_twice)
{
    int64_t coscheduled = 0;
    int64_t struck = 0;
    for (uint64_t seed = 0; seed < SEEDS(900); seed++) {
        Random random = {seed + 10000};
        Case own;
        random_case(&own, &random, 40, (Trouble)(seed % 3));
        own.site.settings.policy = random_between(&random, 0, count_policies() - 1);
        if (seed % 8 == 0) {
            own.site.settings.pairing = PAIRING_ADAPTIVE;
            own.site.settings.max_slowdown = random_chance(&random, 50) ? 10 : 40;
        }
        vary_options(&own.site.settings, &random);
        Replay replay = replay_of(&own, true);
        check_replay(&own, &replay);
        check_without_nodes(&own, &replay);
        coscheduled += replay.metrics.coscheduled;
        struck += replay.metrics.interrupted;
        replay_free(&replay);
        sources_free(&own.site.sources);
    }
    assert_true(coscheduled > SEEDS(3000) && struck > SEEDS(60));
}

/* The real speeds are those of a scale of the gains, so jobs outrun their limits and run on. */
TEST(a_wrong_table_kills_jobs_but_loses_no_work)
{
    int64_t killed = 0;
    for (uint64_t seed = 0; seed < SEEDS(300); seed++) {
        Random random = {seed + 30000};
        Case own;
        random_case(&own, &random, 40, (Trouble)(seed % 3));
        own.site.settings.policy = random_between(&random, 0, count_policies() - 1);
        own.site.settings.speedup_scale = own.scale = -0.75;
        vary_options(&own.site.settings, &random);
        Replay replay = replay_of(&own, true);
        check_replay(&own, &replay);
        killed += replay.metrics.killed_by_widening;
        replay_free(&replay);
        sources_free(&own.site.sources);
    }
    assert_true(killed > SEEDS(300));
}

enum { WATCHED_JOBS = 50 };

typedef struct {
    Time promised[WATCHED_JOBS]; /* or TIME_NEVER */
    bool only_head;
    int64_t seen;
} Promises;

static void note_promises(void *context, Simulation *simulation)
{
    Promises *promises = context;
    Scheduler *scheduler = &simulation->scheduler;
    for (RequestId i = 0; i < simulation->arrived; i++) {
        if (scheduler_job_state(scheduler, i) != JOB_PENDING)
            continue;
        PendingReason reason = scheduler->policy->pending_reason(scheduler, i);
        assert_int_equal(reason.request, i);
        assert_in_range(reason.reserved, scheduler->now + 1, promises->promised[i]);
        promises->promised[i] = reason.reserved;
        promises->seen++;
        if (promises->only_head)
            return;
    }
}

/* EASY keeps its word to the first job, and conservative to all. */
TEST(no_reservation_moves_later)
{
    int64_t seen = 0;
    for (uint64_t seed = 0; seed < SEEDS(600); seed++) {
        Random random = {seed + 20000};
        Case own;
        Promises promises = {.only_head = seed % 2};
        random_case(&own, &random, WATCHED_JOBS, seed % 4 < 2 ? ONLY_NODES : WITH_MAINTENANCE);
        set_option(&own.site.settings, "policy", promises.only_head ? "easy" : "conservative");
        own.site.settings.reservations = random_between(&random, 1, 3);
        for (size_t i = 0; i < WATCHED_JOBS; i++)
            promises.promised[i] = TIME_NEVER;
        Schedule schedule = simulated(&own, seed % 3 ? 0 : 2,
                                      &(Observer){.passed = note_promises, .context = &promises});
        for (size_t i = 0; i < schedule.count; i++)
            assert_true(schedule.starts[i] <= promises.promised[i]);
        seen += promises.seen;
        schedule_free(&schedule);
        sources_free(&own.site.sources);
    }
    assert_true(seen > SEEDS(10000));
}

RUN_TESTS(CASE(starts_and_ends_are_those_of_a_plain_scan_of_the_nodes),
          CASE(so_they_are_in_a_queue_that_is_searched_by_class),
          CASE(speeds_sum_to_the_work_and_no_half_is_given_twice),
          CASE(a_wrong_table_kills_jobs_but_loses_no_work), CASE(no_reservation_moves_later))
