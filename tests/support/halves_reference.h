/* Co-scheduling as plainly as docs/coscheduling.md has it, node by node, and random cases for it.
 */
#ifndef FRAGSIM_TESTS_SUPPORT_HALVES_REFERENCE_H
#define FRAGSIM_TESTS_SUPPORT_HALVES_REFERENCE_H

#include "tests/support/sites.h"

enum { PROGRAMS = 4, MOST_HALVED_NODES = 16 };

/* The tests' own account of a pair table. Its programs are p0 to p3; p4 is not in it. */
typedef struct {
    double beside[PROGRAMS + 1][PROGRAMS + 1]; /* 0 if the two never share */
} TestPairs;

/* Its speeds are exact in binary, so that two programs round an end alike. */
void random_pairs(TestPairs *pairs, PairTable *table, Random *random, int32_t cores_per_node);
/* 0 for a program that has no partner. */
double best_pair(const TestPairs *pairs, int32_t program);
int32_t program_of(const Schedule *schedule, size_t request);

typedef struct {
    const TestPairs *pairs;
    int32_t depth; /* of the reservations; -1 for FCFS, and 0 is first fit */
    /* Each job is reserved compact, and takes halves with this much more time if they fit. With 0
     * it is `--pairing first`. */
    double stretch;
} HalvesRules;

typedef struct {
    Time start, end;
    bool halved;
} HalvesResult;

/* For each request, in order of arrival on counted nodes. The caller frees them. */
HalvesResult *halves_reference(const Schedule *schedule, HalvesRules rules);

#endif
