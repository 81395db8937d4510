#include "base/io/csv_number.h"

#include <string.h>

#include "base/time/duration.h"

enum { POINT, COMMA, GROUP_SIZE = 3 };

static const char marks[] = ".,";

static size_t count_digits(Span text)
{
    size_t count = 0;
    while (count < text.size && is_digit(text.at[count]))
        count++;
    return count;
}

/* Takes what may stand between thousands, and gives it; a blank for all but a point or a comma. */
static char take_separator(Span *text)
{
    static const char *const others[] = {
        " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99", "\xA0"};
    if (span_take(text, "."))
        return '.';
    if (span_take(text, ","))
        return ',';
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_take(text, others[i]))
            return ' ';
    return 0;
}

/* A number cut after its whole part. */
typedef struct {
    size_t size;   /* of its sign and digits in `plain` */
    size_t groups; /* of three digits, each after the separator */
    char separator;
    Span rest;
} WholePart;

static void copy_digits(WholePart *whole, char *plain, Span text, size_t count)
{
    memcpy(plain + whole->size, text.at, count);
    whole->size += count;
    whole->rest = span_after(text, count);
}

static WholePart copy_whole_part(Span text, char *plain)
{
    WholePart whole = {0};
    if (span_take(&text, "-") || span_take(&text, "\xE2\x88\x92"))
        plain[whole.size++] = '-';
    else if (span_take(&text, "+"))
        plain[whole.size++] = '+';
    size_t leading = count_digits(text);
    copy_digits(&whole, plain, text, leading);
    if (!leading || leading > GROUP_SIZE || *text.at == '0')
        return whole;
    for (;; whole.groups++) {
        text = whole.rest;
        char separator = take_separator(&text);
        if (!separator || (whole.groups && separator != whole.separator) ||
            count_digits(text) != GROUP_SIZE ||
            (text.size > GROUP_SIZE && strchr("eE", text.at[GROUP_SIZE])))
            return whole;
        whole.separator = separator;
        copy_digits(&whole, plain, text, GROUP_SIZE);
    }
}

static void note(const CsvNumbers *numbers, CsvWitness *witness, Span cell, const char *column)
{
    if (!witness->line)
        *witness = (CsvWitness){numbers->reader->line, column, span_excerpt(cell)};
}

/* Adds text to the first `size` bytes of `plain`, with points for its commas. */
static Span with_points(char *plain, size_t size, Span text)
{
    for (size_t i = 0; i < text.size; i++)
        plain[size++] = (char)(text.at[i] == ',' ? '.' : text.at[i]);
    return (Span){plain, size};
}

static Span read_doubtful(CsvNumbers *numbers, WholePart whole, Span cell, const char *column)
{
    note(numbers, &numbers->doubted[whole.separator == ','], cell, column);
    return with_points(numbers->plain, whole.size - GROUP_SIZE,
                       span_after(cell, cell.size - GROUP_SIZE - 1));
}

static Span read_number(CsvNumbers *numbers, Span cell, const char *column)
{
    WholePart whole = copy_whole_part(cell, numbers->plain);
    bool groups_by_mark = whole.groups && whole.separator != ' ';
    bool has_mark = whole.rest.size && (*whole.rest.at == '.' || *whole.rest.at == ',');
    if (groups_by_mark && whole.groups == 1 && !whole.rest.size)
        return read_doubtful(numbers, whole, cell, column);
    Span plain = with_points(numbers->plain, whole.size, whole.rest);
    if (!number_is_wellformed(plain) || (has_mark && *whole.rest.at == whole.separator))
        return cell;
    if (has_mark)
        note(numbers, &numbers->shown[*whole.rest.at == ','], cell, column);
    else if (groups_by_mark)
        note(numbers, &numbers->shown[whole.separator == '.'], cell, column);
    return plain;
}

/* A clock's only comma is before the fraction of a second. */
static Span read_clock(CsvNumbers *numbers, Span cell)
{
    Time unused;
    if (!memchr(cell.at, ',', cell.size))
        return cell;
    Span plain = with_points(numbers->plain, 0, cell);
    return instant_parse(plain, &unused) == NUMBER_OK ? plain : cell;
}

/* Most cells are digits, perhaps with a point that tells nothing new. */
static bool is_ordinary(const CsvNumbers *numbers, Span cell)
{
    Span rest = span_after(cell, count_digits(cell));
    if (!rest.size)
        return true;
    return *rest.at == '.' && numbers->shown[POINT].line &&
           (rest.size != GROUP_SIZE + 1 || numbers->doubted[POINT].line) &&
           count_digits(span_after(rest, 1)) == rest.size - 1;
}

Span csv_number(CsvNumbers *numbers, size_t position, const char *column)
{
    Span cell = csv_cell(numbers->reader, position);
    if (is_ordinary(numbers, cell) || cell.size > sizeof numbers->plain)
        return cell;
    return memchr(cell.at, ':', cell.size) ? read_clock(numbers, cell)
                                           : read_number(numbers, cell, column);
}

int csv_flag(CsvNumbers *numbers, size_t position, const char *column, bool *flag, Error *error)
{
    Span text = csv_number(numbers, position, column);
    int64_t value = span_is(text, "true") || span_is(text, "yes");
    if (text.size && !value && !span_is(text, "false") && !span_is(text, "no") &&
        (number_parse_integer(text, &value) != NUMBER_OK || value < 0 || value > 1))
        return FAIL(error, "%s is '%s'; expected 0 or 1", column, span_excerpt(text).text);
    *flag = value;
    return 0;
}

int csv_refuse_short_clock(Span text, const char *column, Error *error)
{
    size_t first = count_digits(text);
    if (!first || text.size != first + 3 || text.at[first] != ':' ||
        count_digits(span_after(text, first + 1)) != 2)
        return 0;
    Excerpt value = span_excerpt(text);
    return FAIL(error, "%s is '%s', which may be minutes or hours; write 00:%s or %s:00", column,
                value.text, value.text, value.text);
}

static int fail_doubt(const CsvNumbers *numbers, size_t mark, Error *error)
{
    const CsvWitness *doubt = &numbers->doubted[mark];
    const CsvWitness *other = &numbers->shown[!mark];
    Span rest = span_of(doubt->value.text);
    Span before = span_take_until(&rest, marks[mark]);
    (void)FAIL_AT(error, numbers->reader->input->name, doubt->line,
                  "%s is '%s', where the %s may part thousands or start a fraction", doubt->column,
                  doubt->value.text, mark == COMMA ? "comma" : "point");
    if (other->line)
        error_append(error, ", since line %zu has '%s'", other->line, other->value.text);
    error_append(error, "; write %.*s%s or %s0, or save the file without thousands separators",
                 (int)before.size, before.at, rest.at, doubt->value.text);
    return -1;
}

/* Spreadsheets write semicolons where the decimal mark is a comma. */
int csv_numbers_check(const CsvNumbers *numbers, Error *error)
{
    size_t usual = numbers->reader->delimiter == ';' ? COMMA : POINT;
    for (size_t mark = POINT; mark <= COMMA; mark++)
        if (numbers->doubted[mark].line &&
            (numbers->shown[!mark].line || (mark != usual && !numbers->shown[mark].line)))
            return fail_doubt(numbers, mark, error);
    return 0;
}
