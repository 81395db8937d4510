/* The widths among which a mode chooses for a job. */
#ifndef FRAGSIM_SCHED_CANDIDATES_H
#define FRAGSIM_SCHED_CANDIDATES_H

#include "profiles/widths.h"

/* How a job's widths are counted, and what they are weighed against. */
typedef struct {
    int32_t node_size; /* a real node in those of a request: its cores if all are shared, else 1 */
    int32_t request;   /* the nodes that the job asks for unwidened */
    double real_nodes; /* that it holds then: N, or on shared nodes its cores over a node's */
} Footprint;

/* Choice 0 is N, and the others have K_s > 1, narrowest first. A transferred curve that allows very
 * many widths gives a sample of them, which holds every width that candidates_pick could want. */
typedef struct {
    JobCurve curve; /* in real nodes; all else is in those of a request */
    Footprint footprint;
    uint32_t app;
    Ranks ranks;
    int32_t cores;
    bool keeps_estimate; /* at every width, as the limit rule has it */
    double belief;       /* the share of the curve's gain that the speed-ups hold */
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
Candidates *candidates_create(JobCurve curve, Footprint footprint, WidthRule rule);

static inline Footprint footprint_on_whole_nodes(const JobCurve *curve)
{
    return (Footprint){1, curve->base_nodes, curve->base_nodes};
}

static inline int32_t candidates_real_nodes(const Candidates *candidates, int32_t nodes)
{
    int32_t size = candidates->footprint.node_size;
    return size == 1 ? nodes : (nodes - 1) / size + 1;
}

/* Takes the gain K_s - 1 of each width to be this share of the curve's. */
void candidates_believe(Candidates *candidates, double belief);
/* On any nodes within the curve: by the profile, and as believed. */
double candidates_profile_speedup(const Candidates *candidates, int32_t nodes);
double candidates_speedup(const Candidates *candidates, int32_t nodes);

/* E: K_s less the ratio of what the job holds at that width to what it holds unwidened. */
double candidates_efficiency(const Candidates *candidates, size_t choice);
bool candidates_allows(const Candidates *candidates, size_t choice, WidthRule rule);
/* The rule's choice, or 0 if it allows none. The best has the highest E, and is the narrower of
 * equals. */
size_t candidates_pick(const Candidates *candidates, WidthRule rule);

#endif
