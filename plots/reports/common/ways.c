#include "plots/reports/common/ways.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "plots/reports/common/decision.h"
#include "plots/reports/common/decision_effects.h"
#include "plots/reports/common/decision_words.h"
#include "plots/reports/common/slowed.h"

/* A way that is ahead by less is not worth a place in the answer. */
#define CLEARLY_AHEAD 1.02

static bool is_baseline(const Table *ways, size_t row)
{
    return table_is(ways, row, "verdict", "baseline");
}

static double speedup_at(const Table *ways, size_t row)
{
    return row < ways->rows ? table_number(ways, row, "speedup") : NAN;
}

static size_t best_spread(const Table *ways)
{
    size_t best = table_find(ways, "way", "spread");
    for (size_t row = best; row < ways->rows; row++)
        if (table_is(ways, row, "way", "spread") && speedup_at(ways, row) > speedup_at(ways, best))
            best = row;
    return best;
}

static bool beats_spreading(const Table *ways, size_t row)
{
    return row < ways->rows && table_is(ways, row, "verdict", "gain") &&
           speedup_at(ways, row) > CLEARLY_AHEAD * fmax(speedup_at(ways, best_spread(ways)), 1);
}

static Label way_name(const Table *ways, size_t row)
{
    if (table_is(ways, row, "way", "spread_unshared"))
        return label_format("Spread, unshared");
    if (row && table_is(ways, row - 1, "way", "spread") &&
        table_is(ways, row, "fragment", table_text(ways, row - 1, "fragment")))
        return label_format("Spread, best here");
    if (table_is(ways, row, "way", "spread"))
        return label_format("Spread, %s", short_name(table_text(ways, row, "fragment")).text);
    return label_format("%s", table_is(ways, row, "way", "compact")  ? "Compact"
                              : table_is(ways, row, "way", "shared") ? "Shared"
                                                                     : "Co-scheduled");
}

static Label change_cell(const Table *ways, size_t row)
{
    if (is_baseline(ways, row))
        return label_format("as it is");
    bool is_unsure = table_is(ways, row, "verdict", "undecided") && speedup_at(ways, row) != 1;
    return label_format("%s%s", signed_change((Effect){1, 1 / speedup_at(ways, row)}).text,
                        is_unsure ? " ?" : "");
}

static Label slowed_cell(const Table *ways, size_t row)
{
    double slowed = table_number(ways, row, "slowed");
    if (isnan(slowed))
        return label_format("%s", is_baseline(ways, row) || table_is(ways, row, "way", "compact") ||
                                          isnan(speedup_at(ways, row))
                                      ? "-"
                                      : "unknown");
    return label_format(
        "%s",
        slowed > 0 ? difference_label(1 + slowed / table_number(ways, row, "jobs")).text : "none");
}

static Label worst_cell(const Table *ways, size_t row)
{
    double ratio = table_number(ways, row, "worst_turnaround_ratio");
    if (*table_text(ways, row, "note"))
        return label_format("not replayed");
    if (table_is(ways, row, "way", "spread") && table_number(ways, row, "changed") == 0)
        return label_format("no job is spread");
    if (table_is(ways, row, "way", "coscheduled") && table_number(ways, row, "changed") == 0)
        return label_format("no job is halved");
    if (!(ratio >= 1.0005))
        return label_format("%s", isnan(ratio) ? "-" : "no group");
    return label_format(
        "%s %s",
        group_label(table_text(ways, row, "worst_kind"), table_text(ways, row, "worst_group")).text,
        signed_change((Effect){1, ratio}).text);
}

static Label metric_cell(const Table *ways, size_t row)
{
    if (table_is(ways, 0, "metric", "makespan"))
        return duration_label(table_number(ways, row, "makespan"));
    double mean =
        table_number(ways, row, label_format("mean_%s", table_text(ways, 0, "metric")).text);
    return table_is(ways, 0, "metric", "bounded_slowdown") && !isnan(mean)
               ? label_format("%.1f", mean)
               : duration_label(mean);
}

static void add_table(Text *rows, const Table *ways)
{
    text_format(rows, "On %s\t%s\tChange\tJobs slowed\tWho pays most\n",
                nodes_label(table_number(ways, 0, "nodes")).text,
                table_is(ways, 0, "metric", "makespan")           ? "Makespan"
                : table_is(ways, 0, "metric", "wait")             ? "Mean wait"
                : table_is(ways, 0, "metric", "bounded_slowdown") ? "Slowdown"
                                                                  : "Turnaround");
    for (size_t row = 0; row < ways->rows; row++)
        text_format(rows, "%s\t%s\t%s\t%s\t%s\n", way_name(ways, row).text,
                    metric_cell(ways, row).text, change_cell(ways, row).text,
                    slowed_cell(ways, row).text, worst_cell(ways, row).text);
}

static void describe_way(Text *out, const Table *ways, size_t row)
{
    text_format(out, "%s: ", way_name(ways, row).text);
    if (*table_text(ways, row, "note")) {
        text_add(out, "not replayed. ");
        text_add_printable(out, span_of(table_text(ways, row, "note")));
        text_add_char(out, '\n');
        return;
    }
    if (table_is(ways, row, "way", "compact"))
        text_add(out, "each job has the fewest whole nodes to itself");
    else if (table_is(ways, row, "way", "shared"))
        text_add(out, "a job takes only its cores, and others fill the rest of its nodes");
    else
        text_format(out, "%s of %s jobs %s", count_label(table_number(ways, row, "changed")).text,
                    count_label(table_number(ways, row, "jobs")).text,
                    table_is(ways, row, "way", "coscheduled") ? "run on half nodes"
                    : table_is(ways, row, "way", "spread")
                        ? "get more nodes than they need"
                        : "get more nodes than they need, and no job shares a node");
    if (!is_baseline(ways, row)) {
        text_add(out, " (");
        text_add_printable(out, span_of(table_text(ways, row, "options")));
        text_add(out, ")");
    }
    text_add(out, ".");
    if (table_is(ways, row, "way", "shared"))
        text_add(out, is_baseline(ways, row)
                          ? " A job runs as long as on whole nodes, as if no neighbour slowed it."
                          : " It is replayed with no slowdown from neighbours, so the real gain "
                            "may be smaller.");
    if (table_is(ways, row, "way", "spread") && table_number(ways, row, "changed") == 0)
        text_add(out, " A job gets them only if the profile shows that they pay for its program.");
    if (table_number(ways, row, "slowed") > 0)
        text_format(out, " The job that is slowed most runs %s longer.",
                    difference_label(1 + table_number(ways, row, "max_job_slowdown")).text);
    if (table_is(ways, row, "way", "coscheduled"))
        text_add(out, " Slurm cannot run it as simulated, so it is never recommended.");
    text_add_char(out, '\n');
}

static void add_key(Text *out, const Table *ways)
{
    text_add(out, "A job is slowed if it runs over 1% longer than on its fewest nodes. The last "
                  "column is the size of job, or the account, whose turnaround rises most.");
    for (size_t row = 0; row < ways->rows; row++)
        if (strchr(change_cell(ways, row).text, '?')) {
            text_add(out, " A ? marks a change that may be chance.");
            break;
        }
    text_add_char(out, '\n');
}

static const char *under_mode(const Table *ways, size_t row)
{
    return table_is(ways, row, "fragment", "adaptive") ? " under adaptive" : "";
}

/* "against 5% for extra nodes" */
static Label spread_phrase(const Table *ways)
{
    size_t row = best_spread(ways);
    size_t halves = table_find(ways, "way", "coscheduled");
    if (speedup_at(ways, halves) > fmax(speedup_at(ways, row), 1))
        return label_format("against %s for co-scheduling",
                            difference_label(1 / speedup_at(ways, halves)).text);
    if (!(speedup_at(ways, row) > 1))
        return label_format("where extra nodes gain nothing");
    return label_format("against %s for extra nodes%s",
                        difference_label(1 / speedup_at(ways, row)).text, under_mode(ways, row));
}

static Label opening_phrase(const DecisionTables *tables)
{
    return model_misleads(tables)
               ? label_format("In the simulation")
               : label_format("On %s", nodes_label(table_number(&tables->ways, 0, "nodes")).text);
}

static void tell_of_sharing(Text *out, const DecisionTables *tables, size_t row)
{
    const Table *ways = &tables->ways;
    text_format(
        out,
        "%s, plain sharing of nodes does better: it %s, %s, but it is replayed with no slowdown "
        "from neighbours.",
        opening_phrase(tables).text, effect_phrase(ways, 0, 1 / speedup_at(ways, row), false).text,
        spread_phrase(ways).text);
}

/* On a site that shares its nodes already. */
static bool sharing_outweighs_spreading(const Table *ways)
{
    size_t compact = table_find(ways, "way", "compact");
    return compact < ways->rows && table_is(ways, compact, "verdict", "loss") &&
           speedup_at(ways, compact) * CLEARLY_AHEAD * speedup_at(ways, best_spread(ways)) < 1 &&
           speedup_at(ways, table_find(ways, "way", "spread_unshared")) * CLEARLY_AHEAD < 1;
}

/* "passes every check" */
static Label checks_phrase(const Table *checks)
{
    size_t failed = 0;
    size_t not_made = 0;
    for (size_t row = 0; row < checks->rows; row++) {
        failed += table_is(checks, row, "passed", "false");
        not_made += !*table_text(checks, row, "passed");
    }
    if (failed)
        return label_format("fails %zu of the %zu checks", failed, checks->rows);
    return label_format(not_made ? "fails no check that could be made" : "passes every check");
}

static void tell_of_coscheduling(Text *out, const DecisionTables *tables, size_t row)
{
    const Table *ways = &tables->ways;
    text_format(out, "%s, co-scheduling ", opening_phrase(tables).text);
    if (table_number(ways, row, "changed") == 0 && speedup_at(ways, row) == 1) {
        text_add(out, "puts no job on half nodes.");
        return;
    }
    if (table_is(ways, row, "verdict", "undecided"))
        text_add(out, "makes no clear difference");
    else
        text_add(out, effect_phrase(ways, 0, 1 / speedup_at(ways, row), false).text);
    if (speedup_at(ways, row) > 1 && !table_is(ways, row, "verdict", "undecided"))
        text_format(out, " and %s", checks_phrase(&tables->coschedule_checks).text);
    text_add(out, "; that is only a finding, since Slurm cannot run it as simulated.");
}

/* The opening has three sentences at most, so one of the sequel's two may have to go further down:
 * the first if the second has a recommendation's doubts. Gives the text to which to add one. */
static Text *room_in_opening(Report *report, const DecisionTables *tables)
{
    Text *sequel = &report->answer.sequel;
    const char *gap = strstr(text_string(sequel), ". ");
    if (gap) {
        Span first = {sequel->data, (size_t)(gap - sequel->data) + 1};
        Span second = span_of(gap + 2);
        Span moved = verdict_recommends(tables) ? first : second;
        Text kept = {.failed = sequel->failed};
        text_format(report_add(report, BLOCK_TEXT, ""), "As for extra nodes: %c%.*s\n",
                    tolower((unsigned char)*moved.at), (int)moved.size - 1, moved.at + 1);
        text_add_span(&kept, verdict_recommends(tables) ? second : first);
        text_free(sequel);
        *sequel = kept;
    }
    text_add(sequel, sequel->size ? " " : "");
    return sequel;
}

static void tell_of_own_sharing(Report *report, const DecisionTables *tables)
{
    const Table *ways = &tables->ways;
    size_t spread = table_find(ways, "way", "spread_unshared");
    Label compact = difference_label(1 / speedup_at(ways, table_find(ways, "way", "compact")));
    text_format(room_in_opening(report, tables),
                "%s, the site already gains more by letting jobs share nodes: without that, %s "
                "would be up to %s longer.",
                opening_phrase(tables).text, metric_in_words(ways, 0), compact.text);
    text_format(report_add(report, BLOCK_TEXT, ""),
                "Extra nodes cannot replace the sharing of nodes. With extra nodes%s but no "
                "sharing, %s would still be %s longer than today. Both figures are upper limits, "
                "because the replay assumes that jobs on one node do not slow each other down.\n",
                under_mode(ways, spread), metric_in_words(ways, 0),
                difference_label(1 / speedup_at(ways, spread)).text);
}

/* The times of a queue that only grows say nothing, but sharing may be what ends the overload. */
static void tell_of_overload(Report *report, const Table *ways, size_t shared)
{
    double load = shared < ways->rows ? table_number(ways, shared, "offered_load") : NAN;
    if (load < 1)
        text_format(report_add(report, BLOCK_TEXT, ""),
                    "If jobs shared nodes (--sharing cores), they would ask for %s%% of the "
                    "machine's time, with no slowdown from neighbours counted.\n",
                    count_label(100 * load).text);
}

/* Whoever gave a pair table hears of co-scheduling, unless sharing does better than that too.
 * Gives false if there is nothing to tell. */
static bool tell_of_rival(Report *report, const DecisionTables *tables)
{
    const Table *ways = &tables->ways;
    size_t shared = table_find(ways, "way", "shared");
    size_t halves = table_find(ways, "way", "coscheduled");
    if (beats_spreading(ways, shared) && !(speedup_at(ways, halves) >= speedup_at(ways, shared)))
        tell_of_sharing(room_in_opening(report, tables), tables, shared);
    else if (!isnan(speedup_at(ways, halves)))
        tell_of_coscheduling(room_in_opening(report, tables), tables, halves);
    else if (sharing_outweighs_spreading(ways))
        tell_of_own_sharing(report, tables);
    else
        return false;
    return true;
}

void show_ways(Report *report, const DecisionTables *tables)
{
    const Table *ways = &tables->ways;
    size_t shared = table_find(ways, "way", "shared");
    size_t baseline = table_find(ways, "verdict", "baseline");
    if (baseline == ways->rows || !(table_number(ways, baseline, "jobs") > 0))
        return;
    if (table_number(ways, baseline, "offered_load") >= 1) {
        tell_of_overload(report, ways, shared);
        return;
    }
    bool is_told = tell_of_rival(report, tables);
    Text *rows = report_add(report, BLOCK_TABLE, "The ways to use a node, side by side");
    add_table(rows, ways);
    if (is_told && !model_misleads(tables))
        report->brief_table = rows;
    Text *words = report_add(report, BLOCK_TEXT, "");
    if (model_misleads(tables))
        text_add(words, "The simulation does not match the recorded waits, so these figures "
                        "compare the ways, but are no forecast.\n");
    add_key(words, ways);
    Text *list = report_add(report, BLOCK_LIST, "");
    for (size_t row = 0; row < ways->rows; row++)
        describe_way(list, ways, row);
}

int show_coscheduling(Report *report, const DecisionTables *tables, Error *error)
{
    if (!tables->coschedule_checks.rows)
        return 0;
    if (show_slowed(report, error) < 0)
        return -1;
    show_checks(report, &tables->coschedule_checks, "The checks of co-scheduling");
    answer_add_pair_limits(&report->answer, report->profile);
    return 0;
}
