#include "cli/sweep_slurm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "base/os/path.h"
#include "batch/shards.h"
#include "batch/slurm_jobs.h"
#include "cli/pause.h"
#include "cli/terminal.h"
#include "study/sweep/run_store.h"
#include "study/sweep/shard_survey.h"

enum { USUAL_SHARDS = 16, MOST_SHARDS = 10000 };

#define AT(member) offsetof(SlurmSettings, member)

const Option slurm_options[] = {
    {"slurm", OPTION_FLAG, AT(is_on),
     .help = "submit the missing shards as a job array, and a merge that waits for them"},
    {"shards", OPTION_INTEGER, AT(shards), "N",
     "with --slurm: the number of shards (default: as at the last submission, else 16)", .least = 1,
     .most = MOST_SHARDS},
    {"partition", OPTION_TEXT, AT(partition), "NAME", .help = "with --slurm: where they run"},
    {"account", OPTION_TEXT, AT(account), "NAME", .help = "with --slurm: who pays"},
    {"time", OPTION_DURATION, AT(time), "TIME",
     "with --slurm: each job's limit (default: the partition's)", .least = 1},
    {"wait", OPTION_FLAG, AT(waits), .help = "with --slurm: wait for them, and print the result"},
    {0},
};

static bool is_given(const StringList *given, const char *name)
{
    for (size_t i = 0; i < given->count; i++)
        if (strcmp(given->items[i], name) == 0)
            return true;
    return false;
}

int check_slurm_options(const StringList *given, const StringList *operands, Error *error)
{
    if (!is_given(given, "slurm")) {
        for (const Option *option = slurm_options; option->name; option++)
            if (is_given(given, option->name))
                return FAIL(error, "--%s has a meaning only with --slurm", option->name);
        return 0;
    }
    if (is_given(given, "shard") || is_given(given, "merge"))
        return FAIL(error, "--slurm makes the shards and merges them; leave out --shard and "
                           "--merge, or give --shards N");
    return strcmp(operands->items[0], "-") == 0
               ? FAIL(error, "with --slurm the study must be a file that the nodes can read")
               : 0;
}

typedef struct {
    const SlurmSweep *sweep;
    const SlurmSettings *settings;
    Path work; /* absolute */
    ShardQueue queue;
    ShardSurvey survey;
} Launch;

/* A folder that is not there yet has no jobs. */
static int look(Launch *launch, Error *error)
{
    Path out;
    if (!realpath(launch->sweep->out, out.text))
        return 0;
    return path_format(&launch->work, error, "%s/" WORK_FOLDER, out.text) < 0
               ? -1
               : shards_look(launch->work.text, &launch->queue, error);
}

static bool has_jobs(const Launch *launch)
{
    return launch->queue.count || launch->queue.merge;
}

static int check_request(Launch *launch, Error *error)
{
    const SlurmSettings *settings = launch->settings;
    BatchTarget target = {settings->partition, .account = settings->account};
    BatchLimits limits;
    if (batch_slurm.limits(&target, &limits, error) < 0 || look(launch, error) < 0)
        return -1;
    if (settings->time > limits.time)
        return FAIL(error, "--time is more than the partition's limit of %lld minutes",
                    (long long)(limits.time / BATCH_MINUTE));
    if (limits.least_nodes > 1)
        return FAIL(error, "a shard takes one node, but the partition's jobs take at least %lld",
                    (long long)limits.least_nodes);
    if (settings->shards > limits.copies)
        return FAIL(error, "--shards is more than the %lld tasks that an array may have here",
                    (long long)limits.copies);
    if (launch->queue.count && settings->shards && settings->shards != launch->queue.count)
        return FAIL(error, "the sweep is in the queue as %lld shards; leave out --shards",
                    (long long)launch->queue.count);
    free(launch->survey.unfinished);
    launch->survey = (ShardSurvey){launch->queue.count ? launch->queue.count : settings->shards,
                                   USUAL_SHARDS, .most = limits.copies};
    return 0;
}

/* The queue is read before the files, so that a shard which ends in between is in one of them.
 * --force cannot replace a study whose jobs still write there. */
static int survey(Launch *launch, bool force, Error *error)
{
    Study study;
    if (check_request(launch, error) < 0)
        return -1;
    int status = study_read(&study, launch->sweep->study, launch->sweep->plugins, error) < 0
                     ? -1
                     : shard_survey(&launch->survey, &study, launch->sweep->out,
                                    force && !has_jobs(launch), error);
    study_free(&study);
    if (status < 0 && force && has_jobs(launch))
        error_append(error, ", once its jobs have ended or been cancelled");
    return status < 0 || *launch->work.text ? status : look(launch, error);
}

/* The jobs start in this folder, so the paths may stay as they were typed. */
static int add_commands(ShardPlan *plan, const SlurmSweep *sweep, Error *error)
{
    Path self;
    Words *commands[] = {&plan->part_command, &plan->merge_command};
    if (!realpath("/proc/self/exe", self.text))
        return FAIL_SYSTEM(error, "/proc/self/exe", "find this program");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        WORDS_ADD(commands[i], self.text, "sweep");
        words_format(commands[i], "%s%s", *sweep->study == '-' ? "./" : "", sweep->study);
        words_format(commands[i], "--out=%s", sweep->out);
        words_format(commands[i], "--threads=%lld", (long long)plan->threads);
        for (size_t plugin = 0; plugin < sweep->plugins->paths.count; plugin++)
            words_format(commands[i], "--plugin=%s", sweep->plugins->paths.items[plugin]);
    }
    words_add(&plan->part_command, "--shard");
    WORDS_ADD(&plan->merge_command, "--merge", sweep->results->no_plots ? "--no-plots" : NULL);
    for (size_t i = 0; i < sweep->results->figures.formats.count; i++)
        WORDS_ADD(&plan->merge_command, "--figure-format",
                  sweep->results->figures.formats.items[i]);
    if (sweep->results->figures.width)
        WORDS_ADD(&plan->merge_command, "--figure-width", sweep->results->figures.width);
    return 0;
}

static int submit(const Launch *launch, ShardSubmission *done, Error *error)
{
    const SlurmSettings *settings = launch->settings;
    Excerpt name = span_excerpt(path_stem(launch->sweep->study));
    ShardPlan plan = {launch->work.text,      name.text,
                      settings->partition,    settings->account,
                      launch->survey.count,   MAX(launch->sweep->threads, 1),
                      .limit = settings->time};
    interrupts_hold();
    int status = add_commands(&plan, launch->sweep, error) < 0
                     ? -1
                     : shards_submit(&plan, launch->survey.unfinished, &launch->queue, done, error);
    interrupts_release();
    words_free(&plan.part_command);
    words_free(&plan.merge_command);
    return status;
}

static int print_submission(const Launch *launch, ShardSubmission done, Error *error)
{
    const ShardSurvey *survey = &launch->survey;
    Text out = {0};
    if (launch->sweep->results->json) {
        cJSON *json = cJSON_CreateObject();
        bool whole = json_put_text(json, "folder", launch->sweep->out) &&
                     json_put_real(json, "runs", (double)survey->runs) &&
                     json_put_real(json, "kept_runs", (double)(survey->runs - survey->missing)) &&
                     json_put_real(json, "shards", (double)survey->count) &&
                     json_put_real(json, "submitted_shards", (double)done.parts) &&
                     json_put_real(json, "array_job", done.array ? (double)done.array : NAN) &&
                     json_put_real(json, "merge_job", (double)done.merge);
        json_add_and_delete(&out, json_if_whole(json, whole));
        return print_and_free(&out, error);
    }
    text_format(&out, "%zu of %zu runs are done. Submitted %lld of %lld shards",
                survey->runs - survey->missing, survey->runs, (long long)done.parts,
                (long long)survey->count);
    if (done.parts)
        text_format(&out, " as job %lld", (long long)done.array);
    text_format(&out,
                "; %zu were in the queue.\nJob %lld merges them into %s.\nThe same command submits "
                "what is missing, or prints the result.\n",
                launch->queue.parts.count, (long long)done.merge, launch->sweep->out);
    return print_and_free(&out, error);
}

static int wait_for_jobs(Launch *launch, Error *error)
{
    Pause pause = {0};
    do {
        if (pause_take(&pause) < 0)
            return FAIL(error, "interrupted; the jobs go on, and the same command finds them");
        if (look(launch, error) < 0)
            return -1;
    } while (has_jobs(launch));
    if (survey(launch, false, error) < 0)
        return -1;
    if (!launch->survey.missing)
        return 1;
    return FAIL(
        error,
        "%zu of %zu runs are missing, since shards failed, were cancelled or cannot see this "
        "folder; see %s/shards.log. The same command submits them again",
        launch->survey.missing, launch->survey.runs, launch->work.text);
}

static int proceed(Launch *launch, Error *error)
{
    ShardSubmission done;
    if (survey(launch, launch->sweep->results->force, error) < 0)
        return -1;
    if (!launch->survey.missing && !has_jobs(launch))
        return 1;
    if (submit(launch, &done, error) < 0)
        return -1;
    return launch->settings->waits ? wait_for_jobs(launch, error)
                                   : print_submission(launch, done, error);
}

int sweep_on_slurm(const SlurmSweep *sweep, const SlurmSettings *settings, Error *error)
{
    Launch launch = {sweep, .settings = settings};
    int status = proceed(&launch, error);
    free(launch.queue.parts.items);
    free(launch.survey.unfinished);
    return status;
}
