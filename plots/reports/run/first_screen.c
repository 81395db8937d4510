#include "plots/reports/run/first_screen.h"

#include <math.h>

#include "plots/reports/common/costs.h"
#include "plots/reports/common/paired_bars.h"

enum { FIRST_BY_WIDTH = 2 };

/* A group by width holds the jobs of up to this part of the machine, which is never under a node.
 */
static const struct {
    const char *key;
    double part;
} groups[] = {{"fragmented", 0},   {"other", 0},   {"single", 0}, {"small", 1.0 / 16},
              {"medium", 1.0 / 4}, {"large", 0.5}, {"huge", 1}};

static double of_group(const Table *summary, size_t row, size_t group, const char *measure)
{
    return table_number(summary, row, label_format("%s_%s", groups[group].key, measure).text);
}

static Label group_name(const Table *summary, size_t group)
{
    if (group < FIRST_BY_WIDTH)
        return label_format("%s", group ? mode_words(summary, OWN)->the_rest
                                        : mode_words(summary, OWN)->changed);
    double nodes = table_number(summary, OWN, "nodes");
    double least = group > FIRST_BY_WIDTH ? fmax(floor(nodes * groups[group - 1].part), 1) + 1 : 1;
    double most = fmax(floor(nodes * groups[group].part), 1);
    if (least >= most)
        return label_format("jobs of %s", nodes_label(least).text);
    return label_format("jobs of %s-%s", count_label(least).text, nodes_label(most).text);
}

static HitGroup group_at(const Table *summary, size_t group)
{
    return (HitGroup){group_name(summary, group), of_group(summary, OFF, group, "mean_turnaround"),
                      of_group(summary, OWN, group, "mean_turnaround")};
}

static void keep_worse(HitGroup *worst, HitGroup group)
{
    if (group.before > 0 && group.after >= 0 &&
        (!*worst->name.text || group.after / group.before > worst->after / worst->before))
        *worst = group;
}

/* The breakdown lists the replay's rows and then, in the same order, those of off. */
static void offer_accounts(HitGroup *worst, const Table *breakdown)
{
    size_t first_off = table_find(breakdown, "fragment", "off");
    for (size_t row = 0; row < first_off && first_off + row < breakdown->rows; row++) {
        const char *name = table_text(breakdown, row, "name");
        if (*name && table_is(breakdown, row, "by", "account") &&
            table_is(breakdown, first_off + row, "name", name))
            keep_worse(worst,
                       (HitGroup){label_format("jobs of account %s", short_name(name).text),
                                  table_number(breakdown, first_off + row, "mean_turnaround"),
                                  table_number(breakdown, row, "mean_turnaround")});
    }
}

HitGroup worst_hit_group(const RunTables *tables)
{
    HitGroup worst = {0};
    if (!run_compares(tables) || !(table_number(&tables->summary, OWN, "fragmented") > 0))
        return worst;
    for (size_t group = 1; group < COUNT_OF(groups); group++)
        keep_worse(&worst, group_at(&tables->summary, group));
    offer_accounts(&worst, &tables->breakdown);
    return worst;
}

static void add_change(Text *rows, const char *name, double before, double after,
                       Label (*show)(double))
{
    if (show == duration_label && fmin(before, after) > fmax(before, after) / 10 &&
        fmax(before, after) < 999 * 86400.0) {
        const TimeUnit *unit = time_unit_for(fmax(before, after)); /* one, so that they compare */
        text_format(rows, "%s\t%.3g %s\t%.3g %s\t", name, before / unit->seconds, unit->symbol,
                    after / unit->seconds, unit->symbol);
    } else {
        text_format(rows, "%s\t%s\t%s\t", name, show(before).text, show(after).text);
    }
    if (before > 0)
        text_format(rows, after == before ? "none\n" : "%+.1f%%\n", 100 * (after / before - 1));
    else
        text_add(rows, after == before ? "none\n" : "-\n");
}

static void add_measure(Text *rows, const RunTables *tables, const char *name, const char *key,
                        Label (*show)(double))
{
    double own = table_number(&tables->summary, OWN, key);
    if (run_compares(tables))
        add_change(rows, name, table_number(&tables->summary, OFF, key), own, show);
    else if (!isnan(own))
        text_format(rows, "%s\t%s\n", name, show(own).text);
}

static Label share_of_time(double share)
{
    return label_format("%.1f%%", 100 * share);
}

static void add_costs(Text *rows, const RunTables *tables)
{
    const Table *summary = &tables->summary;
    if (!isnan(table_number(summary, OWN, "energy_kwh")))
        add_measure(rows, tables, "Energy, kWh", "energy_kwh", amount_label);
    else if (run_compares(tables))
        text_add(rows, "Energy (no power figures given)\t-\t-\t-\n");
    if (!isnan(table_number(summary, OWN, "charged_core_hours")))
        add_measure(rows, tables, "Charges, core-hours", "charged_core_hours", amount_label);
}

void add_run_table(Text *rows, const RunTables *tables)
{
    const Table *summary = &tables->summary;
    bool compares = run_compares(tables);
    HitGroup worst = worst_hit_group(tables);
    double killed = table_number(summary, OWN, "killed_by_widening");
    text_add(rows, compares ? "Measure\tBefore\tAfter\tChange\n" : "Measure\tResult\n");
    if (tables->match.rows)
        text_format(rows, "Mean wait in the log\t%s%s\n",
                    duration_label(table_number(&tables->match, 0, "recorded_mean")).text,
                    compares ? "\t-\t-" : "");
    add_measure(rows, tables, "Mean wait", "mean_wait", duration_label);
    if (!compares)
        add_measure(rows, tables, "Longest wait", "max_wait", duration_label);
    add_measure(rows, tables, "Mean turnaround (submit to end)", "mean_turnaround", duration_label);
    if (*worst.name.text)
        add_change(rows, label_format("Worst hit: %s", worst.name.text).text, worst.before,
                   worst.after, duration_label);
    if (!compares || table_is(summary, OWN, "metric", "makespan"))
        add_measure(rows, tables, "Makespan (until all jobs end)", "makespan", duration_label);
    if (!compares)
        add_measure(rows, tables, "Node time in use", "utilization", share_of_time);
    if (compares && is_coscheduled(summary, OWN))
        add_change(rows, "Jobs slowed by over 1%", 0, table_number(summary, OWN, "slowed"),
                   count_label);
    if (compares && killed > 0)
        add_change(rows,
                   is_coscheduled(summary, OWN) ? "Jobs slowed past their limit"
                                                : "Jobs killed by a shortened limit",
                   0, killed, count_label);
    add_costs(rows, tables);
}

const Figure *add_groups_figure(Gallery *gallery, const Table *summary)
{
    PairedBar bars[COUNT_OF(groups)];
    size_t count = 0;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        HitGroup hit = group_at(summary, group);
        if (hit.before >= 0 && hit.after >= 0)
            bars[count++] = (PairedBar){hit.name, hit.before, hit.after};
    }
    Figure *figure = add_paired_bars(
        gallery, "groups", (BarTitles){"Mean turnaround", "before", mode_words(summary, OWN)->with},
        bars, count);
    if (figure)
        text_format(&figure->caption,
                    "Who gains and who pays: the time from submit to end, so shorter is better.%s",
                    is_coscheduled(summary, OWN) ? ""
                                                 : " A widened job is one that got extra nodes.");
    return figure;
}
