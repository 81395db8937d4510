/* The widths among which a mode chooses for a job. */
#ifndef FRAGSIM_SCHED_CANDIDATES_H
#define FRAGSIM_SCHED_CANDIDATES_H

#include "profiles/widths.h"

/* Choice 0 is N, and the others have K_s > 1, narrowest first. A transferred curve that allows very
 * many widths gives a sample of them, which holds every width that candidates_pick could want. */
typedef struct {
    JobCurve curve;
    uint32_t app;
    int32_t cores, most_nodes; /* the second as the job's partitions and limits have it */
    bool keeps_estimate;       /* at every width, as the limit rule has it */
    double belief;             /* the share of the curve's gain that the speed-ups hold */
    size_t count;
    Width widths[];
} Candidates;

typedef enum { PICK_BEST, PICK_NARROWEST, PICK_WIDEST } Pick;

/* Among the widths of at most `most_nodes` with E > `least_efficiency`. */
typedef struct {
    Pick pick;
    double least_efficiency;
    int32_t most_nodes;
} WidthRule;

/* NULL when memory ran out; else the caller frees it. */
Candidates *candidates_create(JobCurve curve, WidthRule rule);

/* Takes the gain K_s - 1 of each width to be this share of the curve's. */
void candidates_believe(Candidates *candidates, double belief);
/* As believed, on any nodes within the curve. */
double candidates_speedup(const Candidates *candidates, int32_t nodes);

double candidates_efficiency(const Candidates *candidates, size_t choice);
bool candidates_allows(const Candidates *candidates, size_t choice, WidthRule rule);
/* The rule's choice, or 0 if it allows none. The best has the highest E, and is the narrower of
 * equals. */
size_t candidates_pick(const Candidates *candidates, WidthRule rule);

#endif
