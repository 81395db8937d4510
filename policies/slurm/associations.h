/* The tree of a site's accounts and users. It has all that the cluster lists, since one who runs
 * nothing still takes a rank, and with one share each those that only the jobs name. */
#ifndef FRAGSIM_POLICIES_SLURM_ASSOCIATIONS_H
#define FRAGSIM_POLICIES_SLURM_ASSOCIATIONS_H

#include "policies/slurm/fair_tree.h"
#include "resources/limits/affiliations.h"

/* Fills an empty tree and finishes it. Gives each affiliation's user in it, in an array that the
 * caller frees; NULL when memory ran out. */
uint32_t *associations_plant(FairTree *tree, const Cluster *cluster,
                             const Affiliations *affiliations);

#endif
