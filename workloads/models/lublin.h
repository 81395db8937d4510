/* The model of Lublin and Feitelson, "The Workload on Parallel Supercomputers: Modeling the
 * Characteristics of Rigid Jobs" (JPDC 63(11), 2003), with a target load and users' estimates. */
#ifndef FRAGSIM_WORKLOADS_MODELS_LUBLIN_H
#define FRAGSIM_WORKLOADS_MODELS_LUBLIN_H

#include "base/options/option.h"
#include "workloads/workload.h"

enum { LUBLIN_NODES = 128 }; /* the machine that the published parameters are for */

enum { LUBLIN_WHOLE, LUBLIN_BATCH, LUBLIN_INTERACTIVE, LUBLIN_BOTH };
enum { LUBLIN_CYCLE_DAILY, LUBLIN_CYCLE_NONE };
enum { LUBLIN_ESTIMATES_MODEL, LUBLIN_ESTIMATES_EXACT };

typedef struct {
    int64_t jobs;
    int64_t nodes, cores_per_node; /* 0 until given or settled */
    double load;                   /* 0 for the model's own */
    int64_t streams, cycle, estimates;
    Time max_estimate;
} LublinSettings;

extern const Option lublin_options[];
/* The same without --jobs, for a command line that has the mix's. */
#define lublin_own_options (lublin_options + 1)

/* Completes the machine, and refuses one whose widest job would have too many cores. */
int lublin_settle(LublinSettings *settings, Error *error);
/* Fills an empty workload; threads may share the settings, which must have been settled. Call
 * workload_free whether or not it fails. */
int lublin_draw(const LublinSettings *settings, int64_t seed, Workload *workload, Error *error);

#endif
