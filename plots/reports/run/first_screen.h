/* The table and the figure that stand beside a replay's answer. */
#ifndef FRAGSIM_PLOTS_REPORTS_RUN_FIRST_SCREEN_H
#define FRAGSIM_PLOTS_REPORTS_RUN_FIRST_SCREEN_H

#include "plots/reports/run/tables.h"

/* A group of jobs, and its mean turnaround without and with extra nodes. */
typedef struct {
    Label name;
    double before, after;
} HitGroup;

/* Of the widths, the accounts and the jobs that got no extra nodes, that whose turnaround grows
 * most, or falls least. Its name is empty if there is none. */
HitGroup worst_hit_group(const RunTables *tables);
void add_run_table(Text *rows, const RunTables *tables);
/* Each group's turnaround before and after; NULL if there are not two groups. */
const Figure *add_groups_figure(Gallery *gallery, const Table *summary);

#endif
