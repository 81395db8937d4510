/* Speeds for the pairs that were not measured. */
#ifndef FRAGSIM_PROFILES_PAIR_TRANSFER_H
#define FRAGSIM_PROFILES_PAIR_TRANSFER_H

#include "profiles/pair_table.h"

/* Gives each the speeds of the same two programs at the nearest rank counts, if there are any. The
 * nearest have the least product of their two ratios to the wanted counts. */
void pair_table_transfer(PairTable *table);

#endif
