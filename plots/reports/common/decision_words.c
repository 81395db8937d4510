#include "plots/reports/common/decision_words.h"

#include <math.h>
#include <string.h>

#include "plots/reports/common/decision_effects.h"

Label widening_phrase(const Table *table, size_t row)
{
    double share = table_number(table, row, "share");
    Label jobs = share < 100 ? label_format("%g%% of the jobs", share) : label_format("jobs");
    if (is_coscheduled(table, row))
        return label_format("pairing %s on half nodes", jobs.text);
    const char *when = table_is(table, row, "fragment", "idle") ? ", when nodes would stand idle,"
                       : table_is(table, row, "fragment", "range") ? ", when those are free,"
                       : table_is(table, row, "fragment", "adaptive")
                           ? ", when that helps the queue,"
                           : "";
    return label_format("giving %s more nodes than they need%s", jobs.text, when);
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

static void describe_rule(Text *out, const Table *decision)
{
    double least = table_number(decision, 0, "min_efficiency");
    if (least < 0)
        text_add(out, " if that makes it faster, even at some cost in node-hours");
    else
        text_format(out, " if they make it so much faster that it uses %sfewer node-hours",
                    least > 0 ? "clearly " : "");
    if (table_is(decision, 0, "fragment", "idle"))
        text_add(out, ", and those nodes would stand idle");
    else if (table_is(decision, 0, "width", "narrowest"))
        text_add(out, ", and takes the fewest that do so");
    else if (table_is(decision, 0, "width", "widest"))
        text_add(out, ", and takes the most that do so");
}

void describe_setting(Text *out, const Table *decision)
{
    const char *most = table_text(decision, 0, "max_width");
    text_add(out, "A job's processes are spread over more nodes, so that they compete less for "
                  "memory. A job gets such extra nodes");
    if (table_is(decision, 0, "fragment", "adaptive"))
        text_add(out, " if the scheduler expects the whole queue to gain by it");
    else if (*table_text(decision, 0, "width_rule"))
        text_format(out, " if the width rule %s scores them highest",
                    table_text(decision, 0, "width_rule"));
    else
        describe_rule(out, decision);
    text_add(out, ".");
    if (table_is(decision, 0, "fragment", "range"))
        text_add(out, " It does not wait for them, but starts with as many of them as are free.");
    if (table_is(decision, 0, "fragment", "idle"))
        text_add(
            out,
            " Slurm cannot do this as it was simulated; the mode range shows what it would do.");
    if (*most && strcmp(most, "100%") != 0)
        text_format(out, " No job grows beyond %s %s.", span_excerpt(span_of(most)).text,
                    strchr(most, '%') ? "of the machine" : "nodes");
    text_add(out, table_is(decision, 0, "limit_rule", "kept")
                      ? " Its time limit stays as the user gave it.\n"
                      : " Its time limit is cut by the expected gain, so a job that gains less "
                        "may be killed.\n");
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
    if (recorded <= 1.25 * simulated && simulated <= 1.25 * recorded)
        return label_format(
            "does not match the recorded waits job by job, though its mean is near");
    if (isnan(recorded + simulated))
        return label_format("does not match the recorded waits");
    return label_format("gives a mean wait of %s where the log recorded %s",
                        duration_label(simulated).text, duration_label(recorded).text);
}

/* A log can be too short to show even that the machine is saturated, or the model wrong. */
static bool is_too_short(const DecisionTables *tables)
{
    const char *reason = table_text(&tables->decision, 0, "reason");
    return strstr(reason, "too short to judge") != NULL;
}

static void tell_unknown(Answer *answer, const DecisionTables *tables)
{
    Label mismatch = mismatch_clause(&tables->decision);
    bool mismatches = check_has_failed(tables, "model") && !is_too_short(tables);
    text_add(&answer->headline, "No advice can be given: ");
    if (check_has_failed(tables, "stable") && !is_too_short(tables)) {
        text_add(&answer->headline, "the machine is saturated.");
        add_reason(&answer->sequel, tables);
        if (mismatches)
            text_format(&answer->sequel, " Besides, the simulation %s.", mismatch.text);
    } else if (mismatches) {
        text_format(&answer->headline, "the simulation %s.", mismatch.text);
        text_add(&answer->sequel, "The real waits have a cause that it lacks, so a simulated gain "
                                  "may not be a real one.");
    } else {
        text_add(&answer->headline, "there is too little to judge by.");
        add_reason(&answer->sequel, tables);
    }
}

/* What stands between a trial and adopting: the checks that failed, or else those not made. */
static void add_doubts(Text *out, const DecisionTables *tables, bool more_follows)
{
    static const char *const doubts[][2] = {
        {"measured", "these jobs' own programs were not timed on real nodes"},
        {"half_gain", "it would lose if programs gained only half as much"},
        {"timeouts", "it would lose if jobs that ran out of time got no faster"}};
    size_t told = 0;
    size_t not_made = 0;
    size_t clauses = more_follows;
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        clauses += check_has_failed(tables, doubts[i][0]);
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (check_has_failed(tables, doubts[i][0])) {
            const char *joint = told + 1 == clauses ? ", and" : ",";
            text_format(out, "%s %s", told++ ? joint : "It is unproven:", doubts[i][1]);
        }
    size_t model = table_find(&tables->checks, "check", "model");
    if (!told && model < tables->checks.rows && !*table_text(&tables->checks, model, "passed")) {
        text_add(out, "It is unproven: the simulation was not checked against real waits");
        told++;
    }
    for (size_t row = 0; row < tables->checks.rows; row++)
        not_made += !*table_text(&tables->checks, row, "passed");
    if (!told)
        text_format(out, "No check fails, but %zu of the %zu could not be made", not_made,
                    tables->checks.rows);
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
        start_sentence(&answer->sequel);
        if (is_trial)
            add_doubts(&answer->sequel, tables, proposal->is_flattered);
        else
            text_add(&answer->sequel, "Every check passes");
        if (proposal->is_flattered)
            text_format(&answer->sequel, ", %s only programs known to gain were simulated",
                        is_trial ? "and" : "but");
        text_add(&answer->sequel, ".");
    }
}
