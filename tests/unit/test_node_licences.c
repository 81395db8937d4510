/* Node-locked licences on seeded random cases. The nodes are of one size, so that many jobs widen.
 * test_site.c has them beside groups that differ, GPUs and memory. */
#include "tests/support/sharing_reference.h"
#include "tests/support/sites.h"

enum { PLAIN_POLICIES = 4, POLICIES = 5, PLACEMENTS = 3, JOBS = 50 };

#define PROFILE "app,ranks,cores_per_node,nodes,seconds\na,8,8,1,100\na,8,8,2,45\na,8,8,4,20\n"

/* How the jobs that need the licence are kept to the nodes that have it. */
typedef enum { BOUND_BY_LICENCE, BOUND_BY_PARTITION, BOUND_TWICE } Binding;

typedef struct {
    TestSite site;
    NodeLock lock;
    const char *events;
} Case;

/* The group `none` lacks the licence, and stands between the others. */
static void write_cluster(Text *out, Case *own, Random *random, int32_t size, Binding binding)
{
    static const char *const names[TEST_GROUPS] = {"a", "none", "b"};
    int32_t counts[TEST_GROUPS] = {0};
    text_add(out, "nodes:\n");
    for (size_t i = 0; i < TEST_GROUPS; i++) {
        int32_t nodes = (int32_t)random_between(random, 1, 4);
        counts[i] = i == 1 ? 0 : (int32_t)random_between(random, 1, 4);
        text_format(out, "- {name: %s, count: %d, cpu: {cores: %d}}\n", names[i], nodes, size);
        while (nodes--)
            own->lock.on_node[own->site.nodes++] = counts[i];
    }
    if (binding == BOUND_BY_PARTITION) {
        text_add(out, "partitions: [{name: p}, {name: q, nodes: [a, b]}]\n");
        return;
    }
    text_format(out, "resources: {name: key, count_per_node: {a: %d, b: %d}, per_job: %s}\n",
                counts[0], counts[2], "'min(ceil(np / 12), 2)'");
    if (binding == BOUND_TWICE)
        text_format(out,
                    "partitions: [{name: p, nodes: [a, none]}, {name: q, nodes: [none, b]%s}]\n",
                    random_chance(random, 30) ? ", sharing: nodes" : "");
}

static void write_jobs(Text *out, Case *own, Random *random, int32_t most, Binding binding)
{
    static const char *const partitions[] = {"p", "q", "\"p,q\""};
    int64_t gap = random_between(random, 2, 40);
    text_add(out, "job_id,submit,cores,runtime,estimate,user,resources,partition\n");
    for (int64_t job = 0, submit = 0; job < JOBS; job++, submit += random_between(random, 0, gap)) {
        int64_t runtime = random_between(random, 1, 100);
        int64_t cores = random_between(random, 1, (most >> random_between(random, 0, 3)) + 1);
        int64_t estimate = runtime + random_between(random, 0, 2) * 40;
        bool needs = !job || random_chance(random, 50);
        int64_t partition = random_between(random, 0, 2);
        own->lock.of_job[job] = needs ? 1 + (cores > 12) : 0;
        text_format(out, "%d,%d,%d,%d,%d,u%d,%s,%s\n", (int)job, (int)submit, (int)cores,
                    (int)runtime, (int)estimate, (int)job % 3,
                    needs && binding != BOUND_BY_PARTITION ? "key" : "",
                    partitions[binding == BOUND_BY_PARTITION ? needs : partition]);
    }
}

/* No job has more cores than `most` + 1. The events are left out until a test asks for them. */
static void read_case(Case *own, Random *random, int32_t most, Binding binding)
{
    Text texts[3] = {{0}};
    Error error;
    int32_t size = (int32_t)random_between(random, 2, 8);
    *own = (Case){.site.settings = replay_settings_preset()};
    write_cluster(&texts[0], own, random, size, binding);
    text_add(&texts[1], "start,end,nodes,kind\n300,340,3,maintenance\n500,560,2,node\n");
    write_jobs(&texts[2], own, random, most, binding);
    read_site(&own->site, texts);
    profile_free(&own->site.sources.profile);
    REQUIRE(profile_from_text(&own->site.sources.profile, PROFILE, NULL, &error) == 0);
    own->events = own->site.settings.events;
    own->site.settings.events = NULL;
}

static Replay replayed_in(const Case *own, const char *mode)
{
    ReplayInputs inputs = sources_inputs(&own->site.sources);
    ReplaySettings settings = own->site.settings;
    inputs.wants_nodes = true;
    set_option(&settings, "fragment", mode);
    return replayed(inputs, settings, (Machine){0});
}

static int64_t widened_with_licence(const Case *own, const Schedule *schedule)
{
    int64_t count = 0;
    for (size_t i = 0; i < schedule->count; i++)
        count += schedule->requests[i].curve != CURVE_NONE &&
                 own->lock.of_job[schedule->requests[i].job];
    return count;
}

TEST(starts_on_shared_nodes_are_those_of_the_plain_reference)
{
    int64_t widened = 0;
    for (uint64_t seed = 0; seed < SEEDS(120); seed++) {
        Random random = {seed};
        Case own;
        Time starts[JOBS];
        ReplaySettings *settings = &own.site.settings;
        read_case(&own, &random, 24, BOUND_BY_LICENCE);
        settings->sharing = SHARING_CORES;
        settings->placement = random_between(&random, 0, PLACEMENTS - 1);
        settings->policy = (int64_t)(seed % PLAIN_POLICIES);
        if (policy_at(seed % PLAIN_POLICIES) == &policy_easy)
            settings->reservations = random_between(&random, 1, 4);
        settings->min_efficiency = -2;
        settings->share = (double)random_between(&random, 0, 2) * 30;
        Replay replay = replayed_in(&own, "always");
        sharing_reference_starts(&replay, &own.lock, starts);
        if (memcmp(replay.schedule.starts, starts, replay.schedule.count * sizeof *starts) != 0)
            fail_msg("the starts differ at seed %d", (int)seed);
        widened += widened_with_licence(&own, &replay.schedule);
        replay_free(&replay);
        sources_free(&own.site.sources);
    }
    assert_true(widened > SEEDS(360));
}

/* These two policies treat partitions no differently from other resources. */
TEST(on_whole_nodes_a_licence_binds_a_job_as_a_partition_does)
{
    static const char *const modes[] = {"off", "always", "idle", "range"};
    int64_t widened = 0;
    for (uint64_t seed = 0; seed < SEEDS(160); seed++) {
        Case cases[2];
        Replay replays[2];
        for (Binding binding = BOUND_BY_LICENCE; binding <= BOUND_BY_PARTITION; binding++) {
            Random random = {seed};
            read_case(&cases[binding], &random, 11, binding);
            set_option(&cases[binding].site.settings, "policy",
                       seed % 2 ? "conservative" : "first-fit");
            cases[binding].site.settings.min_efficiency = -2;
            replays[binding] = replayed_in(&cases[binding], modes[seed / 2 % COUNT_OF(modes)]);
        }
        const Schedule *schedule = &replays[0].schedule;
        assert_int_equal(schedule->count, replays[1].schedule.count);
        for (size_t i = 0; i < schedule->count; i++)
            if (schedule->starts[i] != replays[1].schedule.starts[i] ||
                schedule->requests[i].nodes != replays[1].schedule.requests[i].nodes)
                fail_msg("request %d differs at seed %d", (int)i, (int)seed);
        widened += widened_with_licence(cases, schedule);
        for (size_t i = 0; i < 2; i++) {
            replay_free(&replays[i]);
            sources_free(&cases[i].site.sources);
        }
    }
    assert_true(widened > SEEDS(480));
}

static void check_instant(const Case *own, const Replay *replay, Time at)
{
    const SiteRecord *record = &replay->record;
    int32_t taken[SHARING_MOST_NODES] = {0};
    for (const Attempt *run = record->attempts; run < record->attempts + record->attempt_count;
         run++)
        for (size_t i = 0; run->start <= at && at < run->end && i < run->piece_count; i++) {
            NodeRange nodes = record->pieces[run->first_piece + i].nodes;
            for (int32_t node = nodes.first; node < nodes.end; node++)
                taken[node] += own->lock.of_job[replay->schedule.requests[run->request].job];
        }
    for (int32_t node = 0; node < own->site.nodes; node++)
        assert_in_range(taken[node], 0, own->lock.on_node[node]);
}

TEST(no_node_gives_more_than_it_has_and_every_job_ends)
{
    static const char *const modes[] = {"off", "always", "idle", "adaptive", "range"};
    int64_t widened[COUNT_OF(modes)] = {0};
    for (uint64_t seed = 0; seed < SEEDS(250); seed++) {
        Random random = {seed};
        Case own;
        ReplaySettings *settings = &own.site.settings;
        size_t mode = seed / POLICIES % COUNT_OF(modes);
        size_t ends = 0;
        read_case(&own, &random, 24, random_chance(&random, 50) ? BOUND_BY_LICENCE : BOUND_TWICE);
        settings->policy = (int64_t)(seed % POLICIES);
        settings->sharing = random_chance(&random, 50);
        settings->placement = random_between(&random, 0, PLACEMENTS - 1);
        settings->events = random_chance(&random, 40) ? own.events : NULL;
        settings->mtbf = random_between(&random, 0, 1) * 3000 * SECOND;
        settings->repair_time = 30 * SECOND;
        vary_options(settings, &random);
        Replay replay = replayed_in(&own, modes[mode]);
        for (size_t i = 0; i < replay.record.attempt_count; i++) {
            check_instant(&own, &replay, replay.record.attempts[i].start);
            ends += !replay.record.attempts[i].is_interrupted;
        }
        assert_int_equal(ends, replay.schedule.count);
        widened[mode] += widened_with_licence(&own, &replay.schedule);
        replay_free(&replay);
        sources_free(&own.site.sources);
    }
    for (size_t mode = 1; mode < COUNT_OF(modes); mode++)
        assert_true(widened[mode] > SEEDS(30));
}

RUN_TESTS(CASE(starts_on_shared_nodes_are_those_of_the_plain_reference),
          CASE(on_whole_nodes_a_licence_binds_a_job_as_a_partition_does),
          CASE(no_node_gives_more_than_it_has_and_every_job_ends))
