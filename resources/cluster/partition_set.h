/* Some of a cluster's partitions. One that declares none has partition 0, with all its nodes. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_PARTITION_SET_H
#define FRAGSIM_RESOURCES_CLUSTER_PARTITION_SET_H

#include "resources/cluster/cluster.h"

enum { PARTITION_WORDS = MOST_PARTITIONS / 64, NO_PARTITION = MOST_PARTITIONS };

typedef struct {
    uint64_t words[PARTITION_WORDS];
} PartitionSet;

#define NO_PARTITIONS ((PartitionSet){{0}})

static inline bool partition_set_has(const PartitionSet *set, size_t partition)
{
    return set->words[partition / 64] >> partition % 64 & 1;
}

static inline void partition_set_add(PartitionSet *set, size_t partition)
{
    set->words[partition / 64] |= UINT64_C(1) << partition % 64;
}

static inline void partition_set_remove(PartitionSet *set, size_t partition)
{
    set->words[partition / 64] &= ~(UINT64_C(1) << partition % 64);
}

static inline PartitionSet partition_set_of(size_t partition)
{
    PartitionSet set = NO_PARTITIONS;
    partition_set_add(&set, partition);
    return set;
}

static inline void partition_set_add_all(PartitionSet *set, const PartitionSet *more)
{
    for (size_t i = 0; i < PARTITION_WORDS; i++)
        set->words[i] |= more->words[i];
}

static inline PartitionSet partition_set_without(PartitionSet set, const PartitionSet *less)
{
    for (size_t i = 0; i < PARTITION_WORDS; i++)
        set.words[i] &= ~less->words[i];
    return set;
}

static inline bool partition_sets_meet(const PartitionSet *a, const PartitionSet *b)
{
    uint64_t both = 0;
    for (size_t i = 0; i < PARTITION_WORDS; i++)
        both |= a->words[i] & b->words[i];
    return both;
}

static inline bool partition_set_is_empty(PartitionSet set)
{
    return !partition_sets_meet(&set, &set);
}

static inline bool partition_sets_are_equal(const PartitionSet *a, const PartitionSet *b)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < PARTITION_WORDS; i++)
        differences |= a->words[i] ^ b->words[i];
    return !differences;
}

/* The first from `from` on, or NO_PARTITION. */
static inline size_t partition_set_next(const PartitionSet *set, size_t from)
{
    for (; from < MOST_PARTITIONS; from = (from / 64 + 1) * 64)
        if (set->words[from / 64] >> from % 64)
            return from + (size_t)__builtin_ctzll(set->words[from / 64] >> from % 64);
    return NO_PARTITION;
}

#define EACH_PARTITION(partition, set) \
    for (size_t(partition) = partition_set_next(set, 0); (partition) != NO_PARTITION; \
         (partition) = partition_set_next(set, (partition) + 1))

#endif
