#include "deploy/audit/experiment.h"

#include <stdlib.h>
#include <string.h>

#include "base/interner.h"
#include "base/memory.h"
#include "workloads/formats/sacct/columns.h"
#include "workloads/selection.h"

/* Slurm uses an id again in time, but hardly for the same user and app. */
typedef struct {
    uint32_t number, task, user, app;
} JobKey;

typedef struct {
    Experiment *experiment;
    Period period;
    int32_t threads_per_core;
    Interner submissions, jobs;
    uint32_t *last_runs; /* of each job */
    size_t last_capacity;
    Text app;
} MarkReader;

void experiment_free(Experiment *experiment)
{
    free(experiment->submissions);
    free(experiment->runs);
    names_free(&experiment->apps);
    names_free(&experiment->words);
    names_free(&experiment->reasons);
}

/* By their starts, since sacct may cut a state or add to it. */
static int read_ending(Span state, Ending *ending, Error *error)
{
    static const char *const states[] = {
        [ENDED_COMPLETE] = "COMPLETED",
        [ENDED_AT_LIMIT] = "TIMEOUT",
        [ENDED_FAILED] = "FAILED,OUT_OF_M",
        [ENDED_CANCELLED] = "CANCELLED,DEADLINE,REVOKED",
        [ENDED_INTERRUPTED] = "REQUEUE,PREEMPTED,NODE_FAIL,BOOT_FAIL,RESIZING,SPECIAL_E",
        [ENDED_NOT_YET] = "PENDING,RUNNING,SUSPENDED,COMPLETI,CONFIGURI,STOPPED"};
    state = span_trim(state);
    for (size_t i = 0; i < ENDING_COUNT; i++)
        for (Span rest = span_of(states[i]); rest.size;) {
            Span start = span_take_item(&rest);
            *ending = (Ending)i;
            if (state.size >= start.size && strncasecmp(state.at, start.at, start.size) == 0)
                return 0;
        }
    return state.size
               ? fail_field(state, "State", "one of Slurm's, such as COMPLETED", error)
               : FAIL(error, "the job has no State; make the dump again with: %s", SACCT_COMMAND);
}

/* 7, or 7_2 for a task of an array. */
static JobKey key_of(Span id, const Likeness *likeness)
{
    int64_t number = 0;
    int64_t task = -1;
    (void)number_parse_integer(span_take_until(&id, '_'), &number);
    (void)number_parse_integer(id, &task);
    return (JobKey){(uint32_t)number, (uint32_t)task, likeness->user, likeness->app};
}

/* False when memory ran out. */
static bool describe(MarkReader *reader, const Record *record, const Mark *mark, Likeness *likeness)
{
    Experiment *experiment = reader->experiment;
    text_clear(&reader->app);
    mark_add_app(&reader->app, mark);
    *likeness = (Likeness){names_add(&experiment->apps, text_span(&reader->app)),
                           mark->ranks,
                           mark->threads,
                           mark->nodes,
                           mark->to,
                           mark->is_range,
                           memchr(record->id.at, '_', record->id.size) != NULL,
                           names_add(&experiment->words, span_trim(record->tags[TAG_PARTITION])),
                           names_add(&experiment->words, span_trim(record->tags[TAG_USER])),
                           names_add(&experiment->words, span_trim(record->tags[TAG_NAME])),
                           mark->limit,
                           mark->control_share};
    return !reader->app.failed && likeness->app != NAME_NONE && likeness->partition != NAME_NONE &&
           likeness->user != NAME_NONE && likeness->name != NAME_NONE;
}

/* INTERNER_FAILED when memory ran out. */
static uint32_t find_submission(MarkReader *reader, JobKey key, const Mark *mark,
                                const Likeness *likeness)
{
    Experiment *experiment = reader->experiment;
    key.task = 0;
    uint32_t number = interner_add(&reader->submissions, &key);
    if (number != experiment->submission_count)
        return number;
    uint32_t why = names_add(&experiment->reasons, mark->why.size ? mark->why : span_of(""));
    if (why == NAME_NONE || !ARRAY_RESERVE(experiment->submissions, experiment->submission_capacity,
                                           (size_t)number + 1))
        return INTERNER_FAILED;
    experiment->submissions[experiment->submission_count++] =
        (MarkedSubmission){*likeness, mark->did, mark->new_limit, mark->speedup, .why = why};
    return number;
}

/* Dumps that overlap show a run twice, perhaps first as waiting or running. True if this is such a
 * one; the later sight of it is kept. */
static bool merge(Experiment *experiment, uint32_t last, MarkedRun run)
{
    for (uint32_t i = last; i != NAME_NONE; i = experiment->runs[i].earlier) {
        MarkedRun *known = &experiment->runs[i];
        if (known->start != run.start && known->start != TIME_NONE && run.start != TIME_NONE)
            continue;
        run.earlier = known->earlier;
        run.is_repeated = known->is_repeated;
        if (run.start == known->start ? known->ending == ENDED_NOT_YET : run.start != TIME_NONE)
            *known = run;
        return true;
    }
    return false;
}

/* False when memory ran out. */
static bool add_run(MarkReader *reader, const JobKey *key, MarkedRun run)
{
    Experiment *experiment = reader->experiment;
    size_t known = reader->jobs.count;
    uint32_t job = interner_add(&reader->jobs, key);
    if (job == INTERNER_FAILED ||
        !ARRAY_RESERVE(reader->last_runs, reader->last_capacity, (size_t)job + 1) ||
        !ARRAY_RESERVE(experiment->runs, experiment->run_capacity, experiment->run_count + 1))
        return false;
    run.earlier = job < known ? reader->last_runs[job] : NAME_NONE;
    if (merge(experiment, run.earlier, run))
        return true;
    if (run.earlier != NAME_NONE)
        run.is_repeated = experiment->runs[run.earlier].is_repeated = true;
    reader->last_runs[job] = (uint32_t)experiment->run_count;
    experiment->runs[experiment->run_count++] = run;
    return true;
}

static int see_record(void *context, const Record *record, Error *error)
{
    MarkReader *reader = context;
    Mark mark;
    Likeness likeness;
    if (record->submit < reader->period.from || record->submit >= reader->period.to)
        return 0;
    int found = mark_parse(record->admin_comment, &mark, error);
    reader->experiment->unmarked += !found;
    if (found <= 0)
        return found;
    bool has_run = record->wait != TIME_NONE || record->runtime > 0;
    MarkedRun run = {.start = has_run ? record->submit + MAX(record->wait, 0) : TIME_NONE,
                     .elapsed = MAX(record->runtime, 0),
                     .limit = record->estimate,
                     .nodes = record->sizes.nodes,
                     .cores = nodes_needed(record->cores, reader->threads_per_core),
                     .is_updated = mark.is_updated};
    if (read_ending(record->state, &run.ending, error) < 0)
        return -1;
    if (mark_is_drawn(&mark) && run.elapsed && (!run.nodes || !run.cores))
        return FAIL(error, "the job has no %s; make the dump again with: %s",
                    run.nodes ? "NCPUS" : "NNodes", SACCT_COMMAND);
    if (!describe(reader, record, &mark, &likeness))
        return FAIL_MEMORY(error);
    JobKey key = key_of(record->id, &likeness);
    run.submission = find_submission(reader, key, &mark, &likeness);
    return run.submission != INTERNER_FAILED && add_run(reader, &key, run) ? 0 : FAIL_MEMORY(error);
}

int experiment_read(Experiment *experiment, Workload *workload, const StringList *paths,
                    const ReadSettings *settings, ReadFiles *files, Error *error)
{
    MarkReader reader = {
        experiment, .threads_per_core = (int32_t)MAX(settings->threads_per_core, 1),
        .submissions = {.key_size = sizeof(JobKey)}, .jobs = {.key_size = sizeof(JobKey)}};
    ReadSettings watched = *settings;
    Zone *zone;
    watched.watcher = (RecordWatcher){see_record, &reader};
    watched.eligible = ELIGIBLE_IGNORE;
    watched.drop_duplicates = true;
    workload->keeps_sizes = true;
    experiment->words.tells_case_apart = true;
    bool done = read_settings_zone(settings, &zone, error) == 0 &&
                period_parse(&reader.period, settings->from, settings->to, (LogClock){zone, 0},
                             error) == 0 &&
                workload_read(workload, paths, &watched, files, error) == 0;
    zone_destroy(zone);
    interner_free(&reader.submissions);
    interner_free(&reader.jobs);
    free(reader.last_runs);
    text_free(&reader.app);
    if (done && !experiment->run_count)
        return FAIL_AT(error, paths->items[0], 0,
                       "no job has fragsim's word in its AdminComment; once the script of 'fragsim "
                       "deploy' has seen some, make the dump with: %s",
                       SACCT_COMMAND);
    return done ? 0 : -1;
}
