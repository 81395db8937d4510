/* The tables from which a replay's answer is made. */
#ifndef FRAGSIM_PLOTS_REPORTS_RUN_TABLES_H
#define FRAGSIM_PLOTS_REPORTS_RUN_TABLES_H

#include "plots/reports/common/contents.h"

enum { OWN, OFF }; /* the summary's rows */

/* All but the summary may have no rows. */
typedef struct {
    Table summary, breakdown, what_if;
    Table match; /* its first row has the mean wait, recorded and simulated */
} RunTables;

static inline bool run_compares(const RunTables *tables)
{
    return tables->summary.rows > OFF;
}

#endif
