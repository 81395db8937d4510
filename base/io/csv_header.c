/* Finds a CSV file's header below any title, and its columns by name. */
#include <ctype.h>
#include <string.h>

#include "base/io/csv.h"
#include "base/io/preamble.h"
#include "base/suggest.h"

enum { LONGEST_NAME = 63, MOST_COLUMNS = 64, MOST_HEADINGS = 2000 };

/* A heading without what people vary: `Run-Time (s)` is `runtime` and the unit `s`. */
typedef struct {
    char word[LONGEST_NAME + 1];
    Span unit;
} Heading;

static Heading heading_of(Span cell)
{
    Heading heading = {.unit = {"", 0}};
    span_take(&cell, "#"); /* as NumPy and gnuplot write a header */
    for (size_t size = 0; (cell = csv_trim(cell)).size && size < LONGEST_NAME;) {
        char c = *cell.at;
        cell = span_after(cell, 1);
        if (c == '(' || c == '[') {
            heading.unit = csv_trim(span_take_until(&cell, c == '(' ? ')' : ']'));
            break;
        }
        if (c != '_' && c != '-' && c != '"' && c != '\n')
            heading.word[size++] = (char)tolower((unsigned char)c);
    }
    return heading;
}

bool csv_same_heading(Span first, Span second)
{
    return strcmp(heading_of(first).word, heading_of(second).word) == 0;
}

/* For a name of ours, which is in lower case. */
static bool has_word(const Heading *heading, Span name)
{
    const char *word = heading->word;
    for (size_t i = 0; i < name.size; i++)
        if (name.at[i] != '_' && name.at[i] != *word++)
            return false;
    return !*word;
}

static Span other_names_of(const CsvColumn *column)
{
    return span_of(column->other_names ? column->other_names : "");
}

static bool is_other_name(const Heading *heading, const CsvColumn *column)
{
    for (Span rest = other_names_of(column); rest.size;)
        if (has_word(heading, span_take_until(&rest, ',')))
            return true;
    return false;
}

/* A bit for each column that the cell names, in whatever unit. */
static uint64_t columns_named(Span cell, const CsvColumn *columns, size_t count)
{
    Heading heading = heading_of(cell);
    uint64_t named = 0;
    for (size_t i = 0; *heading.word && i < MIN(count, MOST_COLUMNS); i++)
        if (columns[i].heading.at ? csv_same_heading(cell, columns[i].heading)
                                  : has_word(&heading, span_of(columns[i].name)) ||
                                        is_other_name(&heading, &columns[i]))
            named |= UINT64_C(1) << i;
    return named;
}

/* `present` has a bit for each column. */
static bool is_lacking(const CsvColumn *columns, size_t count, size_t column, uint64_t present)
{
    const CsvColumn *wanted = &columns[column];
    if (present >> column & 1)
        return false;
    for (size_t i = 0; wanted->stand_in && !wanted->heading.size && i < count; i++)
        if (strcmp(columns[i].name, wanted->stand_in) == 0 && (present >> i & 1))
            return false;
    return wanted->need == CSV_REQUIRED || wanted->heading.size;
}

/* A line, as a candidate for the header. */
typedef struct {
    CsvHeader header;
    size_t filled; /* cells */
    bool is_remark;
} Candidate;

/* A quoted heading may go on in the next line. */
static Span take_heading(Span *text, char delimiter, bool *more)
{
    const char *close =
        text->size > 1 && *text->at == '"' ? memchr(text->at + 1, '"', text->size - 1) : NULL;
    Span cell = {text->at, close ? (size_t)(close - text->at) : 0};
    while (cell.size < text->size && cell.at[cell.size] != delimiter && cell.at[cell.size] != '\n')
        cell.size++;
    *more = cell.size < text->size && cell.at[cell.size] == delimiter;
    *text = span_after(*text, cell.size + *more);
    return csv_trim(cell);
}

static Candidate candidate_at(Span text, char stated, const CsvColumn *columns, size_t count)
{
    Span line = text_take_line(&(Span){text.at, text.size});
    Candidate row = {{text.at, .is_complete = true, stated}, .is_remark = line_is_remark(line)};
    char delimiter = csv_delimiter_of(line, stated);
    uint64_t named = 0;
    for (bool more = true; more && row.filled < MOST_HEADINGS;) {
        Span cell = take_heading(&text, delimiter, &more);
        row.filled += cell.size > 0 && !span_is(cell, "\"\"");
        named |= cell.size ? columns_named(cell, columns, count) : 0;
    }
    row.header.score = __builtin_popcountll(named);
    for (size_t i = 0; i < MIN(count, MOST_COLUMNS); i++)
        row.header.is_complete &= !is_lacking(columns, count, i, named);
    return row;
}

/* A line that will do as the header gives way only where it shows itself a title, so that no rows
 * are passed over. */
static bool is_better(const Candidate *row, const Candidate *best, bool is_next)
{
    if (!best->header.is_complete)
        return row->header.is_complete || row->header.score > MAX(best->header.score, 1);
    if (!row->header.is_complete || row->header.score < best->header.score)
        return false;
    if (is_next &&
        (best->is_remark || (best->filled == 1 && row->filled > 1 && !best->header.score)))
        return true;
    return row->header.score > best->header.score &&
           (is_next || best->header.score == 1 || row->filled != best->filled);
}

CsvHeader csv_find_header(Span start, const CsvColumn *columns, size_t count)
{
    Candidate best = {0};
    char stated = 0;
    size_t since_best = 0;
    for (size_t lines = 0; start.size && lines <= MOST_STRAY_LINES;) {
        Span text = start;
        char states = csv_stated_delimiter(text_take_line(&start));
        Candidate row = candidate_at(text, stated, columns, count);
        stated = (char)(states ? states : stated);
        if (states || !row.filled)
            continue;
        lines++;
        if (is_better(&row, &best, !since_best++)) {
            best = row;
            since_best = 0;
        } else if (best.header.is_complete && best.header.score > 1) {
            break;
        }
    }
    return best.header;
}

/* What is looked for, and what has been found. */
typedef struct {
    const CsvReader *reader;
    const CsvColumn *columns;
    size_t count;
    size_t *positions;
} Search;

static bool is_taken(const Search *search, size_t cell)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->positions[i] == cell)
            return true;
    return false;
}

static bool is_plain_unit(Span unit)
{
    return !unit.size || span_is(unit, "s") || span_is(unit, "sec") || span_is(unit, "seconds") ||
           span_is(unit, "UTC");
}

static int fail_twice(const Search *search, Span name, Error *error)
{
    return FAIL_IN_ROW(error, search->reader, "the column '%s' appears twice; keep one",
                       span_excerpt(name).text);
}

/* The user's spelling may include a unit, which then tells like headings apart. */
static int find_heading(Search *search, size_t column, Error *error)
{
    Span wanted = search->columns[column].heading;
    Excerpt unit = span_excerpt(heading_of(wanted).unit);
    for (size_t cell = 0; wanted.size && cell < search->reader->width; cell++) {
        Span heading = search->reader->cells[cell];
        if (!csv_same_heading(heading, wanted) ||
            (*unit.text && !span_is(heading_of(heading).unit, unit.text)))
            continue;
        if (search->positions[column] != CSV_ABSENT)
            return fail_twice(search, wanted, error);
        search->positions[column] = cell;
    }
    return 0;
}

/* Another name never takes a cell that is spoken for. `odd` gets the first with a strange unit. */
static int find_name(Search *search, size_t column, Span name, size_t *odd, Error *error)
{
    bool is_own = span_is(name, search->columns[column].name);
    for (size_t cell = 0; cell < search->reader->width; cell++) {
        Heading heading = heading_of(search->reader->cells[cell]);
        if (!has_word(&heading, name) || (!is_own && is_taken(search, cell)))
            continue;
        if (!is_plain_unit(heading.unit))
            *odd = MIN(*odd, cell);
        else if (search->positions[column] != CSV_ABSENT)
            return fail_twice(search, name, error);
        else
            search->positions[column] = cell;
    }
    return 0;
}

/* Passing over `estimate (min)` would change the result without a word. */
static int find_column(Search *search, size_t column, Error *error)
{
    const CsvColumn *wanted = &search->columns[column];
    Heading own = heading_of(span_of(wanted->name));
    Span others = other_names_of(wanted);
    size_t odd = CSV_ABSENT;
    if (!is_other_name(&own, wanted) &&
        find_name(search, column, span_of(wanted->name), &odd, error) < 0)
        return -1;
    while (others.size && search->positions[column] == CSV_ABSENT)
        if (find_name(search, column, span_take_until(&others, ','), &odd, error) < 0)
            return -1;
    if (search->positions[column] != CSV_ABSENT || odd == CSV_ABSENT || wanted->need == CSV_SPARE)
        return 0;
    return FAIL_IN_ROW(error, search->reader,
                       "the column '%s' has a unit that is not converted; name it '%s', "
                       "and give times in seconds or as HH:MM:SS",
                       span_excerpt(search->reader->cells[odd]).text, wanted->name);
}

/* Other names are many, so only the long ones are guarded, and against one slip. */
static Excerpt name_missed_by(Span cell, const CsvColumn *column)
{
    size_t allowed = strlen(column->name) > 5 ? 2 : 1;
    if (edit_distance(cell, column->name) <= allowed)
        return span_excerpt(span_of(column->name));
    for (Span rest = other_names_of(column); rest.size;) {
        Excerpt name = span_excerpt(span_take_until(&rest, ','));
        if (strlen(name.text) > 7 && edit_distance(cell, name.text) == 1)
            return name;
    }
    return (Excerpt){""};
}

static int refuse_near_miss(const Search *search, const CsvColumn *column, Error *error)
{
    for (size_t cell = 0; cell < MIN(search->reader->width, MOST_HEADINGS); cell++) {
        Span heading = search->reader->cells[cell];
        Excerpt name = name_missed_by(heading, column);
        if (*name.text && !is_taken(search, cell) &&
            !columns_named(heading, search->columns, search->count))
            return FAIL_IN_ROW(error, search->reader, "unknown column '%s'; did you mean '%s'?",
                               span_excerpt(heading).text, name.text);
    }
    return 0;
}

static int fail_missing(const Search *search, const CsvColumn *missing, Error *error)
{
    const CsvReader *reader = search->reader;
    Span first = reader->cells[0];
    if (missing->heading.size) {
        (void)FAIL_IN_ROW(error, reader, "the header has no column '%s' to serve as %s; it has",
                          span_excerpt(missing->heading).text, missing->name);
        for (size_t cell = 0; cell < MIN(reader->width, MOST_COLUMNS); cell++)
            error_append(error, "%s %s", cell ? "," : "", span_excerpt(reader->cells[cell]).text);
        return -1;
    }
    if (first.size && is_digit(*first.at))
        (void)FAIL_IN_ROW(error, reader, "the table has no header; its first line must name");
    else
        (void)FAIL_IN_ROW(error, reader, "the header has no column '%s'; it must name",
                          missing->name);
    for (size_t i = 0, told = 0; i < search->count; i++)
        if (search->columns[i].need == CSV_REQUIRED)
            error_append(error, "%s%s", told++ ? "," : " ", search->columns[i].name);
    return -1;
}

static int check_absent(const Search *search, Error *error)
{
    uint64_t present = 0;
    for (size_t i = 0; i < search->count; i++)
        present |= (uint64_t)(search->positions[i] != CSV_ABSENT) << i;
    for (size_t i = 0; i < search->count; i++) {
        const CsvColumn *column = &search->columns[i];
        if (!(present >> i & 1) && !column->heading.at &&
            (column->need == CSV_REQUIRED || column->need == CSV_GUARDED) &&
            refuse_near_miss(search, column, error) < 0)
            return -1;
        if (is_lacking(search->columns, search->count, i, present))
            return fail_missing(search, column, error);
    }
    return 0;
}

int csv_open_columns(CsvReader *reader, Input *input, const CsvColumn *columns, size_t count,
                     size_t *positions, Error *error)
{
    Search search = {reader, columns, count, positions};
    *reader = (CsvReader){.input = input};
    input->has_no_comments = true;
    for (size_t i = 0; i < count; i++)
        positions[i] = CSV_ABSENT;
    if (input_fill(input, error) < 0)
        return -1;
    CsvHeader header = csv_find_header(input->block, columns, count);
    if (header.at)
        input_skip_to(input, header.at);
    reader->stated_delimiter = header.stated_delimiter;
    if (csv_read_header(reader, error) < 0)
        return -1;
    for (size_t i = 0; i < count; i++)
        if (columns[i].heading.at && find_heading(&search, i, error) < 0)
            return -1;
    for (size_t i = 0; i < count; i++)
        if (!columns[i].heading.at && find_column(&search, i, error) < 0)
            return -1;
    return check_absent(&search, error);
}
