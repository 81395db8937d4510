#include "sched/state.h"

#include "base/memory.h"

void scheduler_list_request(Scheduler *scheduler, RequestList *list, RequestId request)
{
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = request;
    else
        scheduler->failure = OUT_OF_MEMORY;
}

void scheduler_list_booking(Scheduler *scheduler, Bookings *list, const Booking *booking)
{
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = *booking;
    else
        scheduler->failure = OUT_OF_MEMORY;
}
