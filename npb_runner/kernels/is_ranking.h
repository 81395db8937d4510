/* Finds the position that each key would have if all ranks' keys were sorted. The benchmark calls
 * that a key's rank; here a rank is always MPI's. */
#ifndef FRAGSIM_KERNELS_IS_RANKING_H
#define FRAGSIM_KERNELS_IS_RANKING_H

#include "npb_runner/kernels/kernel.h"

/* A bucket is a range of values, and goes whole to one rank; so there can be no more ranks. */
enum { LOG2_BUCKETS = 10, BUCKETS = 1 << LOG2_BUCKETS };

/* Class D has 2^31 keys, so every count and position fits 32 bits without a sign. */
typedef uint32_t Key;

typedef struct {
    const World *world;
    size_t count; /* of this rank's keys */
    int shift;    /* from a key to its bucket */
    Key *keys;    /* for the caller to fill in */
    Key *grouped; /* the same, in order of their buckets */
    /* What this rank was sent: all the keys from `low` up to, but not including, `high`. */
    Key *received;
    size_t received_count, capacity;
    Key low, high;
    uint32_t *positions; /* of the first key of each of those values */
    uint32_t first;      /* the position of `low` */
    Work work;
} Ranking;

Ranking ranking_create(const World *world, int log2_keys, int log2_values);
void ranking_free(Ranking *ranking);

void ranking_update(Ranking *ranking);

/* How many of all ranks' keys are less than this one; 0 unless this rank was sent that value. */
uint32_t ranking_position(const Ranking *ranking, Key key);

/* Moves the keys to their positions, and gives the number that are then in order, over all ranks;
 * 0 if they are no longer the same keys. It uses up the keys and the positions. */
double ranking_sort_and_check(Ranking *ranking);

/* In bytes. */
double ranking_working_set(const Ranking *ranking);

#endif
