#include "jobs/server/submit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/output.h"
#include "base/os/child.h"
#include "base/os/clock.h"
#include "jobs/history/receipt.h"
#include "jobs/script/script.h"
#include "jobs/server/incoming.h"
#include "jobs/server/track.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Run *)a)->name, ((const Run *)b)->name);
}

/* submit_check has sorted them by name. */
static const Run *last_run_of(const Earlier *earlier, const Run *run)
{
    const Runs *last = &earlier->last;
    return last->count ? bsearch(run, last->items, last->count, sizeof *run, by_name) : NULL;
}

static bool is_of_submission(const Run *run, int64_t sum)
{
    return !run->is_confirmed && run->order_sum == sum;
}

static int fail_busy(const Run *run, Error *error)
{
    return FAIL(error,
                "the job '%s' is %s already, as %s; wait for it, cancel it, or choose another name",
                span_excerpt(span_of(run->name)).text, run->state, run->job_id ? run->job_id : "?");
}

static int check_busy(const Runs *runs, int64_t sum, Error *error)
{
    EACH_RUN (run, runs)
        if (!run_has_ended(run) && !is_of_submission(run, sum))
            return fail_busy(run, error);
    return 0;
}

/* A job that ran before may have left a link in place of its folder. */
static int check_folder(const Run *run, Error *error)
{
    struct stat about;
    return lstat(run->folder, &about) == 0 && !S_ISDIR(about.st_mode)
               ? FAIL_AT(error, run->folder, 0, "is a link or a file; expected the job's folder")
               : 0;
}

/* Tables of one name share the folder of their inputs. */
static int check_table(const Plan *plan, int64_t sum, Error *error)
{
    Runs runs = {0};
    int status =
        store_load(plan->home->store, RUNS_OF_TABLE, plan->submission.table, &runs, error) < 0
            ? -1
            : check_busy(&runs, sum, error);
    runs_free(&runs);
    return status;
}

int submit_check(const Plan *plan, int64_t sum, Earlier *earlier, Error *error)
{
    Runs *last = &earlier->last;
    if (track_unfinished(plan->home, error) != 0)
        return -1;
    EACH_RUN (run, &plan->runs)
        if (check_folder(run, error) < 0 ||
            store_load(plan->home->store, RUNS_NAMED, run->name, last, error) < 0)
            return -1;
    if (check_busy(last, sum, error) < 0 ||
        (plan->submission.table && check_table(plan, sum, error) < 0))
        return -1;
    if (last->count)
        qsort(last->items, last->count, sizeof(Run), by_name);
    const Run *newest = NULL;
    EACH_RUN (run, last)
        if (is_of_submission(run, sum) && (!newest || run->id > newest->id))
            newest = run;
    earlier->is_repeat = newest;
    earlier->inputs = newest ? newest->input_sum : 0;
    earlier->is_busy = runs_count_unfinished(last);
    return 0;
}

/* A job that came and went while our inputs travelled has results that nobody has seen yet, and may
 * have changed a file that we link to. */
static int fail_overtaken(const Run *run, Error *error)
{
    return FAIL(error,
                "another command submitted '%s' while this one was under way; fetch its results "
                "and give this command again, or choose another name",
                span_excerpt(span_of(run->name)).text);
}

/* Leaves in the plan only the runs that an earlier try did not submit, and names that try. */
static int drop_submitted(Plan *plan, const Earlier *earlier, Delivery delivery,
                          const char **submission_id, Error *error)
{
    Runs *runs = &plan->runs;
    size_t kept = 0;
    EACH_RUN (run, runs) {
        const Run *last = last_run_of(earlier, run);
        if (last && is_of_submission(last, delivery.submission) &&
            last->input_sum == delivery.inputs)
            *submission_id = runs_keep(runs, span_of(last->submission));
        else if (last && !run_has_ended(last))
            return fail_busy(last, error);
        else if (last && last->id > delivery.last_id)
            return fail_overtaken(last, error);
        else
            runs->items[kept++] = *run;
    }
    if (kept < runs->count)
        text_format(&plan->warnings,
                    "this command has submitted %zu job%s before, and was cut short; %s not "
                    "submitted again\n",
                    runs->count - kept, plural((int64_t)(runs->count - kept)),
                    runs->count - kept == 1 ? "it is" : "they are");
    runs->count = kept;
    return 0;
}

static bool same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* The script restarts wherever it finds the mark, as it must when it is requeued. */
static int prepare_folder(Plan *plan, const Earlier *earlier, const Run *run, size_t *restarts,
                          Error *error)
{
    const Run *last = last_run_of(earlier, run);
    Path mark;
    if (path_make_folders(run->folder, error) < 0 ||
        path_format(&mark, error, "%s/" CHECKPOINT_MARK, run->folder) < 0)
        return -1;
    if (!path_exists(mark.text))
        return 0;
    if (!plan->submission.is_fresh && plan->class->checkpoint.restart && last &&
        same_text(last->class, run->class) && same_text(last->parameters, run->parameters)) {
        ++*restarts;
        return 0;
    }
    return unlink(mark.text) < 0 ? FAIL_SYSTEM(error, mark.text, "remove") : 0;
}

static int write_script(Plan *plan, const Run *first, Error *error)
{
    Path path;
    Text script = {0};
    bool done = home_batch_file(plan->home, first->tag, "sh", &path, error) == 0 &&
                script_add(&script, plan, first, error) == 0 &&
                output_write_file(path.text, &script, error) == 0;
    text_free(&script);
    return done ? 0 : -1;
}

/* If a part of the table is in the queue, it has the same shared inputs, and a rename replaces each
 * in one step. */
static int deliver_inputs(const Plan *plan, const char *incoming, Error *error)
{
    Path shared;
    if (!incoming || !plan->runs.count)
        return 0;
    if (!path_exists(incoming))
        return FAIL(error, "the inputs that were sent are gone; give the same command again");
    EACH_RUN (run, &plan->runs)
        if (incoming_deliver(plan->home, incoming, run->name, error) < 0)
            return -1;
    if (!plan->submission.table)
        return 0;
    return path_format(&shared, error, TABLES_FOLDER "/%s", plan->submission.table) < 0
               ? -1
               : incoming_deliver(plan->home, incoming, shared.text, error);
}

static int prepare(Plan *plan, const Earlier *earlier, const char *incoming, Error *error)
{
    size_t restarts = 0;
    EACH_RUN (run, &plan->runs)
        if (!run->position && write_script(plan, run, error) < 0)
            return -1;
    if (deliver_inputs(plan, incoming, error) < 0)
        return -1;
    EACH_RUN (run, &plan->runs)
        if (prepare_folder(plan, earlier, run, &restarts, error) < 0)
            return -1;
    if (restarts)
        text_format(&plan->warnings,
                    "%zu job%s will restart from a checkpoint; --fresh starts from the beginning\n",
                    restarts, plural((int64_t)restarts));
    return 0;
}

static int submit_array(Plan *plan, const Run *first, Error *error)
{
    Path script;
    int64_t number;
    if (home_batch_file(plan->home, first->tag, "sh", &script, error) < 0 ||
        receipt_write(plan->home, &plan->runs, first->tag, error) < 0 ||
        batch_submit(plan->system, NULL, script.text, &number, error) < 0)
        return -1;
    EACH_RUN (run, &plan->runs)
        if (run->tag == first->tag) /* an array's runs share one string */
            run_set_number(run, &plan->runs, number);
    return 0;
}

/* Slurm lists some jobs that it refuses, as failed. A single job stays in the history with the
 * reason, and counts as told, so that the same command tries again. A table's rows are taken out,
 * as the same command will submit them under the same submission. */
static int settle_refused(Plan *plan, size_t *taken, Error *error)
{
    *taken = 0;
    EACH_RUN (run, &plan->runs) {
        if (!run_is(run, STATE_FAILED) || run->start != TIME_NONE) {
            ++*taken;
            continue;
        }
        if (run->reason && !strstr(error->text, run->reason))
            error_append(error, " (%s)", run->reason);
        run->is_confirmed = true;
        run->state = run->table ? NULL : run->state;
    }
    Error unsaved;
    return *taken == plan->runs.count
               ? 0
               : store_save(plan->home->store, plan->runs.items, plan->runs.count, &unsaved);
}

/* A command that failed may have been heard all the same, which only the queue can tell. */
static int sort_out_failure(Plan *plan, Error *error)
{
    Error unanswered;
    size_t wanted = plan->runs.count;
    size_t taken;
    if (track_runs(plan->home, &plan->runs, &unanswered) != 0 ||
        settle_refused(plan, &taken, error) < 0)
        error_append(error, "; the same command is safe to give again, and 'fragsim job status' "
                            "will show whether it was taken");
    else if (taken == wanted)
        return 0;
    else if (taken)
        error_append(error,
                     "; %zu of the %zu jobs were submitted, and the same command submits the rest",
                     taken, wanted);
    return -1;
}

/* The rows are saved first, with their tags: a job that the batch system has is then always in the
 * history, whenever we are killed. */
static int hand_over(Plan *plan, Error *error)
{
    Store *store = plan->home->store;
    Runs *runs = &plan->runs;
    Error unsaved;
    int status = 0;
    if (store_save(store, runs->items, runs->count, error) < 0)
        return -1;
    EACH_RUN (run, runs)
        if (status == 0 && !run->position)
            status = submit_array(plan, run, error);
    /* If this fails, the tags will find them. */
    if (store_save(store, runs->items, runs->count, &unsaved) < 0 && status == 0)
        return FAIL(error, "%s; the jobs were submitted", unsaved.text);
    return status < 0 ? sort_out_failure(plan, error) : 0;
}

static void stamp(Plan *plan, Delivery delivery, const char *submission_id)
{
    Time now = llround(clock_seconds(CLOCK_REALTIME) * SECOND);
    EACH_RUN (run, &plan->runs) {
        run->submission = submission_id;
        run->order_sum = delivery.submission;
        run->input_sum = delivery.inputs;
        run->submit = now;
    }
}

int submit_runs(Plan *plan, Delivery delivery, Runs *runs, Error *error)
{
    Earlier earlier = {0};
    const char *submission_id = NULL;
    bool done = submit_check(plan, delivery.submission, &earlier, error) == 0 &&
                drop_submitted(plan, &earlier, delivery, &submission_id, error) == 0 &&
                script_form_arrays(plan, error) == 0 &&
                prepare(plan, &earlier, delivery.incoming, error) == 0;
    runs_free(&earlier.last);
    if (!done)
        return -1;
    if (!submission_id)
        submission_id = plan->runs.items->tag;
    stamp(plan, delivery, submission_id);
    interrupts_hold();
    int status = hand_over(plan, error);
    interrupts_release();
    return status < 0 ? -1
                      : store_load(plan->home->store, RUNS_SUBMITTED, submission_id, runs, error);
}
