/* Slurm's Fair Tree: it ranks the users so that all those of an account come before all those of a
 * sibling account that has used more for its shares. A user here is one of Slurm's associations.
 *
 * All usage decays alike, and only ratios matter. So nothing is decayed; later usage weighs more
 * instead. An update then moves only those who have run since the last. */
#ifndef FRAGSIM_POLICIES_SLURM_FAIR_TREE_H
#define FRAGSIM_POLICIES_SLURM_FAIR_TREE_H

#include "base/types.h"

enum { TREE_ROOT };

typedef struct {
    uint32_t parent;
    uint32_t first_child, child_count; /* in `siblings` */
    uint32_t position;                 /* likewise */
    uint32_t users;                    /* it, or all below it */
    bool is_active;
    int64_t shares;
    double rate;         /* at which it is charged now */
    double usage, clock; /* as of its last change, and the weighted clock then */
} ShareNode;

/* The children of a node lie together, the least usage for a share first. */
typedef struct {
    double level;
    uint32_t node, users_before;
} Sibling;

/* Start from {0}, with the half-life: 0 if usage never decays. */
typedef struct {
    Time half_life;
    Time origin; /* when usage weighs 1 */
    ShareNode *nodes;
    size_t count, capacity;
    Sibling *siblings;
    uint32_t *active; /* charged since the last update */
    size_t active_count;
} FairTree;

/* Adds an account or a user below an earlier node, and gives its number; TREE_ROOT when memory ran
 * out. */
uint32_t fair_tree_add(FairTree *tree, uint32_t parent, int64_t shares, bool is_user);
/* After the last of those. False when memory ran out. */
bool fair_tree_finish(FairTree *tree);
void fair_tree_free(FairTree *tree);

/* The times that these two are given must never go back. */

/* From now on a user is charged so much more a second, or less. */
void fair_tree_charge(FairTree *tree, uint32_t user, double rate, Time now);
/* Ranks the users by their usage up to now. */
void fair_tree_update(FairTree *tree, Time now);

/* As of the last update: the user's rank over the number of users, and so 1 for the first. Siblings
 * that tie begin at the same rank. */
double fair_tree_factor(const FairTree *tree, uint32_t user);

#endif
