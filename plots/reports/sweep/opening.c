#include "plots/reports/sweep/opening.h"

#include <math.h>
#include <string.h>

#include "plots/reports/common/decision_effects.h"
#include "plots/reports/common/decision_words.h"
#include "plots/reports/sweep/cell_groups.h"
#include "plots/reports/sweep/limits.h"

#define UNCHECKED "These results were not checked, so nothing is recommended."

static const char *const no_axis[] = {NULL};
static const char *const setting_axes[] = {"fragment",       "objective", "width",
                                           "min_efficiency", "max_width", "share",
                                           "speedup_scale",  NULL};

/* Some rows of the summary, taken together. */
typedef struct {
    size_t count, gains, losses, tested;
    size_t best, worst; /* rows */
    double ratio;       /* the geometric mean of the finite ones */
    bool by_size;       /* they differ in nothing else */
} Record;

/* Of the metric to the baseline's. A loss from zero has no finite one. */
static double ratio_at(const Table *summary, size_t row)
{
    double ratio = table_number(summary, row, "time_ratio");
    return isnan(ratio) && table_is(summary, row, "verdict", "loss") ? INFINITY : ratio;
}

static bool is_compared(const Table *summary, size_t row)
{
    return !table_is(summary, row, "verdict", "baseline") && !isnan(ratio_at(summary, row));
}

static bool agree_in(const Table *summary, size_t a, size_t b, const char *const *axes)
{
    while (*axes && table_is(summary, a, *axes, table_text(summary, b, *axes)))
        axes++;
    return !*axes;
}

static void add_to_record(Record *record, const Table *summary, size_t row)
{
    double ratio = ratio_at(summary, row);
    if (!record->count++)
        record->best = record->worst = row;
    record->by_size &= share_a_site(summary, row, record->best);
    record->gains += table_is(summary, row, "verdict", "gain");
    record->losses += table_is(summary, row, "verdict", "loss");
    record->tested += !table_is(summary, row, "verdict", "untested");
    record->best = ratio < ratio_at(summary, record->best) ? row : record->best;
    record->worst = ratio > ratio_at(summary, record->worst) ? row : record->worst;
}

/* Of the compared rows that agree with `like` in those axes. */
static Record record_of(const Table *summary, size_t like, const char *const *axes)
{
    Record record = {.by_size = true};
    double logs = 0;
    double finite = 0;
    for (size_t row = 0; row < summary->rows; row++) {
        if (!is_compared(summary, row) || !agree_in(summary, row, like, axes))
            continue;
        add_to_record(&record, summary, row);
        if (isfinite(log(ratio_at(summary, row)))) {
            logs += log(ratio_at(summary, row));
            finite++;
        }
    }
    record.ratio = exp(logs / finite);
    return record;
}

/* Of one setting: over the sizes of a row's site, or if that has but one, over all the sites. */
static Record record_of_setting(const Table *summary, size_t row)
{
    enum { MOST_AXES = 64 };
    const char *axes[MOST_AXES + 1] = {NULL};
    const char *axis;
    for (size_t i = 0, count = 0; count < MOST_AXES && (axis = axis_name(summary, i)); i++)
        if (strcmp(axis, "nodes") != 0)
            axes[count++] = axis;
    Record record = record_of(summary, row, axes);
    return record.count > 1 ? record : record_of(summary, row, setting_axes);
}

/* The first compared row, at the highest share and the profile's own gains. */
static size_t leading_row(const Table *summary)
{
    double scale = scale_nearest_1(summary);
    size_t found = summary->rows;
    for (size_t row = 0; row < summary->rows; row++)
        if (is_compared(summary, row) && scale_of(summary, row) == scale &&
            (found == summary->rows ||
             table_number(summary, row, "share") > table_number(summary, found, "share")))
            found = row;
    return found;
}

/* The row that agrees with the decision's settings in the most axes. */
static size_t decided_row(const Table *summary, const Table *decision)
{
    size_t found = 0;
    for (size_t row = 0, most = 0; row < summary->rows; row++) {
        size_t agreed = 0;
        const char *axis;
        for (size_t i = 0; (axis = axis_name(summary, i)); i++)
            agreed += table_is(summary, row, axis, table_text(decision, 0, axis));
        found = agreed > most ? row : found;
        most = MAX(most, agreed);
    }
    return found;
}

Label case_heading(const Table *summary, size_t row)
{
    return label_format("On %s", nodes_label(table_number(summary, row, "nodes")).text);
}

static const char *cases_of(Record record)
{
    return record.by_size ? "machine sizes" : "cases";
}

/* "on 16 nodes", or "with" whatever else tells the row from the others of its setting. */
static Label case_phrase(const Table *summary, Record record, size_t row)
{
    return record.by_size
               ? label_format("on %s", nodes_label(table_number(summary, row, "nodes")).text)
               : label_format("with %s", plain_label(summary, row, setting_axes).text);
}

static Label sooner_or_later(double ratio)
{
    if (ratio == 1 || isinf(ratio))
        return change_label(ratio);
    return label_format("%s %s", difference_label(ratio).text, ratio < 1 ? "shorter" : "longer");
}

static void add_range(Text *out, const Table *summary, Record record)
{
    text_format(out, "At best %s is %s (%s), and at worst %s (%s).", metric_in_words(summary, 0),
                sooner_or_later(ratio_at(summary, record.best)).text,
                case_phrase(summary, record, record.best).text,
                sooner_or_later(ratio_at(summary, record.worst)).text,
                case_phrase(summary, record, record.worst).text);
}

/* How sure one row's result is. */
static void add_certainty(Text *out, const Table *summary, size_t row)
{
    if (table_is(summary, row, "verdict", "untested"))
        text_add(out, "There is no spread of repeats to test that by.");
    else if (table_is(summary, row, "verdict", "undecided") ||
             !*interval_sentence(summary, row).text)
        text_add(out, table_is(summary, row, "verdict", "undecided") ? "That may be chance."
                                                                     : "That is more than chance.");
    else
        text_add(out, interval_sentence(summary, row).text);
}

/* What extra nodes do over a record's cases, as a sentence that goes on from `start`. */
static void add_tally(Text *out, const char *start, const Table *summary, Record record)
{
    const char *where = record.by_size ? "on" : "in";
    text_format(out, "%s %s", start, widening_phrase(summary, record.best).text);
    if (record.count == 1 || !record.tested) {
        text_format(out, " %s%s.",
                    effect_phrase(summary, 0,
                                  record.count == 1 ? ratio_at(summary, record.best) : record.ratio,
                                  false)
                        .text,
                    record.count == 1 ? "" : " on average");
    } else if (!record.gains && !record.losses) {
        text_add(out, " makes no clear difference to the queue.");
    } else {
        text_format(out, " would %s %s %zu of %zu %s",
                    record.gains ? "speed the queue up" : "slow the queue down", where,
                    record.gains ? record.gains : record.losses, record.count, cases_of(record));
        if (record.gains && record.losses)
            text_format(out, " and slow it down %s %zu", where, record.losses);
        text_add(out, ".");
    }
}

/* The first two sentences on a setting that is not recommended. */
static size_t tell_setting(Report *report, const Table *summary, size_t row)
{
    Record record = record_of_setting(summary, row);
    add_tally(&report->answer.headline,
              sweep_is_what_if(report, summary) ? "In this what-if," : "In this study,", summary,
              record);
    if (record.count > 1)
        add_range(&report->answer.sequel, summary, record);
    else
        add_certainty(&report->answer.sequel, summary, row);
    return record.best;
}

static size_t tell_alternatives(Answer *answer, const Table *summary, const char *baseline)
{
    Record all = record_of(summary, 0, no_axis);
    Label best = plain_label(summary, all.best, no_axis);
    Label effect = effect_phrase(summary, 0, ratio_at(summary, all.best), false);
    if (all.count == 1)
        text_format(&answer->headline, "Against %s, the change%s%s %s.", baseline,
                    *best.text ? " to " : "", best.text, effect.text);
    else
        text_format(&answer->headline, "Against %s, %s (%s) %s.", baseline,
                    label_format("%s best of %zu alternatives",
                                 ratio_at(summary, all.best) < 1 ? "the" : "even the", all.count)
                        .text,
                    best.text, effect.text);
    add_certainty(&answer->sequel, summary, all.best);
    return all.best;
}

/* The second sentence of a recommendation over several cases. It warns of a setting that loses. */
static void add_contrast(Text *out, const Table *summary, Record record)
{
    size_t lead = leading_row(summary);
    Record other = record_of_setting(summary, lead);
    if (agree_in(summary, lead, record.best, setting_axes) || !other.losses) {
        add_range(out, summary, record);
        return;
    }
    const char *where = other.by_size ? "on" : "in";
    text_format(out, "Done %s, it slows the queue down %s %zu of %zu %s, by up to %s (%s).",
                table_is(summary, lead, "fragment", "always") &&
                        table_is(summary, lead, "share", "100") &&
                        !table_is(summary, record.best, "fragment", "always")
                    ? "for every job regardless"
                    : "in another way",
                where, other.losses, other.count, cases_of(other),
                difference_label(ratio_at(summary, other.worst)).text,
                case_phrase(summary, other, other.worst).text);
}

static void tell_decided(Report *report, const Table *summary, const DecisionTables *tables,
                         size_t row, const char *baseline)
{
    const Table *decision = &tables->decision;
    Record record = record_of_setting(summary, row);
    Label name = plain_label(summary, row, no_axis);
    Proposal proposal = {
        .change = baseline ? label_format("the change%s%s", *name.text ? " to " : "", name.text)
                           : widening_phrase(summary, row),
        .ratio = 1 / table_number(decision, 0, "speedup")};
    if (verdict_recommends(tables) && !baseline && record.count > 1) {
        proposal.ratio = record.ratio;
        proposal.scope = label_format(" on average over %zu %s", record.count, cases_of(record));
        add_contrast(&report->answer.sequel, summary, record);
    } else if (verdict_recommends(tables)) {
        text_add(&report->answer.sequel, interval_sentence(decision, 0).text);
    } else if (verdict_is(tables, "keep") && !baseline && record.count > 1) {
        add_tally(&report->answer.sequel, "Here,", summary, record);
    }
    tell_verdict(&report->answer, tables, &proposal);
}

static double time_in(const Table *summary, size_t row)
{
    return table_number(summary, row,
                        label_format("mean_%s", table_text(summary, 0, "metric")).text);
}

static void tell_uncompared(Report *report, const Table *summary, const char *baseline)
{
    enum { MOST_ROWS = 12 };
    Answer *answer = &report->answer;
    size_t best = 0;
    for (size_t row = 1; row < summary->rows; row++)
        best = time_in(summary, row) < time_in(summary, best) ? row : best;
    if (baseline)
        text_format(&answer->headline, "No case can be compared with %s.", baseline);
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
    text_add(&report->main_table, "Case\tMean wait\tMean turnaround\n");
    for (size_t row = 0; row < MIN(summary->rows, MOST_ROWS); row++)
        text_format(&report->main_table, "%s\t%s\t%s\n",
                    summary->rows > 1 ? plain_label(summary, row, no_axis).text
                                      : case_heading(summary, row).text,
                    duration_label(table_number(summary, row, "mean_wait")).text,
                    duration_label(table_number(summary, row, "mean_turnaround")).text);
}

size_t open_sweep(Report *report, const Table *summary, const DecisionTables *tables,
                  const char *baseline)
{
    size_t row = leading_row(summary);
    if (row == summary->rows) {
        if (tables->decision.rows)
            tell_verdict(&report->answer, tables, &(Proposal){.change = label_format("a change")});
        else
            tell_uncompared(report, summary, baseline);
        return row;
    }
    if (tables->decision.rows) {
        row = decided_row(summary, &tables->decision);
        tell_decided(report, summary, tables, row, baseline);
        return row;
    }
    row = baseline ? tell_alternatives(&report->answer, summary, baseline)
                   : tell_setting(report, summary, row);
    text_add(&report->answer.sequel, " " UNCHECKED);
    return row;
}
