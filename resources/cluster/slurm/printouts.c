#include "resources/cluster/slurm/printouts.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/os/path.h"

/* A shell's prompt or a notice may come first. A file with more than that is something else. */
enum { MOST_LINES_BEFORE = 50 };

/* One file, which may hold several printouts end to end. */
typedef struct {
    Printouts *printouts;
    Input input;
    PrintedKind kind; /* of the printout that it is in; PRINTED_KINDS between two */
    Span header;
    Text open; /* a record that may go on in the next line */
    size_t open_line;
    bool has_records;
} Scanner;

void printouts_free(Printouts *printouts)
{
    for (size_t kind = 0; kind < PRINTED_KINDS; kind++)
        free(printouts->of[kind].items);
    words_free(&printouts->paths);
    words_free(&printouts->texts);
    *printouts = (Printouts){0};
}

/* SIZE_MAX if the header lacks it. */
static size_t column_of(Span header, const char *heading)
{
    for (size_t column = 0; header.size; column++)
        if (span_is(span_trim(span_take_until(&header, '|')), heading))
            return column;
    return SIZE_MAX;
}

static Span cell_of(const Printed *row, const char *heading)
{
    Span rest = row->text;
    size_t column = column_of(row->header, heading);
    for (; column && rest.size; column--)
        span_take_until(&rest, '|');
    return span_take_until(&rest, '|');
}

/* Free text, such as a node's Reason, comes after the keys that are read, so the first one counts.
 */
static Span pair_of(Span text, const char *key)
{
    Span setting = text;
    if (span_take(&setting, key) && span_take(&setting, " ") &&
        (setting = span_trim(setting), span_take(&setting, "=")))
        return span_trim(setting);
    while (text.size) {
        Span word = span_take_until(&text, ' ');
        if (span_take(&word, key) && span_take(&word, "="))
            return word;
    }
    return text;
}

Span printed_value(const Printed *record, const char *key)
{
    Span value = record->header.size ? cell_of(record, key) : pair_of(record->text, key);
    bool is_none = span_is(value, "(null)") || span_is(value, "N/A");
    return is_none ? span_of("") : value;
}

const Printed *printouts_setting(const Printouts *printouts, const char *key)
{
    const PrintedList *settings = &printouts->of[PRINTED_SETTING];
    for (size_t i = 0; i < settings->count; i++) {
        Span rest = settings->items[i].text;
        if (span_is(span_trim(span_take_until(&rest, '=')), key))
            return &settings->items[i];
    }
    return NULL;
}

static bool has_column(Span header, const char *heading)
{
    return column_of(header, heading) != SIZE_MAX;
}

/* The printout that a line opens, or PRINTED_KINDS. */
static PrintedKind kind_opened(Span line)
{
    static const char *const starts[] = {[PRINTED_SETTING] = "Configuration data as of",
                                         [PRINTED_NODE] = "NodeName=",
                                         [PRINTED_PARTITION] = "PartitionName=",
                                         [PRINTED_RESERVATION] = "ReservationName="};
    for (size_t kind = 0; kind < COUNT_OF(starts); kind++)
        if (span_take(&line, starts[kind]))
            return (PrintedKind)kind;
    if (has_column(line, "JobID"))
        return PRINTED_KINDS;
    if (has_column(line, "Account") && has_column(line, "User") && has_column(line, "Share"))
        return PRINTED_ASSOCIATION;
    return has_column(line, "Name") && has_column(line, "Priority") ? PRINTED_QOS : PRINTED_KINDS;
}

static bool keep_text(Printouts *printouts, Span *text)
{
    words_format(&printouts->texts, "%.*s", (int)text->size, text->at);
    if (!printouts->texts.failed)
        *text = span_of(printouts->texts.items[printouts->texts.count - 1]);
    return !printouts->texts.failed;
}

static int add_record(Scanner *scanner, Span text, size_t line, Error *error)
{
    PrintedList *list = &scanner->printouts->of[scanner->kind];
    if (!keep_text(scanner->printouts, &text) ||
        !ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return FAIL_MEMORY(error);
    list->items[list->count++] = (Printed){scanner->input.name, line, text, scanner->header};
    scanner->has_records = true;
    return 0;
}

/* The lines of slurm.conf and gres.conf start as scontrol's do, but never hold these counts. */
static bool is_configuration(const Scanner *scanner)
{
    const char *count = scanner->kind == PRINTED_NODE ? "CPUTot" : "TotalNodes";
    return !scanner->has_records && scanner->kind != PRINTED_RESERVATION &&
           !pair_of(text_span(&scanner->open), count).size;
}

static int close_record(Scanner *scanner, Error *error)
{
    int status = text_check(&scanner->open, error);
    if (status == 0 && scanner->open.size && !is_configuration(scanner))
        status = add_record(scanner, text_span(&scanner->open), scanner->open_line, error);
    text_clear(&scanner->open);
    return status;
}

static int open_printout(Scanner *scanner, PrintedKind kind, Span line, Error *error)
{
    scanner->kind = kind;
    scanner->header = kind >= PRINTED_QOS ? line : span_of("");
    scanner->open_line = scanner->input.line;
    if (kind != PRINTED_SETTING && kind < PRINTED_QOS)
        text_add_span(&scanner->open, line);
    return !scanner->header.size || keep_text(scanner->printouts, &scanner->header)
               ? 0
               : FAIL_MEMORY(error);
}

/* Its columns are cut to a width, so their values cannot be trusted. */
static bool is_fixed_table(Span line)
{
    line = span_trim(line);
    if (!span_take(&line, "Name ") && !span_take(&line, "Cluster "))
        return false;
    line = span_trim(line);
    return span_take(&line, "Priority ") || span_take(&line, "Account ");
}

static int scan_line(Scanner *scanner, Span line, Error *error)
{
    if (scanner->kind != PRINTED_KINDS && memchr(line.at, '\0', line.size))
        return FAIL_IN(error, &scanner->input, "the line holds a NUL byte; expected text");
    if (scanner->open.size && line.size && is_blank(*line.at)) {
        text_add_span(&scanner->open, line);
        return 0;
    }
    PrintedKind opened = kind_opened(line);
    if (close_record(scanner, error) < 0)
        return -1;
    if (opened != PRINTED_KINDS)
        return open_printout(scanner, opened, line, error);
    if (is_fixed_table(line))
        return FAIL_IN(error, &scanner->input,
                       "sacctmgr cuts the values in this layout; print it again with sacctmgr -P");
    if (scanner->kind == PRINTED_SETTING && memchr(line.at, '=', line.size))
        return add_record(scanner, line, scanner->input.line, error);
    if (!scanner->header.size || !memchr(line.at, '|', line.size))
        return 0;
    if (span_count(line, '|') != span_count(scanner->header, '|'))
        return FAIL_IN(error, &scanner->input,
                       "the row has %zu cells and its header %zu; is it cut short?",
                       span_count(line, '|') + 1, span_count(scanner->header, '|') + 1);
    return add_record(scanner, line, scanner->input.line, error);
}

static int scan(Scanner *scanner, Error *error)
{
    Span line;
    int got = 0;
    while ((scanner->has_records || scanner->input.line < MOST_LINES_BEFORE) &&
           (got = input_line(&scanner->input, &line, error)) > 0)
        if (scan_line(scanner, line, error) < 0)
            return -1;
    /* What is not text at all is no printout. */
    return got < 0 && scanner->has_records ? -1 : close_record(scanner, error);
}

static int read_file(Printouts *printouts, const char *path, Words *files, Digest *digest,
                     Error *error)
{
    Scanner scanner = {printouts, .kind = PRINTED_KINDS};
    Digest own = {0};
    if (input_open(&scanner.input, path, error) < 0)
        return -1;
    scanner.input.digest = &own;
    int status = scan(&scanner, error);
    input_close(&scanner.input);
    text_free(&scanner.open);
    if (scanner.has_records) {
        words_add(files, path);
        digest->bytes += own.bytes;
        digest->crc32 = (uint32_t)crc32_combine(digest->crc32, own.crc32, (z_off_t)own.bytes);
    }
    return status;
}

static bool is_shown(const char *name)
{
    return *name != '.';
}

int printouts_read(Printouts *printouts, const char *folder, Words *files, Digest *digest,
                   Error *error)
{
    if (path_list_files(folder, is_shown, &printouts->paths, error) < 0)
        return -1;
    for (size_t i = 0; i < printouts->paths.count; i++)
        if (read_file(printouts, printouts->paths.items[i], files, digest, error) < 0)
            return -1;
    return words_check(files, error);
}
