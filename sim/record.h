/* What happened in a replay on a site, beyond what a Schedule holds. */
#ifndef FRAGSIM_SIM_RECORD_H
#define FRAGSIM_SIM_RECORD_H

#include "resources/events/events.h"
#include "sim/node_ids.h"

/* One stay of a job on the machine. */
typedef struct {
    Time start, end;
    Time lost;     /* of that time, when it was interrupted */
    int64_t cores; /* allocated */
    size_t first_piece;
    uint32_t piece_count;
    int32_t nodes; /* if nodes are shared, only with the pieces */
    RequestId request;
    bool is_interrupted, is_halved;
} Attempt;

/* Nodes that were down. */
typedef struct {
    Time start, end;
    NodeRange nodes;
} DownNodes;

/* Start from {0}. */
typedef struct {
    Attempt *attempts; /* in the order of their starts; none if the schedule says it all */
    size_t attempt_count, attempt_capacity;
    Piece *pieces; /* only if they were asked for */
    size_t piece_count, piece_capacity;
    DownNodes *down;
    size_t down_count, down_capacity;
    Events events; /* those given, and then those drawn */
    int64_t abandoned;
    bool shares_nodes; /* in some partition at least */
} SiteRecord;

void site_record_free(SiteRecord *record);
/* `pieces` may be NULL. False when memory ran out. */
bool site_record_add_attempt(SiteRecord *record, Attempt attempt, const Pieces *pieces);

/* The attempts as a schedule of their own, with their nodes, for pictures and tables. Each one's
 * submit is when it joined the queue. Start from {0}. */
typedef struct {
    Schedule schedule;
    NodeIds ids;
    uint32_t *last, *restarts; /* by the replay's request: its last attempt, and those before */
} AttemptSchedule;

/* Call attempt_schedule_free whether or not it fails. */
int attempt_schedule_init(AttemptSchedule *attempts, const SiteRecord *record,
                          const Schedule *schedule, const Cluster *cluster, Error *error);
void attempt_schedule_free(AttemptSchedule *attempts);

#endif
