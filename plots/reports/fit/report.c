/* The report of `fit`. */
#include "plots/render/html.h"
#include "plots/reports/commands.h"
#include "plots/reports/common/indicator_figures.h"
#include "plots/reports/fit/figures.h"
#include "plots/reports/run/recorded_waits.h"

typedef struct {
    Table summary, periods, partitions, widths, trials;
} Tables;

static Label count_at(const Table *summary, const char *column)
{
    return count_label(table_number(summary, 0, column));
}

static void add_headline(Answer *answer, const Table *summary)
{
    bool is_poor = table_is(summary, 0, "trust", "poor");
    text_format(&answer->headline, "%s: it gives a mean wait of %s, and the log recorded %s.",
                is_poor                                 ? "Do not rely on this model"
                : table_is(summary, 0, "trust", "good") ? "The model matches the log well"
                                                        : "The model matches the log only roughly",
                duration_label(table_number(summary, 0, "simulated_wait")).text,
                duration_label(table_number(summary, 0, "recorded_wait")).text);
    text_format(&answer->sequel, "The fit is graded %s, because ",
                short_name(table_text(summary, 0, "trust")).text);
    text_add_printable(&answer->sequel, span_of(table_text(summary, 0, "reasons")));
    text_add(&answer->sequel, is_poor ? ". Give it the real machine with --cluster, or a period "
                                        "without changes with --from and --to."
                                      : ".");
}

static void add_match(Text *rows, const Table *widths)
{
    static const char *const measures[][2] = {{"Mean", "mean"},
                                              {"Median", "p50"},
                                              {"90th percentile", "p90"},
                                              {"99th percentile", "p99"}};
    text_add(rows, "Wait\tIn the log\tIn the model\n");
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        text_format(rows, "%s\t%s\t%s\n", measures[i][0],
                    duration_label(
                        table_number(widths, 0, label_format("recorded_%s", measures[i][1]).text))
                        .text,
                    duration_label(
                        table_number(widths, 0, label_format("simulated_%s", measures[i][1]).text))
                        .text);
}

static void add_causes(Text *out, const Table *summary)
{
    const char *lead = "Causes of the recorded wait: ";
    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        double percent = 100 * table_number(summary, 0, wait_causes[i].column);
        if (!(percent >= 0.5))
            continue;
        text_format(out, "%s%.0f%% %s", lead, percent, wait_causes[i].phrase);
        lead = ", ";
    }
    text_add(out, *lead == ',' ? ".\n" : "");
}

static void add_model(Text *out, const Table *summary)
{
    text_format(out, "The machine has %s", nodes_label(table_number(summary, 0, "nodes")).text);
    if (table_number(summary, 0, "partitions") > 1)
        text_format(out, " in %s partitions", count_at(summary, "partitions").text);
    text_format(out, ", %s.", span_excerpt(span_of(table_text(summary, 0, "nodes_source"))).text);
    if (!table_is(summary, 0, "sharing", "nodes"))
        text_format(out, " Jobs share %s.",
                    table_is(summary, 0, "sharing", "mixed") ? "some of them" : "them");
    if (!table_is(summary, 0, "policy", "slurm"))
        text_format(out, " Its queue behaves most like the policy %s with the queue order %s.",
                    policy_label(summary, 0).text,
                    short_name(table_text(summary, 0, "order")).text);
    text_add_char(out, '\n');
}

static void add_caps(Text *out, const Table *summary)
{
    enum { MOST_TOLD = 2 };
    Span rest = span_of(table_text(summary, 0, "caps"));
    if (!rest.size)
        return;
    for (size_t i = 0; i < MOST_TOLD && rest.size; i++) {
        text_add(out, i ? ", " : "Limits on each user: ");
        text_add_printable(out, span_take_item(&rest));
    }
    if (rest.size)
        text_format(out, ", and %zu more in site.yaml", span_count(rest, ',') + 1);
    text_add(out, ".\n");
}

static void add_inferred(Text *out, const Table *summary)
{
    static const char *const findings[][2] = {
        {"chained_jobs",
         "Jobs that seem to have waited for another, with no dependency in the log"},
        {"held_jobs", "Jobs that were held back for no reason that the log shows"}};
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        if (table_number(summary, 0, findings[i][0]) > 0)
            text_format(out, "%s: %s.\n", findings[i][1], count_at(summary, findings[i][0]).text);
    if (table_number(summary, 0, "downtimes") > 0)
        text_format(out, "Times when the machine seems to have been down: %s, lasting %s in all.\n",
                    count_at(summary, "downtimes").text,
                    duration_label(table_number(summary, 0, "downtime")).text);
}

static void add_limits(Text *out, const Table *summary)
{
    text_add(out, "The model was graded on the same jobs that it was built from, so it may match "
                  "another period less well.\n"
                  "Holds and downtime may change when the load does. So 'fragsim run' and 'fragsim "
                  "sweep' answer both with them and without them, as a range.\n");
    if (table_number(summary, 0, "uninferred_ratio") >= 0)
        text_format(out,
                    "With only the machine inferred from the log, the model would give %s of "
                    "the recorded mean wait.\n",
                    whole_percent_label(table_number(summary, 0, "uninferred_ratio")).text);
}

static const char *const trial_numbers[] = {"wait_ratio", "period_error", "job_error", "held_share",
                                            NULL};

static void add_trials(Text *html, const Table *trials)
{
    Text rows = {0};
    text_add(&rows, "Policy\tOrder\tCaps and downtime\tHeld by\tWait ratio\tPeriod error\tJob "
                    "error\tHeld share");
    for (size_t row = 0; row < MIN(trials->rows, MOST_TABLE_ROWS); row++) {
        text_format(&rows, "\n%s\t%s\t%s\t%s%s", short_name(table_text(trials, row, "policy")).text,
                    short_name(table_text(trials, row, "order")).text,
                    table_is(trials, row, "caps_and_downtime", "1") ? "yes" : "no",
                    short_name(table_text(trials, row, "holds")).text,
                    table_is(trials, row, "series", "1") ? ", with series" : "");
        for (const char *const *column = trial_numbers; *column; column++)
            text_format(&rows, "\t%.2f", table_number(trials, row, *column));
    }
    text_add(html, "<h2>Models tried</h2>\n");
    html_add_table(html, &rows);
    text_free(&rows);
}

static int fill(Report *report, const Tables *tables, Error *error)
{
    const Table *summary = &tables->summary;
    if (!summary->rows)
        return FAIL_AT(error, summary->path, 1, "the summary has no rows");
    add_headline(&report->answer, summary);
    if (tables->widths.rows)
        add_match(&report->main_table, &tables->widths);
    Text *found = report_add(report, BLOCK_LIST, "What the log shows of the site");
    add_causes(found, summary);
    add_model(found, summary);
    add_caps(found, summary);
    add_inferred(found, summary);
    add_limits(&report->answer.limits, summary);
    if (!(table_number(summary, 0, "recorded_wait") > 0) || !tables->periods.rows)
        return 0;
    add_periods_figure(&report->gallery, &tables->periods, table_number(summary, 0, "period"));
    add_causes_figure(&report->gallery, summary);
    add_partitions_figure(&report->gallery, &tables->partitions);
    add_widths_figure(&report->gallery, &tables->widths);
    if (add_recorded_waits(report, error) < 0)
        return -1;
    add_trials(&report->tables, &tables->trials);
    return 0;
}

int report_of_fit(Report *report, Error *error)
{
    static const char *const summary_numbers[] = {"recorded_wait", "simulated_wait", "period",
                                                  "nodes", NULL};
    static const char *const totals[] = {"jobs", "recorded_total", "simulated_total", NULL};
    static const char *const means[] = {"jobs", "recorded_mean", "simulated_mean", NULL};
    Tables tables = {0};
    bool done =
        report_read_table(report, "summary.csv", summary_numbers, &tables.summary, error) == 0 &&
        report_read_table(report, "periods.csv", totals, &tables.periods, error) == 0 &&
        report_read_table(report, "partitions.csv", totals, &tables.partitions, error) == 0 &&
        report_read_table(report, "recorded.csv", means, &tables.widths, error) == 0 &&
        report_read_table(report, "trials.csv", trial_numbers, &tables.trials, error) == 0 &&
        fill(report, &tables, error) == 0;
    table_free(&tables.summary);
    table_free(&tables.periods);
    table_free(&tables.partitions);
    table_free(&tables.widths);
    table_free(&tables.trials);
    return done ? 0 : -1;
}
