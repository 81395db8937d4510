#include "cli/observe/stats_join.h"

#include <stdlib.h>

#include "cli/reading.h"
#include "cli/terminal.h"

#define AT(member) offsetof(JoinSettings, member)
#define RAW_ID_HINT "add JobIDRaw to sacct's --format"
#define ZONE_HINT "if the dump's times are not UTC, give --timezone"

const Option join_options[] = {
    {"sacct", OPTION_LIST, AT(dumps), "FILE",
     .help = "join the samples to this dump by job id, and write an app map and a calibration plan "
             "into --out; may be repeated"},
    {"timezone", OPTION_TEXT, AT(reading.timezone), "ZONE",
     .help = "of the dump's dates, such as Europe/Berlin (default: UTC)"},
    {"columns", OPTION_TEXT, AT(reading.columns), "LIST",
     .help = "sacct's --format, for a dump with no header"},
    {"threads-per-core", OPTION_INTEGER, AT(reading.threads_per_core), "N",
     "sacct's CPUs are hardware threads", .preset = "1", .least = 1, .most = 64},
    {0},
};

int join_settings_check(const JoinSettings *settings, const char *out, Error *error)
{
    const ReadSettings *reading = &settings->reading;
    if (settings->dumps.count && !out)
        return FAIL(error, "--sacct needs --out DIR, for the app map and the plan");
    if (!settings->dumps.count &&
        (reading->timezone || reading->columns || reading->threads_per_core > 1))
        return FAIL(error, "--timezone, --columns and --threads-per-core belong with --sacct");
    return read_settings_check(reading, error);
}

static int list_jobs(StatsJoin *join, Error *error)
{
    const Workload *log = &join->log;
    for (size_t i = 0; i < log->count; i++) {
        const Job *job = &log->jobs[i];
        const JobExtra *extra = workload_extra(log, i);
        Time wait = workload_detail(log, i).wait;
        Time start = log->epoch + job->submit + wait;
        IdBuffer id;
        if (wait == TIME_NONE || !extra)
            continue;
        LoggedJob logged = {workload_id_text(log, job->id, &id),
                            workload_tag(log, i, TAG_NAME),
                            workload_tag(log, i, TAG_USER),
                            workload_tag(log, i, TAG_PARTITION),
                            extra->raw_id,
                            start,
                            start + job->runtime,
                            job->runtime,
                            job->cores,
                            extra->sizes.nodes,
                            .has_gpus = workload_has_gpus(log, i)};
        if (logged_jobs_add(&join->jobs, logged, error) < 0)
            return -1;
    }
    logged_jobs_finish(&join->jobs);
    if (join->jobs.count)
        return 0;
    return FAIL_AT(error, join->files.paths.items[0], 0, "%s",
                   join->jobs.without_raw_id
                       ? "no job has the number by which the nodes know it; " RAW_ID_HINT
                       : "does not say when its jobs ran; add Start to sacct's --format");
}

int stats_join_begin(StatsJoin *join, const JoinSettings *settings, const MetricCatalog *metrics,
                     cJSON *manifest, Error *error)
{
    ReadSettings reading = settings->reading;
    reading.eligible = ELIGIBLE_IGNORE;
    reading.drop_duplicates = true;
    join->log.keeps_extras = join->log.keeps_waits = join->files.wants_digests = true;
    if (workload_read(&join->log, &settings->dumps, &reading, &join->files, error) < 0 ||
        list_jobs(join, error) < 0)
        return -1;
    warn_each(&join->log.warnings);
    bool is_whole = options_add_json(manifest_options(manifest), join_options + 1, settings);
    for (size_t i = 0; is_whole && i < join->files.paths.count; i++)
        is_whole = manifest_add_input(manifest, "sacct", join->files.paths.items[i],
                                      join->files.digests[i]);
    return is_whole && (join->samples = job_join_create(&join->jobs, metrics)) ? 0
                                                                               : FAIL_MEMORY(error);
}

static int fail_unjoined(const StatsJoin *join, Error *error)
{
    const int64_t *samples = join->programs->samples;
    const char *why = "no sample names a job; the agent must run on the nodes while jobs do";
    if (samples[MATCH_OTHER_TIME])
        why = "its jobs have the samples' ids, but ran at other times; " ZONE_HINT;
    else if (samples[MATCH_SEVERAL])
        why = "several of its jobs had each id at once; dump one cluster at a time";
    else if (samples[MATCH_UNKNOWN_ID])
        why = join->jobs.without_raw_id
                  ? "it has none of the samples' job ids; for arrays, " RAW_ID_HINT
                  : "it has none of the samples' job ids; dump the days that they cover";
    return FAIL_AT(error, join->files.paths.items[0], 0, "cannot be joined: %s", why);
}

static void warn_of_unjoined(const StatsJoin *join)
{
    static const char *const reasons[MATCH_KINDS] = {
        [MATCH_UNKNOWN_ID] = "whose job is not in the dump",
        [MATCH_OTHER_TIME] = ("whose job did not run at that time; " ZONE_HINT),
        [MATCH_SEVERAL] = "whose id several jobs had at once; dump one cluster at a time"};
    const int64_t *samples = join->programs->samples;
    int64_t bad_lines = join->log.left_out.bad_lines;
    if (bad_lines)
        warn("skipped %lld line%s of the dump", (long long)bad_lines, plural(bad_lines));
    if (join->jobs.without_raw_id)
        warn("%lld array task%s cannot be joined; " RAW_ID_HINT,
             (long long)join->jobs.without_raw_id, plural(join->jobs.without_raw_id));
    for (size_t match = MATCH_UNKNOWN_ID; match < MATCH_KINDS; match++)
        if (samples[match])
            warn("left out %lld sample%s %s", (long long)samples[match], plural(samples[match]),
                 reasons[match]);
}

static void warn_of_names(const NameRules *rules)
{
    const NameRule *first = NULL;
    bool lacks_names = rules->count > 0;
    for (size_t i = 0; i < rules->count; i++) {
        lacks_names &= !*rules->items[i].name;
        if (!first && rules->items[i].other_app)
            first = &rules->items[i];
    }
    if (first)
        warn("the name '%s'%s%s gets no rule, since it ran both %s and %s",
             span_excerpt(span_of(first->name)).text, *first->user ? " of " : "",
             span_excerpt(span_of(first->user)).text, span_excerpt(span_of(first->app)).text,
             span_excerpt(span_of(first->other_app)).text);
    size_t others = rules->count - rules->mapped - (first != NULL);
    if (others)
        warn("no rule for %zu %sname%s; names.csv says why", others, first ? "more " : "",
             plural((int64_t)others));
    if (!rules->mapped)
        warn("no job name stands for one program, so there is no app map; %s",
             lacks_names ? "add JobName to sacct's --format" : "see jobs.csv");
}

int stats_join_finish(StatsJoin *join, Error *error)
{
    if (!(join->programs = job_join_finish(join->samples, error)))
        return -1;
    if (!join->programs->samples[MATCH_FOUND])
        return fail_unjoined(join, error);
    if (name_rules_find(&join->rules, join->programs, error) < 0 ||
        calibration_plan_make(&join->plan, join->programs, error) < 0)
        return -1;
    warn_of_unjoined(join);
    warn_of_names(&join->rules);
    return 0;
}

void stats_join_free(StatsJoin *join)
{
    calibration_plan_free(&join->plan);
    free(join->rules.items);
    job_join_destroy(join->samples);
    logged_jobs_free(&join->jobs);
    read_files_free(&join->files);
    workload_free(&join->log);
}
