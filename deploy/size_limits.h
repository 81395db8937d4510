/* How large Slurm's accounting lets one job be. A job submit plug-in cannot ask, so the script is
 * told. Unlike a simulated cluster, this heeds every limit that a wider job could break. */
#ifndef FRAGSIM_DEPLOY_SIZE_LIMITS_H
#define FRAGSIM_DEPLOY_SIZE_LIMITS_H

#include "base/io/input.h"
#include "base/names.h"
#include "resources/cluster/limits.h"

typedef enum { SIZE_NODES, SIZE_NODE_MINUTES, SIZE_MEGABYTES, SIZE_MEASURES } SizeMeasure;

typedef struct {
    int64_t most[SIZE_MEASURES]; /* or NO_LIMIT */
} SizeLimit;

typedef struct {
    Names names;
    SizeLimit *limits; /* beside the names */
    size_t capacity;
} LimitOwners;

/* Start from {0}. */
typedef struct {
    LimitOwners qos, accounts, users; /* the first two in lower case, as Slurm keeps them */
    int64_t node_megabytes;           /* the least of any node; 0 if the folder lists no nodes */
    Digest digest;
} SizeLimits;

/* From a folder of sacctmgr's printouts. `node_cpus` is a node's CPUs as Slurm counts them. Call
 * size_limits_free whether or not it fails. */
int size_limits_read(SizeLimits *limits, const char *folder, int64_t node_cpus, Text *warnings,
                     Error *error);
void size_limits_free(SizeLimits *limits);

bool size_limit_binds(const SizeLimit *limit);

#endif
