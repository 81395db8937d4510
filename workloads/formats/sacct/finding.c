#include "workloads/formats/sacct/finding.h"

#include <ctype.h>

#include "base/io/preamble.h"
#include "workloads/formats/sacct/repair.h"
#include "workloads/formats/table/job_table.h"

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static Span take_while(Span *text, bool in_name)
{
    Span run = {text->at, 0};
    while (run.size < text->size && is_in_name(run.at[run.size]) == in_name)
        run.size++;
    *text = span_after(*text, run.size);
    return run;
}

/* What stands between a header's names: a usual delimiter if it has one, else what follows the
 * first name. */
Span sacct_delimiter_in(Span names)
{
    static const char *const usual[] = {"|", "\t", ";", ","};
    Span rest = span_trim(names);
    bool is_quoted = span_take(&rest, "\"");
    take_while(&rest, true);
    Span between = take_while(&rest, false);
    if (is_quoted && between.size > 2)
        between = (Span){between.at + 1, between.size - 2};
    between = span_trim(between).size ? span_trim(between) : between;
    size_t most = between.size && *between.at != ' ' ? count_parts(names, between) : 0;
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        size_t count = count_parts(names, span_of(usual[i]));
        if (count > most &&
            (between.size < 2 || count != most * count_parts(between, span_of(usual[i])))) {
            most = count;
            between = span_of(usual[i]);
        }
    }
    return between;
}

Span sacct_name_in(Span cell)
{
    Span name = csv_trim(span_take_until(&cell, '%'));
    if (span_take(&name, "\"") && name.size)
        name.size--;
    return name;
}

/* What a line's cells say of it, if it is taken for a header. */
typedef struct {
    SacctColumns columns;
    int known;
    bool names_table; /* some of its names are a job table's own */
} Naming;

static void read_names(Naming *naming, Span line)
{
    Span delimiter = sacct_delimiter_in(line);
    Error unused;
    int own = 0;
    *naming = (Naming){.known = 0};
    sacct_columns_init(&naming->columns);
    if (!delimiter.size || *delimiter.at == ' ')
        delimiter = span_of(" ");
    for (bool more = true; more;) {
        Span name = sacct_name_in(take_piece(&line, delimiter, &more));
        naming->known += name.size && sacct_columns_add(&naming->columns, name, false, &unused) > 0;
        own +=
            csv_same_heading(name, span_of("runtime")) + csv_same_heading(name, span_of("cores"));
        naming->names_table |= span_is(name, "job_id") && *delimiter.at != '|';
    }
    naming->names_table |= own > 1;
}

static bool quotes_command(Span line)
{
    return line_is_remark(line) || count_parts(line, span_of("sacct ")) ||
           count_parts(line, span_of("--format"));
}

static bool has_letter(Span line)
{
    for (size_t i = 0; i < line.size; i++)
        if (isalpha((unsigned char)line.at[i]))
            return true;
    return false;
}

bool sacct_is_header(Span line)
{
    Naming naming;
    if (!has_letter(line) || quotes_command(line))
        return false;
    read_names(&naming, line);
    return naming.known > 2 || (naming.known > 1 && (sacct_has(&naming.columns, SACCT_ID) ||
                                                     sacct_has(&naming.columns, SACCT_RAW_ID)));
}

static bool has_state(Span line)
{
    static const char *const states[] = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "RUNNING"};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (count_parts(line, span_of(states[i])))
            return true;
    return false;
}

/* A line that may be a job, even a damaged one, is never passed over. */
static bool may_be_row(Span line)
{
    if (line_is_remark(line) || (quotes_command(line) && count_parts(line, span_of("|")) < 3))
        return false;
    return line_may_be_row(line) ||
           (is_digit(*line.at) && (has_state(line) || count_parts(line, span_of("|")) ||
                                   count_parts(line, span_of("::")) > 2));
}

static bool is_header_or_row(Span line)
{
    return sacct_is_header(line) || may_be_row(line);
}

/* A notice may list the columns right above the header. */
Span sacct_table_in(Span start)
{
    for (Span table = preamble_end(start, is_header_or_row);;) {
        Span rest = table;
        if (!sacct_is_header(text_take_line(&rest)))
            return table;
        rest = preamble_end(rest, is_header_or_row);
        if (!sacct_is_header(text_take_line(&(Span){rest.at, rest.size})) ||
            count_parts((Span){table.at, (size_t)(rest.at - table.at)}, span_of("\n")) > 1)
            return table;
        table = rest;
    }
}

/* Public traces and job tables share some of sacct's headings. */
static bool is_own_header(Span line, Span start)
{
    Naming naming;
    Error unused;
    read_names(&naming, line);
    if (naming.names_table)
        return false;
    CsvHeader other = job_table_find_header(start);
    if (sacct_columns_check(&naming.columns, &unused) == 0)
        return sacct_has_cores(&naming.columns) || !other.is_complete ||
               other.score <= naming.known;
    return (!other.is_complete && other.score <= naming.known) ||
           (*naming.columns.near_miss.text && other.score <= naming.known + 1);
}

bool sacct_looks_like(Span start)
{
    Span table = sacct_table_in(start);
    Span above = {start.at, (size_t)(table.at - start.at)};
    Span line = text_take_line(&table);
    if (sacct_is_header(line))
        return is_own_header(line, start);
    if (!line.size || (!has_state(line) && count_parts(line, span_of("|")) < 3))
        return false;
    /* A line above with the same delimiters is some other table's header. */
    char delimiter = csv_delimiter_of(line, 0);
    while (above.size) {
        Span other = text_take_line(&above);
        if (!quotes_command(other) && count_parts(other, (Span){&delimiter, 1}) > 2)
            return false;
    }
    return true;
}
