/* A machine's downtime and failures. */
#ifndef FRAGSIM_RESOURCES_EVENTS_EVENTS_H
#define FRAGSIM_RESOURCES_EVENTS_EVENTS_H

#include "base/io/input.h"
#include "workloads/selection.h"

/* Where counts overlap beyond the machine, the earlier kind wins. */
typedef enum {
    EVENT_LIFE_SUPPORT,
    EVENT_CLOSED,
    EVENT_MAINTENANCE,
    EVENT_REPAIR,
    /* The failures, whose nodes count as under repair: */
    EVENT_NODE,
    EVENT_NFS,
    EVENT_PARALLEL_FS,
    EVENT_SERVICE_HOST,
    EVENT_LINK,
    EVENT_FABRIC,
    EVENT_SCHEDULER,
    /* No job starts, and those that run go on. It takes no nodes. */
    EVENT_PAUSED,
    EVENT_KINDS
} EventKind;

enum { DOWNTIME_KINDS = EVENT_REPAIR + 1 };

typedef struct {
    Time start, end;
    int32_t nodes;
    EventKind kind;
} Event;

/* Start from {0}. */
typedef struct {
    Event *items; /* as read: by start */
    size_t count, capacity;
    Digest digest;
} Events;

void events_free(Events *events);
/* False when there is no room. */
bool events_add(Events *events, Event event);
#define TOO_MANY_EVENTS "there are more events than memory, or the limit of 10 million, allows"

/* Adds a line if none falls in the period: they are then likely on another clock. */
void events_warn_if_apart(Text *warnings, const Events *events, const char *path, Period period,
                          Time epoch);

static inline bool event_is_failure(const Event *event)
{
    return event->kind >= EVENT_NODE && event->kind != EVENT_PAUSED;
}

/* For the readers: */

/* An end that is empty or `Unknown` gives TIME_NEVER. It leaves file and line to the caller. */
int event_read_times(Event *event, Span start, Span end, LogClock clock, Error *error);

#endif
