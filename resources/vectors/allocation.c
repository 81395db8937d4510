#include "resources/vectors/allocation.h"

#include <stdlib.h>

#include "base/memory.h"

bool allocation_grow(Allocations *allocations, Allocation *allocation)
{
    bool grown = ARRAY_RESERVE(allocation->shares, allocation->capacity,
                               allocation->count + COUNTER_FIRST_LICENCE);
    allocations->failed |= !grown;
    return grown;
}

Allocation *allocations_take(Allocations *allocations)
{
    Allocation *allocation = allocations->spare;
    if (allocation) {
        allocations->spare = allocation->next_spare;
    } else if ((allocation = calloc(1, sizeof *allocation))) {
        allocation->next_made = allocations->made;
        allocations->made = allocation;
    }
    allocations->failed |= !allocation;
    if (!allocation || (!allocation->capacity && !allocation_grow(allocations, allocation)))
        return NULL;
    allocation_clear(allocation);
    return allocation;
}

void allocations_free(Allocations *allocations)
{
    for (Allocation *next; allocations->made; allocations->made = next) {
        next = allocations->made->next_made;
        free(allocations->made->shares);
        free(allocations->made->pieces);
        free(allocations->made);
    }
    allocations->spare = NULL;
}

void allocation_merge(Allocations *allocations, Allocation *allocation, const Allocation *more)
{
    for (const Share *share = more->shares; share < more->shares + more->count; share++)
        allocation_add(allocations, allocation, share->counter, share->amount);
    for (size_t i = 0; i < more->piece_count; i++)
        allocation_add_piece(allocations, allocation, more->pools, more->pieces[i]);
    if (more->locked.count)
        allocation->locked = more->locked;
}

void allocation_add_piece(Allocations *allocations, Allocation *allocation, const Pools *pools,
                          Piece piece)
{
    allocation->pools = pools;
    if (ARRAY_RESERVE(allocation->pieces, allocation->piece_capacity, allocation->piece_count + 1))
        allocation->pieces[allocation->piece_count++] = piece;
    else
        allocations->failed = true;
}

/* Four at a time, which the compiler makes a few vector instructions. */
static inline void add_to_range(int64_t *row, NodeRange nodes, int64_t amount)
{
    int64_t *at = row + nodes.first;
    for (; at + 4 <= row + nodes.end; at += 4)
        for (size_t i = 0; i < 4; i++)
            at[i] += amount;
    for (; at < row + nodes.end; at++)
        *at += amount;
}

void allocation_apply_pieces(const Allocation *allocation, int64_t *levels, int64_t sign)
{
    int64_t *own = levels + allocation->pools->first_counter;
    size_t row = allocation->pools->row;
    for (size_t i = 0; i < allocation->piece_count; i++) {
        Piece piece = allocation->pieces[i];
        add_to_range(own, piece.nodes, sign * piece.cores);
        if (row && piece.gpus)
            add_to_range(own + OWN_GPUS * row, piece.nodes, sign * piece.gpus);
        if (row && piece.memory)
            add_to_range(own + OWN_MEMORY * row, piece.nodes, sign * piece.memory);
    }
    for (size_t kind = 0; kind < allocation->locked.count; kind++) {
        Share need = allocation->locked.items[kind];
        for (size_t i = 0; i < allocation->piece_count; i++)
            add_to_range(own + own_licence_row(allocation->pools, need.counter),
                         allocation->pieces[i].nodes, sign * need.amount);
    }
}

static inline void lower_range(int64_t *least, const int64_t *levels, size_t row, NodeRange nodes)
{
    for (size_t at = row + (size_t)nodes.first; at < row + (size_t)nodes.end; at++)
        least[at] = MIN(least[at], levels[at]);
}

void allocation_lower(const Allocation *allocation, int64_t *least, const int64_t *levels,
                      bool skips_nodes)
{
    const Pools *pools = allocation->pools;
    for (size_t i = 0; i < allocation->count; i++) {
        size_t counter = allocation->shares[i].counter;
        least[counter] = MIN(least[counter], levels[counter]);
    }
    for (size_t i = 0; !skips_nodes && i < allocation->piece_count; i++) {
        NodeRange nodes = allocation->pieces[i].nodes;
        for (size_t kind = 0; kind < (pools->row ? OWN_KINDS : 1); kind++)
            lower_range(least, levels, pools->first_counter + kind * pools->row, nodes);
        for (size_t kind = 0; kind < allocation->locked.count; kind++)
            lower_range(least, levels,
                        pools->first_counter +
                            own_licence_row(pools, allocation->locked.items[kind].counter),
                        nodes);
    }
}
