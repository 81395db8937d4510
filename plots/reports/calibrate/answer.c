#include "plots/reports/calibrate/answer.h"

#include <math.h>

enum { MOST_TOLD = 12, MOST_CAUSES = 3 };
#define NOTABLE_CHANGE 0.1

static size_t count_verdicts(const Table *summary, const char *verdict)
{
    size_t count = 0;
    for (size_t row = 0; row < summary->rows; row++)
        count += table_is(summary, row, "verdict", verdict);
    return count;
}

static void add_headline(Text *out, const Table *summary)
{
    size_t gains = count_verdicts(summary, "gain");
    size_t losses = count_verdicts(summary, "loss");
    size_t undecided = count_verdicts(summary, "undecided");
    size_t all = gains + losses + undecided;
    if (!all) {
        text_add(
            out,
            summary->rows
                ? "No run with extra nodes was timed, so there is nothing to compare."
                : "No run on the nodes that a program needs succeeded, so the profile is empty.");
        return;
    }
    text_add(out, table_find(summary, "emulated", "1") < summary->rows
                      ? "On emulated nodes, extra nodes "
                      : "Extra nodes ");
    if (all == 1)
        text_add(out, gains    ? "pay at the one width measured."
                      : losses ? "do not pay at the one width measured."
                               : "may or may not pay at the one width measured.");
    else
        text_format(out, "pay at %zu of %zu widths, lose at %zu and are undecided at %zu.", gains,
                    all, losses, undecided);
}

/* The counters that can explain a speed-up, the most telling first. */
static const struct {
    const char *metric, *name;
} causes[] = {
    {"memory_stall_share", "the share of cycles stalled on memory"},
    {"stalled_share", "the share of cycles stalled"},
    {"cpi", "cycles per instruction"},
    {"memory_gb_s", "a rank's memory traffic in GB/s"},
    {"counted_ghz", "the clock in GHz"},
    {"occupancy", "the share of a core that a rank got"},
};

static void add_cause(Text *out, size_t *told, const char *name, double before, double after)
{
    if (*told == MOST_CAUSES || !(fabs(after - before) > NOTABLE_CHANGE * fmax(before, after)) ||
        fabs(after - before) < 0.02)
        return;
    text_format(out, "%s %s %s from %s to %s", (*told)++ ? ";" : " With the extra nodes,", name,
                after < before ? "fell" : "rose", measured_label(before).text,
                measured_label(after).text);
}

static void add_causes(Text *out, const CalibrationTables *tables, size_t base, size_t row)
{
    size_t told = 0;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        add_cause(out, &told, causes[i].name, width_counter(tables, base, causes[i].metric),
                  width_counter(tables, row, causes[i].metric));
    add_cause(out, &told, "the share of time in MPI",
              table_number(&tables->summary, base, "mpi_share"),
              table_number(&tables->summary, row, "mpi_share"));
    text_add(out, told ? "." : "");
}

/* A gain that is sure before one that may be larger. */
static bool is_better(const Table *summary, size_t row, size_t other)
{
    int surer =
        table_is(summary, row, "verdict", "gain") - table_is(summary, other, "verdict", "gain");
    return surer ? surer > 0
                 : table_number(summary, row, "efficiency") >
                       table_number(summary, other, "efficiency");
}

static size_t best_width(const Table *summary, size_t base)
{
    size_t best = base + 1;
    for (size_t row = best + 1; row < curve_end(summary, base); row++)
        best = is_better(summary, row, best) ? row : best;
    return best;
}

static const char *meaning_of_verdict(const Table *summary, size_t row)
{
    if (table_is(summary, row, "verdict", "gain"))
        return "It uses fewer node-seconds there.";
    if (table_is(summary, row, "verdict", "loss"))
        return "It uses more node-seconds there.";
    return "The repeats cannot tell whether that saves node-seconds.";
}

static void add_curve(Text *out, const CalibrationTables *tables, size_t base)
{
    const Table *summary = &tables->summary;
    size_t row = best_width(summary, base);
    text_format(out, "%s: %son %g nodes instead of %g it runs %.2f times as fast (E = %+.2f). %s",
                calibrated_curve_label(summary, base).text,
                curve_end(summary, base) > base + 2 ? "at best, " : "",
                table_number(summary, row, "nodes"), table_number(summary, base, "nodes"),
                table_number(summary, row, "speedup"), table_number(summary, row, "efficiency"),
                meaning_of_verdict(summary, row));
    add_causes(out, tables, base, row);
    text_add_char(out, '\n');
}

static bool are_rivals(const Table *summary, size_t a, size_t b)
{
    return is_same_program(summary, a, summary, b) &&
           table_is(summary, a, "nodes", table_text(summary, b, "nodes"));
}

static void add_best_placement(Text *out, const Table *summary, size_t best)
{
    size_t ties = 0;
    text_format(out, "%s on %s: the fastest placement is %s", program_label(summary, best).text,
                nodes_label(table_number(summary, best, "nodes")).text,
                table_text(summary, best, "placement"));
    for (size_t row = 0; row < summary->rows; row++)
        if (table_is(summary, row, "standing", "tied") && are_rivals(summary, row, best))
            text_format(out, "%s %s", ties++ ? " or" : ", but the repeats cannot tell it from",
                        table_text(summary, row, "placement"));
    text_add_char(out, '.');
}

/* The row of the width that pays best of all; `rows` if no width was timed. */
static size_t best_of_all(const Table *summary)
{
    size_t best = summary->rows;
    for (size_t row = 0; row < summary->rows; row++)
        if (!width_is_base(summary, row) &&
            (best == summary->rows || is_better(summary, row, best)))
            best = row;
    return best;
}

static void add_sequel(Answer *answer, const Table *summary)
{
    size_t best = best_of_all(summary);
    if (best == summary->rows)
        return;
    text_format(&answer->sequel,
                "A width is a number of nodes, and it pays if the program gains more in speed than "
                "it takes in nodes. At best, %s, runs %.2f times as fast on %.2f times the nodes.",
                calibrated_curve_label(summary, best).text, table_number(summary, best, "speedup"),
                table_number(summary, best, "node_ratio"));
    for (size_t row = 0; row < summary->rows; row++)
        if (table_is(summary, row, "standing", "best") && are_rivals(summary, row, best)) {
            add_best_placement(&answer->advice, summary, row);
            text_add_char(&answer->advice, ' ');
        }
    text_add(&answer->advice, table_find(summary, "emulated", "1") < summary->rows
                                  ? "Measure again on real nodes before you decide anything."
                                  : "To see what this does to your queue, give profile.csv to "
                                    "'fragsim advise LOG --profile'.");
}

void answer_calibration(Answer *answer, const CalibrationTables *tables)
{
    const Table *summary = &tables->summary;
    size_t curves = 0;
    size_t placements = 0;
    add_headline(&answer->headline, summary);
    add_sequel(answer, summary);
    for (size_t base = 0; base < summary->rows; base = curve_end(summary, base))
        if (curve_end(summary, base) > base + 1 && curves++ < MOST_TOLD)
            add_curve(&answer->findings, tables, base);
    for (size_t row = 0; row < summary->rows; row++)
        if (table_is(summary, row, "standing", "best") && placements++ < MOST_TOLD) {
            add_best_placement(&answer->findings, summary, row);
            text_add_char(&answer->findings, '\n');
        }
    if (curves > MOST_TOLD || placements > MOST_TOLD)
        text_add(&answer->findings, "The table has the other programs and widths.\n");
}
