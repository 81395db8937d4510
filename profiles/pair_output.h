/* A pair table as it was understood, with its repeated rows averaged. */
#ifndef FRAGSIM_PROFILES_PAIR_OUTPUT_H
#define FRAGSIM_PROFILES_PAIR_OUTPUT_H

#include "base/io/json.h"
#include "profiles/pair_table.h"

/* For people: the range of the speeds, and each case's worst and best partner. */
void pair_table_add_summary(Text *out, const PairTable *table);
/* A row for each case beside each partner, the transferred ones too. NULL when memory ran out. */
cJSON *pair_table_json(const PairTable *table);
/* The measured pairs, as a file that pair_table_read takes. `cores_per_node` serves for a table
 * that does not state its own. */
void pair_table_add_csv(Text *out, const PairTable *table, int32_t cores_per_node);

#endif
