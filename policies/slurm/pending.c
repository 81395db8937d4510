#include "policies/slurm/pending.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* From one period to the next few cohorts change places. When many do, qsort takes over. */
enum { MOST_MOVES_A_HEAD = 16 };

void pending_free(Pending *pending)
{
    free(pending->entries);
    free(pending->cohorts);
    free(pending->heads.items);
    free(pending->followers.items);
}

static bool is_older(const Entry *a, const Entry *b)
{
    return a->since < b->since || (a->since == b->since && a->request < b->request);
}

/* A job that ranks the same in two partitions tries the one that the cluster lists first. */
static bool wins_tie(const Pending *pending, Turn a, Turn b)
{
    const Entry *entries = pending->entries;
    if (entries[a.entry].request != entries[b.entry].request)
        return is_older(&entries[a.entry], &entries[b.entry]);
    return pending_traits(pending, a)->partition < pending_traits(pending, b)->partition;
}

static inline bool precedes(const Pending *pending, Turn a, Turn b)
{
    return a.rank != b.rank ? a.rank > b.rank : wins_tie(pending, a, b);
}

/* NO_ENTRY when memory ran out. */
static uint32_t cohort_for(Pending *pending, const Multifactor *priorities, const JobTraits *traits)
{
    Turns *heads = &pending->heads;
    for (size_t i = 0; i < heads->count; i++)
        if (memcmp(pending_traits(pending, heads->items[i]), traits, sizeof *traits) == 0)
            return heads->items[i].cohort;
    if (!ARRAY_RESERVE(pending->cohorts, pending->cohort_capacity, pending->cohort_count + 1) ||
        !ARRAY_RESERVE(heads->items, heads->capacity, heads->count + 1) ||
        !ARRAY_RESERVE(pending->followers.items, pending->followers.capacity, heads->count + 1))
        return NO_ENTRY;
    uint32_t id = pending->spare_cohort;
    if (id == NO_ENTRY)
        id = (uint32_t)pending->cohort_count++;
    else
        pending->spare_cohort = pending->cohorts[id].first;
    pending->cohorts[id] =
        (PendingCohort){*traits, multifactor_factors(priorities, traits), .ageless_at = TIME_NONE,
                        .first = NO_ENTRY, .last = NO_ENTRY};
    heads->items[heads->count++] = (Turn){.cohort = id};
    return id;
}

/* Makes two entries of a cohort neighbours; NO_ENTRY stands for its ends. */
static void join(Pending *pending, PendingCohort *cohort, uint32_t earlier, uint32_t later)
{
    *(earlier == NO_ENTRY ? &cohort->first : &pending->entries[earlier].next) = later;
    *(later == NO_ENTRY ? &cohort->last : &pending->entries[later].previous) = earlier;
}

static void insert(Pending *pending, uint32_t id)
{
    const Entry *entries = pending->entries;
    PendingCohort *cohort = &pending->cohorts[entries[id].cohort];
    uint32_t later = NO_ENTRY;
    uint32_t earlier = cohort->last;
    while (earlier != NO_ENTRY && is_older(&entries[id], &entries[earlier])) {
        later = earlier;
        earlier = entries[earlier].previous;
    }
    join(pending, cohort, earlier, id);
    join(pending, cohort, id, later);
}

uint32_t pending_add(Pending *pending, const Multifactor *priorities, const JobTraits *traits,
                     Entry entry)
{
    if (pending->entry_count == NO_ENTRY ||
        !ARRAY_RESERVE(pending->entries, pending->entry_capacity, pending->entry_count + 1) ||
        (entry.cohort = cohort_for(pending, priorities, traits)) == NO_ENTRY)
        return NO_ENTRY;
    Entry *entries = pending->entries;
    uint32_t id = pending->spare_entry;
    if (id == NO_ENTRY)
        id = (uint32_t)pending->entry_count++;
    else
        pending->spare_entry = entries[id].next;
    entries[id] = entry;
    entries[id].twin = entry.twin == NO_ENTRY ? id : entries[entry.twin].twin;
    if (entry.twin != NO_ENTRY)
        entries[entry.twin].twin = id;
    insert(pending, id);
    pending->sorted_at = TIME_NONE;
    return id;
}

void pending_remove(Pending *pending, uint32_t entry)
{
    uint32_t id = entry;
    do {
        Entry *gone = &pending->entries[id];
        join(pending, &pending->cohorts[gone->cohort], gone->previous, gone->next);
        gone->next = pending->spare_entry;
        pending->spare_entry = id;
        id = gone->twin;
    } while (id != entry);
    pending->sorted_at = TIME_NONE;
}

static inline Turn turn_of(const Pending *pending, const Multifactor *priorities, uint32_t cohort,
                           uint32_t entry)
{
    const PendingCohort *its = &pending->cohorts[cohort];
    return (Turn){multifactor_rank(priorities, its->factors.tier, its->ageless,
                                   pending->entries[entry].since),
                  entry, cohort};
}

/* Drops the cohorts that are empty. */
static void rank_heads(Pending *pending, const Multifactor *priorities)
{
    Turns *heads = &pending->heads;
    size_t kept = 0;
    for (size_t i = 0; i < heads->count; i++) {
        uint32_t id = heads->items[i].cohort;
        PendingCohort *cohort = &pending->cohorts[id];
        if (cohort->first == NO_ENTRY) {
            cohort->first = pending->spare_cohort;
            pending->spare_cohort = id;
            continue;
        }
        if (cohort->ageless_at != priorities->now)
            cohort->ageless = multifactor_ageless(priorities, cohort->factors);
        cohort->ageless_at = priorities->now;
        heads->items[kept++] = turn_of(pending, priorities, id, cohort->first);
    }
    heads->count = kept;
}

static int by_order(const void *a, const void *b, void *pending)
{
    return precedes(pending, *(const Turn *)a, *(const Turn *)b) ? -1 : 1;
}

static void sort_heads(Pending *pending)
{
    Turn *heads = pending->heads.items;
    size_t count = pending->heads.count;
    size_t moves = 0;
    for (size_t i = 1; i < count && moves <= MOST_MOVES_A_HEAD * count; i++) {
        Turn turn = heads[i];
        size_t hole = i;
        for (; hole && precedes(pending, turn, heads[hole - 1]); hole--)
            heads[hole] = heads[hole - 1];
        heads[hole] = turn;
        moves += i - hole;
    }
    if (moves > MOST_MOVES_A_HEAD * count)
        qsort_r(heads, count, sizeof *heads, by_order, pending);
}

void pending_begin_walk(Pending *pending, const Multifactor *priorities)
{
    if (pending->sorted_at != priorities->now) {
        rank_heads(pending, priorities);
        sort_heads(pending);
    }
    pending->sorted_at = priorities->now;
    pending->next_head = pending->followers.count = 0;
    pending_leave_cohort(pending);
}

static void rise(Pending *pending, size_t hole, Turn turn)
{
    Turn *heap = pending->followers.items;
    for (; hole && precedes(pending, turn, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = turn;
}

static Turn pop_follower(Pending *pending)
{
    Turn *heap = pending->followers.items;
    Turn first = heap[0];
    size_t count = --pending->followers.count;
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && precedes(pending, heap[child + 1], heap[child]);
        heap[hole] = heap[child];
    }
    rise(pending, hole, heap[count]);
    return first;
}

bool pending_next(Pending *pending, const Multifactor *priorities, Turn *turn)
{
    Turns *followers = &pending->followers;
    Turn last = pending->last;
    uint32_t next = last.entry == NO_ENTRY ? NO_ENTRY : pending->entries[last.entry].next;
    bool has_head = pending->next_head < pending->heads.count;
    if (next != NO_ENTRY)
        rise(pending, followers->count++, turn_of(pending, priorities, last.cohort, next));
    if (followers->count && (!has_head || precedes(pending, *followers->items,
                                                   pending->heads.items[pending->next_head])))
        *turn = pop_follower(pending);
    else if (has_head)
        *turn = pending->heads.items[pending->next_head++];
    else
        return false;
    pending->last = *turn;
    return true;
}
