#include "base/io/csv.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/preamble.h"
#include "base/memory.h"

/* The bytes in the invisible character that starts or ends a cell, or 0. */
static size_t space_at_edge(Span cell, bool at_end)
{
    static const char *const spaces[] = {"\xC2\xA0",     "\xE2\x80\xAF", "\xE2\x80\x89",
                                         "\xE2\x80\x8B", "\xE3\x80\x80", "\xEF\xBB\xBF"};
    if (!cell.size)
        return 0;
    const char *edge = at_end ? cell.at + cell.size - 1 : cell.at;
    if ((unsigned char)*edge < 0x80)
        return is_blank(*edge);
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        size_t size = strlen(spaces[i]);
        if (size <= cell.size && memcmp(at_end ? edge + 1 - size : edge, spaces[i], size) == 0)
            return size;
    }
    /* Windows-1252 has this byte for it, which in UTF-8 only continues a character. */
    return *edge == '\xA0' && (edge == cell.at || (unsigned char)edge[-1] < 0x80);
}

static bool is_visible_ascii(char c)
{
    return (unsigned char)c > ' ' && (unsigned char)c < 0x80;
}

Span csv_trim(Span cell)
{
    if (cell.size && is_visible_ascii(cell.at[0]) && is_visible_ascii(cell.at[cell.size - 1]))
        return cell;
    for (size_t size; (size = space_at_edge(cell, false));)
        cell = span_after(cell, size);
    for (size_t size; (size = space_at_edge(cell, true));)
        cell.size -= size;
    return cell;
}

/* Leading apostrophes are looked past, so that adding and dropping a guard are inverses. */
static bool needs_guard(Span cell)
{
    while (cell.size && *cell.at == '\'')
        cell = span_after(cell, 1);
    return cell.size && (strchr("=+-@", cell.at[0]) || csv_trim(cell).size < cell.size);
}

static bool add_cell(CsvReader *reader, Span cell)
{
    if (!ARRAY_RESERVE(reader->cells, reader->capacity, reader->count + 1))
        return false;
    reader->cells[reader->count++] = cell;
    return true;
}

static CsvStatus split_plain(CsvReader *reader, Span line, Error *error)
{
    size_t start = 0;
    for (size_t i = 0; i <= line.size; i++) {
        if (i < line.size && line.at[i] != reader->delimiter)
            continue;
        if (!add_cell(reader, csv_trim((Span){line.at + start, i - start})))
            return FAIL_MEMORY(error);
        start = i + 1;
    }
    return CSV_ROW;
}

/* Copies a line to `unquoted`, with a NUL between cells and doubled quotes made single. Returns
 * whether a quote is left open. */
static bool unquote_line(CsvReader *reader, Span line, bool quoted)
{
    bool cell_is_blank = !quoted;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.at[i];
        if (c == '"' && quoted && i + 1 < line.size && line.at[i + 1] == '"') {
            text_add_char(&reader->unquoted, line.at[i++]);
        } else if (c == '"' && (quoted || cell_is_blank)) {
            text_add_char(&reader->unquoted, c);
            quoted = !quoted;
            cell_is_blank = false;
        } else if (c == reader->delimiter && !quoted) {
            text_add_char(&reader->unquoted, '\0');
            cell_is_blank = true;
        } else {
            text_add_char(&reader->unquoted, c);
            cell_is_blank &= is_blank(c);
        }
    }
    return quoted;
}

/* Blanks are kept only in quotes and behind a guard, as csv_add_text writes them. */
static Span inside_quotes(Span cell)
{
    if (cell.size < 2 || cell.at[0] != '"' || cell.at[cell.size - 1] != '"')
        return cell;
    cell = (Span){cell.at + 1, cell.size - 2};
    return cell.size && *cell.at == '\'' ? cell : csv_trim(cell);
}

static CsvStatus split_quoted(CsvReader *reader, Span line, Error *error)
{
    Text *unquoted = &reader->unquoted;
    text_clear(unquoted);
    for (bool quoted = false; (quoted = unquote_line(reader, line, quoted));) {
        text_add_char(unquoted, '\n');
        int got = input_line(reader->input, &line, error);
        if (got < 0)
            return CSV_FAILED;
        if (got == 0 || unquoted->size > LINE_LIMIT)
            return FAIL_IN_ROW(error, reader, "a quote opens here and is not closed%s",
                               got ? " within the limit of 1 MiB" : "");
    }
    for (size_t at = 0; at <= unquoted->size && !unquoted->failed;) {
        Span cell = span_of(text_string(unquoted) + at);
        unquoted->failed = !add_cell(reader, inside_quotes(csv_trim(cell)));
        at += cell.size + 1;
    }
    return unquoted->failed ? FAIL_MEMORY(error) : CSV_ROW;
}

char csv_delimiter_of(Span header, char stated)
{
    size_t counts[256] = {0};
    if (stated)
        return stated;
    for (size_t i = 0; i < header.size; i++)
        if (header.at[i] == '"' || counts['"'] % 2 == 0)
            counts[(unsigned char)header.at[i]]++;
    if (counts['\t'] > MAX(counts[','], counts[';']))
        return '\t';
    if (counts['|'] > MAX(counts[','], counts[';']))
        return '|';
    return counts[';'] > counts[','] ? ';' : ',';
}

static size_t cells_in_use(const CsvReader *reader)
{
    size_t count = reader->count;
    while (count && !reader->cells[count - 1].size)
        count--;
    return count;
}

/* Saving the file again may quote or pad the line. */
char csv_stated_delimiter(Span line)
{
    span_take(&line, "\"");
    if (!span_take(&line, "sep=") || !line.size || *line.at == '"')
        return 0;
    return (char)(span_take(&line, "\\t") ? '\t' : *line.at);
}

static CsvStatus split(CsvReader *reader, Span line, Error *error)
{
    if (!reader->width && csv_stated_delimiter(line)) {
        reader->stated_delimiter = csv_stated_delimiter(line);
        return CSV_ROW;
    }
    if (!reader->width)
        reader->delimiter = csv_delimiter_of(line, reader->stated_delimiter);
    return memchr(line.at, '"', line.size) ? split_quoted(reader, line, error)
                                           : split_plain(reader, line, error);
}

static CsvStatus read_row(CsvReader *reader, Error *error)
{
    for (;;) {
        Span line;
        int got = input_line(reader->input, &line, error);
        if (got <= 0)
            return got ? CSV_FAILED : CSV_END;
        reader->line = reader->input->line;
        reader->count = 0;
        if (memchr(line.at, '\0', line.size)) {
            (void)FAIL_IN_ROW(error, reader, "the line holds a NUL byte; expected text");
            return CSV_BAD_ROW;
        }
        /* Markdown's fence closes a table that was pasted from a page. */
        CsvStatus status = span_is(line, "```") ? CSV_ROW : split(reader, line, error);
        if (status != CSV_ROW || cells_in_use(reader))
            return status;
        input_count_idle(reader->input, line.size);
    }
}

int csv_read_header(CsvReader *reader, Error *error)
{
    reader->width = 0;
    CsvStatus status = read_row(reader, error);
    if (status == CSV_END)
        return FAIL_AT(error, reader->input->name, 1,
                       "the file is empty; expected a header and rows");
    if (status != CSV_ROW)
        return -1;
    reader->width = cells_in_use(reader);
    reader->padded_width = reader->count;
    return 0;
}

int csv_open(CsvReader *reader, Input *input, Error *error)
{
    *reader = (CsvReader){.input = input};
    input->has_no_comments = true;
    return csv_read_header(reader, error);
}

void csv_close(CsvReader *reader)
{
    free(reader->cells);
    text_free(&reader->unquoted);
    *reader = (CsvReader){0};
}

/* A comment or a notice between the header and the first row. */
static bool is_stray(const CsvReader *reader)
{
    Span first = reader->cells[0];
    size_t used = cells_in_use(reader);
    return reader->width > 1 && (used == 1 || reader->count != reader->padded_width) &&
           (line_is_remark(first) || (reader->count == 1 && memchr(first.at, ' ', first.size)));
}

bool csv_is_called_total(Span cell)
{
    if (cell.size && cell.at[cell.size - 1] == ':')
        cell.size--;
    return span_is(cell, "total") || span_is(cell, "totals") || span_is(cell, "sum") ||
           span_is(cell, "grand total");
}

int csv_hint_at_totals(const CsvReader *reader, Error *error)
{
    size_t first = 0;
    while (first < reader->count && !reader->cells[first].size)
        first++;
    if (first < reader->count && csv_is_called_total(reader->cells[first]))
        error_append(error, CSV_TOTALS_HINT);
    return -1;
}

CsvStatus csv_next(CsvReader *reader, Error *error)
{
    CsvStatus status = read_row(reader, error);
    for (int strays = 0;
         !reader->has_rows && status == CSV_ROW && strays < MOST_STRAY_LINES && is_stray(reader);
         strays++)
        status = read_row(reader, error);
    reader->has_rows = true;
    /* A spreadsheet pads every row alike, so notes beside the table are no surplus cells. */
    if (reader->count < reader->padded_width)
        reader->padded_width = reader->width;
    bool too_few = reader->count < reader->width;
    if (status != CSV_ROW || (!too_few && cells_in_use(reader) <= reader->padded_width))
        return status;
    (void)FAIL_IN_ROW(error, reader, "the header has %zu columns but this row has %zu; %s",
                      reader->width, reader->count,
                      too_few ? "is the line cut short?" : "quote a cell that holds the delimiter");
    csv_hint_at_totals(reader, error);
    return CSV_BAD_ROW;
}

Span csv_cell(const CsvReader *reader, size_t position)
{
    return position == CSV_ABSENT ? (Span){"", 0} : reader->cells[position];
}

Span csv_text_cell(const CsvReader *reader, size_t position)
{
    Span cell = csv_cell(reader, position);
    return cell.size && *cell.at == '\'' && needs_guard(cell) ? span_after(cell, 1) : cell;
}

void csv_add_text(Text *out, const char *cell)
{
    Span text = span_of(cell);
    const char *quote = strpbrk(cell, ",;\t\"\n\r") || csv_trim(text).size < text.size ? "\"" : "";
    text_add(out, quote);
    if (needs_guard(text))
        text_add_char(out, '\'');
    for (const char *next; (next = strchr(cell, '"')); cell = next + 1) {
        text_add_span(out, (Span){cell, (size_t)(next - cell)});
        text_add(out, "\"\"");
    }
    text_add(out, cell);
    text_add(out, quote);
}
