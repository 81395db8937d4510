#include "tests/support/sites.h"

#include <unistd.h>

static int32_t between(Random *random, int32_t least, int32_t most)
{
    return (int32_t)random_between(random, least, most);
}

/* The groups differ in cores, so that none are merged. */
static void write_cluster(Text *out, TestSite *site, Random *random)
{
    text_add(out, "nodes:\n");
    for (int32_t i = 0; i < TEST_GROUPS; i++) {
        TestGroup group = {between(random, 1, 6),
                           2 + 2 * i + between(random, 0, 1),
                           random_chance(random, 40) ? between(random, 1, 4) : 0,
                           between(random, 8, 32),
                           {between(random, 0, 2), between(random, 0, 4)}};
        text_format(out, "- {count: %d, memory_gib: %d, cpu: {cores: %d}, gpu: {count: %d}}\n",
                    group.count, group.memory_gib, group.cores, group.gpus);
        site->groups[i] = group;
        site->nodes += group.count;
    }
    site->licences[0] = between(random, 1, 3);
    site->licences[1] = between(random, 2, 9);
    text_format(out,
                "resources:\n- {name: a, count: %d}\n- {name: b, count: %d, per_job: np / 4}\n",
                site->licences[0], site->licences[1]);
    for (size_t i = 0; i < TEST_LOCKED; i++)
        text_format(out, "- {name: %s, count_per_node: {1: %d, 2: %d, 3: %d}}\n",
                    i ? "y, per_job: 'min(ceil(np / 4), 2)'" : "x", site->groups[0].locked[i],
                    site->groups[1].locked[i], site->groups[2].locked[i]);
}

static void write_jobs(Text *out, const TestSite *site, Random *random)
{
    static const char *const licences[] = {"",  "",  "",  "a",   "b",  "a+b",
                                           "x", "y", "x", "x+y", "b+y"};
    int32_t last_licence = random_chance(random, 50) ? 5 : 10;
    int32_t gap = between(random, 2, 40);
    bool has_sizes = random_chance(random, 75);
    text_add(out, "job_id,submit,cores,runtime,estimate,user,gpus,memory_gib,resources\n");
    for (int32_t job = between(random, 1, 60), submit = 0; job;
         job--, submit += between(random, 0, gap)) {
        int32_t cores = between(random, 1, random_chance(random, 70) ? 8 : 5 * site->nodes);
        int32_t runtime = between(random, 1, 100);
        int32_t estimate = runtime + between(random, 0, 1) * between(random, 0, 100);
        int32_t user = between(random, 0, 2);
        int32_t gpus = has_sizes && random_chance(random, 25) ? between(random, 1, 5) : 0;
        int32_t memory = has_sizes ? between(random, 0, 7 * cores) : 0;
        text_format(out, "%d,%d,%d,%d,%d,u%d,%d,%d,%s\n", job, submit, cores, runtime, estimate,
                    user, gpus, memory, licences[between(random, 0, last_licence)]);
    }
}

static void write_events(Text *out, const TestSite *site, Random *random, bool failures)
{
    static const char *const kinds[] = {"maintenance",  "maintenance", "repair",
                                        "life_support", "node",        "node",
                                        "nfs",          "link",        "scheduler"};
    text_add(out, "start,end,nodes,kind\n");
    for (int32_t left = between(random, 0, failures ? 12 : 4); left; left--) {
        int32_t start = 10 * between(random, 0, 100);
        int32_t end = start + 10 * between(random, 0, 20);
        int32_t nodes = random_chance(random, 20) ? site->nodes + 1 : between(random, 0, 3);
        text_format(out, "%d,%d,%d,%s\n", start, end, nodes,
                    kinds[failures ? between(random, 0, 8) : 0]);
    }
}

Path add_site_file(SiteFiles *files, SiteFileKind kind, const Text *content, const char **name)
{
    Error error;
    Path path = temporary_file(text_span(content));
    *name = kind == FILE_CLUSTER ? "cluster" : "events";
    REQUIRE(site_files_add(files, kind, name, path.text, &error) == 0);
    return path;
}

void read_site(TestSite *site, Text *texts)
{
    Error error;
    Path paths[] = {
        add_site_file(&site->sources.site, FILE_CLUSTER, &texts[0], &site->settings.cluster),
        add_site_file(&site->sources.site, FILE_EVENTS, &texts[1], &site->settings.events),
        temporary_file(text_span(&texts[2]))};
    SourceSettings settings = {{&(const char *){paths[2].text}, 1, 0}, .needs_users = true};
    if (sources_read(&site->sources, &settings, false, &error) < 0)
        fail_msg("%s", error.text);
    options_release(profile_options, &settings.profile);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        unlink(paths[i].text);
        text_free(&texts[i]);
    }
}

void random_site(TestSite *site, Random *random, bool failures)
{
    Text texts[3] = {{0}};
    *site = (TestSite){.settings = replay_settings_preset()};
    write_cluster(&texts[0], site, random);
    write_events(&texts[1], site, random, failures);
    write_jobs(&texts[2], site, random);
    read_site(site, texts);
}

const TestGroup *group_of_node(const TestSite *site, int32_t node)
{
    const TestGroup *group = site->groups;
    for (; node >= group->count; group++)
        node -= group->count;
    return group;
}

int32_t licences_needed(const TestSite *site, size_t job, size_t licence)
{
    if (!strchr(workload_tag(&site->sources.workload, job, TAG_RESOURCES), "ab"[licence]))
        return 0;
    return licence ? (site->sources.workload.jobs[job].cores + 3) / 4 : 1;
}

int32_t locked_needed(const TestSite *site, size_t job, size_t licence)
{
    if (!strchr(workload_tag(&site->sources.workload, job, TAG_RESOURCES), "xy"[licence]))
        return 0;
    return licence && site->sources.workload.jobs[job].cores > 4 ? 2 : 1;
}

JobSizes sizes_of(const TestSite *site, size_t job)
{
    const JobExtra *extra = workload_extra(&site->sources.workload, job);
    return extra ? extra->sizes : (JobSizes){0};
}
