#include "resources/counts/counts.h"

#include <stdlib.h>

bool counts_init(Counts *counts, int32_t nodes, size_t most_held, size_t most_ahead,
                 bool needs_calendar)
{
    *counts = (Counts){.free_nodes = nodes, .gaps = malloc((most_ahead + 1) * sizeof(Gap))};
    if (needs_calendar)
        counts->calendar = calendar_create(nodes, most_held + most_ahead);
    else
        counts->releases = releases_create(most_held);
    return counts->gaps && (counts->calendar || counts->releases);
}

void counts_free(Counts *counts)
{
    calendar_destroy(counts->calendar);
    releases_destroy(counts->releases);
    free(counts->gaps);
    *counts = (Counts){0};
}

Shadow counts_earliest(Counts *counts, int32_t nodes, Time length)
{
    int32_t lacking = nodes - counts->free_nodes;
    if (counts->calendar) {
        Time from = calendar_earliest(counts->calendar, (Need){nodes, length}, 0, CLOCK_LIMIT);
        return (Shadow){from,
                        calendar_trough(counts->calendar, from, from + length, 0).nodes - nodes, 0};
    }
    if (counts->shadow_nodes != nodes)
        counts->shadow = lacking > 0 ? releases_earliest(counts->releases, lacking)
                                     : (Shadow){counts->now, -lacking, 0};
    counts->shadow_nodes = lacking > 0 ? nodes : 0;
    return counts->shadow;
}

Time counts_slack(const Counts *counts, int32_t nodes)
{
    if (counts->calendar)
        return calendar_slack(counts->calendar, nodes);
    if (nodes > counts->free_nodes)
        return 0;
    return !counts->is_reserved || nodes <= counts->shadow.spare
               ? TIME_NEVER
               : counts->shadow.shadow - counts->now;
}
