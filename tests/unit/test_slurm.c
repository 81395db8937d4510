/* The policy slurm: Fair Tree by hand, and whole replays against a plain reference. */
#include <unistd.h>

#include "policies/slurm/fair_tree.h"
#include "study/replay/sources.h"
#include "tests/support/cases.h"
#include "tests/support/slurm_reference.h"

static void use(FairTree *tree, uint32_t user, double cores, Time from, Time until)
{
    fair_tree_charge(tree, user, cores, from * SECOND);
    fair_tree_charge(tree, user, -cores, until * SECOND);
}

/* The second account has used 554 against 676, so its one user comes first. */
TEST(users_rank_by_their_accounts_first)
{
    static const struct {
        Time usage;
        double factor;
    } users[] = {{301, 0.2}, {102, 0.6}, {37, 0.8}, {236, 0.4}, {554, 1}};
    FairTree tree = {0};
    uint32_t ids[COUNT_OF(users)];
    uint32_t first = fair_tree_add(&tree, TREE_ROOT, 500, false);
    uint32_t second = fair_tree_add(&tree, TREE_ROOT, 500, false);
    for (size_t i = 0; i < COUNT_OF(users); i++)
        ids[i] = fair_tree_add(&tree, i < 4 ? first : second, i < 4 ? 25 : 1, true);
    REQUIRE(fair_tree_finish(&tree));
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        assert_near(fair_tree_factor(&tree, ids[i]), 1, 0);
        use(&tree, ids[i], 1, 1000 * (Time)i, 1000 * (Time)i + users[i].usage);
    }
    fair_tree_update(&tree, 9000 * SECOND);
    for (size_t i = 0; i < COUNT_OF(users); i++)
        assert_near(fair_tree_factor(&tree, ids[i]), users[i].factor, 1e-12);
    fair_tree_free(&tree);
}

/* Four cores two half-lives ago equal one core now, however late that is. */
TEST(usage_halves_with_each_half_life_and_equals_tie)
{
    static const double factors[] = {0.8, 0.8, 1, 0.4, 0.2};
    for (Time origin = 0; origin < 100000000000; origin = 7 * origin + 2551) {
        FairTree tree = {.half_life = 10 * SECOND};
        for (size_t i = 0; i < COUNT_OF(factors); i++)
            fair_tree_add(&tree, TREE_ROOT, i < 4, true);
        REQUIRE(fair_tree_finish(&tree));
        use(&tree, 1, 4, origin, origin + 5);
        use(&tree, 3, 1.9, origin + 10, origin + 15);
        fair_tree_charge(&tree, 4, 1.1, (origin + 20) * SECOND);
        use(&tree, 2, 1, origin + 20, origin + 25);
        fair_tree_update(&tree, (origin + 25) * SECOND);
        for (uint32_t i = 0; i < COUNT_OF(factors); i++)
            assert_near(fair_tree_factor(&tree, i + 1), factors[i], 1e-12);
        fair_tree_free(&tree);
    }
}

static int draw(Random *random, int least, int most)
{
    return (int)random_between(random, least, most);
}

static int draw_weight(Random *random)
{
    return random_chance(random, 25) ? 0 : draw(random, 1, random_chance(random, 30) ? 9 : 5000);
}

static void draw_site(SlurmCase *site, Random *random)
{
    int *const weights[] = {&site->age, &site->fairshare, &site->size, &site->partition,
                            &site->qos};
    site->partition_count = draw(random, 1, SLURM_PARTITIONS);
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        *weights[i] = draw_weight(random);
    for (int i = 0; i < 2; i++) {
        site->nodes[i] = draw(random, 2, 8);
        site->tier[i] = draw(random, 1, 2);
        site->partition_priority[i] = draw(random, 1, 4);
        site->qos_priority[i] = draw(random, 1, 100);
        site->jobs_per_user[i] = draw(random, 1, 4);
    }
    for (int i = 0; i < SLURM_USERS; i++) {
        site->user_shares[i] = draw(random, 1, 3);
        site->account_shares[i % SLURM_ACCOUNTS] = draw(random, 1, 3);
    }
    site->max_age = draw(random, 20, 400);
    site->half_life = draw(random, 100, 1000);
    site->period = draw(random, 1, 30);
    site->sched_interval = draw(random, 2, 25);
    site->depth = draw(random, 1, 12);
    site->bf_interval = draw(random, 2, 15);
    site->bf_window = draw(random, 5, 200);
    site->bf_resolution = draw(random, 1, 10);
    site->bf_max_job_test = draw(random, 2, 30);
}

static void draw_jobs(SlurmCase *site, Random *random)
{
    int time = 0;
    for (SlurmJob *job = site->jobs; job < site->jobs + SLURM_JOBS; job++) {
        job->submit = time += random_chance(random, 40) ? 0 : draw(random, 1, 16);
        job->runtime = draw(random, 1, 60);
        job->limit = job->runtime + (random_chance(random, 30) ? 0 : draw(random, 1, 60));
        job->user = draw(random, 0, SLURM_USERS - 1);
        job->qos = random_chance(random, 25);
        job->partitions = site->partition_count > 1 ? (unsigned)draw(random, 1, 3) : 1;
        job->nodes = draw(random, 1, site->nodes[1] + (job->partitions == 1) * site->nodes[0]);
        job->nodes = random_chance(random, 40) ? 1 : job->nodes;
        if (job > site->jobs && random_chance(random, 30))
            *job = (SlurmJob){time,
                              job[-1].nodes,
                              job->runtime,
                              job->limit,
                              job[-1].user,
                              job[-1].qos,
                              .partitions = job[-1].partitions};
    }
}

static void write_cluster(Text *out, const SlurmCase *site)
{
    text_format(
        out,
        "format_version: 2\n"
        "nodes: [{name: a, count: %d, cpu: {cores: %d}}, {name: b, count: %d, cpu: {cores: %d}}]\n"
        "priority: {age: %d, fairshare: %d, size: %d, partition: %d, qos: %d, max_age: %d, "
        "half_life: %d, period: %d}\n",
        site->nodes[0], site->cores_per_node, site->nodes[1], site->cores_per_node, site->age,
        site->fairshare, site->size, site->partition, site->qos, site->max_age, site->half_life,
        site->period);
    text_format(out,
                "scheduler: {sched_interval: %d, default_queue_depth: %d, bf_interval: %d, "
                "bf_window: %d, bf_resolution: %d, bf_max_job_test: %d}\npartitions:\n",
                site->sched_interval, site->depth, site->bf_interval, site->bf_window,
                site->bf_resolution, site->bf_max_job_test);
    for (int i = 0; i < site->partition_count; i++)
        text_format(out, "- {name: p%d, nodes: [%s], tier: %d, priority: %d}\n", i,
                    i ? "b" : "a, b", site->tier[i], site->partition_priority[i]);
    text_add(out, "qos:\n");
    for (int i = 0; i < SLURM_QOS; i++)
        text_format(out, "- {name: q%d, priority: %d, max_jobs_per_user: %d}\n", i,
                    site->qos_priority[i], site->jobs_per_user[i]);
    text_add(out, "accounts:\n");
    for (int i = 0; i < SLURM_ACCOUNTS; i++)
        text_format(out,
                    "- {name: a%d, shares: %d, users: [{name: u%d, shares: %d}, {name: u%d, "
                    "shares: %d}]}\n",
                    i, site->account_shares[i], i, site->user_shares[i], i + SLURM_ACCOUNTS,
                    site->user_shares[i + SLURM_ACCOUNTS]);
}

static void write_jobs(Text *out, const SlurmCase *site)
{
    static const char *const partitions[] = {"", "p0", "p1", "\"p0,p1\""};
    text_add(out, "job_id,submit,cores,runtime,estimate,user,account,qos,partition\n");
    for (const SlurmJob *job = site->jobs; job < site->jobs + SLURM_JOBS; job++)
        text_format(out, "%td,%d,%d,%d,%d,u%d,a%d,q%d,%s\n", job - site->jobs, job->submit,
                    job->nodes * site->cores_per_node, job->runtime, job->limit, job->user,
                    job->user % SLURM_ACCOUNTS, job->qos, partitions[job->partitions]);
}

/* Each job may take up to twice its nodes, and then truly runs no faster. */
static void ask_for_ranges(ReplaySettings *settings, Profile *profile)
{
    Error error;
    REQUIRE(profile_from_text(profile,
                              "app,ranks,cores_per_node,nodes,seconds\nA,2,2,1,30\nA,2,2,2,10\n",
                              NULL, &error) == 0);
    set_option(settings, "fragment", "range");
    settings->speedup_scale = 0;
}

static void compare(const SlurmCase *site, const char *cluster, const char *log)
{
    Sources sources = {0};
    SourceSettings reading = {{&log, 1, 0}, .needs_users = true};
    ReplaySettings settings = replay_settings_preset();
    Error error;
    options_set_presets(read_options, &reading.read);
    set_option(&settings, "policy", "slurm");
    settings.cluster = cluster;
    if (site_files_add(&sources.site, FILE_CLUSTER, &settings.cluster, cluster, &error) < 0 ||
        sources_read(&sources, &reading, false, &error) < 0)
        fail_msg("%s", error.text);
    Profile profile = {0};
    ReplayInputs inputs = sources_inputs(&sources);
    inputs.profile = &profile;
    if (site->jobs->most)
        ask_for_ranges(&settings, &profile);
    Replay replay = replayed(
        inputs, settings,
        (Machine){site->nodes[0] + site->nodes[1], site->cores_per_node, SIZE_FROM_CLUSTER});
    REQUIRE(replay.schedule.count == SLURM_JOBS);
    for (size_t turn = 0; turn < SLURM_JOBS; turn++) {
        RequestId job = replay.schedule.start_order[turn];
        if (replay.schedule.starts[job] != site->jobs[job].start * SECOND)
            fail_msg("%s on %s: job %u starts at %lld, and in the reference at %d", log, cluster,
                     job, (long long)(replay.schedule.starts[job] / SECOND), site->jobs[job].start);
        assert_int_equal(replay.schedule.requests[job].nodes, site->jobs[job].nodes);
    }
    replay_free(&replay);
    profile_free(&profile);
    sources_free(&sources);
    options_release(profile_options, &reading.profile);
}

TEST(replays_equal_the_reference)
{
    for (uint64_t seed = 1; seed <= SEEDS(390); seed++) {
        Random random = {seed};
        bool has_ranges = seed % 3 == 0;
        SlurmCase site = {.cores_per_node = 1 + has_ranges};
        Text texts[2] = {{0}};
        draw_site(&site, &random);
        draw_jobs(&site, &random);
        for (SlurmJob *job = site.jobs; has_ranges && job < site.jobs + SLURM_JOBS; job++)
            job->most = 2 * job->nodes;
        write_cluster(&texts[0], &site);
        write_jobs(&texts[1], &site);
        slurm_reference(&site);
        Path files[] = {temporary_file(text_span(&texts[0])), temporary_file(text_span(&texts[1]))};
        compare(&site, files[0].text, files[1].text);
        for (size_t i = 0; i < COUNT_OF(files); i++) {
            unlink(files[i].text);
            text_free(&texts[i]);
        }
    }
}

RUN_TESTS(CASE(users_rank_by_their_accounts_first),
          CASE(usage_halves_with_each_half_life_and_equals_tie), CASE(replays_equal_the_reference))
