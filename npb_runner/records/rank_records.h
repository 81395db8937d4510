/* What fragsim-rank left for each rank of a launch. */
#ifndef FRAGSIM_NPB_RUNNER_RECORDS_RANK_RECORDS_H
#define FRAGSIM_NPB_RUNNER_RECORDS_RANK_RECORDS_H

#include "base/io/json.h"
#include "npb_runner/request/layout.h"

typedef struct {
    Layout layout;
    bool emulated;
    const Words
        *names;      /* what the nodes must call themselves; NULL if any distinct names will do */
    cJSON **records; /* by rank; NULL where there is none */
} RankRecords;

/* Call rank_records_free whether or not it fails. */
int rank_records_read(RankRecords *ranks, const char *folder, Error *error);
void rank_records_free(RankRecords *ranks);

/* When a launch's first rank on a node began and ended, by that node's clock. What has not yet
 * happened is INFINITY. */
typedef struct {
    double began, ended;
} Stay;

/* Gives one for each node, even while the launch runs. */
int rank_records_read_stays(Layout layout, const char *folder, Stay *stays, Error *error);

/* True if every rank ran to its end. */
bool rank_records_are_whole(const RankRecords *ranks);
/* True if the timer saw MPI_COMM_WORLD hold one rank, though more were started. */
bool rank_records_ran_apart(const RankRecords *ranks);
/* These need that. Fails unless each rank ran on its planned node and core. */
int rank_records_check_places(const RankRecords *ranks, Error *why);
/* The wall time of the slowest. */
double rank_records_seconds(const RankRecords *ranks);

/* Adds the hosts, the bindings and the shares of time to a run's record. */
int rank_records_describe(const RankRecords *ranks, cJSON *run, Error *error);

#endif
