#include "base/io/input.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/io/preamble.h"

enum { READ_SIZE = 128 << 10, BUFFER_SIZE = LINE_LIMIT + READ_SIZE + 1 + 2 * INPUT_MARGIN };

static int start(Input *input, const char *name, Source *source, Error *error)
{
    *input = (Input){.name = name, .decoder = source ? decoder_create(source, error) : NULL};
    if (!input->decoder)
        return FAIL_HERE(error, name, 0);
    input->buffer = calloc(BUFFER_SIZE, 1);
    if (!input->buffer) {
        input_close(input);
        return FAIL_MEMORY(error);
    }
    input->block.at = input->buffer + INPUT_MARGIN;
    return 0;
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "(standard input)" : path;
}

int input_open(Input *input, const char *path, Error *error)
{
    return start(input, input_name(path), source_open(path, error), error);
}

int input_open_streamed(Input *input, const char *path, Error *error)
{
    return start(input, input_name(path), source_open_streamed(path, error), error);
}

int input_open_text(Input *input, const char *name, const char *text, Error *error)
{
    return start(input, name, source_from_text(span_of(text), error), error);
}

void input_close(Input *input)
{
    decoder_destroy(input->decoder);
    free(input->buffer);
    input->decoder = NULL;
    input->buffer = NULL;
}

/* Only the first line's ending decides: in other files a CR inside a line is part of a name. */
static bool ends_lines_with_returns(Span start)
{
    Span line = span_take_until(&start, '\n');
    while (line.size && line.at[line.size - 1] == '\r')
        line.size--;
    return memchr(line.at, '\r', line.size);
}

/* Turns CR and CRLF into LF, and gives the new size. */
static size_t replace_returns(Input *input, char *text, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        if (c != '\n' || !input->after_return)
            text[kept++] = (char)(c == '\r' ? '\n' : c);
        input->after_return = c == '\r';
    }
    return kept;
}

static int read_more(Input *input, char *text, size_t *size, Error *error)
{
    ssize_t got = decoder_read(input->decoder, text + *size, READ_SIZE, error);
    if (got < 0)
        return -1;
    if (input->digest) {
        input->digest->bytes += (size_t)got;
        input->digest->crc32 =
            (uint32_t)crc32(input->digest->crc32, (Bytef *)text + *size, (uInt)got);
    }
    if (!input->began && !*size)
        input->has_lone_returns = ends_lines_with_returns((Span){text, (size_t)got});
    *size +=
        input->has_lone_returns ? replace_returns(input, text + *size, (size_t)got) : (size_t)got;
    input->ended = got == 0;
    if (input->ended && *size)
        text[(*size)++] = '\n';
    return 0;
}

/* Drops a UTF-8 byte-order mark, and names the kinds of file that would only give nonsense. */
static int check_start(Input *input, Error *error)
{
    static const struct {
        const char *magic, *advice;
    } kinds[] = {
        {"\xD0\xCF\x11\xE0", "a workbook; save it as CSV"},
        {"PK\3\4", "a zip archive or a workbook; unpack it, or save it as CSV"},
        {"\xFD"
         "7zXZ",
         "packed with xz; unpack it, or pack it with gzip"},
        {"PAR1\x15", "Parquet; save it as CSV, as pandas.read_parquet(FILE).to_csv(OUT) does"},
        {"ARROW1", "Feather; save it as CSV, as pandas.read_feather(FILE).to_csv(OUT) does"},
        {"\x89HDF", "HDF5; save its table as CSV"},
        {"SQLite format 3", "an SQLite database; save its table as CSV"},
        {"BZh9", "packed with bzip2; unpack it, or pack it with gzip"},
        {"\x28\xB5\x2F\xFD", "packed with zstd; unpack it, or pack it with gzip"},
    };
    Span block = input->block;
    input->began = true;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_take(&block, kinds[i].magic))
            return FAIL(error, "the file is %s", kinds[i].advice);
    span_take(&input->block, "\xEF\xBB\xBF");
    return 0;
}

/* No line of a table starts so, whatever comes before it. */
static bool opens_object(Span text)
{
    text = span_trim(text);
    if (!span_take(&text, "{"))
        return false;
    while (text.size && (is_blank(*text.at) || *text.at == '\n'))
        text = span_after(text, 1);
    return span_take(&text, "\"") && text.size && *text.at != '"';
}

static bool ends_preamble(Span line)
{
    return *line.at == '{' || span_is(line, "[") || line_may_be_row(line) ||
           memchr(line.at, '{', line.size) == line.at + 1;
}

/* Whether the text is a JSON object, perhaps below some stray lines, which `start` then leaves out.
 */
static bool finds_object(Span *start)
{
    Span text = *start;
    span_take(&text, "\xEF\xBB\xBF");
    Span object = preamble_end(text, ends_preamble);
    while (text.size && (is_blank(*text.at) || *text.at == '\n'))
        text = span_after(text, 1);
    if (span_take(&text, "{"))
        return true;
    if (!opens_object(object))
        return false;
    *start = object;
    return true;
}

void input_skip_to(Input *input, const char *line_start)
{
    for (; input->block.size && input->block.at < line_start; input->line++)
        span_take_until(&input->block, '\n');
}

static int refill(Input *input, Error *error)
{
    char *text = input->buffer + INPUT_MARGIN;
    size_t size = input->partial;
    const char *newline = NULL;
    Span object = {text, 0};
    if (input->idle_bytes > IDLE_LIMIT)
        return FAIL(error, "the blank lines and comments in a row pass the limit of 32 MiB");
    memmove(text, input->block.at, size);
    while (!newline && !input->ended) {
        size_t known = size; /* holds no newline */
        if (read_more(input, text, &size, error) < 0)
            return -1;
        object = (Span){text, size};
        input->is_json |= input->takes_json && !input->began && finds_object(&object);
        if (input->is_json && size) {
            newline = text + size - 1;
            break;
        }
        if (size > LINE_LIMIT && !memchr(text, '\n', LINE_LIMIT + 1))
            return FAIL(error, "%sthe line is longer than the limit of 1 MiB",
                        !input->began && *text == '[' ? "the file seems to be a JSON list, and "
                                                      : "");
        newline = memrchr(text + known, '\n', size - known);
    }
    input->block = (Span){text, newline ? (size_t)(newline + 1 - text) : 0};
    input->partial = size - input->block.size;
    input_skip_to(input, object.at);
    return input->began || !newline ? 0 : check_start(input, error);
}

int input_fill(Input *input, Error *error)
{
    if (!input->block.size && refill(input, error) < 0)
        return FAIL_HERE(error, input->name, input->line + 1);
    return input->block.size > 0;
}

void input_count_idle(Input *input, size_t size)
{
    if (input->idle_line == input->line)
        return;
    input->idle_bytes = (input->idle_line + 1 == input->line ? input->idle_bytes : 0) + size + 1;
    input->idle_line = input->line;
}

static bool is_idle(const Input *input, Span line)
{
    while (line.size && is_blank(*line.at))
        line = (Span){line.at + 1, line.size - 1};
    return !line.size || (!input->has_no_comments && (*line.at == ';' || *line.at == '#'));
}

int input_line(Input *input, Span *line, Error *error)
{
    int filled = input_fill(input, error);
    if (filled <= 0)
        return filled;
    const char *newline = memchr(input->block.at, '\n', input->block.size);
    *line = (Span){input->block.at, (size_t)(newline - input->block.at)};
    input->block = span_after(input->block, line->size + 1);
    input->line++;
    if (line->size && line->at[line->size - 1] == '\r')
        line->size--;
    if (is_idle(input, *line))
        input_count_idle(input, line->size);
    return 1;
}

int input_rest(Input *input, Text *text, size_t limit, Error *error)
{
    Span line;
    int got;
    while ((got = input_line(input, &line, error)) > 0) {
        text_add_span(text, line);
        text_add_char(text, '\n');
        if (text->size > limit)
            return FAIL_IN(error, input, "the file is larger than the limit of %zu MiB",
                           limit >> 20);
    }
    return got < 0 ? -1 : text_check(text, error);
}

int input_read_file(const char *path, Text *text, size_t limit, Error *error)
{
    Input input;
    if (input_open(&input, path, error) < 0)
        return -1;
    int status = input_rest(&input, text, limit, error);
    input_close(&input);
    return status;
}
