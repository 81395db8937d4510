/* The words for one replay. */
#include "plots/reports/run/answer.h"

#include <math.h>

#include "plots/reports/common/costs.h"
#include "plots/reports/common/what_if.h"
#include "plots/reports/common/who_pays.h"
#include "plots/reports/run/first_screen.h"

/* Beyond this, `fit` too calls a model poor. */
#define POOR_MATCH 0.25

static const char *const numbers[] = {
    "nodes",           "cores_per_node", "share",    "jobs",      "fragmented",
    "rejected",        "skipped",        "makespan", "mean_wait", "max_wait",
    "mean_turnaround", "utilization",    NULL};

static double own(const Table *summary, const char *key)
{
    return table_number(summary, OWN, key);
}

static Label machine_label(const Table *summary)
{
    double nodes = own(summary, "nodes");
    double cores = own(summary, "cores_per_node");
    if (*table_text(summary, OWN, "cluster"))
        return label_format("the cluster's %s", nodes_label(nodes).text);
    return label_format("%s node%s of %g core%s", count_label(nodes).text, nodes == 1 ? "" : "s",
                        cores, cores == 1 ? "" : "s");
}

static double ratio_of(const Table *summary, const char *key)
{
    double off = table_number(summary, OFF, key);
    return own(summary, key) == off ? 1 : own(summary, key) / off;
}

static void add_comparison(Text *out, const Table *summary, const char *key, const char *name)
{
    text_format(out, "%s is %s: %s against %s before.\n", name,
                change_label(ratio_of(summary, key)).text, duration_label(own(summary, key)).text,
                duration_label(table_number(summary, OFF, key)).text);
}

static void add_verdict(Text *out, const Table *summary, ProfileTraits profile)
{
    bool batch = table_is(summary, OWN, "metric", "makespan");
    double ratio = ratio_of(summary, batch ? "makespan" : "mean_turnaround");
    static const char *const subjects[][2] = {
        {"Extra nodes", "In this what-if, extra nodes"},
        {"Jobs paired on half nodes", "In this what-if, jobs paired on half nodes"}};
    const char *subject = subjects[is_coscheduled(summary, OWN)][is_what_if(summary, OWN, profile)];
    if (own(summary, "fragmented") == 0)
        text_format(out, "No job %s, so nothing changes.", mode_words(summary, OWN)->got);
    else if (ratio == 1)
        text_format(out, "%s leave the queue as fast as it was.", subject);
    else
        text_format(out, "%s %s: %s is %s (speed-up %.2f).", subject,
                    ratio < 1 ? "speed the queue up" : "slow the queue down",
                    batch ? "the makespan" : "mean turnaround", change_label(ratio).text,
                    1 / ratio);
}

static void compare_with_off(Answer *answer, const Table *summary, ProfileTraits profile)
{
    Text *out = &answer->findings;
    text_format(out, "Under %s on %s, %s of %s jobs %s.\n", policy_label(summary, OWN).text,
                machine_label(summary).text, count_label(own(summary, "fragmented")).text,
                count_label(own(summary, "jobs")).text, mode_words(summary, OWN)->got);
    add_comparison(out, summary, "mean_turnaround", "Mean turnaround");
    add_comparison(out, summary, "mean_wait", "Mean wait");
    add_comparison(out, summary, "makespan", "The makespan");
    if (own(summary, "bound_ratio") > 0)
        text_format(out,
                    "The makespan is %.3f times the area bound of %s, which no schedule of these "
                    "jobs can beat.\n",
                    own(summary, "bound_ratio"), duration_label(own(summary, "area_bound")).text);
    add_payers_finding(out, "Who pays", (Payers){summary, OWN, OFF, ""});
    add_costs_finding(out, "Costs", (Payers){summary, OWN, OFF, ""});
    if (own(summary, "max_wait") == 0 && table_number(summary, OFF, "max_wait") == 0)
        text_add(out, "There was no queue: no job waited.\n");
    answer_add_curve_limits(answer, summary, OWN, profile);
    if (is_coscheduled(summary, OWN))
        answer_add_pair_limits(answer, profile);
    text_add(&answer->limits, "This is one replay with one seed, so it has no interval.\n");
}

static void describe_alone(Answer *answer, const Table *summary)
{
    text_format(&answer->findings,
                "%s jobs ran in %s and held %.1f%% of the node time; mean turnaround is %s.\n"
                "No job was fragmented. To see what extra nodes would do, add --fragment always "
                "and the machine's "
                "--cores-per-node.\n",
                count_label(own(summary, "jobs")).text,
                duration_label(own(summary, "makespan")).text, 100 * own(summary, "utilization"),
                duration_label(own(summary, "mean_turnaround")).text);
}

static void add_losses(Text *out, const Table *summary)
{
    if (!(own(summary, "struck") > 0 || table_number(summary, summary->rows - 1, "struck") > 0))
        return;
    text_format(out,
                "Outages struck jobs %s times, which lost %.2f%% of the allocated core time (the "
                "formula estimates %.2f%%)",
                count_label(own(summary, "struck")).text, 100 * own(summary, "lost_work"),
                100 * own(summary, "unproductive_loss"));
    if (summary->rows > OFF)
        text_format(out, "; with off, %s times and %.2f%%",
                    count_label(table_number(summary, OFF, "struck")).text,
                    100 * table_number(summary, OFF, "lost_work"));
    text_add(out, ".\n");
}

Doubt doubt_of_replay(const RunTables *tables)
{
    const Table *summary = &tables->summary;
    if (!table_is(summary, OWN, "metric", "makespan") &&
        table_number(summary, summary->rows - 1, "offered_load") >= 1)
        return DOUBT_OVERLOAD;
    if (tables->what_if.rows && table_is(&tables->what_if, 0, "trust", "poor"))
        return DOUBT_POOR_FIT;
    if (!tables->match.rows)
        return DOUBT_NONE;
    double recorded = table_number(&tables->match, 0, "recorded_mean");
    double gap = fabs(table_number(&tables->match, 0, "simulated_mean") - recorded);
    return gap > fmax(POOR_MATCH * recorded, 60) ? DOUBT_MISMATCH : DOUBT_NONE;
}

static void add_doubt(Text *out, const RunTables *tables, Doubt doubt)
{
    const Table *summary = &tables->summary;
    if (doubt == DOUBT_OVERLOAD)
        text_format(out,
                    "Do not rely on this replay: more work arrives than the machine can do (an "
                    "offered load of %.2f), so the queue only grows.",
                    table_number(summary, summary->rows - 1, "offered_load"));
    else if (doubt == DOUBT_POOR_FIT)
        text_add(out,
                 "Do not rely on this replay: the fitted model matches the recorded waits poorly.");
    else
        text_format(
            out,
            "Do not rely on this replay: it gives a mean wait of %s, where the log recorded %s.",
            duration_label(table_number(&tables->match, 0, "simulated_mean")).text,
            duration_label(table_number(&tables->match, 0, "recorded_mean")).text);
}

static void add_result(Text *out, const RunTables *tables, ProfileTraits profile)
{
    const Table *summary = &tables->summary;
    if (run_compares(tables))
        add_verdict(out, summary, profile);
    else if (tables->what_if.rows)
        add_what_if_sentence(out, &tables->what_if, 0);
    else
        text_format(out, "Under %s on %s, jobs wait %s on average.",
                    policy_label(summary, OWN).text, machine_label(summary).text,
                    duration_label(own(summary, "mean_wait")).text);
}

static void add_who_pays(Text *out, const RunTables *tables)
{
    const Table *summary = &tables->summary;
    HitGroup worst = worst_hit_group(tables);
    text_format(out, "%s of %s jobs got extra nodes", count_label(own(summary, "fragmented")).text,
                count_label(own(summary, "jobs")).text);
    if (own(summary, "dealt_jobs") > 0)
        text_add(out, ", with speed-ups assigned at random");
    if (worst.after > worst.before)
        text_format(out, "; %s pay most, with a turnaround that is %s", worst.name.text,
                    change_label(worst.after / worst.before).text);
    text_add(out, ". ");
}

static void add_who_is_slowed(Text *out, const Table *summary)
{
    text_format(out, "%s of %s jobs ran on half nodes, %s of them beside another job, and ",
                count_label(own(summary, "fragmented")).text,
                count_label(own(summary, "jobs")).text,
                count_label(own(summary, "coscheduled")).text);
    if (own(summary, "slowed") > 0)
        text_format(out, "%s ran slower for it, by up to %.0f%%. ",
                    count_label(own(summary, "slowed")).text,
                    100 * own(summary, "max_job_slowdown"));
    else
        text_add(out, "none ran over 1% slower for it. ");
}

static void add_sequel(Text *out, const RunTables *tables)
{
    const Table *summary = &tables->summary;
    if (run_compares(tables) && tables->what_if.rows) {
        add_what_if_sentence(out, &tables->what_if, 0);
        text_add_char(out, ' ');
    } else if (tables->what_if.rows) {
        text_add(out, "Take the two as a range: the fitted model has the holds and downtime "
                      "inferred from the log, and the plain one has none. ");
    } else if (own(summary, "fragmented") > 0 && is_coscheduled(summary, OWN)) {
        add_who_is_slowed(out, summary);
    } else if (own(summary, "fragmented") > 0) {
        add_who_pays(out, tables);
    } else if (!run_compares(tables)) {
        text_format(out, "Jobs replayed: %s", count_label(own(summary, "jobs")).text);
        if (own(summary, "rejected") + own(summary, "skipped") > 0)
            text_format(out, "; left out as too large or unusable: %s",
                        count_label(own(summary, "rejected") + own(summary, "skipped")).text);
        text_add(out, ". ");
    }
}

/* A doubt comes before the result, which then takes the second sentence. */
static void add_opening(Answer *answer, const RunTables *tables, ProfileTraits profile)
{
    Doubt doubt = doubt_of_replay(tables);
    if (doubt == DOUBT_NONE) {
        add_result(&answer->headline, tables, profile);
        add_sequel(&answer->sequel, tables);
    } else {
        add_doubt(&answer->headline, tables, doubt);
        add_result(&answer->sequel, tables, profile);
        text_add_char(&answer->sequel, ' ');
    }
    if (doubt == DOUBT_OVERLOAD)
        text_add(&answer->sequel,
                 "Check the machine's size and its cores a node before you ask 'fragsim advise'.");
    else if (doubt == DOUBT_MISMATCH)
        text_add(
            &answer->sequel,
            "One replay recommends nothing; 'fragsim advise' fits the model to the log first.");
    else if (is_coscheduled(&tables->summary, OWN))
        text_add(&answer->sequel, "One replay recommends nothing; 'fragsim sweep' and 'fragsim "
                                  "advise' set it beside the other ways to use a node.");
    else
        text_add(&answer->sequel, "One replay recommends nothing; 'fragsim advise' tests whether "
                                  "to give jobs extra nodes.");
}

int answer_replay(Answer *answer, const RunTables *tables, ProfileTraits profile, Error *error)
{
    const Table *summary = &tables->summary;
    if (table_require_numbers(summary, numbers, error) < 0)
        return -1;
    if (!summary->rows)
        return FAIL_AT(error, summary->path, 1, "the summary has no rows");
    if (own(summary, "jobs") == 0) {
        text_format(&answer->headline, "No job fits on %s.", machine_label(summary).text);
    } else {
        add_opening(answer, tables, profile);
        if (run_compares(tables))
            compare_with_off(answer, summary, profile);
        else
            describe_alone(answer, summary);
    }
    add_losses(&answer->findings, summary);
    if (own(summary, "rejected") + own(summary, "skipped") > 0)
        text_format(&answer->limits,
                    "Jobs left out: %s too large for the machine, and %s skipped as unusable.\n",
                    count_label(own(summary, "rejected")).text,
                    count_label(own(summary, "skipped")).text);
    return 0;
}
