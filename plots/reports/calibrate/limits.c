#include "plots/reports/calibrate/limits.h"

#include <math.h>

#include "base/io/json.h"

/* Below this, the rounding of NPB's two decimals is more than 1% of a time. */
#define SHORT_NPB_SECONDS 0.5

static bool any_row(const Table *table, const char *column, const char *text)
{
    return table_find(table, column, text) < table->rows;
}

static void add_emulation(Text *out, const CalibrationTables *tables, const cJSON *options)
{
    const Table *summary = &tables->summary;
    const char *node = json_text(options, "emulated_node");
    bool shared = any_row(summary, "shared_cores", "1");
    if (any_row(summary, "emulated", "1")) {
        text_add(out, "The nodes are emulated: ");
        text_format(
            out, *node ? "each is one %s of this machine. " : "%sthey are all one machine. ", node);
        text_add(out, "No network was crossed, and what the nodes still share (");
        text_add(out, span_is(span_of(node), "package") || span_is(span_of(node), "NUMA node")
                          ? "the power supply, the disks"
                          : "the memory, perhaps a cache");
        text_format(out,
                    ") was never relieved, so a study with this %s is a what-if, not a "
                    "recommendation.\n",
                    tables->of_pairs ? "table" : "profile");
    }
    if (shared)
        text_add(out, "Ranks had to share a core in some runs. Their speed-up measures that "
                      "sharing, and not memory contention.\n");
}

static void add_programs(Text *out, const Table *summary)
{
    bool rounded = false;
    for (size_t row = 0; row < summary->rows; row++)
        rounded |= table_is(summary, row, "source", "npb") &&
                   fmin(table_number(summary, row, "seconds"),
                        table_number(summary, row, "seconds_compact")) < SHORT_NPB_SECONDS;
    if (any_row(summary, "source", "built-in"))
        text_add(out, "The kernels are fragsim's built-in ones. They solve the problems of the NAS "
                      "Parallel Benchmarks, but their times are not official NPB results.\n");
    if (rounded)
        text_add(out, "NPB prints times with two decimals, and some are under half a second. Use a "
                      "larger class.\n");
    if (any_row(summary, "launcher", "import"))
        text_add(out, "The runs were imported: their node counts are as you gave them, and no "
                      "counter was sampled.\n");
}

static void add_unrepeated(Text *out, const Table *summary)
{
    bool unrepeated = false;
    for (size_t row = 0; row < summary->rows; row++)
        unrepeated |=
            isnan(table_number(summary, row, "speedup_low")) && !width_is_base(summary, row);
    if (unrepeated)
        text_add(out,
                 "A width needs two runs or more, and so does N, for an interval and a verdict.\n");
}

void add_missed_precision(Text *out, const Table *summary, const cJSON *manifest)
{
    double wanted = json_number(cJSON_GetObjectItem(manifest, "method"), "precision");
    double worst = 0;
    for (size_t row = 0; row < summary->rows; row++) {
        double width =
            table_number(summary, row, "speedup_high") - table_number(summary, row, "speedup_low");
        worst = fmax(worst, 50 * width / table_number(summary, row, "speedup"));
    }
    if (wanted > 0 && worst > wanted)
        text_format(out,
                    "The precision of %g%% was not reached within --max-repeats: one speed-up is "
                    "known to %.2g%%. ",
                    wanted, worst);
}

static void add_absences(Text *out, const CalibrationTables *tables)
{
    size_t row = table_find(&tables->counters, "metric", "cpi");
    if (row < tables->counters.rows && *table_text(&tables->counters, row, "absent"))
        text_format(out, "Stalls and memory traffic were not counted: %s.\n",
                    table_text(&tables->counters, row, "absent"));
    if (tables->failures.rows)
        text_format(out, "%zu launch%s failed, and entered no result; failures.csv says why.\n",
                    tables->failures.rows, tables->failures.rows == 1 ? "" : "es");
}

void add_calibration_limits(Text *out, const CalibrationTables *tables, const cJSON *manifest)
{
    add_emulation(out, tables, cJSON_GetObjectItem(manifest, "options"));
    add_programs(out, &tables->summary);
    if (!tables->of_pairs)
        add_unrepeated(out, &tables->summary);
    add_absences(out, tables);
    JSON_EACH (item, cJSON_GetObjectItem(manifest, "left_out"))
        if (cJSON_IsString(item))
            text_format(out, "Left out: %s.\n", item->valuestring);
}
