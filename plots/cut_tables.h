/* A table that a copy or a full disk cut short still reads, and would give another answer. */
#ifndef FRAGSIM_PLOTS_CUT_TABLES_H
#define FRAGSIM_PLOTS_CUT_TABLES_H

#include "base/io/json.h"

/* Checks each table that the manifest lists. One that has been deleted is no fault here. */
int refuse_cut_tables(const char *folder, const cJSON *manifest, Error *error);

#endif
