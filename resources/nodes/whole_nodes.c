#include "resources/nodes/whole_nodes.h"

#include <stdlib.h>

bool whole_nodes_init(WholeNodes *whole, int32_t count)
{
    *whole = (WholeNodes){.notes = calloc((size_t)count, sizeof(NodeNote))};
    if (!whole->notes || !bitset_init(&whole->idle, count))
        return false;
    bitset_add(&whole->idle, 0, count);
    return true;
}

void whole_nodes_free(WholeNodes *whole)
{
    bitset_free(&whole->idle);
    free(whole->notes);
    whole->notes = NULL;
}

/* Keeps the lowest `*most` bits at most, and lowers that count by those kept. */
static uint64_t lowest_bits(uint64_t bits, int32_t *most)
{
    uint64_t rest = bits;
    if (*most >= 64) {
        *most -= __builtin_popcountll(bits);
        return bits;
    }
    for (; rest && *most; --*most)
        rest &= rest - 1;
    return bits ^ rest;
}

int32_t whole_nodes_take(WholeNodes *whole, NodeRange range, int32_t most, uint32_t holder,
                         NodeChain *chain)
{
    int32_t left = most;
    for (int32_t node = range.first;
         left && node < range.end && (node = bitset_next(&whole->idle, node)) < range.end;
         node = (node | 63) + 1) {
        uint64_t nodes = lowest_bits(bitset_word_within(&whole->idle, node, range.end), &left);
        bitset_remove_word(&whole->idle, node / 64, nodes);
        whole->notes[node] = (NodeNote){nodes, holder, 0};
        *(chain->last ? &whole->notes[chain->last - 1].next : &chain->first) = node + 1;
        chain->last = node + 1;
    }
    return most - left;
}

void whole_nodes_give_back(WholeNodes *whole, NodeChain *chain)
{
    for (int32_t link = chain->first; link; link = whole->notes[link - 1].next) {
        bitset_add_word(&whole->idle, (link - 1) / 64, whole->notes[link - 1].nodes);
        whole->notes[link - 1].nodes = 0;
    }
    *chain = (NodeChain){0};
}

uint32_t whole_nodes_holder(const WholeNodes *whole, int32_t node)
{
    const NodeNote *note = &whole->notes[node];
    while (!(note->nodes >> node % 64 & 1))
        note--;
    return note->holder;
}
