#include "policies/slurm/associations.h"

#include <stdlib.h>

#include "base/interner.h"

/* The cluster's accounts are the first nodes below the root, and its members the next. */
static uint32_t account_node(uint32_t account)
{
    return account == NAME_NONE ? TREE_ROOT : account + 1;
}

static bool add_listed(FairTree *tree, const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->account_names.count; i++)
        if (!fair_tree_add(tree, account_node(cluster->accounts[i].parent),
                           cluster->accounts[i].shares, false))
            return false;
    for (size_t i = 0; i < cluster->member_count; i++)
        if (!fair_tree_add(tree, account_node(cluster->members[i].account),
                           cluster->members[i].shares, true))
            return false;
    return true;
}

typedef struct {
    uint32_t parent, name, is_user;
} Unlisted;

/* These follow the listed nodes, in the order in which they are met. TREE_ROOT when memory ran out.
 */
static uint32_t unlisted_node(FairTree *tree, Interner *known, Unlisted key, uint32_t first)
{
    size_t count = known->count;
    uint32_t number = interner_add(known, &key);
    if (number == INTERNER_FAILED)
        return TREE_ROOT;
    return number < count ? first + number : fair_tree_add(tree, key.parent, 1, key.is_user);
}

static uint32_t user_node(FairTree *tree, Interner *known, const Cluster *cluster,
                          const Affiliation *own)
{
    uint32_t first_member = (uint32_t)cluster->account_names.count + 1;
    uint32_t first_unlisted = first_member + (uint32_t)cluster->member_count;
    uint32_t parent = account_node(own->account);
    if (own->member != NAME_NONE)
        return first_member + own->member;
    if (own->account == NAME_NONE && own->account_key != NAME_NONE &&
        !(parent = unlisted_node(tree, known, (Unlisted){TREE_ROOT, own->account_key, false},
                                 first_unlisted)))
        return TREE_ROOT;
    return unlisted_node(tree, known, (Unlisted){parent, own->user_key, true}, first_unlisted);
}

uint32_t *associations_plant(FairTree *tree, const Cluster *cluster,
                             const Affiliations *affiliations)
{
    Interner known = {.key_size = sizeof(Unlisted)};
    uint32_t *users = calloc(affiliations->count + 1, sizeof *users);
    bool whole = users && add_listed(tree, cluster);
    for (size_t i = 0; whole && i < affiliations->count; i++)
        whole = (users[i] = user_node(tree, &known, cluster, &affiliations->items[i]));
    interner_free(&known);
    if (whole && fair_tree_finish(tree))
        return users;
    free(users);
    return NULL;
}
