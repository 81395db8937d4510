#include "plots/reports/calibrate/pairs.h"

#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/calibrate/busy.h"
#include "plots/reports/calibrate/limits.h"
#include "plots/reports/common/pairs_figure.h"

/* Below this, the gaps between a partner's runs belong in the answer itself. */
#define FAIR_OVERLAP 0.9

static bool any_row_is_marked(const Table *summary, const char *column)
{
    return table_find(summary, column, "1") < summary->rows;
}

static size_t count_verdicts(const Table *summary, const char *verdict)
{
    size_t count = 0;
    for (size_t row = 0; row < summary->rows; row++)
        count += table_is(summary, row, "verdict", verdict);
    return count;
}

/* The row with the most in a column, or with a sign of -1 the least. */
static size_t extreme(const Table *summary, const char *column, double sign)
{
    size_t best = 0;
    for (size_t row = 1; row < summary->rows; row++)
        if (sign * table_number(summary, row, column) > sign * table_number(summary, best, column))
            best = row;
    return best;
}

/* Without the ranks, where all have the same. */
static Label name_of(const Table *summary, size_t row, bool of_partner)
{
    const char *class = table_text(summary, row, of_partner ? "partner_class" : "class");
    Label name = label_format(
        "%s%s%s", short_name(table_text(summary, row, of_partner ? "partner" : "app")).text,
        *class ? "." : "", class);
    double ranks = table_number(summary, row, of_partner ? "partner_ranks" : "ranks");
    return table_varies(summary, "ranks")
               ? label_format("%s (%g rank%s)", name.text, ranks, ranks == 1 ? "" : "s")
               : name;
}

static void add_headline(Text *out, const Table *summary)
{
    size_t faster = count_verdicts(summary, "faster");
    size_t slower = count_verdicts(summary, "slower");
    text_add(out, any_row_is_marked(summary, "emulated") ? "On emulated nodes, a" : "A");
    text_add(out, " program that shares its nodes ");
    if (summary->rows > 1 && !faster && !slower)
        text_format(out, "is not clearly faster or slower than alone in any of %zu pairs.",
                    summary->rows);
    else if (summary->rows == 1)
        text_format(out, "with a copy of itself is %s than alone.",
                    faster   ? "faster"
                    : slower ? "slower"
                             : "not clearly faster or slower");
    else
        text_format(out,
                    "is clearly faster than alone in %s of %zu pairs, and clearly slower in %s.",
                    faster ? count_label((double)faster).text : "none", summary->rows,
                    slower ? count_label((double)slower).text : "none");
}

static void add_speed(Text *out, const Table *summary, size_t row)
{
    text_format(out, "%s runs %.2f times as fast beside %s", name_of(summary, row, false).text,
                table_number(summary, row, "speed"), name_of(summary, row, true).text);
}

static void add_sequel(Text *out, const Table *summary)
{
    double overlap = table_number(summary, extreme(summary, "overlap", -1), "overlap");
    text_add(out, summary->rows > 1 ? "At best, " : "");
    add_speed(out, summary, extreme(summary, "speed", 1));
    if (summary->rows > 1) {
        text_add(out, "; at worst, ");
        add_speed(out, summary, extreme(summary, "speed", -1));
    }
    text_add_char(out, '.');
    if (any_row_is_marked(summary, "shared_cores"))
        text_add(out, " Ranks had to share cores, so these speeds say nothing of real half nodes.");
    else if (overlap < FAIR_OVERLAP)
        text_format(out,
                    " A partner was restarting for up to %.0f%% of a run, which flatters the "
                    "speeds; use longer runs.",
                    100 * (1 - overlap));
}

static const char *advice_on(const Table *summary)
{
    if (any_row_is_marked(summary, "emulated"))
        return "Measure again on real nodes before you decide anything.";
    if (any_row_is_marked(summary, "shared_cores"))
        return "Measure again with a --cores-per-node that counts cores, and not hardware threads.";
    return "To see what this does to your queue, give pairs.csv to 'fragsim advise LOG --pairs'.";
}

static void add_speeds(Text *out, const Table *summary)
{
    text_add(out, "Program\tBeside\tSpeed\t95% interval\tVerdict\n");
    for (size_t row = 0; row < summary->rows; row++) {
        double low = table_number(summary, row, "speed_low");
        Label interval = label_format("%.2f..%.2f", low, table_number(summary, row, "speed_high"));
        text_format(out, "%s\t%s\t%.3f\t%s\t%s\n", name_of(summary, row, false).text,
                    name_of(summary, row, true).text, table_number(summary, row, "speed"),
                    isnan(low) ? "-" : interval.text, table_text(summary, row, "verdict"));
    }
}

static void add_times(Text *out, const Table *summary)
{
    text_add(out, "Program\tBeside\tNodes\tAlone (s)\tShared (s)\tRepeats\tOverlap\n");
    for (size_t row = 0; row < summary->rows; row++)
        text_format(out, "%s\t%s\t%g to %g\t%s\t%s\t%g\t%.0f%%\n",
                    name_of(summary, row, false).text, name_of(summary, row, true).text,
                    table_number(summary, row, "base_nodes"), table_number(summary, row, "nodes"),
                    seconds_label(table_number(summary, row, "seconds_compact")).text,
                    seconds_label(table_number(summary, row, "seconds_shared")).text,
                    table_number(summary, row, "meetings"),
                    floor(100 * table_number(summary, row, "overlap")));
}

static void add_method(Text *out, const Table *summary)
{
    bool unrepeated = false;
    for (size_t row = 0; row < summary->rows; row++)
        unrepeated |= isnan(table_number(summary, row, "speed_low"));
    text_format(
        out,
        "Alone is on the fewest whole nodes, and shared is on half of every socket of about "
        "twice as many. The partner ran for %.0f%% or more of each run that counts, its "
        "own set-up included, and was restarting for the rest.\n",
        floor(100 * table_number(summary, extreme(summary, "overlap", -1), "overlap")));
    if (unrepeated)
        text_add(out, "A pair needs two repeats or more for an interval and a verdict.\n");
}

static bool is_same(const Table *table, size_t row, size_t other, const char *column)
{
    return table_is(table, row, column, table_text(table, other, column));
}

/* One program's counters, with a column for alone and one for each partner. */
static void add_program_counters(Text *out, const Table *counters, size_t first)
{
    Text rows = {0};
    text_add(&rows, "Mean");
    for (size_t row = first; row < counters->rows; row++)
        if (is_same_program(counters, row, counters, first) &&
            is_same(counters, row, first, "metric"))
            text_format(&rows, "\t%s", row == first ? "Alone" : partner_label(counters, row).text);
    for (size_t alone = first;
         alone < counters->rows && is_same_program(counters, alone, counters, first) &&
         !*table_text(counters, alone, "partner");
         alone++) {
        if (*table_text(counters, alone, "absent"))
            continue;
        text_format(&rows, "\n%s", table_text(counters, alone, "label"));
        for (size_t row = alone; row < counters->rows; row++)
            if (is_same_program(counters, row, counters, first) &&
                is_same(counters, row, alone, "metric"))
                text_format(&rows, "\t%s", counter_label(table_number(counters, row, "mean")).text);
    }
    text_add(out, first ? "<details>\n" : "<details open>\n");
    html_add_element(out, "summary", program_label(counters, first).text);
    html_add_table(out, &rows);
    text_add(out, "</details>\n");
    text_free(&rows);
}

/* The compact runs' rows come first. */
static void add_counters(Text *out, const Table *counters)
{
    text_add(out,
             "<h2>Counters</h2>\n<p>Alone, and beside each partner. What is counted for a whole "
             "node includes the partner.</p>\n");
    for (size_t row = 0; row < counters->rows && !*table_text(counters, row, "partner"); row++)
        if (!row || !is_same_program(counters, row, counters, row - 1))
            add_program_counters(out, counters, row);
}

int report_pairs(Report *report, const CalibrationTables *tables, Error *error)
{
    const Table *summary = &tables->summary;
    Answer *answer = &report->answer;
    add_calibration_limits(&answer->limits, tables, report->manifest);
    if (!summary->rows) {
        text_add(&answer->headline, "No pair was measured; failures.csv says why.");
        return 0;
    }
    add_headline(&answer->headline, summary);
    add_busy_warning(&answer->headline, tables);
    add_sequel(&answer->sequel, summary);
    text_add(&answer->advice, advice_on(summary));
    add_method(&answer->limits, summary);
    add_speeds(&report->main_table, summary);
    text_add(report_add(report, BLOCK_TEXT, "The times"),
             "The speed is the time alone over the time shared. The overlap is the least part of "
             "a run for which the partner was there.");
    add_times(report_add(report, BLOCK_TABLE, ""), summary);
    if (tables->counters.rows)
        add_counters(&report->tables, &tables->counters);
    return add_pairs_figure(report, error);
}
