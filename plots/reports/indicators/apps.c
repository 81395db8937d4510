#include "plots/reports/indicators/apps.h"

#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/common/indicator_figures.h"

enum { MOST_LEADING = 10, MOST_BARS = 20, MOST_FIGURES_OF_APPS = 8, BAR_PIXELS = 26 };

static const char *const PARTS[] = {"compute_core_hours", "mpi_core_hours", "io_core_hours",
                                    "unsplit_core_hours"};

/* A machine's rows for its whole period, which have the most core time first. */
typedef struct {
    const Table *table;
    size_t first, count;
    Label name;
    double hours, unsplit_hours;
} MachineApps;

/* The first machine from that row on; its count is 0 if there is none. */
static MachineApps machine_from(const Table *table, size_t row)
{
    while (row < table->rows && !table_is(table, row, "period", "all"))
        row++;
    MachineApps apps = {table, .first = row};
    if (row == table->rows)
        return apps;
    const char *name = table_text(table, row, "name");
    apps.name = short_name(name);
    for (; row < table->rows && table_is(table, row, "period", "all") &&
           table_is(table, row, "name", name);
         row++) {
        apps.count++;
        apps.hours += table_number(table, row, "core_hours");
        apps.unsplit_hours += table_number(table, row, "unsplit_core_hours");
    }
    return apps;
}

static Label hours_label(double hours)
{
    return hours >= 100 ? count_label(round(hours)) : label_format("%.3g", hours);
}

static Excerpt text_at(const Table *table, size_t row, const char *column)
{
    return span_excerpt(span_of(table_text(table, row, column)));
}

static void add_cells(Text *rows, const Table *table, size_t row, size_t parts)
{
    double hours = table_number(table, row, "core_hours");
    text_format(rows, "\t%s\t%s", hours_label(hours).text,
                percent_label(table_number(table, row, "share")).text);
    for (size_t i = 0; i < parts; i++) {
        double share = table_number(table, row, PARTS[i]) / hours;
        text_format(rows, "\t%s", whole_percent_label(share).text);
    }
}

static void add_leaders(Text *rows, const MachineApps *apps, bool is_fleet, bool has_split)
{
    size_t count = MIN(apps->count, is_fleet ? MOST_LEADING / 2 : MOST_LEADING);
    for (size_t row = apps->first; row < apps->first + count; row++) {
        text_format(rows, "%s%s%s", is_fleet ? apps->name.text : "", is_fleet ? ": " : "",
                    short_name(table_text(apps->table, row, "app")).text);
        add_cells(rows, apps->table, row, has_split ? COUNT_OF(PARTS) : 0);
        text_add_char(rows, '\n');
    }
}

static void add_whole_table(Text *html, const Table *table)
{
    Text rows = {0};
    text_add(&rows, "Machine\tPeriod\tApplication\tJobs\tCore hours\tShare\tComputing\tMPI\tI/O\t"
                    "Unknown");
    for (size_t row = 0; row < MIN(table->rows, MOST_TABLE_ROWS); row++) {
        text_format(&rows, "\n%s\t%s\t%s\t%s", short_name(table_text(table, row, "name")).text,
                    text_at(table, row, "period").text, text_at(table, row, "app").text,
                    count_label(table_number(table, row, "jobs")).text);
        add_cells(&rows, table, row, COUNT_OF(PARTS));
    }
    html_add_folded_table(html, "By application", &rows, table->rows);
    text_free(&rows);
}

static const Figure *add_figure(Gallery *gallery, const MachineApps *apps, size_t number)
{
    size_t bars = MIN(apps->count, MOST_BARS);
    double most = table_number(apps->table, apps->first, "core_hours");
    double unit = most >= 2e6 ? 1e6 : most >= 2e3 ? 1e3 : 1;
    Figure *figure =
        gallery_add(gallery, "apps", "apps", number ? label_format("%zu", number + 1).text : "");
    text_format(&figure->caption, "The core time of each application on %s.", apps->name.text);
    if (bars < apps->count)
        text_format(&figure->caption, " These are the largest %zu of %zu.", bars, apps->count);
    figure_set_number(figure, "height", (double)(130 + BAR_PIXELS * MAX(bars, 2)));
    figure_set_number(figure, "most", most / unit);
    figure_set_number(figure, "has_split", apps->unsplit_hours < apps->hours);
    figure_set_text(figure, "x_label",
                    unit == 1e6   ? "Core hours (millions)"
                    : unit == 1e3 ? "Core hours (thousands)"
                                  : "Core hours");
    figure_declare_array(figure, "labels", bars);
    figure_start_set(figure, "bar computing mpi io unknown");
    for (size_t bar = 0; bar < bars; bar++) {
        double values[1 + COUNT_OF(PARTS)] = {(double)bar + 1};
        for (size_t i = 0; i < COUNT_OF(PARTS); i++)
            values[1 + i] = fmax(table_number(apps->table, apps->first + bar, PARTS[i]), 0) / unit;
        figure_set_item_text(figure, "labels", bar,
                             short_name(table_text(apps->table, apps->first + bar, "app")).text);
        figure_add_row(figure, values, COUNT_OF(values));
    }
    return figure;
}

static void add_leader(Text *out, const MachineApps *apps)
{
    const Table *table = apps->table;
    Label share = percent_label(table_number(table, apps->first, "share"));
    if (table_is(table, apps->first, "named_by", "")) {
        text_add(out, "The log names no applications; --app-map can name them.");
        return;
    }
    if (table_is(table, apps->first, "app", "(none)"))
        text_format(out, "Jobs of no known application had %s of the core time.", share.text);
    else
        text_format(out, "Application %s had the most core time, %s.",
                    short_name(table_text(table, apps->first, "app")).text, share.text);
    if (!table_is(table, apps->first, "named_by", "app"))
        text_format(out, " The log's %s stand for applications, unless --app-map names them.",
                    table_is(table, apps->first, "named_by", "name") ? "job names" : "executables");
}

static void add_unknown_split(Text *out, const MachineApps *apps)
{
    if (apps->unsplit_hours >= apps->hours)
        text_add(out, " The time in MPI and I/O is unknown, because no job has mpi_fraction or "
                      "io_fraction.");
    else if (apps->unsplit_hours > 0)
        text_format(out,
                    " %s of the core time cannot be split, because jobs lack mpi_fraction or "
                    "io_fraction.",
                    percent_label(apps->unsplit_hours / apps->hours).text);
}

/* What one machine's first screen says, a fleet's details say of each. */
static void add_words(Answer *answer, const MachineApps *apps, bool is_fleet)
{
    Text *out = is_fleet ? &answer->findings : &answer->sequel;
    text_format(out, "%s%s", is_fleet ? apps->name.text : "", is_fleet ? ": " : "\n");
    add_leader(out, apps);
    add_unknown_split(out, apps);
    text_add(out, is_fleet ? "\n" : "");
}

static void fill(Report *report, const Table *table)
{
    bool is_fleet = table_varies(table, "name");
    bool has_split = false;
    for (size_t row = 0; row < table->rows; row++)
        has_split |=
            table_number(table, row, "unsplit_core_hours") < table_number(table, row, "core_hours");
    text_clear(&report->main_table);
    text_format(&report->main_table, "Application\tCore hours\tShare%s\n",
                has_split ? "\tComputing\tMPI\tI/O\tUnknown" : "");
    if (is_fleet)
        text_add(&report->answer.sequel, "\nThe time in MPI and I/O is known only for jobs that "
                                         "have mpi_fraction and io_fraction.");
    size_t number = 0;
    for (MachineApps apps = machine_from(table, 0); apps.count;
         apps = machine_from(table, apps.first + apps.count)) {
        add_words(&report->answer, &apps, is_fleet);
        add_leaders(&report->main_table, &apps, is_fleet, has_split);
        if (number == MOST_FIGURES_OF_APPS)
            continue;
        const Figure *figure = add_figure(&report->gallery, &apps, number++);
        report->lead = is_fleet ? report->lead : figure;
    }
    add_whole_table(&report->tables, table);
}

int report_add_apps(Report *report, Error *error)
{
    static const char *const numbers[] = {
        "jobs",          "core_hours",         "share", "compute_core_hours", "mpi_core_hours",
        "io_core_hours", "unsplit_core_hours", NULL};
    Table table;
    int status = report_read_table(report, "apps.csv", numbers, &table, error);
    if (status == 0 && table.rows)
        fill(report, &table);
    table_free(&table);
    return status;
}
