#include "plots/reports/common/contents.h"

#include <assert.h>
#include <string.h>

#include "base/folders/manifest.h"
#include "base/os/path.h"

Text *report_add(Report *report, BlockKind kind, const char *title)
{
    assert(report->block_count < MOST_REPORT_BLOCKS);
    ReportBlock *block = &report->blocks[report->block_count++];
    *block = (ReportBlock){.kind = kind, .title = label_format("%s", title)};
    return &block->text;
}

void report_add_figure(Report *report, const Figure *figure, const char *title)
{
    if (!figure)
        return;
    report_add(report, BLOCK_FIGURE, title);
    report->blocks[report->block_count - 1].figure = figure;
}

int report_read_table(const Report *report, const char *name, const char *const *numbers,
                      Table *table, Error *error)
{
    Path path;
    *table = (Table){0};
    for (const LooseTable *loose = report->loose; loose && loose->name; loose++)
        if (strcmp(loose->name, name) == 0 && loose->csv.size)
            return table_parse(table, name, &loose->csv, error);
    if (report->loose)
        return 0;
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
