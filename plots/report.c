#include "plots/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/folder.h"
#include "base/path.h"
#include "plots/cut_tables.h"
#include "plots/html.h"

int report_read_table(const Report *report, const char *name, const char *const *numbers,
                      Table *table, Error *error)
{
    Path path;
    *table = (Table){0};
    if (!manifest_lists(report->manifest, name))
        return strcmp(name, "summary.csv") != 0
                   ? 0
                   : FAIL_AT(error, report->folder, 0,
                             "holds unfinished work; run the same '%s' command again to finish it",
                             span_excerpt(span_of(json_text(report->manifest, "command"))).text);
    if (path_format(&path, error, "%s/%s", report->folder, name) < 0 ||
        table_read(table, path.text, error) < 0)
        return -1;
    return table_require_numbers(table, numbers, error);
}

static int load(Report *report, Error *error)
{
    Path path;
    if (path_format(&path, error, "%s/" MANIFEST_FILE, report->folder) < 0)
        return -1;
    if (!folder_lock_take_turn(&report->lock, report->folder) || !path_exists(path.text))
        return FAIL_AT(error, report->folder, 0,
                       "has no " MANIFEST_FILE
                       "; expected a folder that 'run --out', 'sweep' or 'calibrate' wrote");
    if (!(report->manifest = manifest_read(report->folder, error)) ||
        refuse_cut_tables(report->folder, report->manifest, error) < 0)
        return -1;
    const cJSON *profile = cJSON_GetObjectItem(report->manifest, "profile");
    report->profile.only_winners = cJSON_IsTrue(cJSON_GetObjectItem(profile, "only_winners"));
    report->profile.emulated = cJSON_IsTrue(cJSON_GetObjectItem(profile, "emulated"));
    Span command = span_of(json_text(report->manifest, "command"));
    if (span_is(command, "run"))
        return report_of_run(report, error);
    if (span_is(command, "sweep"))
        return report_of_sweep(report, error);
    if (span_is(command, "indicators"))
        return report_of_indicators(report, error);
    if (span_is(command, "inspect"))
        return report_of_inspection(report, error);
    if (span_is(command, "stats"))
        return report_of_samples(report, error);
    if (span_is(command, "calibrate"))
        return report_of_calibration(report, error);
    if (span_is(command, "job history"))
        return report_of_history(report, error);
    return FAIL_AT(error, path.text, 1,
                   "command is '%s'; expected run, sweep, inspect, stats or calibrate",
                   span_excerpt(command).text);
}

Report *report_load(const char *folder, Error *error)
{
    Report *report = calloc(1, sizeof *report);
    if (!report) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    report->folder = folder;
    if (load(report, error) == 0)
        return report;
    report_destroy(report);
    return NULL;
}

void report_destroy(Report *report)
{
    if (!report)
        return;
    folder_lock_close(&report->lock);
    cJSON_Delete(report->manifest);
    answer_free(&report->answer);
    gallery_free(&report->gallery);
    text_free(&report->main_table);
    text_free(&report->tables);
    free(report);
}

static void add_opening(Text *page, const Report *report)
{
    Label title = label_format("fragsim %s: %s", json_text(report->manifest, "command"),
                               json_text(report->manifest, "title"));
    text_add(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<link rel=\"icon\" href=\"data:,\">\n");
    html_add_element(page, "title", title.text);
    text_format(page, "<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                embedded_file("plots/report.css"));
    html_add_element(page, "p", title.text);
    html_add_element(page, "h1", text_string(&report->answer.headline));
    text_add(page, "</header>\n<section id=\"answer\">\n");
    html_add_list(page, &report->answer.findings);
    text_add(page, "</section>\n");
    if (report->answer.advice.size) {
        text_add(page, "<section id=\"advice\">\n");
        html_add_element(page, "p", text_string(&report->answer.advice));
        if (report->answer.class_lines.size)
            html_add_verbatim(page, &report->answer.class_lines);
        text_add(page, "</section>\n");
    }
    if (!report->answer.limits.size)
        return;
    text_add(page, "<section id=\"limits\">\n<h2>What this rests on</h2>\n");
    html_add_list(page, &report->answer.limits);
    text_add(page, "</section>\n");
}

static void add_figures(Text *page, const Report *report, bool drawn)
{
    if (report->gallery.count)
        text_add(page, "<h2>Figures</h2>\n");
    if (!drawn)
        text_add(page, "<p>The figures have not been drawn. With gnuplot installed, run "
                       "<code>fragsim plot</code> on this folder.</p>\n");
    for (size_t i = 0; drawn && i < report->gallery.count; i++)
        html_add_figure(page, &report->gallery.figures[i], i + 1);
}

static void add_closing(Text *page, const Report *report)
{
    Text rows = {0};
    const cJSON *inputs = cJSON_GetObjectItem(report->manifest, "inputs");
    text_add(&rows, "Input\tRole\tDigest\n");
    for (const cJSON *input = cJSON_GetArrayItem(inputs, 0); input; input = input->next)
        text_format(&rows, "%s\t%s\t%s\n", json_text(input, "name"), json_text(input, "role"),
                    json_text(input, "digest"));
    if (cJSON_GetArraySize(inputs)) {
        text_add(page, "<h2>Inputs</h2>\n");
        html_add_table(page, &rows);
    }
    text_free(&rows);
    html_add_element(page, "footer",
                     label_format("Made by fragsim %s. The options are in " MANIFEST_FILE
                                  ", and every number is in the CSV files beside it.",
                                  json_text(report->manifest, "version"))
                         .text);
    text_add(page, "</body>\n</html>\n");
}

static int write_page(const Report *report, bool drawn, Error *error)
{
    Path path;
    Text page = {0};
    if (path_format(&path, error, "%s/" REPORT_FILE, report->folder) < 0)
        return -1;
    add_opening(&page, report);
    if (report->main_table.size)
        html_add_table(&page, &report->main_table);
    add_figures(&page, report, drawn);
    text_add(&page, text_string(&report->tables));
    add_closing(&page, report);
    page.failed |= report->tables.failed || report->answer.headline.failed;
    int status = output_write_file(path.text, &page, error);
    text_free(&page);
    return status;
}

ReportStatus report_write(Report *report, FigureFormats formats, Error *error)
{
    Path page;
    if (path_format(&page, error, "%s/" REPORT_FILE, report->folder) < 0 ||
        gnuplot_write_sources(&report->gallery, report->folder, error) < 0)
        return REPORT_FAILED;
    if (gnuplot_draw(&report->gallery, report->folder, formats, error) == 0)
        return gnuplot_write_pictures(&report->gallery, report->folder, error) < 0 ||
                       write_page(report, true, error) < 0
                   ? REPORT_FAILED
                   : REPORT_WHOLE;
    /* A report that is there is of these same tables, and may have its pictures. */
    if (!path_exists(page.text) && write_page(report, false, error) < 0)
        return REPORT_FAILED;
    return REPORT_UNDRAWN;
}
