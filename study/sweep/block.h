/* A block of a study's cells: every combination of its axes' values. */
#ifndef FRAGSIM_STUDY_SWEEP_BLOCK_H
#define FRAGSIM_STUDY_SWEEP_BLOCK_H

#include "study/sweep/axis.h"

typedef struct {
    Axis axes[REPLAY_OPTION_COUNT]; /* beside replay_options; one with no values is not given */
} Block;

void block_init(Block *block, const AddedChoice *added);
void block_free(Block *block);

/* Reads a key that names this option. The block may grow to `most` cells. */
int block_read_axis(Block *block, const Option *option, const Node *value, const char *file,
                    size_t most, Error *error);
/* Reads a map of such keys. */
int block_read(Block *block, const Node *map, const char *file, size_t most, Error *error);
/* Gives each axis that is not given the values of another block's. False when memory ran out. */
bool block_inherit(Block *block, const Block *other);

/* Up to just over RUN_LIMIT. */
size_t block_size(const Block *block);
/* Sets the options that the block gives to those of one of its cells. */
void block_apply(const Block *block, size_t cell, ReplaySettings *settings);
/* True if it gives `cluster`, and never as none. */
bool block_has_clusters(const Block *block);
/* True if no two of their cells differ only in machine size, share or seed. */
bool blocks_are_apart(const Block *a, const Block *b);

/* Adds each given axis under its key. False when memory ran out. */
bool block_add_json(cJSON *object, const Block *block);

#endif
