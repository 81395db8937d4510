/* What one setting changes, for all jobs and for each group of them: as the lead table, and as the
 * section on who gains and who pays. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_EFFECTS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_EFFECTS_H

#include "plots/reports/common/decision_tables.h"

/* NAN where unknown. */
typedef struct {
    double before, after;
} Effect;

/* Whether a group is worse off by more than the checks' tolerance. */
typedef enum { UNHARMED, PERHAPS_HARMED, HARMED } GroupHarm;

typedef struct {
    Label name;
    double jobs;
    Effect wait, turnaround;
    GroupHarm harm;
} GroupEffect;

enum { MOST_ACCOUNTS_SHOWN = 8, MOST_GROUPS_SHOWN = 7 + MOST_ACCOUNTS_SHOWN };

typedef struct {
    Effect makespan, wait, turnaround, energy, charges;
    GroupEffect groups[MOST_GROUPS_SHOWN];
    size_t group_count;
    size_t accounts_left_out; /* which fare better than those shown */
} Effects;

Effects effects_of_decision(const DecisionTables *tables);
/* From a row of a sweep's summary, against its own baseline. */
Effects effects_of_cell(const Table *summary, size_t row);

/* `scope` heads the first column, and `after` the third. */
void effects_add_table(Text *rows, const Effects *effects, const char *scope, const char *after);
/* Adds the section, and gives its figure for the caller to place; NULL if it would be one bar. */
const Figure *effects_add_groups(Report *report, const Effects *effects, const char *title);

/* "one-node jobs" or "account physics", from the cells of groups.csv. */
Label group_label(const char *kind, const char *name);
/* "+12%" */
Label signed_change(Effect effect);
/* "12%", or "0.4%" where a whole number would hide it, for a time that is multiplied by `ratio`. */
Label difference_label(double ratio);

#endif
