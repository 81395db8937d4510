/* Wait and turnaround of the fragmented jobs against the others, and by job width. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_WHO_PAYS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_WHO_PAYS_H

#include "base/io/table.h"

/* Where a result's group means are, and its baseline's: a row, and the start of the column names.
 */
typedef struct {
    const Table *table;
    size_t row, baseline_row;
    const char *baseline_prefix;
} Payers;

/* False for a table from before these columns. */
bool payers_are_known(Payers payers);
/* As html_add_table takes them. */
void add_payers_rows(Text *rows, Payers payers);
/* A line for an answer's findings. */
void add_payers_finding(Text *out, const char *lead, Payers payers);

#endif
