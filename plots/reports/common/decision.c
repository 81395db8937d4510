#include "plots/reports/common/decision.h"

#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/common/decision_effects.h"
#include "plots/reports/common/decision_lines.h"
#include "plots/reports/common/decision_words.h"

#define NO_BREAK "\u00A0"

/* A cell of the folder's, which must not break the table or the list that it goes into. */
static void add_cell(Text *out, const Table *table, size_t row, const char *column)
{
    text_add_printable(out, span_of(table_text(table, row, column)));
}

static const char *question_of(const Table *checks, size_t row)
{
    static const char *const questions[][2] = {
        {"model", "The simulation matches the recorded waits"},
        {"stable", "The machine keeps up with its work"},
        {"whole_log", "The whole log agrees"},
        {"others", "Nobody is much worse off"},
        {"half_gain", "It still gains if programs gain only half as much"},
        {"timeouts", "It still gains if jobs that timed out get no faster"},
        {"broad", "Many jobs share the gain, and it is not luck"},
        {"measured", "The programs' gains were measured"}};
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        if (table_is(checks, row, "check", questions[i][0]))
            return questions[i][1];
    return "Another check";
}

void show_checks(Report *report, const Table *checks, const char *title)
{
    Text *rows = report_add(report, BLOCK_PROSE, title);
    if (checks->rows)
        text_add(rows, "Check\tResult\tWhat was found\n");
    for (size_t row = 0; row < checks->rows; row++) {
        text_format(rows, "%s (%s)\t%s\t", question_of(checks, row),
                    short_name(table_text(checks, row, "check")).text,
                    table_is(checks, row, "passed", "true")    ? "✓" NO_BREAK "passed"
                    : table_is(checks, row, "passed", "false") ? "✗" NO_BREAK "failed"
                                                               : "not possible");
        add_cell(rows, checks, row, "detail");
        text_add_char(rows, '\n');
    }
}

static void add_facts_table(Text *rows, const Table *decision, const char *scope)
{
    double load = table_number(decision, 0, "offered_load");
    text_format(rows, "%s\tFound\n", scope);
    if (table_number(decision, 0, "jobs") > 0)
        text_format(rows, "Jobs judged\t%s\n", count_label(table_number(decision, 0, "jobs")).text);
    if (!isnan(load))
        text_format(rows, "Work asked of the machine\t%s%% of what it can do\n",
                    count_label(100 * load).text);
    if (!isnan(table_number(decision, 0, "recorded_wait")))
        text_format(rows, "Mean wait, as recorded\t%s\nMean wait, as simulated\t%s\n",
                    duration_label(table_number(decision, 0, "recorded_wait")).text,
                    duration_label(table_number(decision, 0, "model_wait")).text);
}

static bool is_judged(const Table *periods, size_t row)
{
    return !table_is(periods, row, "part", "search") &&
           !isnan(table_number(periods, row, "before") + table_number(periods, row, "after"));
}

static Label period_axis(const DecisionTables *tables, const TimeUnit *unit)
{
    if (table_is(&tables->decision, 0, "metric", "bounded_slowdown"))
        return label_format("Mean slowdown");
    return label_format("%s (%s)",
                        table_is(&tables->decision, 0, "metric", "wait") ? "Mean wait"
                                                                         : "Mean turnaround",
                        unit->name);
}

/* NULL with fewer than two periods. */
static const Figure *add_compared_periods(Gallery *gallery, const DecisionTables *tables)
{
    const Table *periods = &tables->periods;
    size_t count = 0;
    double longest = 0;
    for (size_t row = 0; row < periods->rows; row++)
        if (is_judged(periods, row)) {
            count++;
            longest = fmax(longest, table_number(periods, row, "before"));
        }
    if (count < 2)
        return NULL;
    bool is_time = !table_is(&tables->decision, 0, "metric", "bounded_slowdown");
    const TimeUnit *unit = time_unit_for(is_time ? longest / 2 : 1);
    Figure *figure = gallery_add(gallery, "before_after", "before_after", "");
    text_format(&figure->caption,
                "Before and after, for the jobs of each of the %zu periods %s. Lower is better.",
                count,
                count < periods->rows ? "that were not used to choose the setting" : "of the log");
    figure_set_number(figure, "height", 420);
    figure_set_number(figure, "periods", (double)count);
    figure_set_text(figure, "y_label", period_axis(tables, unit).text);
    figure_set_text(figure, "after", verdict_recommends(tables) ? "after" : "if changed");
    figure_start_set(figure, "period before after");
    for (size_t row = 0, period = 0; row < periods->rows; row++)
        if (is_judged(periods, row)) {
            period++;
            FIGURE_ROW(figure, (double)period, table_number(periods, row, "before") / unit->seconds,
                       table_number(periods, row, "after") / unit->seconds);
        }
    return figure;
}

static void add_effects(Report *report, const DecisionTables *tables, const char *scope)
{
    bool recommends = verdict_recommends(tables);
    Effects effects = effects_of_decision(tables);
    effects_add_table(&report->main_table, &effects, scope, recommends ? "After" : "If changed");
    const Figure *periods = add_compared_periods(&report->gallery, tables);
    const Figure *groups = effects_add_groups(
        report, &effects,
        recommends ? "Who gains and who pays"
                   : "Who would gain and who would pay under the best setting tried");
    if (!report->lead)
        report->lead = periods ? periods : groups;
    report_add_figure(report, groups == report->lead ? NULL : groups, "");
}

static void add_advice(Report *report, const DecisionTables *tables)
{
    const Table *decision = &tables->decision;
    Text *out = &report->answer.advice;
    bool widens = !table_is(decision, 0, "fragment", "off");
    if (verdict_recommends(tables)) {
        text_add(out, check_has_failed(tables, "measured") ? "In this what-if, the best setting is "
                      : verdict_is(tables, "trial")        ? "Recommendation: a trial of "
                                                           : "Recommendation: use ");
        add_cell(out, decision, 0, "options");
        text_add(out, ".");
        if (widens)
            add_class_lines(report, decision);
    } else if (verdict_is(tables, "keep")) {
        text_add(out, widens ? "Recommendation: give no extra nodes."
                             : "Recommendation: change nothing.");
    }
    text_add(out, out->size && *table_text(decision, 0, "next_step") ? " " : "");
    add_cell(out, decision, 0, "next_step");
}

static void add_tried(Text *html, const Table *tried)
{
    Text rows = {0};
    text_add(&rows, "Options\tSpeed-up\tVerdict\tFailed checks\n");
    for (size_t row = 0; row < MIN(tried->rows, MOST_TABLE_ROWS); row++) {
        double speedup = table_number(tried, row, "speedup");
        add_cell(&rows, tried, row, "options");
        text_format(&rows, "\t%s\t", isnan(speedup) ? "-" : label_format("%.3f", speedup).text);
        add_cell(&rows, tried, row, "verdict");
        text_add(&rows, *table_text(tried, row, "verdict") ? "\t" : "not checked\t");
        add_cell(&rows, tried, row, "failed");
        text_add(&rows, *table_text(tried, row, "failed") ? "\n" : "-\n");
    }
    if (tried->rows)
        html_add_folded_table(html, "The settings that were considered", &rows, tried->rows);
    text_free(&rows);
}

void show_decision(Report *report, const DecisionTables *tables, const char *scope)
{
    if (model_misleads(tables) || !tables->measures.rows) {
        add_facts_table(&report->main_table, &tables->decision, scope);
    } else {
        add_effects(report, tables, scope);
        add_tried(&report->tables, &tables->tried);
    }
    show_checks(report, &tables->checks, "The checks");
    if (verdict_recommends(tables) && !table_is(&tables->decision, 0, "fragment", "off"))
        describe_setting(report_add(report, BLOCK_TEXT, "What would change"), &tables->decision);
    add_advice(report, tables);
    report->blocks_before_advice = report->block_count;
}
