#include "resources/events/events.h"

#include <stdlib.h>

#include "base/memory.h"

enum { EVENT_LIMIT = 10000000 };

void events_free(Events *events)
{
    free(events->items);
    *events = (Events){0};
}

bool events_add(Events *events, Event event)
{
    if (events->count == EVENT_LIMIT ||
        !ARRAY_RESERVE(events->items, events->capacity, events->count + 1))
        return false;
    events->items[events->count++] = event;
    return true;
}

int event_read_times(Event *event, Span start, Span end, LogClock clock, Error *error)
{
    event->end = TIME_NEVER;
    if (log_clock_parse(clock, start, "start", TIME_NONE, &event->start, error) < 0 ||
        (end.size && !span_is(end, "Unknown") &&
         log_clock_parse(clock, end, "end", event->start, &event->end, error) < 0))
        return -1;
    if (event->end < event->start)
        return FAIL(error, "the event ends at %s, before it starts at %s", span_excerpt(end).text,
                    span_excerpt(start).text);
    return 0;
}

void events_warn_if_apart(Text *warnings, const Events *events, const char *path, Period period,
                          Time epoch)
{
    LogClock clock = {.epoch = epoch};
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].start < period.to && events->items[i].end >= period.from)
            return;
    if (events->count)
        text_format(warnings, "%s: no event falls between %s and %s; the first starts at %s\n",
                    input_name(path), log_clock_text(clock, period.from).text,
                    log_clock_text(clock, period.to).text,
                    log_clock_text(clock, events->items->start).text);
}
