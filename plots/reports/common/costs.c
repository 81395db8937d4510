#include "plots/reports/common/costs.h"

#include <math.h>

#include "plots/render/html.h"

Label amount_label(double amount)
{
    if (isnan(amount))
        return label_format("-");
    return amount >= 1000 ? count_label(round(amount)) : label_format("%.4g", amount);
}

void add_cost_cells(Text *rows, const Table *table, size_t row)
{
    text_format(rows, "\t%s\t%s", amount_label(table_number(table, row, "charged_core_hours")).text,
                amount_label(table_number(table, row, "energy_kwh")).text);
}

static void add_change(Text *out, Payers payers, const char *key, const char *unit)
{
    double own = table_number(payers.table, payers.row, key);
    double baseline = table_number(payers.table, payers.baseline_row,
                                   label_format("%s%s", payers.baseline_prefix, key).text);
    text_format(out, "%s %s", amount_label(own).text, unit);
    if (baseline > 0)
        text_format(out, " against %s (%+.1f%%)", amount_label(baseline).text,
                    100 * (own / baseline - 1));
}

void add_costs_finding(Text *out, const char *lead, Payers payers)
{
    if (isnan(table_number(payers.table, payers.row, "charged_core_hours")))
        return;
    text_format(out, "%s: the jobs are charged ", lead);
    add_change(out, payers, "charged_core_hours", "core-hours");
    if (!isnan(table_number(payers.table, payers.row, "energy_kwh"))) {
        text_add(out, ", and the machine draws ");
        add_change(out, payers, "energy_kwh", "kWh");
    }
    text_add(out, ".\n");
}

static void add_breakdown_table(Text *html, const Table *table, const char *kind)
{
    Text rows = {0};
    size_t count = 0;
    text_add(&rows, "Name\tFragmentation\tJobs\tMean wait\tMean turnaround\t" COST_HEADINGS "\n");
    for (size_t row = 0; row < table->rows; row++) {
        if (!table_is(table, row, "by", kind) || count++ >= MOST_TABLE_ROWS)
            continue;
        text_format(&rows, "%s\t%s\t%s\t%s\t%s", short_name(table_text(table, row, "name")).text,
                    short_name(table_text(table, row, "fragment")).text,
                    count_label(table_number(table, row, "jobs")).text,
                    duration_label(table_number(table, row, "mean_wait")).text,
                    duration_label(table_number(table, row, "mean_turnaround")).text);
        add_cost_cells(&rows, table, row);
        text_add_char(&rows, '\n');
    }
    if (count)
        html_add_folded_table(html, label_format("By %s", kind).text, &rows, count);
    text_free(&rows);
}

void add_breakdown_tables(Text *html, const Table *breakdown)
{
    static const char *const kinds[] = {"partition", "account", "user"};
    if (breakdown->rows)
        text_add(html, "<h2>By partition, account and user</h2>\n");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_breakdown_table(html, breakdown, kinds[i]);
}
