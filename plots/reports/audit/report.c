/* The report of `audit`. */
#include <math.h>
#include <string.h>

#include "plots/reports/commands.h"

enum { MOST_NAMED = 3, MOST_DRAWN = 20, ROW_PIXELS = 46, FRAME_PIXELS = 130 };

static Label ratio_label(const Table *table, size_t row, const char *column)
{
    double ratio = table_number(table, row, column);
    return isnan(ratio) ? label_format("-") : label_format("%.2f", ratio);
}

/* Of the columns STEM, STEM_low and STEM_high. */
static Label interval_label(const Table *table, size_t row, const char *stem)
{
    Label low = ratio_label(table, row, label_format("%s_low", stem).text);
    Label high = ratio_label(table, row, label_format("%s_high", stem).text);
    if (*low.text == '-')
        return *high.text == '-' ? high : label_format("at most %s", high.text);
    if (*high.text == '-')
        return label_format("at least %s", low.text);
    return label_format("%s (%s to %s)", ratio_label(table, row, stem).text, low.text, high.text);
}

static Label count_in(const Table *table, size_t row, const char *column)
{
    return count_label(table_number(table, row, column));
}

static double total_of(const Table *table, const char *column)
{
    double total = 0;
    for (size_t row = 0; row < table->rows; row++)
        total += table_number(table, row, column);
    return total;
}

static Label app_label(const Table *table, size_t row)
{
    return short_name(table_text(table, row, "app"));
}

static Label width_label(const Table *widths, size_t row)
{
    bool is_hybrid = table_number(widths, row, "threads") > 1;
    return label_format("%s, %s%s%s ranks, %s to %s nodes", app_label(widths, row).text,
                        count_in(widths, row, "ranks").text, is_hybrid ? " x " : "",
                        is_hybrid ? count_in(widths, row, "threads").text : "",
                        count_in(widths, row, "base_nodes").text,
                        count_in(widths, row, "nodes").text);
}

/* A sentence that names the apps with this verdict; nothing if there are none. */
static void add_verdict(Text *out, const Table *apps, const char *verdict, const char *before,
                        const char *after)
{
    size_t count = 0;
    for (size_t row = 0; row < apps->rows; row++)
        count += table_is(apps, row, "verdict", verdict);
    if (!count)
        return;
    text_format(out, "%s%s ", out->size ? " " : "", before);
    for (size_t row = 0, named = 0; count <= MOST_NAMED && row < apps->rows; row++)
        if (table_is(apps, row, "verdict", verdict)) {
            text_add(out, named == 0 ? "" : named + 1 == count ? " and " : ", ");
            text_add(out, app_label(apps, row).text);
            named++;
        }
    if (count > MOST_NAMED)
        text_format(out, "%zu apps", count);
    text_format(out, "%s.", after);
}

static void answer(Answer *answer, const Table *apps)
{
    if (!(total_of(apps, "widened_jobs") > total_of(apps, "range_narrow_jobs"))) {
        double shadows = total_of(apps, "shadow_jobs");
        text_add(&answer->headline, "No job was widened, so there is no gain to measure.");
        if (shadows > 0)
            text_format(&answer->sequel,
                        "Without --shadow, %s job%s would have been widened or kept as controls.",
                        count_label(shadows).text, plural((int64_t)shadows));
        return;
    }
    add_verdict(&answer->headline, apps, "keep", "Keep widening", "");
    add_verdict(&answer->headline, apps, "drop", "Drop", "");
    add_verdict(&answer->headline, apps, "watch", "Watch", " longer");
}

static void add_speedups(Text *out, const Table *table, Label (*name)(const Table *, size_t))
{
    text_add(out, table->rows ? "App\tVerdict\tReal speed-up (95% interval)\tExpected\n" : "");
    for (size_t row = 0; row < table->rows; row++)
        text_format(out, "%s\t%s\t%s\t%s\n", name(table, row).text,
                    short_name(table_text(table, row, "verdict")).text,
                    interval_label(table, row, "speedup").text,
                    ratio_label(table, row, "profile_speedup").text);
}

/* "3 of 120" */
static Label ending_label(const Table *table, size_t row, const char *arm, const char *ending)
{
    return label_format("%s of %s",
                        count_in(table, row, label_format("%s_%s", arm, ending).text).text,
                        count_in(table, row, label_format("%s_jobs", arm).text).text);
}

static void add_reason(Text *out, const Table *table, size_t row, double least)
{
    const char *reason = table_text(table, row, "reason");
    bool fails = strcmp(reason, "failures") == 0;
    if (fails || strcmp(reason, "limits") == 0)
        text_format(out, "widened jobs %s%s more often: %s, against %s controls.",
                    table_is(table, row, "verdict", "drop") ? "" : "may ",
                    fails ? "fail" : "hit their limit",
                    ending_label(table, row, "widened", fails ? "failed" : "at_limit").text,
                    ending_label(table, row, "control", fails ? "failed" : "at_limit").text);
    else if (strcmp(reason, "no_gain") == 0)
        text_format(out, "widened jobs %s.",
                    table_number(table, row, "speedup_high") < 1
                        ? "run slower"
                        : label_format("gain less than %g%%", least).text);
    else if (strcmp(reason, "too_few") == 0)
        text_format(out,
                    "only %s widened and %s control submissions are alike enough to compare, and 5 "
                    "of each are needed.",
                    count_in(table, row, "widened_compared").text,
                    count_in(table, row, "control_compared").text);
    else if (strcmp(reason, "cut") == 0)
        text_add(out,
                 "most jobs run until their time limit, so their run times cannot show a gain.");
    else if (strcmp(reason, "load") == 0)
        text_format(out, "with the jobs that got no extra node, the speed-up is only %s.",
                    interval_label(table, row, "range_speedup").text);
    else if (strcmp(reason, "not_widened") == 0)
        text_add(out, "no job got an extra node.");
    else
        text_format(out, "it is not yet clear whether the gain reaches %g%%.", least);
    text_add_char(out, '\n');
}

/* Also names the widths to drop of an app that stays. */
static void add_reasons(Text *out, const Table *apps, const Table *widths, double least)
{
    for (size_t row = 0; row < apps->rows; row++)
        if (!table_is(apps, row, "verdict", "keep")) {
            text_format(out, "%s: ", app_label(apps, row).text);
            add_reason(out, apps, row, least);
        }
    for (size_t row = 0; row < widths->rows; row++) {
        size_t app = table_find(apps, "app", table_text(widths, row, "app"));
        if (app < apps->rows && table_is(widths, row, "verdict", "drop") &&
            !table_is(apps, app, "verdict", "drop")) {
            text_format(out, "%s: drop this width; ", width_label(widths, row).text);
            add_reason(out, widths, row, least);
        }
    }
}

static Label core_hours_label(double hours)
{
    return hours < 100 ? label_format("%.2f", hours) : count_label(round(hours));
}

static void add_costs(Text *out, const Table *apps)
{
    text_add(out, "App\tHit time limit\tControls that did\tCore-hours\tCost against controls\n");
    for (size_t row = 0; row < apps->rows; row++)
        text_format(out, "%s\t%s\t%s\t%s\t%s\n", app_label(apps, row).text,
                    ending_label(apps, row, "widened", "at_limit").text,
                    ending_label(apps, row, "control", "at_limit").text,
                    core_hours_label(table_number(apps, row, "widened_core_hours")).text,
                    interval_label(apps, row, "charge_ratio").text);
}

static void add_endings(Text *out, const Table *apps)
{
    static const char *const endings[][2] = {{"completed", "Completed"},
                                             {"at_limit", "Hit their time limit"},
                                             {"failed", "Failed (not timed)"},
                                             {"cancelled", "Cancelled (not timed)"},
                                             {"interrupted", "Requeued or interrupted (not timed)"},
                                             {"unfinished", "Not ended yet (not timed)"}};
    text_add(out, "Jobs\tWidened\tControls\n");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        text_format(
            out, "%s\t%s\t%s\n", endings[i][1],
            count_label(total_of(apps, label_format("widened_%s", endings[i][0]).text)).text,
            count_label(total_of(apps, label_format("control_%s", endings[i][0]).text)).text);
}

/* For the words that deploy/job_submit.lua records. */
static const char *left_alone_because(const Table *left, size_t row)
{
    static const char *const reasons[][2] = {
        {"app", "The profile lacks the app"},
        {"constraint", "Asked for particular nodes or cores"},
        {"gpus", "Asked for GPUs or other generic resources"},
        {"hetjob", "Had heterogeneous parts"},
        {"interactive", "Did not come from sbatch"},
        {"layout", "Chose their own layout"},
        {"memory", "Might not fit in memory"},
        {"narrow", "Extra nodes would not pay at their size"},
        {"nodelist", "Had a node list"},
        {"off", "Were exempt by their comment"},
        {"partition", "Would not suit their partition"},
        {"qos", "Might break a limit of their QOS or account"},
        {"ranks", "Did not state their number of ranks"},
        {"reservation", "Had a reservation"},
        {"script", "Might place or count the ranks themselves"},
        {"threads", "The profile lacks their threads per rank"}};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (table_is(left, row, "why", reasons[i][0]))
            return reasons[i][1];
    return "Another reason";
}

static void add_left_alone(Text *out, const Table *left)
{
    text_add(out, left->rows ? "Why\tJobs\n" : "");
    for (size_t row = 0; row < left->rows; row++)
        text_format(out, "%s (%s)\t%s\n", left_alone_because(left, row),
                    short_name(table_text(left, row, "why")).text,
                    count_in(left, row, "jobs").text);
}

static void add_ranges(Text *out, const Table *apps)
{
    for (size_t row = 0; row < apps->rows; row++) {
        Label speedup = interval_label(apps, row, "range_speedup");
        if (*speedup.text != '-')
            text_format(out, "%s: with the %s jobs that got no extra node, the speed-up is %s.\n",
                        app_label(apps, row).text, count_in(apps, row, "range_narrow_jobs").text,
                        speedup.text);
    }
}

static void add_limits(Text *out, const Table *apps)
{
    text_add(out,
             "Widened jobs got extra nodes. Controls are jobs that the script left unchanged at "
             "random, and each is compared only with similar widened jobs.\nThe speed-ups are of "
             "run times. They do not include the wait in the queue.\nA job that used 95% of its "
             "time limit may have been cut short, so it counts as needing at least that long.\nThe "
             "cost is a widened job's core-hours divided by those of a similar control.\n");
    if (total_of(apps, "range_jobs") > 0)
        text_format(out,
                    "For jobs that asked for a node range (%s), the load on the machine decided "
                    "the node count. Those that got no extra node (%s) count as widened, but are "
                    "left out of the speed-up.\n",
                    count_label(total_of(apps, "range_jobs")).text,
                    count_label(total_of(apps, "range_narrow_jobs")).text);
    if (total_of(apps, "changed_jobs") > 0)
        text_format(out,
                    "Jobs that were resized or given a shorter limit later (%s) are not timed.\n",
                    count_label(total_of(apps, "changed_jobs")).text);
    if (total_of(apps, "shadow_jobs") > 0)
        text_format(out, "Jobs that were only recorded, under --shadow (%s), are not controls.\n",
                    count_label(total_of(apps, "shadow_jobs")).text);
}

static void add_figure(Gallery *gallery, const Table *table, const char *stem,
                       Label (*name)(const Table *, size_t))
{
    size_t rows[MOST_DRAWN];
    size_t count = 0;
    for (size_t row = 0; row < table->rows && count < MOST_DRAWN; row++)
        if (table_number(table, row, "speedup") > 0)
            rows[count++] = row;
    if (count < 2)
        return;
    Figure *figure = gallery_add(gallery, "audit", stem, "");
    text_format(
        &figure->caption,
        "Real speed-ups with their 95%% intervals, beside those that the profile expected. At 1, "
        "extra nodes change nothing.%s",
        count < MOST_DRAWN ? "" : " The table has those after the first 20.");
    figure_set_number(figure, "height", (double)(FRAME_PIXELS + ROW_PIXELS * count));
    figure_declare_array(figure, "labels", count);
    figure_start_set(figure, "row speedup low high profile");
    for (size_t i = 0; i < count; i++) {
        figure_set_item_text(figure, "labels", i, name(table, rows[i]).text);
        double promised = table_number(table, rows[i], "profile_speedup");
        FIGURE_ROW(figure, (double)i + 1, table_number(table, rows[i], "speedup"),
                   table_number(table, rows[i], "speedup_low"),
                   table_number(table, rows[i], "speedup_high"), promised > 0 ? promised : 0);
    }
}

static void fill(Report *report, const Table *apps, const Table *widths, const Table *left)
{
    double least = json_number(cJSON_GetObjectItem(report->manifest, "options"), "least_gain");
    answer(&report->answer, apps);
    add_speedups(&report->main_table, apps, app_label);
    if (total_of(apps, "widened_jobs") > 0) {
        add_figure(&report->gallery, apps, "apps", app_label);
        add_reasons(report_add(report, BLOCK_LIST, "Why"), apps, widths, least);
        add_costs(report_add(report, BLOCK_TABLE, "Time limits and cost of the widened jobs"),
                  apps);
        add_speedups(report_add(report, BLOCK_TABLE, "By job size and node count"), widths,
                     width_label);
        if (widths->rows > apps->rows)
            add_figure(&report->gallery, widths, "widths", width_label);
        if (report->gallery.count > 1)
            report_add_figure(report, gallery_find(&report->gallery, "widths"), "");
        add_endings(report_add(report, BLOCK_TABLE, "How the jobs ended"), apps);
        add_ranges(&report->answer.findings, apps);
        add_limits(&report->answer.limits, apps);
    }
    add_left_alone(report_add(report, BLOCK_TABLE, "Jobs that the script left alone"), left);
    report->brief_blocks = MIN(report->block_count, 2);
}

int report_of_audit(Report *report, Error *error)
{
    static const char *const numbers[] = {"speedup",      "speedup_low",  "speedup_high",
                                          "widened_jobs", "control_jobs", NULL};
    static const char *const counts[] = {"jobs", NULL};
    Table tables[3] = {{0}};
    bool read = report_read_table(report, "summary.csv", numbers, &tables[0], error) == 0 &&
                report_read_table(report, "widths.csv", numbers, &tables[1], error) == 0 &&
                report_read_table(report, "left_alone.csv", counts, &tables[2], error) == 0;
    if (read)
        fill(report, &tables[0], &tables[1], &tables[2]);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_free(&tables[i]);
    return read ? 0 : -1;
}
