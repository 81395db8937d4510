#include "base/io/decoder.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { UNITS_EXAMINED = 256, UNIT_SIZE = 2, LONGEST_CHARACTER = 4 };

struct Decoder {
    Source *source;
    iconv_t converter; /* open if there are units */
    char *units;       /* UTF-16, of which `left` bytes from `next` wait */
    char *next;
    size_t left, capacity;
    bool began, ended, failed;
    Error failure; /* held back until the text before it is taken, so that its line is right */
};

Decoder *decoder_create(Source *source, Error *error)
{
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder) {
        decoder->source = source;
        return decoder;
    }
    source_close(source);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void decoder_destroy(Decoder *decoder)
{
    if (!decoder)
        return;
    source_close(decoder->source);
    if (decoder->units)
        iconv_close(decoder->converter);
    free(decoder->units);
    free(decoder);
}

static size_t read_once(Decoder *decoder, char *buffer, size_t capacity)
{
    if (decoder->ended)
        return 0;
    ssize_t got = source_read(decoder->source, buffer, capacity, &decoder->failure);
    decoder->failed = got < 0;
    decoder->ended = got <= 0;
    return (size_t)MAX(got, 0);
}

static size_t read_fully(Decoder *decoder, char *buffer, size_t capacity)
{
    size_t size = 0;
    while (size < capacity && !decoder->ended)
        size += read_once(decoder, buffer + size, capacity - size);
    return size;
}

/* iconv's name, or NULL for text that is passed on as it is. Without a byte-order mark, UTF-16
 * shows by the NUL beside each ASCII character. */
static const char *encoding_of(Span start)
{
    size_t count = MIN(start.size / 2, UNITS_EXAMINED);
    size_t little = 0;
    size_t big = 0;
    if (span_take(&start, "\xFF\xFE"))
        return "UTF-16LE";
    if (span_take(&start, "\xFE\xFF"))
        return "UTF-16BE";
    for (size_t i = 0; i < count; i++) {
        little += start.at[2 * i] && !start.at[2 * i + 1];
        big += !start.at[2 * i] && start.at[2 * i + 1];
    }
    if (count < 4 || 4 * MAX(little, big) < 3 * count)
        return NULL;
    return little > big ? "UTF-16LE" : "UTF-16BE";
}

/* Whether there is another character. Both halves of a pair are then at hand. */
static bool top_up(Decoder *decoder)
{
    if (decoder->left >= LONGEST_CHARACTER)
        return true;
    decoder->next = memmove(decoder->units, decoder->next, decoder->left);
    decoder->left +=
        read_fully(decoder, decoder->units + decoder->left, decoder->capacity - decoder->left);
    if (decoder->left == 1 && !decoder->failed) {
        error_write(&decoder->failure,
                    "the UTF-16 text ends inside a character; copy or save the file again");
        decoder->failed = true;
    }
    return decoder->left >= UNIT_SIZE;
}

static size_t read_utf16(Decoder *decoder, char *buffer, size_t capacity)
{
    static const char replacement[] = {'\xEF', '\xBF', '\xBD'}; /* U+FFFD */
    char *end = buffer;
    while (capacity >= LONGEST_CHARACTER && top_up(decoder)) {
        const char *before = decoder->next;
        iconv(decoder->converter, &decoder->next, &decoder->left, &end, &capacity);
        if (decoder->next != before)
            continue;
        /* It had a whole character and room for it, so this is half of a pair. */
        end = mempcpy(end, replacement, sizeof replacement);
        capacity -= sizeof replacement;
        decoder->next += UNIT_SIZE;
        decoder->left -= UNIT_SIZE;
    }
    return (size_t)(end - buffer);
}

static bool is_utf32(Span start)
{
    return start.size >= 4 &&
           (memcmp(start.at, "\xFF\xFE\0\0", 4) == 0 || memcmp(start.at, "\0\0\xFE\xFF", 4) == 0);
}

static int begin(Decoder *decoder, char *buffer, size_t capacity, size_t *size, Error *error)
{
    *size = read_fully(decoder, buffer, capacity);
    if (is_utf32((Span){buffer, *size}))
        return FAIL(error, "the file is UTF-32 text; save it as UTF-8");
    const char *encoding = encoding_of((Span){buffer, *size});
    decoder->began = true;
    if (!encoding)
        return 0;
    decoder->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder->converter == -1)
        return FAIL(error, "cannot decode %s: %s; save the file as UTF-8", encoding,
                    strerror(errno));
    if (!(decoder->units = malloc(capacity))) {
        iconv_close(decoder->converter);
        return FAIL_MEMORY(error);
    }
    decoder->next = memcpy(decoder->units, buffer, *size);
    decoder->left = *size;
    decoder->capacity = capacity;
    *size = read_utf16(decoder, buffer, capacity);
    return 0;
}

ssize_t decoder_read(Decoder *decoder, char *buffer, size_t capacity, Error *error)
{
    size_t size;
    if (decoder->units)
        size = read_utf16(decoder, buffer, capacity);
    else if (decoder->began)
        size = read_once(decoder, buffer, capacity);
    else if (begin(decoder, buffer, capacity, &size, error) < 0)
        return -1;
    if (size || !decoder->failed)
        return (ssize_t)size;
    *error = decoder->failure;
    return -1;
}
