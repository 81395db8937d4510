#include "jobs/server/track.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "batch/systems.h"
#include "jobs/history/receipt.h"
#include "jobs/server/progress.h"
#include "jobs/server/record.h"
#include "jobs/width.h"

/* The batch system's clock starts a little before the script's. */
#define LIMIT_SLACK (30 * SECOND)
/* NFS keeps a file's attributes for up to a minute. */
#define RECORD_DELAY (120 * SECOND)

static const BatchSystem *const systems[] = {&batch_slurm, &batch_pbs_pro, &batch_torque};

const BatchSystem *run_system(const Run *run)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        if (strcmp(run->system, systems[i]->name) == 0)
            return systems[i];
    return NULL;
}

void run_set_number(Run *run, Runs *runs, int64_t number)
{
    BatchIdText id = batch_id_text(run_system(run), (BatchId){number, run->batch_index});
    run->batch_number = number;
    run->job_id = runs_keep(runs, span_of(id.text));
    run->state = STATE_PENDING;
}

static bool is_open_in(const Run *run, const BatchSystem *system)
{
    return run->state && !run_has_ended(run) && run_system(run) == system;
}

static int by_id(const void *first, const void *second)
{
    BatchId a = ((const BatchJob *)first)->id;
    BatchId b = ((const BatchJob *)second)->id;
    return a.number != b.number ? COMPARE(a.number, b.number) : COMPARE(a.index, b.index);
}

static void sort(BatchJobs *jobs)
{
    if (jobs->count)
        qsort(jobs->items, jobs->count, sizeof(BatchJob), by_id);
}

/* A batch system that was set up anew gives old numbers to other jobs, which the tag shows. */
static const BatchJob *find(const BatchJobs *jobs, const Run *run)
{
    BatchJob wanted = {.id = {run->batch_number, run->batch_index}};
    for (size_t i = 0; run->batch_number == COUNT_NONE && i < jobs->count; i++)
        if (strcmp(jobs->items[i].tag, run->tag) == 0)
            wanted.id.number = jobs->items[i].id.number;
    const BatchJob *job =
        jobs->count ? bsearch(&wanted, jobs->items, jobs->count, sizeof wanted, by_id) : NULL;
    return job && (!*job->tag || strcmp(job->tag, run->tag) == 0) ? job : NULL;
}

static void recall_forgotten(const BatchSystem *system, const Runs *runs, const BatchJobs *listed,
                             BatchJobs *recalled)
{
    Words ids = {0};
    EACH_RUN (run, runs)
        if (is_open_in(run, system) && run->job_id && !find(listed, run))
            words_add(&ids, run->job_id);
    if (system->recall)
        system->recall(&ids, recalled);
    sort(recalled);
    words_free(&ids);
}

static void take_record(Run *run, const JobRecord *record)
{
    run->start = record->started;
    run->checkpoints = record->checkpoints;
    run->restarts = record->restarts;
    if (record->nodes) {
        run->nodes = record->nodes;
        width_settle(run);
    }
}

static const char *ending_by_record(const Run *run, const JobRecord *record)
{
    bool was_stopped = record->stopped != TIME_NONE;
    Time limit = run->time_limit;
    if (record->ended != TIME_NONE && !was_stopped && !(record->code && run->is_cancelled))
        return record->code ? STATE_FAILED : STATE_COMPLETED;
    if (run->is_cancelled || record->started == TIME_NONE)
        return STATE_CANCELLED;
    if (!was_stopped)
        return STATE_LOST;
    return limit != TIME_NONE &&
                   record->stopped - record->started >= limit - MIN(LIMIT_SLACK, limit / 10)
               ? STATE_TIMEOUT
               : STATE_CANCELLED;
}

static void explain_failure(const Home *home, Run *run, const JobRecord *record, Runs *runs)
{
    Path log;
    Error unused;
    if (record->failed_stage && !run->reason)
        run->reason =
            strcmp(record->failed_stage, "stage_in") == 0 ? "stage_in failed" : "stage_out failed";
    if (!run->error && (record->launched != TIME_NONE || record->failed_stage))
        run->error = progress_last_line(run->folder, OUTPUT_FILE, runs);
    else if (!run->error && home_batch_file(home, run->tag, "log", &log, &unused) == 0)
        run->error = progress_last_line("", log.text, runs);
}

static void settle(const Home *home, Run *run, const BatchJob *job, const JobRecord *record,
                   Runs *runs)
{
    static const char *const told[BATCH_ENDED + 1] = {[BATCH_FAILED] = STATE_FAILED,
                                                      [BATCH_CANCELLED] = STATE_CANCELLED,
                                                      [BATCH_TIMEOUT] = STATE_TIMEOUT};
    /* A script that was stopped exits, and PBS then knows only that its status was not 0. */
    bool says_little =
        !job || (job->state == BATCH_FAILED && !*job->reason && record->stopped != TIME_NONE);
    run->state =
        !says_little && told[job->state] ? told[job->state] : ending_by_record(run, record);
    if (record->started != TIME_NONE) {
        run->end = record->last;
        run->runtime = MAX(run->end - run->start, 0);
    } else if (!job && !run->is_cancelled) {
        run->reason = "it left the queue before it started";
    }
    /* At the limit the program may get the signal first, and the script then ends as if by itself.
     */
    if (record->ended != TIME_NONE && record->stopped == TIME_NONE && !run_is(run, STATE_TIMEOUT))
        run->exit_code = record->code;
    if (record->exited != TIME_NONE && record->launched != TIME_NONE)
        run->program_time = MAX(record->exited - record->launched, 0);
    if (run_is(run, STATE_COMPLETED))
        progress_read_result(run, runs);
    if (run_is(run, STATE_FAILED))
        explain_failure(home, run, record, runs);
    record_read_shares(home, run);
}

/* A network file system may show the record's end later than the batch system does; but a record
 * that was removed never comes. */
static void await_record(Run *run, Runs *runs)
{
    Time now = llround(clock_seconds(CLOCK_REALTIME) * SECOND);
    if (run->end == TIME_NONE)
        run->end = now;
    run->state = now - run->end < RECORD_DELAY ? STATE_RUNNING : STATE_COMPLETED;
    if (run_has_ended(run)) {
        run->reason = "its script's record is missing";
        progress_read_result(run, runs);
    }
}

static int update(const Home *home, Run *run, const BatchJob *job, Runs *runs, Error *error)
{
    JobRecord record;
    if (job && !run->job_id)
        run_set_number(run, runs, job->id.number);
    run->reason = job && *job->reason ? runs_keep(runs, span_of(job->reason)) : NULL;
    if (job && job->state == BATCH_PENDING) {
        run->state = STATE_PENDING;
        return 0;
    }
    if (record_of_run(&record, home, run, error) < 0)
        return -1;
    /* Under the lock no submission is on its way, so one that left no trace never arrived. */
    if (!job && run_is(run, STATE_SUBMITTING) && record.started == TIME_NONE) {
        run->state = NULL;
        return 0;
    }
    take_record(run, &record);
    if (record.launched != TIME_NONE)
        progress_read(run, runs);
    if (job && job->state == BATCH_COMPLETED && record.ended == TIME_NONE)
        await_record(run, runs);
    else if (job && job->state == BATCH_RUNNING)
        run->state = STATE_RUNNING;
    else
        settle(home, run, job, &record, runs);
    return 0;
}

/* The batch system is asked first, so a job that it no longer has has written all that it will. */
static int track_system(const Home *home, const BatchSystem *system, Runs *runs, Error *error)
{
    BatchJobs listed = {0};
    BatchJobs recalled = {0};
    bool has_any = false;
    bool has_arrays = false;
    EACH_RUN (run, runs) {
        has_any |= is_open_in(run, system);
        has_arrays |= is_open_in(run, system) && run->batch_index != BATCH_NO_INDEX;
    }
    int status = has_any ? system->list_own(has_arrays, &listed, error) : 0;
    sort(&listed);
    if (status == 0)
        recall_forgotten(system, runs, &listed, &recalled);
    EACH_RUN (run, runs) {
        if (status < 0 || !is_open_in(run, system))
            continue;
        const BatchJob *job = find(&listed, run);
        const BatchJob *past = job ? NULL : find(&recalled, run);
        status = update(home, run, past && past->state > BATCH_RUNNING ? past : job, runs, error);
    }
    free(listed.items);
    free(recalled.items);
    return status;
}

/* `before` has each run as it was, and is used up. */
static int save_changes(const Home *home, Runs *runs, Run *before, Error *error)
{
    size_t changed = 0;
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (!run_is(&runs->items[i], before[i].state) || runs->items[i].end != before[i].end)
            before[changed++] = runs->items[i];
        if (runs->items[i].state)
            runs->items[kept++] = runs->items[i];
    }
    runs->count = kept;
    if (runs_check(runs, error) < 0)
        return -1;
    if (store_save(home->store, before, changed, error) < 0)
        return TRACK_UNSAVED;
    /* Only now: until the history has an ending, the record is all that tells it. */
    for (size_t i = 0; i < changed; i++)
        if (run_has_ended(&before[i]))
            record_remove(home, &before[i]);
    return 0;
}

int track_runs(const Home *home, Runs *runs, Error *error)
{
    if (!runs_count_unfinished(runs))
        return 0;
    Run *before = malloc(runs->count * sizeof *before);
    if (!before)
        return FAIL_MEMORY(error);
    memcpy(before, runs->items, runs->count * sizeof *before);
    int status = 0;
    for (size_t i = 0; status == 0 && i < COUNT_OF(systems); i++)
        status = track_system(home, systems[i], runs, error);
    if (status == 0)
        status = save_changes(home, runs, before, error);
    free(before);
    return status;
}

int track_unfinished(const Home *home, Error *error)
{
    Runs runs = {0};
    int status = store_load(home->store, RUNS_UNFINISHED, NULL, &runs, error) < 0
                     ? -1
                     : track_runs(home, &runs, error);
    runs_free(&runs);
    return status;
}

/* A receipt's runs are still `submitting`, so whatever is found of them is a change, and is saved.
 */
int track_lost(const Home *home, Error *error)
{
    Runs runs = {0};
    int status = receipts_read_lost(home, &runs, error) < 0 ? -1 : track_runs(home, &runs, error);
    runs_free(&runs);
    return status;
}
