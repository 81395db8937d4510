/* Resource classes. Sorts waiting jobs by the GPUs, licences, partitions and whole nodes that they
 * need, and bounds the width of those that could start, so that backfilling passes over a long line
 * for one of them without a look at each job. */
#ifndef FRAGSIM_RESOURCES_VECTORS_CLASSES_H
#define FRAGSIM_RESOURCES_VECTORS_CLASSES_H

#include "resources/gap.h"
#include "resources/vectors/availability.h"

/* No job that needs at most this of a counter is wider. */
typedef struct {
    int64_t need;
    int32_t nodes;
} Reach;

typedef struct {
    Reach *items; /* rising in both */
    size_t count, capacity;
} Reaches;

typedef struct {
    Wide needs;              /* a bit for each counter of which all its jobs need some */
    PartitionSet partitions; /* empty for any */
    NodeLicences locked;     /* what each of its jobs needs */
    bool takes_whole;        /* its jobs are widened, among nodes that others share */
} Class;

typedef struct {
    const Pools *pools;
    uint8_t *of_request;
    Class *items; /* class 0 promises nothing, and takes the jobs for which no other is left */
    size_t count;
    Reaches *reaches; /* by counter, up to the pools' first */
    int64_t *least;
} Classes;

/* False when memory ran out; call classes_free either way. */
bool classes_init(Classes *classes, const Pools *pools, size_t requests);
void classes_free(Classes *classes);

/* Before a job joins the queue; one for which this is not called is of class 0. False when memory
 * ran out. */
bool classes_assign(Classes *classes, RequestId request, const Demand *demand, int32_t nodes);

enum { MOST_CLASS_GAPS = MOST_FALLS + 1 };

/* Every job of the class that can start now fits one of these gaps, in nodes of P cores. Gives
 * their number. */
size_t classes_gaps(Classes *classes, size_t class_id, const Availability *availability,
                    int32_t cores_per_node, Gap *gaps);

/* Looser gaps for the jobs of all classes, by the cores alone. */
size_t classes_gaps_of_all(const Availability *availability, int32_t cores_per_node, Gap *gaps);

/* A short division is several times quicker on some processors, and nearly always enough. */
static inline int32_t whole_nodes_in(int64_t cores, int32_t cores_per_node)
{
    return (int32_t)((uint64_t)cores <= UINT32_MAX ? (uint32_t)cores / (uint32_t)cores_per_node
                                                   : cores / cores_per_node);
}

/* The most nodes that a job can have asked for if so many cores hold it. */
static inline int32_t nodes_within(int64_t cores, int32_t cores_per_node)
{
    return cores > 0 ? whole_nodes_in(cores - 1, cores_per_node) + 1 : 0;
}

#endif
