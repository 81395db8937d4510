/* From the rows of a file to the cases of a pair table and their measured speeds. */
#ifndef FRAGSIM_PROFILES_PAIR_CASES_H
#define FRAGSIM_PROFILES_PAIR_CASES_H

#include "profiles/pair_rows.h"
#include "profiles/pair_table.h"

/* Repeated rows are averaged. The table names its file, and has nothing else yet. */
int pair_cases_gather(PairTable *table, const PairRows *rows, Error *error);

#endif
