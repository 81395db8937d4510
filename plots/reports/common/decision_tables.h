/* The tables in which `advise` and `sweep` store a decision. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_TABLES_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_TABLES_H

#include "plots/reports/common/contents.h"

/* In a folder that was not checked, none has rows. */
typedef struct {
    Table decision, checks, measures, groups, periods, tried;
    Table ways, coschedule_checks;
} DecisionTables;

/* Call decision_tables_free whether or not it fails. */
int decision_tables_read(DecisionTables *tables, const Report *report, Error *error);
void decision_tables_free(DecisionTables *tables);

static inline bool verdict_is(const DecisionTables *tables, const char *verdict)
{
    return tables->decision.rows && table_is(&tables->decision, 0, "verdict", verdict);
}

static inline bool verdict_recommends(const DecisionTables *tables)
{
    return verdict_is(tables, "adopt") || verdict_is(tables, "trial");
}

/* False too for one that could not be made. */
bool check_has_failed(const DecisionTables *tables, const char *check);

/* Then no figure of a gain may be shown: the model is not the site, or its queue only grows. */
static inline bool model_misleads(const DecisionTables *tables)
{
    return check_has_failed(tables, "model") || check_has_failed(tables, "stable");
}

#endif
