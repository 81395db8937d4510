/* Reading a pair table. */
#ifndef FRAGSIM_PROFILES_PAIRS_H
#define FRAGSIM_PROFILES_PAIRS_H

#include "base/options/option.h"
#include "profiles/pair_table.h"

typedef struct {
    const char *file; /* or NULL */
} PairSettings;

extern const Option pair_options[];

/* Reads CSV, or a pool file of ELiSE. The path must outlive the table. Call pair_table_free
 * whether or not it fails. */
int pair_table_read(PairTable *table, const char *path, Error *error);
/* The same from an input of which nothing has been read. */
int pair_table_parse(PairTable *table, Input *input, Error *error);

#endif
