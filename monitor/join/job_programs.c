#include "monitor/join/job_programs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "monitor/join/headcount.h"
#include "monitor/join/program_name.h"
#include "monitor/stats/ranking.h"

#define MAIN_SHARE 0.8   /* of the CPU time of a job's programs */
#define LEAST_OF_RUN 0.1 /* its CPU time over the job's run time; a brief `cp` has less */

typedef struct {
    double sum, weight;
} Average;

/* A program of a job, on one node. */
typedef struct {
    size_t job;
    const char *program;
    double cpu_seconds;
    Average threads, stalls, bandwidth;
    Headcount processes;
} Presence;

typedef struct {
    bool is_launcher, is_nameless;
} NameKind;

struct JobJoin {
    const LoggedJobs *jobs;
    uint32_t stalls, bandwidth;
    Names names; /* of binaries and scripts */
    NameKind *kinds;
    size_t kind_capacity;
    Names programs, keys;
    Presence *presences; /* numbered as the keys */
    size_t presence_capacity;
    Names apps; /* which, as in a profile, match in any letter case */
    const char **app_of_program;
    Text scratch;
    JobPrograms found;
};

static void average_add(Average *average, double value, double weight)
{
    if (isnan(value))
        return;
    average->sum += value * weight;
    average->weight += weight;
}

static double average_of(Average average)
{
    return average.weight > 0 ? average.sum / average.weight : NAN;
}

static void average_merge(Average *average, Average other)
{
    *average = (Average){average->sum + other.sum, average->weight + other.weight};
}

/* False when memory ran out. Patterns are too slow to try on every sample. */
static bool find_kind(JobJoin *join, const char *name, NameKind *kind)
{
    size_t known = join->names.count;
    uint32_t index = ARRAY_RESERVE(join->kinds, join->kind_capacity, known + 1)
                         ? names_add(&join->names, span_of(name))
                         : NAME_NONE;
    if (index == NAME_NONE)
        return false;
    if (index == known)
        join->kinds[index] = (NameKind){program_is_launcher(name), program_is_nameless(name)};
    *kind = join->kinds[index];
    return true;
}

static uint32_t add_scratch(JobJoin *join, Names *names)
{
    uint32_t index = join->scratch.failed ? NAME_NONE : names_add(names, text_span(&join->scratch));
    text_clear(&join->scratch);
    return index;
}

/* NULL when memory ran out. */
static Presence *find_presence(JobJoin *join, size_t job, const char *name, const char *node)
{
    const char *user = join->jobs->items[job].user;
    size_t known = join->keys.count;
    NameKind kind;
    if (!find_kind(join, name, &kind) ||
        !ARRAY_RESERVE(join->presences, join->presence_capacity, known + 1))
        return NULL;
    if (kind.is_nameless && *user)
        text_format(&join->scratch, "%s-", tag_text(span_of(user)).text);
    text_add(&join->scratch, name);
    uint32_t program = add_scratch(join, &join->programs);
    text_add_integer(&join->scratch, (int64_t)job);
    text_add_char(&join->scratch, ' ');
    text_add_integer(&join->scratch, program);
    text_add_char(&join->scratch, ' ');
    text_add(&join->scratch, node ? node : "");
    uint32_t index = program == NAME_NONE ? program : add_scratch(join, &join->keys);
    if (index == known)
        join->presences[index] = (Presence){job, .program = join->programs.spellings[program]};
    return index == NAME_NONE ? NULL : &join->presences[index];
}

static void add_to_presence(const JobJoin *join, Presence *presence, const Sample *sample)
{
    double cpu_seconds = fmax(sample_value(sample, METRIC_CPU_SECONDS), 0);
    double threads = sample_value(sample, METRIC_INTERVAL_XTASK);
    presence->cpu_seconds += cpu_seconds;
    average_add(&presence->threads, isnan(threads) ? sample_value(sample, METRIC_XTASK) : threads,
                cpu_seconds);
    average_add(&presence->stalls, sample_value(sample, join->stalls), 1);
    average_add(&presence->bandwidth, sample_value(sample, join->bandwidth), 1);
    headcount_add(&presence->processes, sample->milliseconds);
}

int job_join_add(JobJoin *join, const Sample *sample, Error *error)
{
    const char *const *tags = sample->tags;
    size_t job;
    NameKind kind;
    if (sample->kind != SAMPLE_PROCESS || !tags[SAMPLE_TAG_JOB] || !tags[SAMPLE_TAG_APP])
        return 0;
    JobMatch match = logged_jobs_find(join->jobs, span_of(tags[SAMPLE_TAG_JOB]),
                                      sample->milliseconds * (SECOND / 1000), &job);
    join->found.samples[match]++;
    if (match != MATCH_FOUND)
        return 0;
    join->found.items[job].finding = FOUND_TOO_LITTLE;
    if (!find_kind(join, tags[SAMPLE_TAG_APP], &kind))
        return FAIL_MEMORY(error);
    if (kind.is_launcher)
        return 0;
    const char *name = tags[SAMPLE_TAG_SCRIPT] ? tags[SAMPLE_TAG_SCRIPT] : tags[SAMPLE_TAG_APP];
    Presence *presence = find_presence(join, job, name, tags[SAMPLE_TAG_NODE]);
    if (!presence)
        return FAIL_MEMORY(error);
    add_to_presence(join, presence, sample);
    return 0;
}

/* Programs that differ only in letter case are told apart by a number. NULL when memory ran out. */
static const char *app_of(JobJoin *join, const char *program)
{
    const char **app = &join->app_of_program[names_find(&join->programs, span_of(program))];
    for (int number = 1; !*app; number++) {
        size_t known = join->apps.count;
        text_add(&join->scratch, program);
        if (number > 1)
            text_format(&join->scratch, "-%d", number);
        uint32_t index = add_scratch(join, &join->apps);
        if (index == NAME_NONE)
            return NULL;
        *app = index == known ? join->apps.spellings[index] : NULL;
    }
    return *app;
}

/* A program of a job, on all its nodes. */
typedef struct {
    Presence sum;
    int64_t processes, nodes;
} Use;

static Use take_use(const Presence **at, const Presence *end)
{
    Use use = {.sum = {(*at)->job, .program = (*at)->program}};
    for (; *at < end && (*at)->job == use.sum.job && (*at)->program == use.sum.program; ++*at) {
        use.sum.cpu_seconds += (*at)->cpu_seconds;
        average_merge(&use.sum.threads, (*at)->threads);
        average_merge(&use.sum.stalls, (*at)->stalls);
        average_merge(&use.sum.bandwidth, (*at)->bandwidth);
        use.processes += headcount_median(&(*at)->processes);
        use.nodes++;
    }
    return use;
}

/* Nodes without samples are taken to be like the others, unless a lone process was all there was.
 */
static void count_ranks(JobProgram *found, const Use *use)
{
    const LoggedJob *job = found->job;
    double threads = fmin(fmax(average_of(use->sum.threads), 1), (double)job->cores);
    double nodes = (double)(use->processes > 1 ? MAX(job->nodes, use->nodes) : use->nodes);
    found->threads = llround(threads);
    found->ranks = MIN(llround((double)use->processes * nodes / (double)use->nodes),
                       MAX(job->cores / found->threads, 1));
    found->nodes_seen = use->nodes;
}

/* Takes the presences of one job. False when memory ran out. */
static bool judge_job(JobJoin *join, const Presence **at, const Presence *end)
{
    size_t job = (*at)->job;
    JobProgram *found = &join->found.items[job];
    Use first = take_use(at, end);
    Use second = {0};
    double all = first.sum.cpu_seconds;
    while (*at < end && (*at)->job == job) {
        Use use = take_use(at, end);
        all += use.sum.cpu_seconds;
        if (use.sum.cpu_seconds > second.sum.cpu_seconds)
            second = use.sum.cpu_seconds > first.sum.cpu_seconds ? first : use;
        if (use.sum.cpu_seconds > first.sum.cpu_seconds)
            first = use;
    }
    if (all < LEAST_OF_RUN * (double)found->job->runtime / SECOND)
        return true;
    found->cpu_share = first.sum.cpu_seconds / all;
    found->finding = found->cpu_share < MAIN_SHARE ? FOUND_SEVERAL : FOUND_MAIN;
    found->memory_stall_share = average_of(first.sum.stalls);
    found->memory_gb_s = average_of(first.sum.bandwidth);
    count_ranks(found, &first);
    found->app = app_of(join, first.sum.program);
    found->second = second.nodes ? app_of(join, second.sum.program) : NULL;
    return found->app && (found->second || !second.nodes);
}

static int by_job_and_program(const void *first, const void *second)
{
    const Presence *a = first;
    const Presence *b = second;
    return a->job != b->job ? COMPARE(a->job, b->job) : strcmp(a->program, b->program);
}

const JobPrograms *job_join_finish(JobJoin *join, Error *error)
{
    size_t count = join->keys.count;
    join->app_of_program = (const char **)calloc(join->programs.count + 1, sizeof(char *));
    bool is_whole = join->app_of_program;
    if (count) {
        qsort(join->presences, count, sizeof *join->presences, by_job_and_program);
        for (const Presence *at = join->presences, *end = at + count; is_whole && at < end;)
            is_whole = judge_job(join, &at, end);
    }
    if (!is_whole)
        (void)FAIL_MEMORY(error);
    return is_whole ? &join->found : NULL;
}

JobJoin *job_join_create(const LoggedJobs *jobs, const MetricCatalog *metrics)
{
    JobJoin *join = calloc(1, sizeof *join);
    if (!join || !(join->found.items = calloc(jobs->count + 1, sizeof *join->found.items))) {
        free(join);
        return NULL;
    }
    join->jobs = jobs;
    join->stalls = catalog_find(metrics, STALLS_METRIC);
    join->bandwidth = catalog_find(metrics, BANDWIDTH_METRIC);
    join->names.tells_case_apart = join->programs.tells_case_apart = true;
    join->keys.tells_case_apart = true;
    join->found.count = jobs->count;
    for (size_t i = 0; i < jobs->count; i++)
        join->found.items[i] = (JobProgram){&jobs->items[i], .cpu_share = NAN,
                                            .memory_stall_share = NAN, .memory_gb_s = NAN};
    return join;
}

void job_join_destroy(JobJoin *join)
{
    if (!join)
        return;
    names_free(&join->names);
    names_free(&join->programs);
    names_free(&join->keys);
    names_free(&join->apps);
    text_free(&join->scratch);
    free(join->kinds);
    free(join->presences);
    free((void *)join->app_of_program);
    free(join->found.items);
    free(join);
}
