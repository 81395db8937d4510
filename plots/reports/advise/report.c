/* The report of `advise`. */
#include <math.h>

#include "plots/reports/commands.h"
#include "plots/reports/common/curves_figure.h"
#include "plots/reports/common/decision.h"
#include "plots/reports/common/decision_words.h"
#include "plots/reports/common/ways.h"
#include "plots/reports/fit/figures.h"

static void add_opening(Report *report, const DecisionTables *tables)
{
    Answer *answer = &report->answer;
    const Table *decision = &tables->decision;
    Proposal proposal = {.change = label_format("giving jobs more nodes than they need"),
                         .ratio = 1 / table_number(decision, 0, "speedup"),
                         .is_flattered = report->profile.only_winners};
    if (verdict_recommends(tables)) {
        proposal.change = widening_phrase(decision, 0);
        text_add(&answer->sequel, interval_sentence(decision, 0).text);
    }
    tell_verdict(answer, tables, &proposal);
}

static void add_limits(Report *report, const DecisionTables *tables)
{
    const Table *decision = &tables->decision;
    Text *out = &report->answer.limits;
    if (verdict_is(tables, "unknown"))
        return;
    text_format(out,
                "Both \"before\" and \"after\" are simulations of the same jobs. The setting was "
                "chosen on the first part of the log. It was then tested on the other %s jobs, and "
                "gave extra nodes to %s of them.\n",
                count_label(table_number(decision, 0, "jobs")).text,
                count_label(fmax(table_number(decision, 0, "widened"), 0)).text);
    text_add(out,
             "The waits and turnarounds in the tables are those of the tested jobs. Energy and "
             "charges are totals for the whole log.\n"
             "The programs' speed-ups come from the profile, a table of run times on different "
             "numbers of nodes. If real jobs gain less, so will the queue.\n");
    answer_add_curve_limits(&report->answer, decision, 0, report->profile);
    text_add(out, "The simulation assumes that users submit the same jobs, however long they "
                  "wait.\n");
}

/* The recorded waits beside the model's, if the log had any. They lead where they disagree. */
static int add_match(Report *report, const DecisionTables *tables, Error *error)
{
    static const char *const totals[] = {"jobs", "recorded_total", "simulated_total", NULL};
    Table periods;
    Table fit = {0};
    int status = report_read_table(report, "periods.csv", totals, &periods, error);
    if (status == 0 && periods.rows > 1)
        status = report_read_table(report, "summary.csv", (const char *const[]){"period", NULL},
                                   &fit, error);
    if (status == 0 && fit.rows && table_number(&fit, 0, "period") > 0) {
        add_periods_figure(&report->gallery, &periods, table_number(&fit, 0, "period"));
        if (model_misleads(tables))
            report->lead = &report->gallery.figures[report->gallery.count - 1];
    }
    table_free(&periods);
    table_free(&fit);
    return status;
}

static void show_deployment(Report *report, const DecisionTables *tables)
{
    if (!verdict_recommends(tables) || check_has_failed(tables, "measured"))
        return;
    text_add(report_add(report, BLOCK_TEXT, "Letting Slurm apply it"),
             "Users need not change their commands. Run the command below in the folder that "
             "'fragsim advise --out' wrote. It writes a submit script for Slurm, with the steps to "
             "install and remove it. If your Slurm has accounting, add --slurm-limits, or the "
             "script will change no job. The script leaves one job in ten unchanged, so that "
             "'fragsim audit' can later measure the real gain.\n");
    text_add(report_add(report, BLOCK_LINES, ""), "    fragsim deploy . --out deploy\n");
}

static int fill(Report *report, const DecisionTables *tables, Error *error)
{
    if (!tables->decision.rows)
        return FAIL_AT(error, report->folder, 0, "holds no decision; run 'fragsim advise' again");
    double nodes = table_number(&tables->decision, 0, "nodes");
    add_opening(report, tables);
    show_ways(report, tables);
    show_decision(report, tables,
                  nodes > 0 ? label_format("On %s", nodes_label(nodes).text).text : "The machine");
    show_deployment(report, tables);
    add_limits(report, tables);
    if (add_match(report, tables, error) < 0 || show_coscheduling(report, tables, error) < 0)
        return -1;
    return verdict_is(tables, "unknown") ? 0 : add_curves_figure(report, error);
}

int report_of_advice(Report *report, Error *error)
{
    DecisionTables tables;
    int status =
        decision_tables_read(&tables, report, error) < 0 ? -1 : fill(report, &tables, error);
    decision_tables_free(&tables);
    return status;
}
