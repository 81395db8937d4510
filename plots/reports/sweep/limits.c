#include "plots/reports/sweep/limits.h"

#include <math.h>

#include "base/folders/manifest.h"
#include "plots/reports/sweep/records.h"

static size_t row_with_most(const Table *summary, const char *column)
{
    size_t best = 0;
    for (size_t row = 1; row < summary->rows; row++)
        if (table_number(summary, row, column) > table_number(summary, best, column))
            best = row;
    return best;
}

/* The row that rests most on the profile; a co-scheduled one only if none other changes a job. */
static size_t most_widened_row(const Table *summary)
{
    size_t best = row_with_most(summary, "fragmented");
    double most = 0;
    for (size_t row = 0; row < summary->rows; row++)
        if (!is_coscheduled(summary, row) && table_number(summary, row, "fragmented") > most) {
            most = table_number(summary, row, "fragmented");
            best = row;
        }
    return best;
}

bool sweep_is_what_if(const Report *report, const Table *summary)
{
    return report->profile.emulated ||
           is_what_if(summary, most_widened_row(summary), report->profile);
}

/* What to know of a generated workload; NULL for a log. */
static const char *model_limits(const cJSON *manifest)
{
    const cJSON *options = manifest_options(manifest);
    if (cJSON_HasObjectItem(options, "mix") && cJSON_HasObjectItem(manifest, "pairs"))
        return "The mixes are drawn from the pair table's own programs, and are no machine's "
               "log.\n";
    if (cJSON_HasObjectItem(options, "mix"))
        return "The mixes are drawn from the profile's own programs; the original study's "
               "were not published.\n";
    if (cJSON_HasObjectItem(options, "lublin"))
        return "The jobs are drawn from Lublin and Feitelson's model, anew for each repeat, and "
               "are no machine's log. The model names no programs, so any curves are randomly "
               "assigned.\n";
    return NULL;
}

static void add_window_limits(Text *out, const Table *summary, double window)
{
    double turnaround =
        table_number(summary, row_with_most(summary, "mean_turnaround"), "mean_turnaround");
    text_format(out, "The repeats are the log's periods of %s. ", duration_label(window).text);
    if (is_sampled(summary, "warm"))
        text_add(out,
                 "Each goes on from the queue that the last one left, and counts by its jobs.\n");
    else
        text_format(
            out, "Each starts on an empty machine, and the tests take them for independent.%s\n",
            window < 10 * turnaround
                ? " That is under ten mean turnarounds, so the queues are much shorter than "
                  "the whole log's; lengthen 'window'."
                : "");
}

static bool has_tests(const Table *summary)
{
    for (size_t row = 0; row < summary->rows; row++)
        if (!isnan(table_number(summary, row, "p_holm")))
            return true;
    return false;
}

static void add_statistics(Text *out, const Table *summary, double window)
{
    double repeats = table_number(summary, 0, "repeats");
    bool is_warm = is_sampled(summary, "warm");
    if (is_warm && !has_tests(summary))
        text_add(out, "The log has too few windows for intervals and tests, or they do not differ; "
                      "shorten 'window'.\n");
    else if (is_warm || repeats > 1)
        text_format(out,
                    "It is %s, and significant means p < 0.05 after Holm's correction over the "
                    "whole sweep.\n",
                    is_warm
                        ? "that of the whole log"
                        : label_format("the geometric mean of %.0f paired repeats", repeats).text);
    else if (window > 0)
        text_add(out, "The log fits in one window, so there are no intervals and no tests; shorten "
                      "'window'.\n");
    else
        text_add(out, "With one repeat there are no intervals and no tests; raise 'repeats', or "
                      "cut a log with 'window', to get them.\n");
}

static void add_method(Text *out, const Table *summary, const cJSON *manifest, const char *baseline)
{
    double window = json_number(manifest_options(manifest), "window");
    text_format(out, "Speed-up is the %s with %s over the cell's own; above 1 is faster. ",
                metric_label(summary), baseline);
    add_statistics(out, summary, window);
    if (model_limits(manifest))
        text_add(out, model_limits(manifest));
    else if (is_sampled(summary, "resampled"))
        text_add(out, "Each repeat is a new log, drawn from the weeks of this log's users.\n");
    else if (window > 0)
        add_window_limits(out, summary, window);
    else
        text_add(out, "Repeats of one log vary only the draws, so nothing is claimed about other "
                      "periods; 'window' makes them the repeats.\n");
}

static void add_saturation(Text *out, const Table *summary)
{
    size_t count = 0;
    for (size_t row = 0; row < summary->rows; row++)
        count += is_saturated(summary, row);
    if (count && count < summary->rows)
        text_format(out,
                    "In %zu of the %zu cells the machine is saturated: the offered load is 1 or "
                    "more, so a speed-up depends on how long the log is. The opening sentences "
                    "leave those out, but the figures and tables have them.\n",
                    count, summary->rows);
}

void add_sweep_limits(Report *report, const Table *summary, const char *baseline)
{
    Answer *answer = &report->answer;
    const cJSON *manifest = report->manifest;
    size_t rejecting = row_with_most(summary, "rejected");
    add_saturation(&answer->limits, summary);
    if (baseline && (table_varies(summary, "fragment") || !table_is(summary, 0, "fragment", "off")))
        answer_add_curve_limits(answer, summary, most_widened_row(summary), report->profile);
    if (baseline)
        add_method(&answer->limits, summary, manifest, baseline);
    else if (model_limits(manifest))
        text_add(&answer->limits, model_limits(manifest));
    if (table_number(summary, rejecting, "rejected") > 0)
        text_format(&answer->limits,
                    "Jobs wider than the machine are left out, so sizes differ in their jobs: up "
                    "to %s a run, on %.0f nodes.\n",
                    count_label(ceil(table_number(summary, rejecting, "rejected") - 1e-6)).text,
                    table_number(summary, rejecting, "nodes"));
}
