#include "policies/slurm/controller.h"

#include "base/memory.h"

void controller_start(Controller *controller, Scheduler *scheduler, QueuedJob job)
{
    if (!ARRAY_RESERVE(controller->started, controller->started_capacity,
                       controller->started_count + 1)) {
        scheduler->failure = OUT_OF_MEMORY;
        return;
    }
    scheduler_confine(scheduler, job.request, job.partition);
    scheduler_start_request(scheduler, job.request);
    controller->started[controller->started_count++] = job.entry;
    controller->main_is_stale = controller->backfill_is_stale = true;
}

void controller_end_run(Controller *controller, Scheduler *scheduler)
{
    while (controller->plan.count)
        scheduler_cancel(scheduler, &controller->plan.items[--controller->plan.count]);
    controller->is_planned = false;
    while (controller->started_count)
        pending_remove(&controller->pending, controller->started[--controller->started_count]);
}
