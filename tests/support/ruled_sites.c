#include "tests/support/ruled_sites.h"

#include <unistd.h>

static int32_t between(Random *random, int32_t least, int32_t most)
{
    return (int32_t)random_between(random, least, most);
}

static int32_t sometimes(Random *random, int percent, int32_t least, int32_t most)
{
    return random_chance(random, percent) ? between(random, least, most) : 0;
}

/* Two groups side by side in the same partitions would be one pool. */
static bool has_twin_groups(const RuledSite *site)
{
    unsigned edges = 0;
    for (int32_t i = 0; i < site->partition_count; i++)
        edges |= site->partitions[i].groups ^ site->partitions[i].groups >> 1;
    return ~edges & ((1U << (site->group_count - 1)) - 1);
}

static void draw_partitions(RuledSite *site, Random *random)
{
    int sharing = sometimes(random, 40, 30, 80);
    site->partition_count = between(random, 1, RULED_PARTITIONS);
    site->group_count = between(random, 1, site->partition_count + 1);
    do {
        for (int32_t i = 0; i < site->partition_count; i++)
            site->partitions[i].groups = (unsigned)between(random, 1, (1 << site->group_count) - 1);
    } while (has_twin_groups(site));
    for (int32_t i = 0; i < site->partition_count; i++) {
        RuledPartition *partition = &site->partitions[i];
        partition->tier = between(random, 1, 2);
        partition->max_time = sometimes(random, 20, 80, 190);
        partition->jobs_per_user = sometimes(random, 20, 1, 2);
        site->shares_nodes |= partition->shares_nodes = random_chance(random, sharing);
    }
    for (int32_t i = 0; i < site->group_count; i++)
        site->counts[i] = between(random, 2, RULED_NODES / site->group_count);
}

static void draw_limits(RuledSite *site, Random *random)
{
    int percent = sometimes(random, 80, 10, 50);
    for (size_t i = 0; i < RULED_OWNERS; i++) {
        site->qos[i].nodes_per_job = sometimes(random, percent, 2, 5);
        site->qos[i].jobs_per_user = sometimes(random, percent, 1, 3);
        site->qos[i].nodes_per_user = sometimes(random, percent, 2, 6);
        site->qos[i].cores_per_account = sometimes(random, percent, 7, 30);
        site->accounts[i].jobs = sometimes(random, percent, 1, 4);
        site->accounts[i].gpus = sometimes(random, percent, 1, 3);
    }
    for (size_t i = 0; i < RULED_ARRAYS; i++)
        site->throttles[i] = between(random, 1, 3);
}

/* Only even jobs are waited for by earlier ones, and they wait for none: so there is no cycle. */
static void draw_hold(RuledSite *site, int32_t index, Random *random, int percent)
{
    RuledJob *job = &site->jobs[index];
    job->delay = sometimes(random, percent, 1, 150);
    job->array = sometimes(random, percent, 1, RULED_ARRAYS) - 1;
    job->after_count = index % 2 ? sometimes(random, 2 * percent, 1, 2) : 0;
    job->needs_any = random_chance(random, 30);
    for (int32_t i = 0; i < job->after_count; i++) {
        int32_t other = between(random, MAX(index - 6, 0), MIN(index + 2, site->job_count - 1));
        job->after[i].job = other >= index ? other / 2 * 2 : other;
        job->after[i].lag = sometimes(random, 40, 1, 60);
        job->after[i].on_start = random_chance(random, 30);
    }
}

static void draw_jobs(RuledSite *site, Random *random)
{
    int32_t gap = between(random, 2, 25);
    int held = sometimes(random, 70, 10, 45);
    bool has_gpus = !site->shares_nodes && random_chance(random, 40);
    int32_t users = random_chance(random, 60) ? 3 : 12; /* so many that their sections are pooled */
    site->job_count = between(random, 10, RULED_JOBS);
    for (int32_t i = 0, submit = 0; i < site->job_count; i++, submit += between(random, 0, gap)) {
        RuledJob *job = &site->jobs[i];
        *job = (RuledJob){submit, .cores = between(random, 1, random_chance(random, 70) ? 8 : 24)};
        job->gpus = has_gpus ? sometimes(random, 30, 1, 2) : 0;
        job->runtime = between(random, 1, 100);
        job->estimate = job->runtime + sometimes(random, 50, 0, 100);
        job->user = between(random, 0, users - 1);
        job->account = between(random, 0, RULED_OWNERS - 1);
        job->qos = between(random, 0, RULED_OWNERS - 1);
        job->partitions = 1U << between(random, 0, site->partition_count - 1);
        job->partitions |= (unsigned)sometimes(random, 25, 1, (1 << site->partition_count) - 1);
        draw_hold(site, i, random, held);
    }
}

static void add_limit(Text *out, const char *key, int32_t most)
{
    if (most)
        text_format(out, ", max_%s: %d", key, most);
}

static void add_names(Text *out, char letter, unsigned bits)
{
    for (; bits; bits &= bits - 1)
        text_format(out, "%c%d%s", letter, __builtin_ctz(bits), bits & (bits - 1) ? "," : "");
}

static void write_cluster(Text *out, const RuledSite *site)
{
    text_add(out, "format_version: 2\nnodes:");
    for (int32_t i = 0; i < site->group_count; i++)
        text_format(out, "\n- {name: g%d, count: %d, cpu: {cores: %d}, gpu: {count: 2}}", i,
                    site->counts[i], RULED_CORES);
    text_add(out, "\npartitions:\n");
    for (int32_t i = 0; i < site->partition_count; i++) {
        const RuledPartition *partition = &site->partitions[i];
        text_format(out, "- {name: p%d, tier: %d, sharing: %s", i, partition->tier,
                    partition->shares_nodes ? "cores" : "nodes");
        add_limit(out, "time", partition->max_time);
        add_limit(out, "jobs_per_user", partition->jobs_per_user);
        text_add(out, ", nodes: [");
        add_names(out, 'g', partition->groups);
        text_add(out, "]}\n");
    }
    for (int32_t i = 0; i < RULED_OWNERS; i++) {
        text_format(out, "%s- {name: q%d", i ? "" : "qos:\n", i);
        add_limit(out, "nodes_per_job", site->qos[i].nodes_per_job);
        add_limit(out, "jobs_per_user", site->qos[i].jobs_per_user);
        add_limit(out, "nodes_per_user", site->qos[i].nodes_per_user);
        add_limit(out, "cores_per_account", site->qos[i].cores_per_account);
        text_add(out, "}\n");
    }
    for (int32_t i = 0; i < RULED_OWNERS; i++) {
        text_format(out, "%s- {name: a%d", i ? "" : "accounts:\n", i);
        add_limit(out, "jobs_total", site->accounts[i].jobs);
        add_limit(out, "gpus_total", site->accounts[i].gpus);
        text_add(out, "}\n");
    }
}

static void write_jobs(Text *out, const RuledSite *site)
{
    text_add(out, "job_id,submit,cores,gpus,runtime,estimate,user,account,qos,partition\n");
    for (const RuledJob *job = site->jobs; job < site->jobs + site->job_count; job++) {
        text_format(out, "%td,%d,%d,%d,%d,%d,u%d,a%d,q%d,\"", job - site->jobs, job->submit,
                    job->cores, job->gpus, job->runtime, job->estimate, job->user, job->account,
                    job->qos);
        add_names(out, 'p', job->partitions);
        text_add(out, "\"\n");
    }
}

/* No one format of log has them all. */
static void add_holds(Holds *holds, const RuledSite *site)
{
    Error error;
    REQUIRE(holds_reserve(holds, (size_t)site->job_count, &error) == 0);
    holds->array_count = RULED_ARRAYS;
    for (size_t i = 0; i < (size_t)site->job_count; i++) {
        const RuledJob *job = &site->jobs[i];
        holds->jobs[i] = (JobHold){job->delay * SECOND, .array = (uint32_t)MAX(job->array, 0),
                                   .throttle = job->array < 0 ? 0 : site->throttles[job->array],
                                   .needs_any = job->needs_any};
        for (const RuledDependency *after = job->after; after < job->after + job->after_count;
             after++) {
            Dependency dependency = {(uint32_t)after->job,
                                     after->on_start ? AFTER_START : AFTER_END,
                                     after->lag * SECOND};
            REQUIRE(holds_add_dependency(holds, i, dependency, &error) == 0);
        }
    }
}

void random_ruled_site(RuledSite *site, Random *random)
{
    Text texts[2] = {{0}};
    Error error;
    *site = (RuledSite){.settings = replay_settings_preset()};
    draw_partitions(site, random);
    draw_limits(site, random);
    draw_jobs(site, random);
    write_cluster(&texts[0], site);
    write_jobs(&texts[1], site);
    Path paths[] = {
        add_site_file(&site->sources.site, FILE_CLUSTER, &texts[0], &site->settings.cluster),
        temporary_file(text_span(&texts[1]))};
    SourceSettings settings = {{&(const char *){paths[1].text}, 1, 0}, .needs_users = true};
    if (sources_read(&site->sources, &settings, false, &error) < 0)
        fail_msg("%s", error.text);
    options_release(profile_options, &settings.profile);
    add_holds(&site->sources.workload.holds, site);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        unlink(paths[i].text);
        text_free(&texts[i]);
    }
}

int32_t ruled_group_of(const RuledSite *site, int32_t node)
{
    int32_t group = 0;
    for (; node >= site->counts[group]; group++)
        node -= site->counts[group];
    return group;
}

static int32_t nodes_for(int32_t cores)
{
    return (cores + RULED_CORES - 1) / RULED_CORES;
}

int32_t ruled_cores(const RuledSite *site, const RuledJob *job, int32_t partition)
{
    return site->partitions[partition].shares_nodes ? job->cores
                                                    : nodes_for(job->cores) * RULED_CORES;
}

static bool is_within(int32_t amount, int32_t most)
{
    return !most || amount <= most;
}

bool ruled_limits_hold(const RuledSite *site, const RuledStay *stays, size_t count)
{
    const RuledStay *own = &stays[count - 1];
    RuledQos qos = {.nodes_per_job = nodes_for(own->cores)};
    RuledAccount account = {0};
    int32_t in_partition = 0;
    for (const RuledStay *stay = stays; stay <= own; stay++) {
        bool of_user = stay->job->user == own->job->user;
        bool of_account = stay->job->account == own->job->account;
        bool of_qos = stay->job->qos == own->job->qos;
        in_partition += of_user && stay->partition == own->partition;
        qos.jobs_per_user += of_qos && of_user;
        qos.nodes_per_user += of_qos && of_user ? nodes_for(stay->cores) : 0;
        qos.cores_per_account += of_qos && of_account ? stay->cores : 0;
        account.jobs += of_account;
        account.gpus += of_account ? stay->job->gpus : 0;
    }
    const RuledQos *most = &site->qos[own->job->qos];
    return (own->partition < 0 ||
            is_within(in_partition, site->partitions[own->partition].jobs_per_user)) &&
           is_within(qos.nodes_per_job, most->nodes_per_job) &&
           is_within(qos.jobs_per_user, most->jobs_per_user) &&
           is_within(qos.nodes_per_user, most->nodes_per_user) &&
           is_within(qos.cores_per_account, most->cores_per_account) &&
           is_within(account.jobs, site->accounts[own->job->account].jobs) &&
           is_within(account.gpus, site->accounts[own->job->account].gpus);
}

unsigned ruled_admitted(const RuledSite *site, const RuledJob *job)
{
    unsigned admitted = 0;
    for (int32_t i = 0; i < site->partition_count; i++) {
        int32_t cores = 0;
        for (int32_t group = 0; group < site->group_count; group++)
            cores +=
                site->partitions[i].groups >> group & 1 ? site->counts[group] * RULED_CORES : 0;
        if (job->cores <= cores && is_within(job->estimate, site->partitions[i].max_time) &&
            ruled_limits_hold(site, &(RuledStay){job, ruled_cores(site, job, i), i}, 1))
            admitted |= 1U << i;
    }
    return admitted & job->partitions;
}
