/* Talking to Slurm, through its commands. Its refusals are given in its own words. */
#ifndef FRAGSIM_BATCH_SLURM_H
#define FRAGSIM_BATCH_SLURM_H

#include <sys/types.h>

#include "base/words.h"

/* `30:00` (minutes and seconds), `2:00:00` or `1-00:00:00`; TIME_NEVER for `infinite`. */
Time slurm_time_of(Span text);

typedef struct {
    int64_t nodes;
    int64_t cores_per_node; /* 0 if its nodes differ */
    Time time_limit;        /* TIME_NEVER if there is none */
} SlurmPartition;

/* NULL names the one that salloc would take. */
int slurm_partition(const char *name, SlurmPartition *partition, Error *error);
/* Says that it has no nodes. */
int slurm_fail_partition(const char *name, Error *error);
/* As slurm_partition, for the nodes of a list such as `n[1-4]`. */
int slurm_nodes(const char *list, SlurmPartition *nodes, Error *error);

typedef struct {
    const char *partition, *account; /* may be NULL */
    int32_t nodes;
    Time time;
} SlurmRequest;

/* Start from {0}. */
typedef struct {
    char job[32];
    Words hosts;
    pid_t holder; /* the salloc that we started, or 0 */
    int tether;   /* it gives the nodes back when this is closed, as it is if we are killed */
} SlurmAllocation;

/* The node list of the allocation that we run in, or NULL. */
const char *slurm_enclosing_nodes(void);
/* Takes that allocation. */
int slurm_adopt(SlurmAllocation *allocation, Error *error);

/* The salloc command for whole nodes. */
void slurm_add_request(Words *command, const SlurmRequest *request);
/* Waits for the nodes, or for an interrupt (base/os/child.h). Call slurm_release either way. */
int slurm_allocate(SlurmAllocation *allocation, const SlurmRequest *request, Error *error);
bool slurm_is_running(const SlurmAllocation *allocation);
void slurm_release(SlurmAllocation *allocation);

#endif
