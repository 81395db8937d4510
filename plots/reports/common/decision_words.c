#include "plots/reports/common/decision_words.h"

#include <math.h>

#include "plots/reports/common/decision_effects.h"

Label widening_phrase(const Table *table, size_t row)
{
    double share = table_number(table, row, "share");
    const char *when = table_is(table, row, "fragment", "idle") ? ", when nodes would stand idle,"
                       : table_is(table, row, "fragment", "adaptive")
                           ? ", when that helps the queue,"
                           : "";
    return label_format("giving %s more nodes than they need%s",
                        share < 100 ? label_format("%g%% of the jobs", share).text : "jobs", when);
}

const char *metric_in_words(const Table *table, size_t row)
{
    if (table_is(table, row, "metric", "makespan"))
        return "the time to finish all jobs";
    if (table_is(table, row, "metric", "bounded_slowdown"))
        return "jobs' delay relative to their length";
    return table_is(table, row, "metric", "wait") ? "the mean wait"
                                                  : "the time from submission to result";
}

Label effect_phrase(const Table *table, size_t row, double ratio, bool is_tentative)
{
    const char *may = is_tentative ? "may " : "";
    const char *ending = is_tentative ? "" : "s";
    const char *metric = metric_in_words(table, row);
    if (ratio == 1 || isnan(ratio))
        return label_format("%sleave%s %s as it is", may, ending, metric);
    if (isinf(ratio))
        return label_format("%sraise%s %s from zero", may, ending, metric);
    return label_format("%s%s%s %s by %s", may, ratio < 1 ? "cut" : "raise", ending, metric,
                        difference_label(ratio).text);
}

Label interval_sentence(const Table *table, size_t row)
{
    double low = table_number(table, row, "speedup_low");
    double high = table_number(table, row, "speedup_high");
    if (!(low < high) || !(low > 0))
        return label_format("%s", "");
    if (low < 1 && high > 1)
        return label_format(
            "The simulation puts it between %s better and %s worse, with 95%% confidence.",
            difference_label(1 / high).text, difference_label(1 / low).text);
    Label least = difference_label(1 / (low >= 1 ? low : high));
    Label most = difference_label(1 / (low >= 1 ? high : low));
    const char *kind = low >= 1 ? "gain" : "loss";
    if (span_is(span_of(least.text), most.text))
        return label_format("The simulation puts the %s close to %s, with 95%% confidence.", kind,
                            most.text);
    return label_format("The simulation puts the %s between %s and %s, with 95%% confidence.", kind,
                        least.text, most.text);
}

static void start_sentence(Text *out)
{
    text_add(out, out->size ? " " : "");
}

static void add_reason(Text *out, const DecisionTables *tables)
{
    start_sentence(out);
    text_add_printable(out, span_of(table_text(&tables->decision, 0, "reason")));
}

static Label mismatch_clause(const Table *decision)
{
    double recorded = table_number(decision, 0, "recorded_wait");
    double simulated = table_number(decision, 0, "model_wait");
    /* Equal means can hide waits that fall on the wrong jobs or days. */
    if (isnan(recorded + simulated) || (recorded < 1.25 * simulated && simulated < 1.25 * recorded))
        return label_format("does not match the recorded waits");
    return label_format("gives a mean wait of %s where the log recorded %s",
                        duration_label(simulated).text, duration_label(recorded).text);
}

static void tell_unknown(Answer *answer, const DecisionTables *tables)
{
    Label mismatch = mismatch_clause(&tables->decision);
    bool mismatches = check_has_failed(tables, "model");
    text_add(&answer->headline, "No advice can be given: ");
    if (check_has_failed(tables, "stable")) {
        text_add(&answer->headline, "the machine is saturated.");
        add_reason(&answer->sequel, tables);
        if (mismatches)
            text_format(&answer->sequel, " Besides, the simulation %s.", mismatch.text);
    } else if (mismatches) {
        text_format(&answer->headline, "the simulation %s.", mismatch.text);
        text_add(&answer->sequel, "Something that it does not know of decides who waits, so a "
                                  "gain in it need not be one on the real machine.");
    } else {
        text_add(&answer->headline, "there is too little to judge by.");
        add_reason(&answer->sequel, tables);
    }
}

/* What stands between a trial and adopting: the checks that failed, or else those not made. */
static void add_doubts(Text *out, const DecisionTables *tables)
{
    static const char *const doubts[][2] = {
        {"measured", "the gains of the programs were not measured on real nodes"},
        {"half_gain", "it would lose if programs gained only half as much"},
        {"timeouts", "it would lose if jobs that ran out of time got no faster"}};
    size_t told = 0;
    size_t not_made = 0;
    start_sentence(out);
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (check_has_failed(tables, doubts[i][0]))
            text_format(out, "%s %s", told++ ? ", and" : "But", doubts[i][1]);
    size_t model = table_find(&tables->checks, "check", "model");
    if (!told && model < tables->checks.rows && !*table_text(&tables->checks, model, "passed")) {
        text_add(out, "But the simulation could not be checked against a real machine's waits.");
        return;
    }
    for (size_t row = 0; row < tables->checks.rows; row++)
        not_made += !*table_text(&tables->checks, row, "passed");
    if (!told)
        text_format(out, "No check fails, but %zu of the %zu could not be made", not_made,
                    tables->checks.rows);
    text_add(out, ".");
}

void tell_verdict(Answer *answer, const DecisionTables *tables, const Proposal *proposal)
{
    bool is_trial = verdict_is(tables, "trial");
    if (verdict_is(tables, "unknown")) {
        tell_unknown(answer, tables);
    } else if (verdict_is(tables, "keep")) {
        text_format(&answer->headline, "Keep things as they are: %s is not recommended%s.",
                    proposal->change.text, proposal->scope.text);
        add_reason(&answer->sequel, tables);
    } else {
        text_format(&answer->headline, "%s: %s %s%s.",
                    is_trial ? "Worth a trial" : "Worth adopting", proposal->change.text,
                    effect_phrase(&tables->decision, 0, proposal->ratio, is_trial).text,
                    proposal->scope.text);
        if (is_trial)
            add_doubts(&answer->sequel, tables);
        else
            text_add(&answer->sequel,
                     answer->sequel.size ? " Every check passes." : "Every check passes.");
    }
}
