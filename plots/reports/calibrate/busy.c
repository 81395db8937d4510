#include "plots/reports/calibrate/busy.h"

#include <math.h>

/* The launcher and the sampler take a few percent themselves. */
#define BUSY_SHARE 0.25
/* A node's times move in ticks of 10 ms, so shorter runs prove nothing. */
#define LEAST_SECONDS 0.1

/* Of a pair, it is that of the program alone, whose rows come first. */
static double counter_of(const CalibrationTables *tables, size_t row, const char *metric)
{
    const Table *counters = &tables->counters;
    if (!tables->of_pairs)
        return width_counter(tables, row, metric);
    for (size_t i = 0; i < counters->rows && !*table_text(counters, i, "partner"); i++)
        if (table_is(counters, i, "metric", metric) &&
            is_same_program(counters, i, &tables->summary, row))
            return table_number(counters, i, "mean");
    return NAN;
}

/* The least share of a node's CPU time that others took, or NAN. Ranks with cores of their own
 * cannot have used more of the node than each used of those cores. */
static double share_of_others(const CalibrationTables *tables, size_t row)
{
    const Table *summary = &tables->summary;
    double seconds = table_number(summary, row, tables->of_pairs ? "seconds_compact" : "seconds");
    if (table_is(summary, row, "shared_cores", "1") || seconds < LEAST_SECONDS)
        return NAN;
    double cores_used = counter_of(tables, row, "cpu_share");
    if (isnan(cores_used))
        cores_used = counter_of(tables, row, "occupancy") * counter_of(tables, row, "xtask");
    return counter_of(tables, row, "node_user") + counter_of(tables, row, "node_system") -
           cores_used / fmax(1, table_number(summary, row, "threads"));
}

void add_busy_warning(Text *headline, const CalibrationTables *tables)
{
    double most = 0;
    for (size_t row = 0; row < tables->summary.rows; row++)
        most = fmax(most, share_of_others(tables, row));
    if (most >= BUSY_SHARE)
        text_format(
            headline,
            " Do not rely on that: the machine was busy, and other work took %.0f%% or more "
            "of its CPU time during some runs.",
            100 * most);
}
