/* Resources by vector: node groups, licences, GPUs and memory each have counters of their own.
 * resources/resources.h says what each function does. */
#ifndef FRAGSIM_RESOURCES_VECTORS_VECTORS_H
#define FRAGSIM_RESOURCES_VECTORS_VECTORS_H

#include "resources/vectors/calendars.h"
#include "resources/vectors/classes.h"
#include "resources/vectors/floating.h"

/* How many bookings can lie ahead at once, which decides how they are kept. */
typedef enum { AHEAD_ONE, AHEAD_SOME, AHEAD_EVERY_JOB } Ahead;

typedef struct {
    const Pools *pools;
    const Demands *demands;
    const Request *requests;
    size_t request_count, most_bookings;
    int32_t cores_per_node; /* of the nodes in which requests are measured */
    Ahead ahead;
} VectorSettings;

typedef struct {
    VectorSettings settings;
    Allotter allotter;
    Availability availability; /* with `calendars` it keeps only the clock and what is free now */
    Calendars calendars;       /* for AHEAD_EVERY_JOB */
    Classes classes;
    Floating floating;
    Gap gaps[MOST_CLASS_GAPS];
    Time longest; /* of the lengths so far */
    /* Within an era what is free only shrinks, so a job that was refused in it stays so. */
    uint32_t era;
    uint32_t *refused; /* by request: the era in which it last did not fit */
    /* The last job that was found to fit now, while `found` still holds its place: */
    RequestId fitting;
    Allocation *found, *scratch;
    /* Where the partitions differ: */
    PartitionSet *partitions;     /* by request: in which it is to be placed */
    PartitionSet slack_partition; /* of the job that would take the nodes that a slack is for */
} Vectors;

/* NULL when memory ran out. Later that shows in vectors_failed, and the functions do no harm. */
Vectors *vectors_create(VectorSettings settings);
void vectors_destroy(Vectors *vectors);

static inline bool vectors_failed(const Vectors *vectors)
{
    return vectors->allotter.allocations.failed;
}

static inline int64_t vectors_free_cores(const Vectors *vectors)
{
    return vectors->availability.free[COUNTER_CORES];
}

void vectors_advance(Vectors *vectors, Time now);
void vectors_confine(Vectors *vectors, RequestId request, const PartitionSet *partitions);
void vectors_admit(Vectors *vectors, RequestId request, Time length);
int32_t vectors_cores_asked(const Vectors *vectors, RequestId request);
bool vectors_fit_now(Vectors *vectors, RequestId request, Time length);
bool vectors_place_now(Vectors *vectors, Booking *booking);
/* The same on the booking's nodes, whatever its request says. */
bool vectors_place_spread(Vectors *vectors, Booking *booking);
void vectors_hold(Vectors *vectors, const Booking *booking);
void vectors_release(Vectors *vectors, const Booking *booking);
bool vectors_may_spread(Vectors *vectors, const Booking *booking, int32_t nodes, Time length);
int64_t vectors_idle_cores(const Vectors *vectors);
bool vectors_widen(Vectors *vectors, Booking *booking, int32_t nodes, Time until);

Time vectors_reserve(Vectors *vectors, Booking *booking, Time hint);
void vectors_book(Vectors *vectors, const Booking *booking);
void vectors_cancel(Vectors *vectors, const Booking *booking);
void vectors_begin(Vectors *vectors, const Booking *booking);
bool vectors_move_up(Vectors *vectors, Booking *booking, Time hint);

size_t vectors_gaps(Vectors *vectors, size_t class_id);
Time vectors_slack(Vectors *vectors, int32_t nodes);
Time vectors_earliest(Vectors *vectors, RequestId request, Time length, int32_t *spare);
const char *vectors_obstacle(Vectors *vectors, RequestId request);

#endif
