/* How a dump of sacct is laid out, from its header or from the options. */
#include <ctype.h>
#include <string.h>

#include "base/io/preamble.h"
#include "workloads/formats/sacct/finding.h"
#include "workloads/formats/sacct/repair.h"
#include "workloads/formats/sacct/rows.h"

static bool is_rule(Span line)
{
    size_t dashes = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (line.at[i] != '-' && !is_blank(line.at[i]))
            return false;
        dashes += line.at[i] == '-';
    }
    return dashes > 1;
}

/* --columns may keep the widths of sacct's --format, as in JobName%30. */
static int name_columns(SacctRows *rows, Span names, Span delimiter, Error *error)
{
    for (bool goes_on = true; goes_on;) {
        Span name = sacct_name_in(take_piece(&names, delimiter, &goes_on));
        if (sacct_columns_add(&rows->columns, name, false, error) < 0)
            return -1;
    }
    return 0;
}

static int read_fixed_header(SacctRows *rows, Span names, Span rule, Error *error)
{
    for (size_t from = 0, to; from < rule.size; from = to + 1) {
        for (to = from; to < rule.size && rule.at[to] == '-';)
            to++;
        if (to == from)
            continue;
        Span name = span_trim(
            (Span){names.at + MIN(from, names.size), MIN(to, names.size) - MIN(from, names.size)});
        if (sacct_columns_add(&rows->columns, name, name.size == to - from, error) < 0)
            return -1;
        rows->ends[rows->columns.count - 1] = to;
    }
    return 0;
}

static int read_header(SacctRows *rows, Span names, Span second, Error *error)
{
    text_add_span(&rows->header, names);
    if (is_rule(second) && !rows->delimiter.size)
        return read_fixed_header(rows, names, second, error);
    if (!rows->delimiter.size) {
        rows->is_quoted = *names.at == '"';
        text_add_span(&rows->delimiter, sacct_delimiter_in(names));
    }
    if (!rows->delimiter.size ||
        (rows->delimiter.size > 1 && !span_trim(text_span(&rows->delimiter)).size))
        return FAIL(error, "sacct's header has no delimiter, and no line of dashes under it; make "
                           "the dump again with: " SACCT_COMMAND);
    return name_columns(rows, names, text_span(&rows->delimiter), error);
}

/* The bar if it is there often enough; else the commonest character that no value is made of. */
static Span guess_delimiter(Span line, size_t columns)
{
    Span best = span_of("|");
    if (count_parts(line, best) + 1 >= columns)
        return best;
    line.size = MIN(line.size, 4096);
    for (Span rest = line; rest.size;) {
        Span character = {rest.at, MAX(span_character_size(rest), 1)};
        if (!isalnum((unsigned char)*rest.at) && !strchr("_ -:.=/", *rest.at) &&
            count_parts(line, character) > count_parts(line, best))
            best = character;
        rest = span_after(rest, character.size);
    }
    return best;
}

static int read_named_columns(SacctRows *rows, const char *names, Span line, Error *error)
{
    if (name_columns(rows, span_of(names), span_of(","), error) < 0)
        return -1;
    if (!rows->delimiter.size)
        text_add_span(&rows->delimiter, guess_delimiter(line, rows->columns.count));
    Span delimiter = text_span(&rows->delimiter);
    size_t count = count_parts(line, delimiter);
    if (!count && rows->columns.count > 1)
        return FAIL(error, "the line has no delimiter; give --delimiter. Columns of fixed width "
                           "need their header, so use: " SACCT_COMMAND);
    bool trails = count == rows->columns.count &&
                  memcmp(line.at + line.size - delimiter.size, delimiter.at, delimiter.size) == 0;
    return trails ? MIN(sacct_columns_add(&rows->columns, span_of(""), false, error), 0) : 0;
}

static int read_layout(SacctRows *rows, const ReadSettings *settings, Error *error)
{
    Span table = sacct_table_in(rows->input->block);
    if (table.size)
        input_skip_to(rows->input, table.at);
    Span start = rows->input->block;
    Span line = text_take_line(&start);
    if (settings->delimiter)
        text_add(&rows->delimiter,
                 strcmp(settings->delimiter, "\\t") == 0 ? "\t" : settings->delimiter);
    /* A file with a header needs no --columns, but another of the same log may. */
    if (sacct_is_header(line))
        return read_header(rows, line, text_take_line(&start), error);
    if (settings->columns)
        return read_named_columns(rows, settings->columns, line, error);
    return FAIL(error, "this looks like sacct's output without a header; name its columns as its "
                       "--format did, as in --columns JobID,Submit,Start,End,NCPUS");
}

int sacct_rows_open(SacctRows *rows, Input *input, const ReadSettings *settings, Error *error)
{
    *rows = (SacctRows){.input = input};
    input->has_no_comments = true;
    rows->cells[NO_SACCT_COLUMN] = span_of("");
    sacct_columns_init(&rows->columns);
    if (read_layout(rows, settings, error) < 0 || text_check(&rows->delimiter, error) < 0 ||
        sacct_columns_check(&rows->columns, error) < 0)
        return FAIL_HERE(error, input->name, input->line + 1);
    return 0;
}

void sacct_rows_close(SacctRows *rows)
{
    text_free(&rows->delimiter);
    text_free(&rows->header);
    text_free(&rows->joined);
}
