/* What a job or an outage takes of each resource counter. */
#ifndef FRAGSIM_RESOURCES_VECTORS_ALLOCATION_H
#define FRAGSIM_RESOURCES_VECTORS_ALLOCATION_H

#include <string.h>

#include "resources/cluster/pools.h"
#include "resources/request.h"

/* What a job has of nodes that are shared. */
typedef enum { CLAIM_OTHER, CLAIM_FLOATING_CORES, CLAIM_NAMED_CORES, CLAIM_WHOLE_NODES } Claim;

struct Allocation {
    Share *shares; /* the first are those of COUNTER_CORES and COUNTER_GPUS */
    size_t count, capacity;
    /* Where each node has counters, what it takes of those: */
    Piece *pieces;
    size_t piece_count, piece_capacity;
    const Pools *pools;
    NodeLicences locked; /* on each node of the pieces */
    /* Of the demand that it meets: */
    int32_t cores_asked;  /* INT32_MAX at most */
    bool asks_only_cores; /* and has no partitions to mind */
    uint8_t claim;        /* a Claim */
    uint16_t partition;   /* in which it is met, where they differ */
    RequestId request;    /* for which it is booked, if it lies ahead */
    Allocation *next_spare, *next_made;
};

/* Allocations are used again, so that starts soon call no malloc. Start from {0}. Like a Text, it
 * notes when memory runs out, so that writers need not test each addition. */
typedef struct {
    Allocation *spare, *made;
    bool failed;
} Allocations;

/* An empty one; NULL when memory ran out. */
Allocation *allocations_take(Allocations *allocations);
void allocations_free(Allocations *allocations);
bool allocation_grow(Allocations *allocations, Allocation *allocation);
void allocation_add_piece(Allocations *allocations, Allocation *allocation, const Pools *pools,
                          Piece piece);
void allocation_apply_pieces(const Allocation *allocation, int64_t *levels, int64_t sign);
/* Lowers `least` to `levels` in each counter of which it takes some. */
void allocation_lower(const Allocation *allocation, int64_t *least, const int64_t *levels,
                      bool skips_nodes);
/* Adds all that another takes. */
void allocation_merge(Allocations *allocations, Allocation *allocation, const Allocation *more);

static inline void allocations_return(Allocations *allocations, Allocation *allocation)
{
    allocation->next_spare = allocations->spare;
    allocations->spare = allocation;
}

static inline void allocation_clear(Allocation *allocation)
{
    allocation->shares[COUNTER_CORES] = (Share){COUNTER_CORES, 0};
    allocation->shares[COUNTER_GPUS] = (Share){COUNTER_GPUS, 0};
    allocation->count = COUNTER_FIRST_LICENCE;
    allocation->piece_count = 0;
    allocation->locked.count = 0;
    allocation->claim = CLAIM_OTHER;
}

static inline void allocation_add(Allocations *allocations, Allocation *allocation, size_t counter,
                                  int64_t amount)
{
    if (counter < COUNTER_FIRST_LICENCE)
        allocation->shares[counter].amount += amount;
    else if (allocation->count < allocation->capacity || allocation_grow(allocations, allocation))
        allocation->shares[allocation->count++] = (Share){counter, amount};
}

static inline int64_t allocation_cores(const Allocation *allocation)
{
    return allocation->shares[COUNTER_CORES].amount;
}

/* Leaves the counters of the nodes alone. */
static inline void allocation_apply_shares(const Allocation *allocation, int64_t *levels,
                                           int64_t sign)
{
    const Share *shares = allocation->shares;
    levels[COUNTER_CORES] += sign * shares[COUNTER_CORES].amount;
    levels[COUNTER_GPUS] += sign * shares[COUNTER_GPUS].amount;
    for (size_t i = COUNTER_FIRST_LICENCE, count = allocation->count; i < count; i++)
        levels[shares[i].counter] += sign * shares[i].amount;
}

/* Gives it to the counters, or with a sign of -1 takes it from them. */
static inline void allocation_apply(const Allocation *allocation, int64_t *levels, int64_t sign)
{
    allocation_apply_shares(allocation, levels, sign);
    if (allocation->piece_count)
        allocation_apply_pieces(allocation, levels, sign);
}

static inline bool allocations_are_equal(const Allocation *a, const Allocation *b)
{
    bool is_equal =
        a->count == b->count && a->piece_count == b->piece_count &&
        (!a->piece_count || !memcmp(a->pieces, b->pieces, a->piece_count * sizeof(Piece)));
    for (size_t i = 0; is_equal && i < a->count; i++)
        is_equal = (a->shares[i].counter == b->shares[i].counter) &
                   (a->shares[i].amount == b->shares[i].amount);
    return is_equal;
}

#endif
