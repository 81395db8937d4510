#include "batch/slurm_jobs.h"

#include <unistd.h>

#include "batch/command.h"
#include "batch/slurm.h"
#include "batch/slurm_accounting.h"
#include "batch/slurm_directives.h"
#include "batch/slurm_limits.h"

#define JOB_COLUMNS "--format=%i|%T|%D|%l|%M|%r|%k"

enum { MOST_RECALLED = 2000 };

static BatchState state_of(Span word)
{
    static const struct {
        const char *start;
        BatchState state;
    } states[] = {{"PENDING", BATCH_PENDING},     {"REQUEUE", BATCH_PENDING},
                  {"RESV_DEL", BATCH_PENDING},    {"SPECIAL_EXIT", BATCH_PENDING},
                  {"COMPLETED", BATCH_COMPLETED}, {"CANCELLED", BATCH_CANCELLED},
                  {"TIMEOUT", BATCH_TIMEOUT},     {"DEADLINE", BATCH_TIMEOUT},
                  {"FAILED", BATCH_FAILED},       {"NODE_FAIL", BATCH_FAILED},
                  {"BOOT_FAIL", BATCH_FAILED},    {"OUT_OF_ME", BATCH_FAILED},
                  {"PREEMPTED", BATCH_FAILED},    {"REVOKED", BATCH_FAILED}};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (span_take(&word, states[i].start))
            return states[i].state;
    return BATCH_RUNNING; /* or on its way there or back */
}

/* The reasons for which Slurm itself ends a job. It has others for a job that has ended, but they
 * repeat the exit code or, from sacct, say why it last had to wait. */
static bool says_why_it_ended(Span reason)
{
    static const char *const reasons[] = {
        "BadConstraints", "BurstBufferOperation", "DependencyNeverSatisfied", "InactiveLimit",
        "InvalidAccount", "InvalidQOS",           "JobLaunchFailure",         "SystemFailure"};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (span_is(reason, reasons[i]))
            return true;
    return false;
}

static void read_job(BatchJob *job, Span row)
{
    static const char *const holds[] = {"JobHeld", "Dependency", "BeginTime", "Partition",
                                        "BadConstraints"};
    Span state = span_take_until(&row, '|');
    job->state = state_of(state);
    job->nodes = batch_count_of(span_take_until(&row, '|'), 1);
    job->limit = slurm_time_of(span_take_until(&row, '|'));
    Time used = slurm_time_of(span_take_until(&row, '|'));
    job->used = used == TIME_NEVER ? 0 : used;
    Span reason = span_take_until(&row, '|');
    bool was_ended = job->state == BATCH_FAILED || job->state == BATCH_CANCELLED;
    if (job->state == BATCH_PENDING ? !span_is(reason, "None")
                                    : was_ended && says_why_it_ended(reason))
        batch_copy_text(job->reason, sizeof job->reason, reason);
    if (job->state == BATCH_FAILED && !span_is(state, "FAILED"))
        batch_copy_text(job->reason, sizeof job->reason, state);
    for (size_t i = 0; i < COUNT_OF(holds); i++)
        job->is_held |= span_take(&reason, holds[i]);
    if (span_take(&row, SLURM_TAG_PREFIX))
        batch_copy_text(job->tag, sizeof job->tag, row);
}

static int list(Words *command, BatchJobs *jobs, Error *error)
{
    Exchange exchange = {0};
    int status = batch_run_words(&exchange, command, error);
    for (Span rest = text_span(&exchange.output); status == 0 && rest.size;) {
        Span row = span_take_until(&rest, '\n');
        BatchId id;
        if (!batch_id_parse(span_take_until(&row, '|'), &id))
            continue;
        BatchJob *job = batch_jobs_add(jobs, id);
        if (job)
            read_job(job, row);
        else
            status = FAIL_MEMORY(error);
    }
    exchange_free(&exchange);
    return status;
}

static void add_squeue(Words *command)
{
    WORDS_ADD(command, "squeue", "--noheader", "--noconvert", "--all", "--array", JOB_COLUMNS);
}

static int list_own(bool has_arrays, BatchJobs *jobs, Error *error)
{
    Words command = {0};
    (void)has_arrays;
    add_squeue(&command);
    words_add(&command, "--states=all");
    words_format(&command, "--user=%u", getuid());
    return list(&command, jobs, error);
}

static int list_queue(const BatchTarget *target, BatchJobs *jobs, Error *error)
{
    Words command = {0};
    SlurmTarget resolved = slurm_resolve(target);
    if (slurm_name_partition(resolved.partition, sizeof resolved.partition, error) < 0)
        return -1;
    add_squeue(&command);
    WORDS_ADD(&command, "--states=PENDING,RUNNING,CONFIGURING", "--sort=-p,i", "--partition",
              resolved.partition);
    return list(&command, jobs, error);
}

static void recall(const Words *ids, BatchJobs *jobs)
{
    for (size_t first = 0; first < ids->count; first += MOST_RECALLED) {
        Words command = {0};
        Text wanted = {0};
        Error unused;
        for (size_t i = first; i < MIN(first + MOST_RECALLED, ids->count); i++)
            text_format(&wanted, "%s%s", i > first ? "," : "--jobs=", ids->items[i]);
        WORDS_ADD(&command, "sacct", "--noheader", "--noconvert", "--parsable2", "--allocations",
                  "--format=JobID,State,NNodes,Timelimit,Elapsed,Reason,Comment",
                  text_string(&wanted));
        if (!wanted.failed)
            list(&command, jobs, &unused);
        words_free(&command);
        text_free(&wanted);
    }
}

const BatchSystem batch_slurm = {"slurm",
                                 "SLURM_ARRAY_TASK_ID",
                                 "scontrol show hostnames \"$SLURM_JOB_NODELIST\"",
                                 {"sbatch", "--parsable"},
                                 "scancel",
                                 {"_", ""},
                                 true,
                                 slurm_add_directives,
                                 slurm_repeat_directives,
                                 slurm_limits,
                                 slurm_quota,
                                 list_own,
                                 list_queue,
                                 recall,
                                 slurm_count_licences};
