#include "policies/slurm/fair_tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* After so many half-lives the weights are scaled down, long before they could overflow. */
enum { MOST_DOUBLINGS = 256, ALL_EXPONENTS = 4096 };
/* Rates are sums that are taken apart again, so what is left of them may not be exactly 0. */
#define NO_RATE 1e-6

uint32_t fair_tree_add(FairTree *tree, uint32_t parent, int64_t shares, bool is_user)
{
    if (!ARRAY_RESERVE(tree->nodes, tree->capacity, tree->count + 2))
        return TREE_ROOT;
    if (!tree->count)
        tree->nodes[tree->count++] = (ShareNode){0};
    tree->nodes[parent].child_count++;
    tree->nodes[tree->count] = (ShareNode){parent, .users = is_user, .shares = shares};
    return (uint32_t)tree->count++;
}

/* The inverse of Slurm's Level FS, but for a factor that all siblings share. It keeps seven digits,
 * so that usages that are equal on paper tie. */
static double level_of(double usage, int64_t shares)
{
    const uint64_t dropped = (UINT64_C(1) << 28) - 1;
    double level = shares ? usage / (double)shares : INFINITY;
    uint64_t bits;
    memcpy(&bits, &level, sizeof bits);
    bits = (bits + dropped / 2) & ~dropped;
    memcpy(&level, &bits, sizeof bits);
    return level;
}

/* Gives a node a new level, and moves it to its place among its siblings. */
static void move(FairTree *tree, uint32_t id, double level)
{
    ShareNode *node = &tree->nodes[id];
    Sibling *first = tree->siblings + tree->nodes[node->parent].first_child;
    Sibling *last = first + tree->nodes[node->parent].child_count - 1;
    Sibling *place = tree->siblings + node->position;
    uint32_t before = place->users_before;
    for (; place < last && place[1].level < level; place++) {
        *place = (Sibling){place[1].level, place[1].node, before};
        tree->nodes[place->node].position--;
        before += tree->nodes[place->node].users;
    }
    for (; place > first && place[-1].level > level; place--) {
        before = place[-1].users_before;
        *place = (Sibling){place[-1].level, place[-1].node, before + node->users};
        tree->nodes[place->node].position++;
    }
    *place = (Sibling){level, id, before};
    node->position = (uint32_t)(place - tree->siblings);
}

/* Puts it last among the siblings that its parent has so far. */
static void seat(FairTree *tree, uint32_t id)
{
    ShareNode *node = &tree->nodes[id];
    ShareNode *parent = &tree->nodes[node->parent];
    uint32_t before = 0;
    node->position = parent->first_child + parent->child_count++;
    if (node->position > parent->first_child) {
        const Sibling *previous = &tree->siblings[node->position - 1];
        before = previous->users_before + tree->nodes[previous->node].users;
    }
    tree->siblings[node->position] = (Sibling){0, id, before};
    move(tree, id, level_of(0, node->shares));
}

bool fair_tree_finish(FairTree *tree)
{
    uint32_t seats = 0;
    if (!(tree->siblings = calloc(tree->count + 1, sizeof *tree->siblings)) ||
        !(tree->active = calloc(tree->count + 1, sizeof *tree->active)))
        return false;
    for (size_t id = tree->count; id-- > 0;) {
        ShareNode *node = &tree->nodes[id];
        node->first_child = seats;
        seats += node->child_count;
        node->child_count = 0;
        if (id != TREE_ROOT)
            tree->nodes[node->parent].users += node->users;
    }
    for (uint32_t id = TREE_ROOT + 1; id < tree->count; id++)
        seat(tree, id);
    return true;
}

void fair_tree_free(FairTree *tree)
{
    free(tree->nodes);
    free(tree->siblings);
    free(tree->active);
    *tree = (FairTree){0};
}

/* By a power of two, which changes no order. */
static void scale_down(FairTree *tree, int64_t halvings)
{
    int exponent = -(int)MIN(halvings, ALL_EXPONENTS);
    tree->origin += halvings * tree->half_life;
    for (size_t i = 0; i < tree->count; i++) {
        tree->nodes[i].usage = ldexp(tree->nodes[i].usage, exponent);
        tree->nodes[i].clock = ldexp(tree->nodes[i].clock, exponent);
        tree->siblings[i].level = ldexp(tree->siblings[i].level, exponent);
    }
}

/* The integral of the weights up to now, but for a constant factor. */
static double weighted_clock(FairTree *tree, Time now)
{
    if (!tree->half_life)
        return (double)now;
    if ((now - tree->origin) / MOST_DOUBLINGS > tree->half_life)
        scale_down(tree, (now - tree->origin) / tree->half_life);
    return exp2((double)(now - tree->origin) / (double)tree->half_life);
}

static double usage_at(const ShareNode *node, double clock)
{
    return node->usage + node->rate * (clock - node->clock);
}

void fair_tree_charge(FairTree *tree, uint32_t user, double rate, Time now)
{
    double clock = weighted_clock(tree, now);
    for (uint32_t id = user; id != TREE_ROOT; id = tree->nodes[id].parent) {
        ShareNode *node = &tree->nodes[id];
        node->usage = usage_at(node, clock);
        node->clock = clock;
        node->rate = node->rate + rate < NO_RATE ? 0 : node->rate + rate;
        if (!node->is_active)
            tree->active[tree->active_count++] = id;
        node->is_active = true;
    }
}

void fair_tree_update(FairTree *tree, Time now)
{
    double clock = weighted_clock(tree, now);
    size_t kept = 0;
    for (size_t i = 0; i < tree->active_count; i++) {
        uint32_t id = tree->active[i];
        ShareNode *node = &tree->nodes[id];
        move(tree, id, level_of(usage_at(node, clock), node->shares));
        node->is_active = node->rate > 0;
        tree->active[kept] = id;
        kept += node->is_active;
    }
    tree->active_count = kept;
}

static const Sibling *first_of_tie(const Sibling *first, const Sibling *sibling)
{
    if (sibling == first || sibling[-1].level != sibling->level)
        return sibling;
    while (first < sibling) {
        const Sibling *middle = first + (sibling - first) / 2;
        if (middle->level < sibling->level)
            first = middle + 1;
        else
            sibling = middle;
    }
    return sibling;
}

double fair_tree_factor(const FairTree *tree, uint32_t user)
{
    const ShareNode *nodes = tree->nodes;
    uint32_t rank = nodes[TREE_ROOT].users;
    for (uint32_t id = user; id != TREE_ROOT; id = nodes[id].parent)
        rank -= first_of_tie(tree->siblings + nodes[nodes[id].parent].first_child,
                             tree->siblings + nodes[id].position)
                    ->users_before;
    return (double)rank / nodes[TREE_ROOT].users;
}
