/* The nodes that are idle, and those that jobs have to themselves.
 *
 * Nodes are taken and given back a word of the set at a time, so a wide job costs the same however
 * scattered its nodes are. What a job has of one word is noted at the lowest node of it, which is
 * the job's alone; so the notes need no memory of their own, and a node's holder is among 64 of
 * them. */
#ifndef FRAGSIM_RESOURCES_NODES_WHOLE_NODES_H
#define FRAGSIM_RESOURCES_NODES_WHOLE_NODES_H

#include "resources/cluster/pools.h"
#include "resources/nodes/bitset.h"

/* The first and the last note of a job, as node + 1. Start from {0}. */
typedef struct {
    int32_t first, last;
} NodeChain;

typedef struct {
    uint64_t nodes; /* the bits of the word; 0 if this is no note */
    uint32_t holder;
    int32_t next; /* as in a NodeChain */
} NodeNote;

typedef struct {
    BitSet idle;
    NodeNote *notes; /* by node */
} WholeNodes;

/* All are idle. False when memory ran out; call whole_nodes_free either way. */
bool whole_nodes_init(WholeNodes *whole, int32_t count);
void whole_nodes_free(WholeNodes *whole);

/* Takes the lowest idle nodes of a range, so many at most, and gives their number. */
int32_t whole_nodes_take(WholeNodes *whole, NodeRange range, int32_t most, uint32_t holder,
                         NodeChain *chain);
void whole_nodes_give_back(WholeNodes *whole, NodeChain *chain);

/* Of a node that is in some chain. */
uint32_t whole_nodes_holder(const WholeNodes *whole, int32_t node);

#endif
