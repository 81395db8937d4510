#include "workloads/formats/sacct/rows.h"

#include <ctype.h>
#include <string.h>

#include "base/io/preamble.h"
#include "workloads/formats/sacct/repair.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { MOST_LINES_A_ROW = 200, STRIDE = 64 };

/* A bit for each of STRIDE bytes that is `wanted`. */
static inline uint64_t find_all(const char *at, char wanted)
{
    uint64_t found = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t i = 0; i < STRIDE; i += 16)
        found |= (uint64_t)_mm_movemask_epi8(
                     _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(at + i)), _mm_set1_epi8(wanted)))
                 << i;
#else
    for (size_t i = 0; i < STRIDE; i++)
        found |= (uint64_t)(at[i] == wanted) << i;
#endif
    return found;
}

/* The usual case, for a line in the input's buffer. Gives the pieces, or more than the columns. */
static size_t split_at_byte(SacctRows *rows, Span line, char delimiter)
{
    Span *cell = rows->cells;
    const Span *last = cell + rows->columns.count - 1;
    const char *start = line.at;
    for (size_t done = 0; done < line.size; done += STRIDE) {
        uint64_t found = find_all(line.at + done, delimiter);
        for (found &= UINT64_MAX >> (STRIDE - MIN(line.size - done, STRIDE)); found;
             found &= found - 1) {
            const char *end = line.at + done + __builtin_ctzll(found);
            if (cell == last)
                return rows->columns.count + 1;
            *cell++ = (Span){start, (size_t)(end - start)};
            start = end + 1;
        }
    }
    *cell = (Span){start, (size_t)(line.at + line.size - start)};
    return (size_t)(cell - rows->cells) + 1;
}

/* A spreadsheet that saves a dump quotes the cells that hold its delimiter. */
static Span take_cell(Span *line, Span delimiter, bool *more)
{
    Span cell = take_piece(line, delimiter, more);
    if (!cell.size || *cell.at != '"')
        return cell;
    while (*more && (cell.size < 2 || cell.at[cell.size - 1] != '"'))
        cell.size += delimiter.size + take_piece(line, delimiter, more).size;
    return cell.size > 1 && cell.at[cell.size - 1] == '"' ? (Span){cell.at + 1, cell.size - 2}
                                                          : cell;
}

static size_t split(SacctRows *rows, Span line)
{
    Span delimiter = text_span(&rows->delimiter);
    bool has_quotes =
        (rows->is_quoted || (*delimiter.at != '|' && strchr(",;\t", *delimiter.at))) &&
        memchr(line.at, '"', line.size);
    size_t count = 0;
    if (delimiter.size == 1 && !has_quotes)
        return split_at_byte(rows, line, *delimiter.at);
    for (bool more = true; more; count++) {
        if (count == rows->columns.count)
            return count + 1;
        rows->cells[count] = (has_quotes ? take_cell : take_piece)(&line, delimiter, &more);
    }
    return count;
}

static CellKind last_kind(const SacctColumns *columns)
{
    return columns->kinds[columns->count - 1];
}

static Span id_of(const SacctRows *rows)
{
    return sacct_cell(rows, sacct_has(&rows->columns, SACCT_ID) ? SACCT_ID : SACCT_RAW_ID);
}

static bool starts_with_digit(Span text)
{
    return text.size && is_digit(*text.at);
}

/* Could this be a row, or the first line of one? */
static bool starts_row(const SacctRows *rows, Span line)
{
    bool more = true;
    size_t column = 0;
    for (; more && column < rows->columns.count && rows->columns.kinds[column] != CELL_FREE;
         column++)
        if (!cell_is_of_kind(span_trim(take_piece(&line, text_span(&rows->delimiter), &more)),
                             rows->columns.kinds[column]))
            return false;
    return more || column > 1;
}

/* The next line, if it is not a whole row itself, without taking it. */
static int peek_continuation(SacctRows *rows, Span *line, Error *error)
{
    Span cells[MOST_SACCT_COLUMNS];
    int got = input_fill(rows->input, error);
    Span rest = rows->input->block;
    *line = span_take_until(&rest, '\n');
    return got <= 0 ? got
                    : !sacct_repair(&rows->columns, *line, text_span(&rows->delimiter), cells);
}

/* Free text may hold newlines too, so lines are joined until they make a row. */
static CsvStatus mend(SacctRows *rows, Span line, size_t pieces, Error *error)
{
    Text *joined = &rows->joined;
    text_clear(joined);
    text_add_span(joined, line);
    for (size_t lines = 1;
         !joined->failed &&
         !sacct_repair(&rows->columns, text_span(joined), text_span(&rows->delimiter), rows->cells);
         lines++) {
        int goes_on = lines < MOST_LINES_A_ROW && joined->size < LINE_LIMIT / 8
                          ? peek_continuation(rows, &line, error)
                          : 0;
        if (goes_on < 0)
            return CSV_FAILED;
        if (!goes_on) {
            (void)FAIL_AT(
                error, rows->input->name, rows->line, "the row has %s %zu columns; %s",
                pieces < rows->columns.count ? "fewer than the" : "cells that do not fit the",
                rows->columns.count - (last_kind(&rows->columns) == CELL_NONE),
                pieces < rows->columns.count ? "is it cut short?" : "are they named rightly?");
            return CSV_BAD_ROW;
        }
        input_line(rows->input, &line, error);
        text_add_char(joined, '\n');
        text_add_span(joined, line);
    }
    return text_check(joined, error) < 0 ? CSV_FAILED : CSV_ROW;
}

/* Columns are cut by bytes. A value that is too long ends in a +, and one with a newline leaves a
 * short line. */
static CsvStatus cut_fixed(SacctRows *rows, Span line, Error *error)
{
    for (size_t i = 0, from = 0; i < rows->columns.count; from = rows->ends[i++] + 1) {
        size_t to = MIN(rows->ends[i], line.size);
        rows->cells[i] = span_trim((Span){line.at + MIN(from, to), to - MIN(from, to)});
        if (to < line.size && line.at[to] != ' ') {
            (void)FAIL_AT(error, rows->input->name, rows->line,
                          "the row does not keep to the header's columns; use: " SACCT_COMMAND);
            return CSV_BAD_ROW;
        }
    }
    return CSV_ROW;
}

/* Blank lines, and the headers of dumps that were put end to end. */
static bool holds_no_row(const SacctRows *rows, Span line)
{
    Span header = text_span(&rows->header);
    line = span_trim(line);
    if (!rows->delimiter.size && span_take(&(Span){line.at, line.size}, "--"))
        return true;
    span_take(&line, "\xEF\xBB\xBF");
    header = span_trim(header);
    if (line.size == header.size && memcmp(line.at, header.at, line.size) == 0)
        return true;
    while (rows->delimiter.size && span_take(&line, text_string(&rows->delimiter)))
        continue;
    return !line.size;
}

/* sacct's own messages may come anywhere, and a comment or a notice before the first row. */
static bool is_stray(const SacctRows *rows, Span line, size_t pieces)
{
    if (span_take(&(Span){line.at, line.size}, "sacct: "))
        return pieces < rows->columns.count;
    return !rows->has_rows && (line_is_remark(line) || (pieces == 1 && !starts_with_digit(line) &&
                                                        rows->columns.kinds[0] != CELL_FREE));
}

/* The words that a line starts with, whatever its delimiter and quotes. */
static Span first_words(Span line)
{
    while (line.size && !isalnum((unsigned char)*line.at))
        line = span_after(line, 1);
    size_t size = 0;
    while (size < line.size && (isalpha((unsigned char)line.at[size]) ||
                                (line.at[size] == ' ' && line.at[size - 1] != ' ')))
        size++;
    return span_trim((Span){line.at, size});
}

CsvStatus sacct_rows_next(SacctRows *rows, Error *error)
{
    for (Span line;;) {
        int got = input_line(rows->input, &line, error);
        if (got <= 0)
            return got ? CSV_FAILED : CSV_END;
        rows->line = rows->input->line;
        size_t pieces = rows->delimiter.size ? split(rows, line) : 0;
        bool goes_on = rows->may_go_on;
        rows->may_go_on = last_kind(&rows->columns) == CELL_FREE;
        if (pieces == rows->columns.count && starts_with_digit(id_of(rows))) {
            rows->has_rows = true;
            return CSV_ROW;
        }
        if (holds_no_row(rows, line) || is_stray(rows, line, pieces)) {
            rows->may_go_on = goes_on;
            continue;
        }
        rows->has_rows = true;
        if (csv_is_called_total(first_words(line)))
            rows->totals_line = rows->line;
        if (!rows->delimiter.size)
            return cut_fixed(rows, line, error);
        if (!goes_on || pieces >= rows->columns.count || starts_row(rows, line))
            return mend(rows, line, pieces, error);
    }
}
