#include "plots/page.h"

#include "base/embedded.h"
#include "base/folders/folder.h"
#include "base/os/path.h"
#include "plots/render/html.h"

enum { MOST_OPEN_FIGURES = 6, MOST_OPEN_FINDINGS = 5, MOST_LEAD_ROWS = 10 };

typedef struct {
    Text html;
    const Report *report;
    bool drawn;
    bool is_shown[MOST_FIGURES];
    size_t figures_shown;
} Page;

static void add_figure(Page *page, const Figure *figure)
{
    bool *is_shown = &page->is_shown[figure - page->report->gallery.figures];
    if (page->drawn && !*is_shown)
        html_add_figure(&page->html, figure, ++page->figures_shown);
    *is_shown = true;
}

/* Gives true if rows were left out. */
static bool add_lead_table(Text *html, const Text *rows)
{
    Text first = {.failed = rows->failed};
    Span rest = text_span(rows);
    for (size_t row = 0; row <= MOST_LEAD_ROWS && rest.size; row++) {
        text_add_span(&first, span_take_until(&rest, '\n'));
        text_add_char(&first, '\n');
    }
    if (first.size)
        html_add_table(html, &first);
    text_free(&first);
    return rest.size;
}

static void add_first_screen(Page *page)
{
    const Report *report = page->report;
    Text *html = &page->html;
    Label title = label_format("fragsim %s: %s", json_text(report->manifest, "command"),
                               json_text(report->manifest, "title"));
    text_add(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<link rel=\"icon\" href=\"data:,\">\n");
    html_add_element(html, "title", title.text);
    text_format(html, "<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                embedded_file("plots/render/report.css"));
    html_add_element(html, "p", title.text);
    text_add(html, "</header>\n<section id=\"answer\">\n");
    html_add_element(html, "h1", text_string(&report->answer.headline));
    html_add_paragraphs(html, &report->answer.sequel);
    text_add(html, "</section>\n<div id=\"lead\">\n");
    bool is_cut = add_lead_table(html, &report->main_table);
    if (report->gallery.count)
        add_figure(page, report->lead ? report->lead : report->gallery.figures);
    text_add(html, "</div>\n");
    if (is_cut) {
        text_add(html, "<details>\n<summary>The table has more rows</summary>\n");
        html_add_table(html, &report->main_table);
        text_add(html, "</details>\n");
    }
    if (!page->drawn)
        text_add(html, "<p>The figures have not been drawn. With gnuplot installed, run "
                       "<code>fragsim plot</code> on this folder.</p>\n");
}

static void add_block(Page *page, const ReportBlock *block)
{
    static void (*const writers[])(Text *, const Text *) = {[BLOCK_TEXT] = html_add_paragraphs,
                                                            [BLOCK_LIST] = html_add_list,
                                                            [BLOCK_TABLE] = html_add_table,
                                                            [BLOCK_PROSE] = html_add_prose_table,
                                                            [BLOCK_LINES] = html_add_verbatim};
    /* A figure past the limit waits among the folded ones. */
    if (block->figure ? !page->drawn || page->figures_shown >= MOST_OPEN_FIGURES
                      : !block->text.size)
        return;
    if (*block->title.text)
        html_add_element(&page->html, "h2", block->title.text);
    if (block->figure)
        add_figure(page, block->figure);
    else
        writers[block->kind](&page->html, &block->text);
}

static void add_list_section(Text *html, const char *id, const char *title, const Text *lines)
{
    if (!lines->size)
        return;
    text_format(html, "<section id=\"%s\">\n<h2>%s</h2>\n", id, title);
    html_add_list(html, lines);
    text_add(html, "</section>\n");
}

static void add_advice(Text *html, const Answer *answer)
{
    if (!answer->advice.size)
        return;
    text_add(html, "<section id=\"advice\">\n<h2>What to do next</h2>\n");
    html_add_paragraphs(html, &answer->advice);
    if (answer->class_lines.size)
        html_add_verbatim(html, &answer->class_lines);
    text_add(html, "</section>\n");
}

static void add_sections(Page *page)
{
    const Report *report = page->report;
    size_t first =
        report->blocks_before_advice ? report->blocks_before_advice : report->block_count;
    for (size_t i = 0; i < first; i++)
        add_block(page, &report->blocks[i]);
    add_advice(&page->html, &report->answer);
    for (size_t i = first; i < report->block_count; i++)
        add_block(page, &report->blocks[i]);
}

static void add_rest_of_answer(Text *html, const Answer *answer)
{
    if (span_count(text_span(&answer->findings), '\n') <= MOST_OPEN_FINDINGS) {
        add_list_section(html, "findings", "In more detail", &answer->findings);
    } else {
        text_add(html, "<details id=\"findings\">\n<summary>In more detail</summary>\n");
        html_add_list(html, &answer->findings);
        text_add(html, "</details>\n");
    }
    add_list_section(html, "limits", "What this rests on", &answer->limits);
}

static void add_other_figures(Page *page)
{
    const Gallery *gallery = &page->report->gallery;
    bool is_folded = false;
    if (!page->drawn || page->figures_shown == gallery->count)
        return;
    text_add(&page->html, "<h2>More figures</h2>\n");
    for (size_t i = 0; i < gallery->count; i++) {
        size_t left = gallery->count - page->figures_shown;
        if (left && !is_folded && page->figures_shown >= MOST_OPEN_FIGURES) {
            text_format(&page->html, "<details>\n<summary>Show %zu more</summary>\n", left);
            is_folded = true;
        }
        add_figure(page, &gallery->figures[i]);
    }
    if (is_folded)
        text_add(&page->html, "</details>\n");
}

static void add_closing(Text *page, const Report *report)
{
    Text rows = {0};
    const cJSON *inputs = cJSON_GetObjectItem(report->manifest, "inputs");
    text_add(&rows, "Input\tRole\tDigest\n");
    for (const cJSON *input = cJSON_GetArrayItem(inputs, 0); input; input = input->next)
        text_format(&rows, "%s\t%s\t%s\n", json_text(input, "name"), json_text(input, "role"),
                    json_text(input, "digest"));
    text_format(page, "<details id=\"tables\">\n<summary>All the tables</summary>\n%s",
                text_string(&report->tables));
    if (cJSON_GetArraySize(inputs)) {
        text_add(page, "<h2>Inputs</h2>\n");
        html_add_table(page, &rows);
    }
    text_add(page, "</details>\n");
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
    Page page = {.report = report, .drawn = drawn};
    if (path_format(&path, error, "%s/" REPORT_FILE, report->folder) < 0)
        return -1;
    add_first_screen(&page);
    add_sections(&page);
    add_rest_of_answer(&page.html, &report->answer);
    add_other_figures(&page);
    add_closing(&page.html, report);
    page.html.failed |= report->tables.failed || report->answer.headline.failed;
    int status = output_write_file(path.text, &page.html, error);
    text_free(&page.html);
    return status;
}
