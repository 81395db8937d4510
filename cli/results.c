#include "cli/results.h"

#include "base/align.h"
#include "base/folders/folder.h"
#include "cli/terminal.h"

const Option result_options[] = {
    {"force", OPTION_FLAG, offsetof(ResultSettings, force),
     .help = "replace the results of a different study in that folder"},
    {"no-plots", OPTION_FLAG, offsetof(ResultSettings, no_plots),
     .help = "write the tables, but no figures and no report"},
    {"json", OPTION_FLAG, offsetof(ResultSettings, json), .help = "print the result as JSON"},
    {"verbose", OPTION_FLAG, offsetof(ResultSettings, verbose),
     .help = "print all the details, and not only the answer"},
    {0},
};

int results_draw(Report *report, const ResultSettings *settings, Error *error)
{
    ReportStatus status =
        settings->no_plots ? REPORT_WHOLE : report_write(report, settings->formats, error);
    if (status == REPORT_UNDRAWN)
        warn("the tables are written, but the figures are not drawn: %s. To draw them later: "
             "fragsim plot %s",
             error->text, report->folder);
    return status == REPORT_FAILED ? -1 : 0;
}

/* Of a screen's 25 lines, four say where the results are, and one points to --verbose. */
enum { MOST_BRIEF_LINES = 20 };

static size_t lines_in(const Text *text)
{
    size_t count = 0;
    for (size_t i = 0; i < text->size; i++)
        count += text->data[i] == '\n';
    return count;
}

static void add_paragraphs(Text *out, const Text *lines)
{
    for (Span rest = text_span(lines); rest.size;)
        add_wrapped(out, span_take_until(&rest, '\n'), 0);
}

/* Adds at most `room` lines, counting the empty one before the table. */
static void add_table(Text *out, const Text *rows, size_t room)
{
    Text kept = {0};
    Span rest = text_span(rows);
    size_t count = lines_in(rows) + (rows->size && rows->data[rows->size - 1] != '\n');
    if (!count || room < 4)
        return;
    size_t shown = count < room ? count : room - 2;
    for (size_t row = 0; row < shown; row++) {
        text_add_span(&kept, span_take_until(&rest, '\n'));
        text_add_char(&kept, '\n');
    }
    text_add_char(out, '\n');
    align_columns(out, &kept);
    if (shown < count)
        text_format(out, "... and %zu more\n", count - shown);
    text_free(&kept);
}

static void add_prose_table(Text *out, const Text *rows)
{
    Text items = {0};
    Span rest = text_span(rows);
    for (span_take_until(&rest, '\n'); rest.size; text_add_char(&items, '\n'))
        for (Span row = span_take_until(&rest, '\n'); row.size;
             text_add(&items, row.size ? ": " : ""))
            text_add_span(&items, span_take_until(&row, '\t'));
    add_bullets(out, &items);
    text_free(&items);
}

static void add_block(Text *out, const ReportBlock *block)
{
    if (!block->text.size)
        return;
    if (*block->title.text)
        text_format(out, "\n%s:\n", block->title.text);
    if (block->kind == BLOCK_TABLE)
        add_table(out, &block->text, SIZE_MAX);
    else if (block->kind == BLOCK_PROSE)
        add_prose_table(out, &block->text);
    else if (block->kind == BLOCK_LIST)
        add_bullets(out, &block->text);
    else if (block->kind == BLOCK_LINES)
        text_format(out, "\n%s", text_string(&block->text));
    else
        add_paragraphs(out, &block->text);
}

static void add_details(Text *out, const Report *report)
{
    for (size_t i = 0; i < report->block_count; i++)
        add_block(out, &report->blocks[i]);
    if (report->answer.findings.size)
        text_add(out, "\nIn more detail:\n");
    add_bullets(out, &report->answer.findings);
    if (report->answer.limits.size)
        text_add(out, "\nWhat this rests on:\n");
    add_bullets(out, &report->answer.limits);
}

/* Lines to paste are given whole or not at all. Gives true if they were left out. */
static bool add_advice(Text *out, const Answer *answer, size_t room)
{
    Text words = {0};
    add_paragraphs(&words, &answer->advice);
    if (words.size && lines_in(&words) < room)
        text_format(out, "\n%s", text_string(&words));
    bool fits = lines_in(&words) + lines_in(&answer->class_lines) < room;
    if (answer->class_lines.size && fits)
        text_add_span(out, text_span(&answer->class_lines));
    text_free(&words);
    return answer->class_lines.size && !fits;
}

static size_t room_after(const Text *text, const ResultSettings *settings)
{
    return settings->verbose ? SIZE_MAX : MOST_BRIEF_LINES - MIN(lines_in(text), MOST_BRIEF_LINES);
}

static void add_brief_blocks(Text *out, const Report *report, const ResultSettings *settings)
{
    for (size_t i = 0; !settings->verbose && i < report->brief_blocks; i++) {
        Text block = {0};
        add_block(&block, &report->blocks[i]);
        if (lines_in(&block) <= room_after(out, settings))
            text_add_span(out, text_span(&block));
        text_free(&block);
    }
}

void results_add_report(Text *out, const Report *report, const ResultSettings *settings)
{
    add_paragraphs(out, &report->answer.headline);
    add_paragraphs(out, &report->answer.sequel);
    bool is_brief = report->brief_table && !settings->verbose;
    add_table(out, is_brief ? report->brief_table : &report->main_table, room_after(out, settings));
    add_brief_blocks(out, report, settings);
    bool lacks_lines = add_advice(out, &report->answer, room_after(out, settings));
    if (settings->verbose)
        add_details(out, report);
    else
        text_format(out, "Add --verbose for the details%s.\n",
                    lacks_lines ? " and the lines to paste" : "");
}

void results_add_answer(Text *out, const Answer *answer)
{
    add_wrapped(out, text_span(&answer->headline), 0);
    text_add_char(out, '\n');
    add_bullets(out, &answer->findings);
    if (answer->advice.size) {
        text_add_char(out, '\n');
        add_wrapped(out, text_span(&answer->advice), 0);
        text_format(out, "%s%s", answer->class_lines.size ? "\n" : "",
                    text_string(&answer->class_lines));
    }
    if (answer->limits.size)
        text_add(out, "\nWhat this rests on:\n");
    add_bullets(out, &answer->limits);
}

int results_add_tables(Text *out, cJSON *manifest, LooseTable *tables,
                       const ResultSettings *settings, Error *error)
{
    Report *report = report_from_tables(manifest, tables, error);
    int status = report ? 0 : -1;
    if (report)
        results_add_report(out, report, settings);
    report_destroy(report);
    for (; tables->name; tables++) {
        out->failed |= tables->csv.failed;
        text_free(&tables->csv);
    }
    return status;
}

void results_add_location(Text *out, const char *folder, const ResultSettings *settings)
{
    if (settings->no_plots)
        text_format(out, "\nTables: %s\nTo draw the figures and the report: fragsim plot %s\n",
                    folder, folder);
    else
        text_format(out, "\nReport: %s/" REPORT_FILE "\n", folder);
}

int results_draw_folder(const char *folder, const ResultSettings *settings, Error *error)
{
    if (settings->no_plots)
        return 0;
    Report *report = report_load(folder, error);
    int status = report ? results_draw(report, settings, error) : -1;
    report_destroy(report);
    return status;
}
