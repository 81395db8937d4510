#include "plots/reports/common/decision_words.h"

#include <math.h>

#include "plots/reports/common/decision_effects.h"

Label widening_phrase(const Table *table, size_t row)
{
    double share = table_number(table, row, "share");
    const char *when = table_is(table, row, "fragment", "idle") ? " when nodes would stand idle"
                       : table_is(table, row, "fragment", "adaptive") ? " when it helps the queue"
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
        return label_format("With 95%% confidence it is between %s better and %s worse.",
                            difference_label(1 / high).text, difference_label(1 / low).text);
    Label least = difference_label(1 / (low >= 1 ? low : high));
    Label most = difference_label(1 / (low >= 1 ? high : low));
    const char *kind = low >= 1 ? "gain" : "loss";
    if (span_is(span_of(least.text), most.text))
        return label_format("With 95%% confidence the %s is close to %s.", kind, most.text);
    return label_format("With 95%% confidence the %s is between %s and %s.", kind, least.text,
                        most.text);
}

static void tell_unknown(Text *out, const DecisionTables *tables)
{
    const Table *decision = &tables->decision;
    double recorded = table_number(decision, 0, "recorded_wait");
    double simulated = table_number(decision, 0, "model_wait");
    text_add(out, "No advice can be given: ");
    if (check_has_failed(tables, "stable")) {
        text_add(out, "the machine is saturated, so its queue only grows");
        text_add(out, check_has_failed(tables, "model")
                          ? ", and the simulation does not match the recorded waits."
                          : ".");
    } else if (check_has_failed(tables, "model")) {
        text_add(out, "the simulation does not match the recorded waits");
        if (!isnan(recorded + simulated))
            text_format(out, ", which average %s where it gives %s", duration_label(recorded).text,
                        duration_label(simulated).text);
        text_add(out, ".");
    } else {
        text_add(out, "there is too little to judge by.");
    }
}

static void tell_headline(Text *out, const DecisionTables *tables, const Proposal *proposal)
{
    bool is_trial = verdict_is(tables, "trial");
    if (verdict_is(tables, "unknown"))
        tell_unknown(out, tables);
    else if (verdict_is(tables, "keep"))
        text_format(out, "Keep things as they are: %s is not recommended%s.", proposal->change.text,
                    proposal->scope.text);
    else
        text_format(out, "%s: %s %s%s.", is_trial ? "Worth a trial" : "Worth adopting",
                    proposal->change.text,
                    effect_phrase(&tables->decision, 0, proposal->ratio, is_trial).text,
                    proposal->scope.text);
}

void tell_verdict(Answer *answer, const DecisionTables *tables, const Proposal *proposal)
{
    tell_headline(&answer->headline, tables, proposal);
    text_add(&answer->sequel, answer->sequel.size ? " " : "");
    text_add_printable(&answer->sequel, span_of(table_text(&tables->decision, 0, "reason")));
}
