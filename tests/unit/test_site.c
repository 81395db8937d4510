/* What must hold on any site, on seeded random clusters, jobs and events. */
#include <unistd.h>

#include "tests/support/reference.h"
#include "tests/support/sites.h"

enum { POLICIES = 4, MODES = 5, MOST_NODES = 18 };

static Replay replayed_on(const TestSite *site)
{
    ReplayInputs inputs = sources_inputs(&site->sources);
    inputs.wants_nodes = true;
    return replayed(inputs, site->settings, (Machine){0});
}

static void assert_same_starts(Replay a, Replay b)
{
    assert_int_equal(a.schedule.count, b.schedule.count);
    assert_memory_equal(a.schedule.starts, b.schedule.starts, a.schedule.count * sizeof(Time));
    assert_int_equal(a.metrics.makespan, b.metrics.makespan);
    assert_int_equal(a.metrics.fragmented, b.metrics.fragmented);
    if (a.schedule.count) {
        assert_near(a.metrics.used, b.metrics.used, 1e-12);
        assert_near(a.metrics.artificial_fragmentation, b.metrics.artificial_fragmentation, 1e-12);
        assert_near(a.metrics.external_with_queue, b.metrics.external_with_queue, 1e-12);
    }
    replay_free(&a);
    replay_free(&b);
}

/* Checkpoints that never come make it a site, and the wish for its nodes keeps it in the general
 * loop. */
static void compare_with_plain(ReplayInputs inputs, ReplaySettings settings, Machine machine,
                               const char *cluster)
{
    ReplaySettings on_site = settings;
    inputs.wants_nodes = true;
    on_site.cluster = cluster;
    on_site.checkpoint_interval = TIME_LIMIT;
    assert_same_starts(replayed(inputs, on_site, machine), replayed(inputs, settings, machine));
    on_site.fragment = settings.fragment = MODE_OFF;
    on_site.sharing = SHARING_CORES;
    assert_same_starts(
        replayed(inputs, on_site, machine),
        replayed(inputs, settings,
                 (Machine){machine.nodes * machine.cores_per_node, .cores_per_node = 1}));
}

static const char *read_equal_groups(SiteFiles *files, Workload *workload, Machine machine)
{
    Text text = {0};
    Error error;
    const char *name;
    text_add(&text, "nodes:\n");
    for (int32_t left = machine.nodes, count; left; left -= count)
        text_format(&text, "- {count: %d, cpu: {cores: %d}}\n",
                    count = MIN(left, machine.nodes / 2 + 1), machine.cores_per_node);
    Path path = add_site_file(files, FILE_CLUSTER, &text, &name);
    REQUIRE(site_files_read_clusters(files, workload, &error) == 0);
    unlink(path.text);
    text_free(&text);
    return name;
}

TEST(equal_nodes_give_the_schedule_of_a_plain_machine)
{
    Profile profile;
    Error error;
    REQUIRE(profile_from_text(&profile, NULL, NULL, &error) == 0);
    for (uint64_t seed = 0; seed < SEEDS(30); seed++) {
        Workload workload;
        SiteFiles files = {0};
        Random random = {seed};
        Machine machine = random_workload(&workload, seed, 90);
        const char *cluster = read_equal_groups(&files, &workload, machine);
        for (int64_t i = 0; i < (int64_t)POLICIES * MODES; i++) {
            ReplaySettings settings = replay_settings_preset();
            settings.policy = i / MODES;
            settings.fragment = i % MODES;
            settings.placement = i % 3;
            vary_options(&settings, &random);
            compare_with_plain((ReplayInputs){&workload, &profile, .files = &files}, settings,
                               machine, cluster);
        }
        site_files_free(&files);
        workload_free(&workload);
    }
    profile_free(&profile);
}

TEST(groups_licences_and_maintenance_give_the_starts_of_the_plain_reference)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        TestSite site;
        random_site(&site, &random, false);
        site.settings.policy = (int64_t)(seed % POLICIES);
        site.settings.reservations =
            policy_at(seed % POLICIES) == &policy_easy ? random_between(&random, 1, 3) : 1;
        Replay replay = replayed_on(&site);
        Time *starts = site_reference_starts(&site, &replay.schedule);
        assert_memory_equal(replay.schedule.starts, starts, replay.schedule.count * sizeof *starts);
        assert_int_equal(replay.metrics.interrupted, 0);
        free(starts);
        replay_free(&replay);
        sources_free(&site.sources);
    }
}

/* A licence that never runs short takes the same machine from counts to vectors. */
static void write_licensed_jobs(Text *out, Random *random, int32_t cores)
{
    text_add(out, "job_id,submit,cores,runtime,estimate,user,resources\n");
    for (int64_t job = 0, submit = 0; job < 700; job++, submit += random_between(random, 0, 9)) {
        int64_t runtime = random_between(random, 1, 300);
        int64_t width = random_between(random, 1, cores >> random_between(random, 0, 5));
        int64_t estimate = runtime + random_between(random, 0, 3) * 100;
        text_format(out, "%d,%d,%d,%d,%d,u%d,%s\n", (int)job, (int)submit, (int)width, (int)runtime,
                    (int)estimate, (int)job % 7, job % 3 ? "" : "a");
    }
}

static void read_licensed_site(TestSite *site, Random *random)
{
    Text texts[3] = {{0}};
    *site = (TestSite){.settings = replay_settings_preset()};
    text_add(&texts[0], "nodes: {count: 40, cpu: {cores: 4}}\nresources: {name: a, count: 999}\n");
    text_add(&texts[1], "start,end,nodes,kind\n900,1500,9,maintenance\n4000,4100,40,maintenance\n");
    write_licensed_jobs(&texts[2], random, 160);
    read_site(site, texts);
}

TEST(resources_by_vector_give_the_schedule_of_those_by_count)
{
    static const char *const modes[] = {"range", "always", "idle", "off"};
    for (uint64_t seed = 0; seed < SEEDS(48); seed++) {
        Random random = {seed};
        TestSite site;
        read_licensed_site(&site, &random);
        site.settings.policy = (int64_t)(seed % POLICIES);
        set_option(&site.settings, "fragment", modes[seed / POLICIES % COUNT_OF(modes)]);
        site.settings.mtbf = random_between(&random, 0, 1) * 200000 * SECOND;
        site.settings.repair_time = 300 * SECOND;
        site.settings.events = random_chance(&random, 50) ? site.settings.events : NULL;
        vary_options(&site.settings, &random);
        ReplaySettings by_count = site.settings;
        by_count.cluster = NULL;
        assert_same_starts(replayed_on(&site), replayed(sources_inputs(&site.sources), by_count,
                                                        (Machine){40, .cores_per_node = 4}));
        sources_free(&site.sources);
    }
}

typedef struct {
    int64_t cores[MOST_NODES], gpus[MOST_NODES], memory[MOST_NODES], licences[TEST_LICENCES];
    int64_t locked[MOST_NODES][TEST_LOCKED];
} InUse;

/* Whole nodes give all that they have, which may be unlimited memory. */
static void add_use(InUse *use, const TestSite *site, const Replay *replay, const Attempt *attempt)
{
    const Piece *piece = replay->record.pieces + attempt->first_piece;
    bool shares =
        replay->settings.sharing && replay->schedule.requests[attempt->request].curve == CURVE_NONE;
    for (const Piece *end = piece + attempt->piece_count; piece < end; piece++)
        for (int32_t node = piece->nodes.first; node < piece->nodes.end; node++) {
            use->cores[node] += piece->cores;
            use->gpus[node] += piece->gpus;
            for (size_t i = 0; i < TEST_LOCKED; i++)
                use->locked[node][i] +=
                    locked_needed(site, replay->schedule.requests[attempt->request].job, i);
            use->memory[node] +=
                shares ? piece->memory : (int64_t)group_of_node(site, node)->memory_gib << 30;
        }
    for (size_t i = 0; i < TEST_LICENCES; i++)
        use->licences[i] +=
            licences_needed(site, replay->schedule.requests[attempt->request].job, i);
}

static void check_downtime(const TestSite *site, const SiteRecord *record, const InUse *use,
                           Time at)
{
    bool is_down[MOST_NODES] = {false};
    int32_t down = 0;
    int32_t wanted = 0;
    for (size_t i = 0; i < record->down_count; i++)
        for (int32_t node = record->down[i].nodes.first;
             record->down[i].start <= at && at < record->down[i].end &&
             node < record->down[i].nodes.end;
             node++) {
            assert_false(is_down[node] || use->cores[node]);
            is_down[node] = true;
            down++;
        }
    for (size_t i = 0; i < record->events.count; i++)
        wanted += record->events.items[i].start <= at && at < record->events.items[i].end
                      ? record->events.items[i].nodes
                      : 0;
    assert_int_equal(down, MIN(wanted, site->nodes));
}

static void check_instant(const TestSite *site, const Replay *replay, Time at)
{
    const SiteRecord *record = &replay->record;
    InUse use = {.cores = {0}};
    for (size_t i = 0; i < record->attempt_count; i++)
        if (record->attempts[i].start <= at && at < record->attempts[i].end)
            add_use(&use, site, replay, &record->attempts[i]);
    for (int32_t node = 0; node < site->nodes; node++) {
        const TestGroup *group = group_of_node(site, node);
        assert_true(use.cores[node] <= group->cores && use.gpus[node] <= group->gpus &&
                    use.memory[node] <= (int64_t)group->memory_gib << 30);
        for (size_t i = 0; i < TEST_LOCKED; i++)
            assert_true(use.locked[node][i] <= group->locked[i]);
    }
    for (size_t i = 0; i < TEST_LICENCES; i++)
        assert_true(use.licences[i] <= site->licences[i]);
    check_downtime(site, record, &use, at);
}

static void check_coverage(const TestSite *site, const Replay *replay, const Attempt *attempt)
{
    JobSizes sizes = sizes_of(site, replay->schedule.requests[attempt->request].job);
    InUse use = {.cores = {0}};
    InUse sum = {.cores = {0}};
    add_use(&use, site, replay, attempt);
    for (int32_t node = 0; node < site->nodes; node++) {
        sum.cores[0] += use.cores[node];
        sum.gpus[0] += use.gpus[node];
        sum.memory[0] += use.memory[node];
    }
    assert_int_equal(sum.cores[0], attempt->cores);
    assert_true(sum.cores[0] >= schedule_job(&replay->schedule, attempt->request)->cores &&
                sum.gpus[0] >= sizes.gpus && sum.memory[0] >= (int64_t)sizes.memory_gib << 30);
}

/* Its attempts follow each other, all but the last are interrupted, and what they kept is its work.
 */
static void check_job(const Replay *replay, RequestId request)
{
    const ReplaySettings *settings = &replay->settings;
    const Request *job = &replay->schedule.requests[request];
    Time free_from = job->submit;
    Time kept = 0;
    size_t ends = 0;
    for (const Attempt *attempt = replay->record.attempts;
         attempt < replay->record.attempts + replay->record.attempt_count; attempt++) {
        if (attempt->request != request)
            continue;
        assert_true(attempt->start >= free_from && !ends);
        free_from = attempt->end;
        kept += attempt->end - attempt->start - attempt->lost;
        ends += !attempt->is_interrupted;
    }
    Time work = schedule_job(&replay->schedule, request)->runtime;
    assert_int_equal(ends, 1);
    assert_int_equal(free_from, schedule_finish(&replay->schedule, request));
    if (job->curve == CURVE_NONE)
        assert_int_equal(kept, work + (settings->checkpoint_interval
                                           ? (work - 1) / settings->checkpoint_interval *
                                                 settings->checkpoint_cost
                                           : 0));
}

static void check_replay(const TestSite *site, const Replay *replay)
{
    const SiteRecord *record = &replay->record;
    const Metrics *m = &replay->metrics;
    const Indicators *own = &replay->indicators;
    for (size_t i = 0; i < record->attempt_count; i++) {
        check_instant(site, replay, record->attempts[i].start);
        check_coverage(site, replay, &record->attempts[i]);
    }
    for (size_t i = 0; i < record->events.count && record->events.items[i].start < own->to; i++)
        check_instant(site, replay, record->events.items[i].start);
    for (size_t i = 0; i < record->down_count; i++)
        check_instant(site, replay, record->down[i].start);
    for (RequestId i = 0; i < replay->schedule.count; i++)
        check_job(replay, i);
    if (!m->jobs)
        return;
    assert_near(m->used + m->natural_fragmentation + m->artificial_fragmentation +
                    m->external_fragmentation,
                1, 1e-12);
    assert_near(own->load + own->idle + own->down[0] + own->down[1] + own->down[2] + own->down[3],
                1, 1e-12);
    assert_true(m->natural_fragmentation >= 0);
}

TEST(nothing_is_given_twice_no_job_runs_on_a_node_that_is_down_and_each_ends_once)
{
    int64_t interrupted = 0;
    int64_t fragmented = 0;
    for (uint64_t seed = 0; seed < SEEDS(1000); seed++) {
        Random random = {seed};
        TestSite site;
        random_site(&site, &random, true);
        ReplaySettings *settings = &site.settings;
        settings->policy = random_between(&random, 0, POLICIES - 1);
        settings->sharing = random_chance(&random, 40);
        settings->fragment = random_between(&random, 0, MODES - 1);
        settings->placement = random_between(&random, 0, 2);
        settings->mtbf = random_between(&random, 0, 1) * 1500 * SECOND;
        settings->repair_time = random_between(&random, 0, 3) * 20 * SECOND;
        settings->checkpoint_interval = random_between(&random, 0, 2) * 15 * SECOND;
        settings->checkpoint_cost = random_between(&random, 0, 3) * SECOND;
        vary_options(settings, &random);
        Replay replay = replayed_on(&site);
        check_replay(&site, &replay);
        interrupted += replay.metrics.interrupted;
        fragmented += replay.metrics.fragmented;
        replay_free(&replay);
        sources_free(&site.sources);
    }
    assert_true(interrupted > SEEDS(1000) && fragmented > SEEDS(100));
}

RUN_TESTS(CASE(resources_by_vector_give_the_schedule_of_those_by_count),
          CASE(equal_nodes_give_the_schedule_of_a_plain_machine),
          CASE(groups_licences_and_maintenance_give_the_starts_of_the_plain_reference),
          CASE(nothing_is_given_twice_no_job_runs_on_a_node_that_is_down_and_each_ends_once))
