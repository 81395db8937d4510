#include "resources/events/downtime.h"

#include <stdlib.h>

#define QUICK_MEND (7200 * SECOND)

typedef struct {
    Time at;
    int32_t nodes;
    EventKind kind;
} Edge;

static int by_time(const void *first, const void *second)
{
    return COMPARE(((const Edge *)first)->at, ((const Edge *)second)->at);
}

static size_t list_edges(Edge *edges, const Events *events, EventKind only)
{
    size_t count = 0;
    for (size_t i = 0; i < events->count; i++) {
        Event event = events->items[i];
        if (!event.nodes || event.start == event.end || (only < EVENT_KINDS && event.kind != only))
            continue;
        edges[count++] = (Edge){event.start, event.nodes, MIN(event.kind, EVENT_REPAIR)};
        edges[count++] = (Edge){event.end, -event.nodes, MIN(event.kind, EVENT_REPAIR)};
    }
    qsort(edges, count, sizeof *edges, by_time);
    return count;
}

static void sweep_edges(Downtimes *downtimes, const Edge *edges, size_t count, int32_t machine)
{
    int64_t wanted[DOWNTIME_KINDS] = {0};
    for (size_t i = 0; i + 1 < count; i++) {
        Downtime stretch = {edges[i].at, edges[i + 1].at, {0}};
        int32_t up = machine;
        wanted[edges[i].kind] += edges[i].nodes;
        for (size_t kind = 0; kind < DOWNTIME_KINDS && stretch.start < stretch.end; kind++)
            up -= stretch.nodes[kind] = (int32_t)MIN(wanted[kind], up);
        if (up < machine)
            downtimes->items[downtimes->count++] = stretch;
    }
}

bool downtimes_find(Downtimes *downtimes, const Events *events, int32_t machine, EventKind only)
{
    Edge *edges = malloc((2 * events->count + 1) * sizeof *edges);
    *downtimes = (Downtimes){malloc((2 * events->count + 1) * sizeof(Downtime)), 0};
    bool has_room = edges && downtimes->items;
    if (has_room)
        sweep_edges(downtimes, edges, list_edges(edges, events, only), machine);
    free(edges);
    return has_room;
}

static double one_of(int64_t count)
{
    return 1 / (double)MAX(count, 1);
}

double failure_reach(const Event *failure, const Cluster *cluster, JobMix mix)
{
    switch (failure->kind) {
    case EVENT_NODE:
        return mix.only_serial_jobs ? one_of(cluster->nodes) : mix.mean_job_size;
    case EVENT_NFS:
        return one_of(cluster->nfs_servers + cluster->parallel_file_systems);
    case EVENT_PARALLEL_FS:
        return one_of(cluster->parallel_file_systems);
    case EVENT_SERVICE_HOST:
    case EVENT_SCHEDULER:
        return failure->end - failure->start < QUICK_MEND ? mix.mean_job_size : 1;
    case EVENT_LINK:
        return mix.mean_job_size;
    default:
        return event_is_failure(failure);
    }
}
