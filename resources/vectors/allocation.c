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
        free(allocations->made);
    }
    allocations->spare = NULL;
}

void allocation_merge(Allocations *allocations, Allocation *allocation, const Allocation *more)
{
    for (const Share *share = more->shares; share < more->shares + more->count; share++)
        allocation_add(allocations, allocation, share->counter, share->amount);
}
