#include "plots/reports/sweep/opening.h"

#include <math.h>
#include <string.h>

#include "plots/reports/common/decision_effects.h"
#include "plots/reports/common/decision_words.h"
#include "plots/reports/sweep/cell_groups.h"
#include "plots/reports/sweep/limits.h"
#include "plots/reports/sweep/records.h"

static const char *const no_axis[] = {NULL};

static Label size_of(const Table *summary, size_t row)
{
    return nodes_label(table_number(summary, row, "nodes"));
}

/* "on 2 of 4 machine sizes" */
static Label some_of(Record record, size_t count)
{
    return label_format("%s %s%zu %s", record.by_size ? "on" : "in",
                        count == record.count ? "all " : label_format("%zu of ", count).text,
                        record.count, record.by_size ? "machine sizes" : "cases");
}

/* "on 16 nodes", or "with" whatever else tells the row from the others of its setting. */
static Label case_phrase(const Table *summary, Record record, size_t row)
{
    return record.by_size ? label_format("on %s", size_of(summary, row).text)
                          : label_format("with %s", plain_label(summary, row, setting_axes).text);
}

/* Names the site of a record over sizes, if the sweep has others. */
static Label site_phrase(const Table *summary, Record record)
{
    Label site = plain_label(summary, record.best, all_but_site);
    return record.by_size && *site.text ? label_format(" with %s", site.text) : (Label){""};
}

static Label outcome_at(const Table *summary, Record record, size_t row)
{
    double ratio = ratio_at(summary, row);
    Label change = ratio == 1 || isinf(ratio) ? change_label(ratio)
                                              : label_format("%s %s", difference_label(ratio).text,
                                                             ratio < 1 ? "shorter" : "longer");
    return label_format("%s (%s)", change.text, case_phrase(summary, record, row).text);
}

static void add_range(Text *out, const Table *summary, Record record, const char *subject)
{
    text_format(out, "At best %s is %s, and at worst %s.", subject,
                outcome_at(summary, record, record.best).text,
                outcome_at(summary, record, record.worst).text);
}

static void add_certainty(Text *out, const Table *summary, size_t row)
{
    Label interval = interval_sentence(summary, row);
    if (table_is(summary, row, "verdict", "untested"))
        text_add(out, "The study has too few different repeats to tell that from chance.");
    else if (table_is(summary, row, "verdict", "undecided"))
        text_add(out, "That may be chance.");
    else
        text_add(out, *interval.text ? interval.text : "That is more than chance.");
}

/* Ends a sentence whose subject is a setting with what it does over a record's cases. */
static void add_tally(Text *out, const Table *summary, Record record)
{
    if (record.count == 1 || !record.tested)
        text_format(out, " %s%s", effect_phrase(summary, 0, record.ratio, false).text,
                    record.count == 1 ? "" : " on average");
    else if (record.gains)
        text_format(out, " would speed the queue up %s", some_of(record, record.gains).text);
    else if (record.losses)
        text_format(out, " would slow the queue down %s", some_of(record, record.losses).text);
    else
        text_add(out, " makes no clear difference to the queue");
    if (record.gains && record.losses)
        text_format(out, " and slow it down %s %zu", record.by_size ? "on" : "in", record.losses);
    text_format(out, "%s.", site_phrase(summary, record).text);
}

static void tell_setting(Report *report, const Table *summary, Record record)
{
    Answer *answer = &report->answer;
    text_format(&answer->headline, "In this %s, %s",
                sweep_is_what_if(report, summary) ? "what-if" : "study",
                widening_phrase(summary, record.best).text);
    add_tally(&answer->headline, summary, record);
    if (record.count > 1)
        add_range(&answer->sequel, summary, record, metric_in_words(summary, 0));
    else
        add_certainty(&answer->sequel, summary, record.best);
}

static void tell_alternatives(Answer *answer, const Table *summary, Record all,
                              const char *baseline)
{
    Label best = plain_label(summary, all.best, no_axis);
    double ratio = ratio_at(summary, all.best);
    if (all.count > 1)
        text_format(&answer->headline, "%s best of %zu alternatives",
                    ratio < 1 ? "The" : "Even the", all.count);
    else
        text_add(&answer->headline, "The alternative");
    if (*best.text)
        text_format(&answer->headline, " (%s)", best.text);
    text_format(&answer->headline, " %s, against %s.", effect_phrase(summary, 0, ratio, false).text,
                baseline);
    add_certainty(&answer->sequel, summary, all.best);
}

/* What would have been the headline comes second, and its own second sentence goes. */
static void put_saturation_first(Answer *answer, const Table *summary, size_t row)
{
    text_clear(&answer->sequel);
    text_add_span(&answer->sequel, text_span(&answer->headline));
    text_clear(&answer->headline);
    text_format(&answer->headline,
                "The machine is saturated: its jobs ask for %s%% of its time, so these results "
                "depend on how long the log is.",
                count_label(100 * table_number(summary, row, "offered_load")).text);
}

static ShownCase tell_unchecked(Report *report, const Table *summary, size_t row,
                                const char *baseline)
{
    Record record = baseline ? record_of_all(summary) : record_of_sizes(summary, row);
    if (baseline)
        tell_alternatives(&report->answer, summary, record, baseline);
    else
        tell_setting(report, summary, record);
    if (is_saturated(summary, record.best))
        put_saturation_first(&report->answer, summary, record.best);
    return (ShownCase){
        record.best, record.count > 1 ? label_format("In the best case")
                                      : label_format("On %s", size_of(summary, record.best).text)};
}

/* The second sentence of a recommendation over several cases. If another setting of the study
 * loses, that is the thing to know: the gain depends on how it is done. */
static void add_contrast(Text *out, const Table *summary, Record record)
{
    size_t loser = losing_row(summary);
    /* A loss of the recommended setting itself matters more than that of a later one. */
    size_t rival = loser < summary->rows && !record.losses ? loser : leading_row(summary);
    Record other = record_of_sizes(summary, rival);
    if (share_a_setting(summary, rival, record.best) || !other.losses) {
        add_range(out, summary, record, "it");
        return;
    }
    bool is_blind = table_is(summary, rival, "fragment", "always") &&
                    !table_is(summary, record.best, "fragment", "always");
    text_format(out, "Done %s, it slows the queue down %s, by up to %s.",
                is_blind ? "without regard to the queue" : "in another way",
                some_of(other, other.losses).text,
                difference_label(ratio_at(summary, other.worst)).text);
}

static void name_the_case(Text *out, const Table *summary, const DecisionTables *tables, size_t row)
{
    if (summary->rows > 1)
        text_format(out, "The table above and the checks are those of one case: %s. ",
                    plain_label(summary, row, no_axis).text);
    if (verdict_is(tables, "unknown"))
        text_add(out, "The figures show what was simulated, but no advice follows from them.");
}

/* The checks replay a log once and whole, where the sweep may average over repeats or windows. A
 * reader who meets both figures must hear why they differ, in a terminal too. */
static void reconcile_figures(Report *report, const Table *summary, const DecisionTables *tables,
                              size_t row)
{
    Label checked = signed_change((Effect){table_number(&tables->decision, 0, "speedup"), 1});
    Label swept = signed_change((Effect){1, ratio_at(summary, row)});
    if (verdict_is(tables, "unknown") || model_misleads(tables) ||
        strcmp(checked.text, swept.text) == 0)
        return;
    double repeats = table_number(summary, row, "repeats");
    Label sweep = is_sampled(summary, "warm") || is_sampled(summary, "cold")
                      ? label_format("windows")
                  : repeats > 1 ? label_format("%s repeats", count_label(repeats).text)
                                : label_format("figures");
    text_format(report_add(report, BLOCK_TEXT, ""),
                "The table is from %s (%s); the sweep's %s give %s.\n",
                tables->periods.rows ? "one replay" : "the checks' replays", checked.text,
                sweep.text, swept.text);
    report->brief_blocks = report->block_count;
}

/* The verdict is about extra nodes alone, but another order or policy may be the study's winner. */
static void add_better_alternative(Text *out, const Table *summary)
{
    size_t best = record_of_all(summary).best;
    double ratio = ratio_at(summary, best);
    if (!(ratio < 1) || !table_is(summary, best, "fragment", "off"))
        return;
    text_format(out, " Without extra nodes, the best case (%s) %s, which was not checked%s.",
                plain_label(summary, best, (const char *const[]){"fragment", NULL}).text,
                effect_phrase(summary, 0, ratio, false).text,
                table_is(summary, best, "verdict", "gain") ? "" : " and may be chance");
}

static ShownCase tell_decided(Report *report, const Table *summary, const DecisionTables *tables)
{
    const Table *decision = &tables->decision;
    Text *sequel = &report->answer.sequel;
    size_t row = decided_row(summary, decision);
    size_t lead = leading_row(summary);
    Record record = record_of_setting(summary, row);
    Proposal proposal = {.change = widening_phrase(summary, row),
                         .ratio = 1 / table_number(decision, 0, "speedup"),
                         .is_flattered = report->profile.only_winners};
    if (verdict_recommends(tables) && record.count > 1) {
        proposal.ratio = record.ratio;
        proposal.scope = label_format(" on average over %zu %s", record.count,
                                      record.by_size ? "machine sizes" : "cases");
        add_contrast(sequel, summary, record);
    } else if (verdict_recommends(tables)) {
        text_add(sequel, interval_sentence(decision, 0).text);
    } else if (lead < summary->rows && !model_misleads(tables) &&
               (record.count > 1 || verdict_is(tables, "unknown"))) {
        /* The study's own question is the full share, which may not be the least bad one. */
        proposal.change = widening_phrase(summary, lead);
        text_add(sequel, verdict_is(tables, "keep")
                             ? "It"
                             : label_format("As simulated, %s", proposal.change.text).text);
        add_tally(sequel, summary, record_of_sizes(summary, lead));
    }
    /* An answer has at most three sentences, and the verdict takes two. */
    bool has_room = !sequel->size && verdict_is(tables, "keep");
    tell_verdict(&report->answer, tables, &proposal);
    reconcile_figures(report, summary, tables, row);
    Text *note = report_add(report, BLOCK_TEXT, "");
    name_the_case(note, summary, tables, row);
    add_better_alternative(has_room ? sequel : note, summary);
    return (ShownCase){row, label_format(record.count > 1 ? "In one case, on %s" : "On %s",
                                         size_of(summary, row).text)};
}

static double time_in(const Table *summary, size_t row)
{
    return table_number(summary, row,
                        label_format("mean_%s", table_text(summary, 0, "metric")).text);
}

static void list_cases(Report *report, const Table *summary)
{
    enum { MOST_ROWS = 12 };
    text_add(&report->main_table, "Case\tMean wait\tMean turnaround\n");
    for (size_t row = 0; row < MIN(summary->rows, MOST_ROWS); row++)
        text_format(
            &report->main_table, "%s\t%s\t%s\n",
            (summary->rows > 1 ? plain_label(summary, row, no_axis) : size_of(summary, row)).text,
            duration_label(table_number(summary, row, "mean_wait")).text,
            duration_label(table_number(summary, row, "mean_turnaround")).text);
    if (summary->rows > MOST_ROWS)
        text_format(report_add(report, BLOCK_TEXT, ""),
                    "The table above has the first %d of %zu cases.\n", MOST_ROWS, summary->rows);
}

static void tell_uncompared(Answer *answer, const Table *summary, const char *baseline)
{
    size_t best = 0;
    for (size_t row = 1; row < summary->rows; row++)
        if (isnan(time_in(summary, best)) || time_in(summary, row) < time_in(summary, best))
            best = row;
    if (baseline)
        text_format(&answer->headline, "No case can be compared with %s.", baseline);
    else if (table_varies(summary, "verdict") || !table_is(summary, 0, "verdict", "baseline"))
        text_add(&answer->headline, "No case of this study has results that can be compared.");
    else
        text_add(&answer->headline,
                 "This study fragments no job and names no baseline, so it tests nothing.");
    if (summary->rows > 1 && !isnan(time_in(summary, best)))
        text_format(&answer->sequel, "Of its %zu cases, %s is shortest with %s.", summary->rows,
                    metric_in_words(summary, 0), plain_label(summary, best, no_axis).text);
    if (!baseline)
        text_add(&answer->findings,
                 "To ask what extra nodes would do, add 'fragment: always' and a share above 0. To "
                 "compare policies or orders, add a key such as 'baseline: {policy: fcfs}'.\n");
}

ShownCase open_sweep(Report *report, const Table *summary, const DecisionTables *tables,
                     const char *baseline)
{
    size_t row = leading_row(summary);
    if (tables->decision.rows)
        return tell_decided(report, summary, tables);
    if (row < summary->rows) {
        ShownCase shown = tell_unchecked(report, summary, row, baseline);
        if (!tables->coschedule_checks.rows)
            text_add(&report->answer.sequel,
                     " These results were not checked, so nothing is recommended.");
        return shown;
    }
    tell_uncompared(&report->answer, summary, baseline);
    list_cases(report, summary);
    return (ShownCase){.row = summary->rows};
}
