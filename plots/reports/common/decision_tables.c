#include "plots/reports/common/decision_tables.h"

static int check_verdict(const DecisionTables *tables, Error *error)
{
    const Table *decision = &tables->decision;
    if (!decision->rows || verdict_recommends(tables) || verdict_is(tables, "keep") ||
        verdict_is(tables, "unknown"))
        return 0;
    return FAIL_AT(error, decision->path, 2,
                   "verdict is '%s'; expected adopt, trial, keep or unknown",
                   span_excerpt(span_of(table_text(decision, 0, "verdict"))).text);
}

int decision_tables_read(DecisionTables *tables, const Report *report, Error *error)
{
    const struct {
        const char *name;
        Table *table;
        const char *numbers[7];
    } files[] = {
        {"decision.csv",
         &tables->decision,
         {"speedup", "speedup_low", "speedup_high", "jobs", "recorded_wait", "model_wait"}},
        {"checks.csv", &tables->checks, {NULL}},
        {"before_after.csv", &tables->measures, {"before", "after"}},
        {"groups.csv",
         &tables->groups,
         {"jobs", "wait_before", "wait_after", "turnaround_before", "turnaround_after"}},
        {"periods_compared.csv", &tables->periods, {"from", "to", "before", "after"}},
        {"tried.csv", &tables->tried, {"speedup"}},
        {"ways.csv", &tables->ways, {"nodes", "jobs", "speedup", "changed", "slowed"}},
        {"coschedule_checks.csv", &tables->coschedule_checks, {NULL}},
    };
    *tables = (DecisionTables){0};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (report_read_table(report, files[i].name, files[i].numbers, files[i].table, error) < 0)
            return -1;
    return check_verdict(tables, error);
}

void decision_tables_free(DecisionTables *tables)
{
    table_free(&tables->decision);
    table_free(&tables->checks);
    table_free(&tables->measures);
    table_free(&tables->groups);
    table_free(&tables->periods);
    table_free(&tables->tried);
    table_free(&tables->ways);
    table_free(&tables->coschedule_checks);
}

bool check_has_failed(const DecisionTables *tables, const char *check)
{
    size_t row = table_find(&tables->checks, "check", check);
    return row < tables->checks.rows && table_is(&tables->checks, row, "passed", "false");
}
