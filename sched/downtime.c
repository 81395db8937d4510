#include "sched/downtime.h"

/* A clone is made for each trial, and its few jobs seldom reach further. */
enum { MOST_MAINTENANCE_CLONED = 16 };

void scheduler_add_nodes(Scheduler *scheduler, Booking *downtime, const Pool *pool, NodeRange nodes)
{
    if (!resources_add_nodes(&scheduler->resources, downtime, pool, nodes))
        scheduler->failure = OUT_OF_MEMORY;
}

void scheduler_plan_maintenance(Scheduler *scheduler, const Booking *downtime)
{
    if (scheduler->failure)
        return;
    resources_book(&scheduler->resources, downtime);
    scheduler_list_booking(scheduler, &scheduler->maintenance, downtime);
}

void scheduler_drop_maintenance(Scheduler *scheduler)
{
    Bookings *maintenance = &scheduler->maintenance;
    resources_cancel(&scheduler->resources, &maintenance->items[--maintenance->count]);
}

void scheduler_take_down(Scheduler *scheduler, const Booking *downtime, bool as_planned)
{
    if (scheduler->failure)
        return;
    resources_hold(&scheduler->resources, downtime);
    scheduler_list_booking(scheduler, &scheduler->down, downtime);
    scheduler->news.disrupted += !as_planned;
    scheduler_recount(scheduler);
}

void scheduler_bring_back(Scheduler *scheduler)
{
    Bookings *down = &scheduler->down;
    for (size_t i = down->count; i--;)
        if (down->items[i].until == scheduler->now) {
            resources_release(&scheduler->resources, &down->items[i]);
            down->items[i] = down->items[--down->count];
            scheduler->news.freed++;
        }
    scheduler_recount(scheduler);
}

static Time next_maintenance(const Scheduler *scheduler)
{
    const Bookings *maintenance = &scheduler->maintenance;
    return maintenance->count ? maintenance->items[maintenance->count - 1].from : TIME_NEVER;
}

Time scheduler_next_downtime_change(const Scheduler *scheduler)
{
    Time next = next_maintenance(scheduler);
    for (size_t i = 0; i < scheduler->down.count; i++)
        next = MIN(next, scheduler->down.items[i].until);
    return next;
}

/* Where failures have taken its nodes, more are then down than there are, and no job starts. */
void scheduler_follow_downtime(Scheduler *scheduler)
{
    scheduler_bring_back(scheduler);
    if (next_maintenance(scheduler) != scheduler->now)
        return;
    const Booking *due = &scheduler->maintenance.items[--scheduler->maintenance.count];
    resources_begin(&scheduler->resources, due);
    scheduler_list_booking(scheduler, &scheduler->down, due);
    scheduler_recount(scheduler);
}

/* Reservations may come due meanwhile, so any plan is made anew. */
void scheduler_skip_pass(Scheduler *scheduler, Time until)
{
    scheduler->wake = scheduler->waiting ? until : TIME_NEVER;
    scheduler->news.disrupted++;
    scheduler->news.freed++;
}

static Booking copy_for(Scheduler *clone, Booking booking)
{
    if (!resources_copy(&clone->resources, &booking))
        clone->failure = OUT_OF_MEMORY;
    return booking;
}

void scheduler_clone_downtime(Scheduler *clone, const Scheduler *original)
{
    const Bookings *maintenance = &original->maintenance;
    for (size_t i = 0; i < original->down.count; i++) {
        Booking copy = copy_for(clone, original->down.items[i]);
        scheduler_take_down(clone, &copy, true);
    }
    for (size_t i = maintenance->count - MIN(maintenance->count, MOST_MAINTENANCE_CLONED);
         i < maintenance->count; i++) {
        Booking copy = copy_for(clone, maintenance->items[i]);
        scheduler_plan_maintenance(clone, &copy);
    }
}
