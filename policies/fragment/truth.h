/* What programs really gain from extra nodes, which no mode may know. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_TRUTH_H
#define FRAGSIM_POLICIES_FRAGMENT_TRUTH_H

#include "profiles/pair_table.h"
#include "sched/candidates.h"

typedef enum { TIMEOUTS_FASTER, TIMEOUTS_SAME } Timeouts;

typedef struct {
    double scale;           /* of the true gain K_s - 1 */
    const Profile *profile; /* NULL if it is the believed one */
    Timeouts timeouts;      /* what widening does to a job that ran into its limit */
    const PairTable *pairs; /* NULL if it is the believed table */
} Truth;

/* A speed-up whose gain is so many times as large. */
double truth_scaled(double speedup, double scale);

/* The true K_s at a width on the curve that `believed` gave. An app that the true profile
 * lacks gains nothing, and past the last width of its curve it gains no more. */
double truth_speedup(Truth truth, const Profile *believed, const Candidates *candidates,
                     int32_t cores_per_node, Width width);

/* Adds a line for the apps that the true profile lacks, and one for those whose curves in it end
 * sooner than the believed ones. */
void truth_add_warnings(Text *warnings, const Profile *truth, const char *path,
                        const Profile *believed);

/* The true table's case for one of the believed table, or CASE_NONE. */
uint32_t truth_find_case(const PairTable *truth, const PairTable *believed, uint32_t of_case);
/* The speed in the true table of such a case beside another; 1 if it lacks the pair. */
double truth_pair_speed(const PairTable *truth, uint32_t of_case, uint32_t partner);
/* Adds a line if it lacks any pairs of the believed table. */
void truth_add_pair_warning(Text *warnings, const PairTable *truth, const PairTable *believed);

#endif
