#include "sched/scheduler.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sched/guest_gaps.h"
#include "sched/ranking.h"
#include "sched/restrictions.h"

static size_t most_reservations(const Scheduler *scheduler)
{
    size_t partitions = scheduler->site ? scheduler->site->layout.count : 1;
    if (scheduler->policy->reserves == RESERVES_ONE)
        return scheduler->policy == scheduler->rules->policy ? partitions : SIZE_MAX;
    return scheduler->policy->reserves == RESERVES_TO_DEPTH
               ? (size_t)scheduler->rules->reservations * partitions
               : SIZE_MAX;
}

static bool sorts_by_user(const Rules *rules)
{
    return (rules->order && rules->order->by_user) ||
           (rules->backfill_order && rules->backfill_order->by_user);
}

static void open_queue(Scheduler *scheduler, bool requests_change)
{
    const Rules *rules = scheduler->rules;
    const Vectors *vectors = scheduler->resources.vectors;
    const Guests *guests = scheduler->guests;
    const uint8_t *classes = guests ? guests->class_of : NULL;
    queue_init(
        scheduler->queue, scheduler->table,
        (QueueSettings){scheduler, rules->order, rules->backfill_order,
                        scheduler->policy->sets_jobs_aside, requests_change || vectors || guests,
                        rules->simd, sorts_by_user(rules) ? &scheduler->usages : NULL,
                        vectors ? vectors->classes.of_request : classes,
                        scheduler->admission ? &scheduler->admission->sections : NULL, ranking_of});
}

/* False when memory ran out. */
static bool equip(Scheduler *scheduler, SchedulerSettings settings)
{
    const JobTable *table = settings.table;
    const Rules *rules = settings.rules;
    const Policy *policy = scheduler->policy;
    if (!resources_init(&scheduler->resources,
                        (ResourceSettings){table->machine, settings.site, table->requests,
                                           table->count, scheduler->reservations_left,
                                           policy->reserves == RESERVES_EVERY_JOB,
                                           rules->halving != NULL}) ||
        ((rules->needs_usages || sorts_by_user(rules)) &&
         !usages_init(&scheduler->usages, table->user_count, rules->half_life)) ||
        (settings.site && site_restricts(settings.site) &&
         !(scheduler->admission = admission_create(settings.site, table, sorts_by_user(rules)))) ||
        (rules->halving && !(scheduler->guests = guests_create(scheduler))) ||
        !(scheduler->states = calloc(table->count + 1, sizeof *scheduler->states)) ||
        !(scheduler->positions = BULK_NEW(uint32_t, table->count)) ||
        !(scheduler->queue = malloc(sizeof *scheduler->queue)))
        return false;
    open_queue(scheduler, settings.requests_change);
    scheduler_recount(scheduler);
    return !policy->create || (scheduler->state = policy->create(scheduler));
}

void scheduler_init(Scheduler *scheduler, SchedulerSettings settings)
{
    const Policy *policy = settings.rules->policy;
    *scheduler = (Scheduler){.requests = settings.table->requests,
                             .table = settings.table,
                             .rules = settings.rules,
                             .site = settings.site,
                             .wake = TIME_NEVER,
                             .culprit = NO_REQUEST,
                             .policy = settings.site && policy->on_site ? policy->on_site : policy};
    scheduler->reservations_left = most_reservations(scheduler);
    eligibility_init(&scheduler->eligibility, settings.table, settings.origin);
    if (scheduler->eligibility.failed || !equip(scheduler, settings))
        scheduler->failure = OUT_OF_MEMORY;
}

void scheduler_free(Scheduler *scheduler)
{
    if (scheduler->state)
        scheduler->policy->destroy(scheduler->state);
    if (scheduler->queue)
        queue_free(scheduler->queue);
    resources_free(&scheduler->resources);
    eligibility_free(&scheduler->eligibility);
    admission_destroy(scheduler->admission);
    guests_destroy(scheduler->guests);
    free(scheduler->queue);
    usages_free(&scheduler->usages);
    free(scheduler->states);
    bulk_free(scheduler->positions);
    free(scheduler->newcomers.items);
    free(scheduler->passed_over.items);
    free(scheduler->running.items);
    free(scheduler->down.items);
    free(scheduler->maintenance.items);
}

/* The cores of unequal nodes may not come to a whole number of the usual ones. An idle machine must
 * still seem to hold the widest job, or a policy that goes by this number would wait for ever. */
void scheduler_recount(Scheduler *scheduler)
{
    const Resources *resources = &scheduler->resources;
    scheduler->free_nodes =
        scheduler->running.count ? resources_free_nodes(resources) : resources_widest(resources);
    if (resources_failed(resources))
        scheduler->failure = OUT_OF_MEMORY;
}

static void charge_user(Scheduler *scheduler, RequestId request, int32_t nodes)
{
    if (scheduler->usages.of_user)
        usage_change(&scheduler->usages, job_table_user(scheduler->table, request), nodes);
}

static void note_holding(Scheduler *scheduler, const Booking *booking, int sign)
{
    if (scheduler->policy->note_holding)
        scheduler->policy->note_holding(scheduler, booking, sign);
}

static void admit(Scheduler *scheduler, RequestId request)
{
    scheduler->states[request] = JOB_PENDING;
    scheduler->waiting++;
    scheduler->arrived = MAX(scheduler->arrived, (size_t)request + 1);
}

static void enqueue(Scheduler *scheduler, RequestId request)
{
    Booking wanted = scheduler_wanted(scheduler, request);
    scheduler->news.unsettled += request < scheduler->arrived;
    admit(scheduler, request);
    /* A rank that is not a number is an error even if the job never has a rival. */
    if (scheduler->rules->order && !scheduler->rules->order->bounds &&
        scheduler->policy->has_own_queue)
        ranking_of(scheduler->rules->order, scheduler, request);
    if (scheduler->guests && scheduler->guests->class_of)
        guests_classify(scheduler, request);
    if (!scheduler->admission)
        resources_admit(&scheduler->resources, request, wanted.until - wanted.from);
    else if (!restrictions_enter(scheduler, request, wanted.until - wanted.from))
        return;
    if (scheduler->policy->has_own_queue &&
        (!scheduler->admission || scheduler->policy->minds_limits))
        scheduler_list_request(scheduler, &scheduler->newcomers, request);
    else if (!queue_push(scheduler->queue, request))
        scheduler->failure = OUT_OF_MEMORY;
}

void scheduler_submit(Scheduler *scheduler, RequestId request)
{
    Eligibility *eligibility = &scheduler->eligibility;
    if (!eligibility->jobs || scheduler->states[request] == JOB_DONE ||
        eligibility_submit(eligibility, request, scheduler->now)) {
        enqueue(scheduler, request);
        return;
    }
    scheduler->states[request] = JOB_HELD;
    scheduler->held++;
    if (eligibility->failed)
        scheduler->failure = OUT_OF_MEMORY;
}

/* It may go ahead of jobs for which a policy has planned. */
static void release(Scheduler *scheduler, RequestId request)
{
    scheduler->held--;
    scheduler->news.unsettled++;
    enqueue(scheduler, request);
}

void scheduler_release_due(Scheduler *scheduler)
{
    Eligibility *eligibility = &scheduler->eligibility;
    for (RequestId due; (due = eligibility_take_due(eligibility, scheduler->now)) != NO_REQUEST;)
        release(scheduler, due);
}

void scheduler_retire(Scheduler *scheduler, RequestId request)
{
    Eligibility *eligibility = &scheduler->eligibility;
    if (!eligibility->jobs)
        return;
    RequestId next = eligibility_note_end(eligibility, request, scheduler->now);
    if (next != NO_REQUEST)
        release(scheduler, next);
    if (eligibility->failed)
        scheduler->failure = OUT_OF_MEMORY;
}

void scheduler_note_start(Scheduler *scheduler, const Booking *booking)
{
    scheduler->states[booking->request] = JOB_RUNNING;
    scheduler->positions[booking->request] = (uint32_t)scheduler->running.count;
    scheduler->waiting--;
    scheduler_list_booking(scheduler, &scheduler->running, booking);
    charge_user(scheduler, booking->request, booking->nodes);
    note_holding(scheduler, booking, 1);
    if (scheduler->admission)
        restrictions_note_start(scheduler, booking);
    if (scheduler->eligibility.jobs)
        eligibility_note_start(&scheduler->eligibility, booking->request, scheduler->now);
    scheduler_recount(scheduler);
}

/* A policy that keeps its own account of the running jobs must start each of them itself. */
bool scheduler_adopt(Scheduler *scheduler, RequestId request, const Booking *like)
{
    Booking booking = scheduler_wanted(scheduler, request);
    booking.allocation = like ? like->allocation : NULL;
    if (scheduler->policy->release ||
        (scheduler->admission &&
         !restrictions_enter(scheduler, request, booking.until - booking.from)) ||
        !(like ? resources_copy(&scheduler->resources, &booking)
               : resources_place_now(&scheduler->resources, &booking)))
        return false;
    admit(scheduler, request);
    if (scheduler->eligibility.jobs)
        eligibility_adopt(&scheduler->eligibility, request, scheduler->now);
    resources_hold(&scheduler->resources, &booking);
    scheduler_note_start(scheduler, &booking);
    return true;
}

static void announce_release(Scheduler *scheduler, const Booking *booking)
{
    scheduler->news.freed++;
    scheduler->news.early += booking->until > scheduler->now;
    if (scheduler->policy->release)
        scheduler->policy->release(scheduler, booking->until, booking->nodes);
}

void scheduler_finish(Scheduler *scheduler, RequestId request)
{
    Booking booking = *scheduler_booking(scheduler, request);
    scheduler_unlist(scheduler, request);
    scheduler->ended_now++;
    scheduler->freed.until = MAX(scheduler->freed.until, booking.until);
    scheduler->freed.nodes += booking.nodes;
    note_holding(scheduler, &booking, -1);
    if (scheduler_is_halved(scheduler, request))
        guests_release(scheduler, &booking);
    else
        resources_release(&scheduler->resources, &booking);
    charge_user(scheduler, request, -booking.nodes);
    if (scheduler->admission)
        restrictions_note_end(scheduler, request);
    scheduler_recount(scheduler);
    announce_release(scheduler, &booking);
}

void scheduler_amend(Scheduler *scheduler, RequestId request)
{
    Booking *booking = &scheduler->running.items[scheduler->positions[request]];
    Booking before = *booking;
    Booking wanted = scheduler_wanted(scheduler, request);
    note_holding(scheduler, booking, -1);
    Time until = booking->from + (wanted.until - wanted.from);
    if (scheduler_is_halved(scheduler, request)) {
        guests_retime(scheduler, booking, until);
    } else if (!resources_amend(&scheduler->resources, booking, wanted.nodes, until)) {
        scheduler->failure = "the mode widened a job beyond its slack";
        return;
    }
    note_holding(scheduler, booking, 1);
    if (booking->nodes != before.nodes)
        charge_user(scheduler, request, booking->nodes - before.nodes);
    if (booking->nodes != before.nodes && scheduler->admission)
        restrictions_note_change(scheduler, request);
    scheduler_recount(scheduler);
    scheduler->news.unsettled++;
    announce_release(scheduler, &before);
    if (scheduler->policy->release)
        scheduler->policy->release(scheduler, booking->until, -booking->nodes);
}

void scheduler_prolong(Scheduler *scheduler, RequestId request)
{
    scheduler_amend(scheduler, request);
    scheduler->news.disrupted++;
}

size_t scheduler_decide(Scheduler *scheduler)
{
    RequestList *passed_over = &scheduler->passed_over;
    size_t first = scheduler->running.count;
    scheduler->wake = TIME_NEVER;
    if (scheduler->admission)
        restrictions_pass(scheduler);
    else
        scheduler->policy->pass(scheduler);
    scheduler->newcomers.count = 0;
    scheduler->freed = (Freed){0};
    while (passed_over->count)
        if (!queue_push(scheduler->queue, passed_over->items[--passed_over->count]))
            scheduler->failure = OUT_OF_MEMORY;
    if (resources_failed(&scheduler->resources) || scheduler->eligibility.failed)
        scheduler->failure = OUT_OF_MEMORY;
    return first;
}
