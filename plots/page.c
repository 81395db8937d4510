#include "plots/page.h"

#include "base/embedded.h"
#include "base/folders/folder.h"
#include "base/os/path.h"
#include "plots/render/html.h"

static void add_opening(Text *page, const Report *report)
{
    Label title = label_format("fragsim %s: %s", json_text(report->manifest, "command"),
                               json_text(report->manifest, "title"));
    text_add(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<link rel=\"icon\" href=\"data:,\">\n");
    html_add_element(page, "title", title.text);
    text_format(page, "<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                embedded_file("plots/render/report.css"));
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

int page_write(const Report *report, bool drawn, Error *error)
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
