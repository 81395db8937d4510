#include "policies/slurm/main_scheduler.h"

#include <string.h>

typedef struct {
    int64_t jobs_left; /* that it may still look at */
    bool whole_queue;
    PartitionSet closed;
    size_t open_count;
    uint32_t *seen; /* by partition, where there is a `partition_job_depth` */
} Run;

static void close_partition(Controller *controller, Scheduler *scheduler, Run *run,
                            size_t partition)
{
    const Layout *layout = scheduler->site ? &scheduler->site->layout : NULL;
    PartitionSet alone = partition_set_of(partition);
    Booking nodes;
    partition_set_add(&run->closed, partition);
    run->open_count = layout && layout->differ ? run->open_count - 1 : 0;
    if (run->open_count &&
        !partition_sets_are_equal(&layout->extents[partition].neighbours, &alone) &&
        scheduler_withhold(scheduler, partition, &nodes))
        scheduler_list_booking(scheduler, &controller->plan, &nodes);
}

/* False if the other jobs of its cohort need not be looked at. */
static bool try_job(Controller *controller, Scheduler *scheduler, Run *run, QueuedJob job)
{
    if (!job_is_pending(scheduler, job))
        return true;
    if (job_is_at_limit(scheduler, job) ||
        (run->seen && run->seen[job.partition]++ >= controller->parameters.partition_job_depth))
        return false;
    run->jobs_left--;
    if (partition_set_has(&run->closed, job.partition))
        return !run->whole_queue; /* they count toward the depth */
    scheduler_confine(scheduler, job.request, job.partition);
    if (scheduler_fits_now(scheduler, job.request))
        controller_start(controller, scheduler, job);
    else if (!scheduler_lacks_licence(scheduler, job.request))
        close_partition(controller, scheduler, run, job.partition);
    return true;
}

void main_scheduler_run(Controller *controller, Scheduler *scheduler, bool whole_queue)
{
    Pending *pending = &controller->pending;
    uint32_t seen[MOST_PARTITIONS];
    Run run = {whole_queue ? INT64_MAX : controller->parameters.default_queue_depth, whole_queue,
               .open_count = scheduler->site ? scheduler->site->layout.count : 1};
    bool is_divided = run.open_count > 1;
    if (controller->parameters.partition_job_depth)
        run.seen = memset(seen, 0, sizeof seen);
    controller->scheduled_at = controller->priorities.now;
    pending_begin_walk(pending, &controller->priorities);
    for (Turn turn; run.jobs_left && run.open_count && !scheduler->failure &&
                    pending_next(pending, &controller->priorities, &turn);)
        if (!try_job(controller, scheduler, &run, queued_job(pending, turn)))
            pending_leave_cohort(pending);
    /* A start may put a job at its limit that had closed another partition. */
    controller->main_is_stale =
        !run.jobs_left || (controller->started_count && (run.seen || is_divided));
    controller_end_run(controller, scheduler);
}
