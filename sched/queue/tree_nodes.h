/* How a QueueTree is laid out, for its own files. */
#ifndef FRAGSIM_SCHED_QUEUE_TREE_NODES_H
#define FRAGSIM_SCHED_QUEUE_TREE_NODES_H

#include "resources/gap.h"
#include "sched/job_table.h"
#include "sched/queue/tree_orders.h"
#include "sched/usage.h"

typedef uint32_t Link; /* a place in `nodes`; 0 is none */

typedef struct {
    JobRange own, all;
    Link child[2];
} TreeNode;

enum { OCTAVES = 16 };

/* The shortest estimate among the jobs of at most each octave of widths. Where jobs are sorted by
 * user, nearly every subtree has a narrow one and a short one, and only this shows that none is
 * both. Rounding to floats keeps the order of estimates, and lets one instruction take four minima.
 */
typedef struct {
    float shortest[OCTAVES];
} Frontier;

/* For the orders that have a `score`. Those that are fixed have a job's own, and the first below.
 */
typedef struct {
    JobSpread spread;
    double own[TREE_ORDERS];
    Priority first[TREE_ORDERS];
} Scores;

typedef struct {
    Link link;
    Link moving; /* a user's jobs, while their key is renewed */
} ClassRoot;

struct QueueTree {
    const JobTable *table;
    Usages *usages;
    TreeNode *nodes;
    Frontier *frontiers; /* beside them, if there are usages */
    Scores *scores;      /* beside them, if an order has a `score` */
    TreeOrders orders;
    const uint8_t *classes;
    size_t class_count; /* that have been used */
    ClassRoot *roots;
    size_t root_capacity;
    Link used;
    Link spare; /* a list of nodes to use again, through child[0] */
};

static inline bool keeps_scores(const QueueTree *tree, size_t slot)
{
    return tree->orders.items[slot] && tree->orders.items[slot]->is_fixed;
}

static inline int octave_of(int32_t nodes)
{
    return MIN(31 - __builtin_clz((uint32_t)nodes), OCTAVES - 1);
}

#endif
