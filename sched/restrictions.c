#include "sched/restrictions.h"

bool restrictions_enter(Scheduler *scheduler, RequestId request, Time length)
{
    Resources *resources = &scheduler->resources;
    PartitionSet partitions = admission_partitions(scheduler->admission, request);
    resources_confine(resources, request, &partitions);
    resources_admit(resources, request, length);
    const uint8_t *classes = scheduler->queue->settings.classes;
    if (!admission_enter(scheduler->admission, request, partitions, classes ? classes[request] : 0))
        scheduler->failure = OUT_OF_MEMORY;
    return !scheduler->failure;
}

static PartitionSet open_now(const Scheduler *scheduler, RequestId request)
{
    return partition_set_without(admission_open(scheduler->admission, request), &scheduler->closed);
}

bool restrictions_allow(Scheduler *scheduler, RequestId request)
{
    PartitionSet open = open_now(scheduler, request);
    if (partition_set_is_empty(open))
        return false;
    resources_confine(&scheduler->resources, request, &open);
    return true;
}

void restrictions_plan(Scheduler *scheduler, RequestId request)
{
    PartitionSet choices = admission_choices(scheduler->admission, request);
    if (!restrictions_allow(scheduler, request))
        resources_confine(&scheduler->resources, request, &choices);
}

/* A job for which a policy has planned may be among those that are now hidden. */
static void review(Scheduler *scheduler, uint64_t changed)
{
    if (!changed)
        return;
    queue_review(scheduler->queue, changed);
    scheduler->news.unsettled++;
}

/* A job that is adopted may be beyond its limits. */
static size_t partition_of(const Scheduler *scheduler, const Booking *booking)
{
    const Layout *layout = &scheduler->site->layout;
    if (layout->differ)
        return booking->allocation->partition;
    PartitionSet open = open_now(scheduler, booking->request);
    if (partition_set_is_empty(open))
        open = admission_choices(scheduler->admission, booking->request);
    return layout_first(layout, &open);
}

void restrictions_note_start(Scheduler *scheduler, const Booking *booking)
{
    review(scheduler, admission_charge(scheduler->admission, booking->request,
                                       partition_of(scheduler, booking)));
}

void restrictions_note_change(Scheduler *scheduler, RequestId request)
{
    review(scheduler, admission_charge(scheduler->admission, request,
                                       scheduler_partition_of(scheduler, request)));
}

void restrictions_note_end(Scheduler *scheduler, RequestId request)
{
    review(scheduler, admission_refund(scheduler->admission, request));
}

void scheduler_hide(Scheduler *scheduler, PartitionSet partitions)
{
    if (partition_sets_are_equal(&scheduler->admission->hidden, &partitions))
        return;
    scheduler->admission->hidden = partitions;
    queue_review(scheduler->queue, EVERY_SECTION);
}

static void hand_over_jobs(Scheduler *scheduler)
{
    while (scheduler->queue->length && !scheduler->failure) {
        Place head = queue_head(scheduler->queue);
        queue_remove(scheduler->queue, head);
        queue_review(scheduler->queue, admission_promise(scheduler->admission, head.request));
        scheduler_list_request(scheduler, &scheduler->newcomers, head.request);
    }
}

static void close_partitions(Scheduler *scheduler, PartitionSet partitions)
{
    scheduler->closed = partitions;
    scheduler_hide(scheduler, partitions);
    scheduler->news.unsettled++;
}

/* Each further pass sees only the partitions that share no node with those of the jobs at which the
 * passes before it stopped. */
static void pass_around_heads(Scheduler *scheduler)
{
    const Layout *layout = &scheduler->site->layout;
    scheduler->policy->pass(scheduler);
    if (!layout->differ || scheduler->policy->minds_partitions)
        return;
    while (scheduler->queue->length && !scheduler->failure) {
        PartitionSet closed =
            layout_neighbours(layout, open_now(scheduler, queue_head(scheduler->queue).request));
        partition_set_add_all(&closed, &scheduler->closed);
        close_partitions(scheduler, closed);
        if (scheduler->queue->length)
            scheduler->policy->pass(scheduler);
    }
    close_partitions(scheduler, NO_PARTITIONS);
}

/* A start may put a job at its limit that held others back, so another pass follows it. */
void restrictions_pass(Scheduler *scheduler)
{
    const Policy *policy = scheduler->policy;
    uint64_t charges;
    if (policy->has_own_queue) {
        hand_over_jobs(scheduler);
        policy->pass(scheduler);
        return;
    }
    do {
        charges = scheduler->admission->charges;
        pass_around_heads(scheduler);
    } while (scheduler->admission->charges != charges && scheduler->waiting && !scheduler->failure);
}
