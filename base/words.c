#include "base/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void words_free(Words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (Words){0};
}

int words_check(const Words *words, Error *error)
{
    return words->failed ? FAIL_MEMORY(error) : 0;
}

void words_format(Words *words, const char *format, ...)
{
    va_list arguments;
    if (!ARRAY_RESERVE(words->items, words->capacity, words->count + 2)) {
        words->failed = true;
        return;
    }
    va_start(arguments, format);
    if (vasprintf(&words->items[words->count], format, arguments) < 0)
        words->failed = true;
    else
        words->count++;
    va_end(arguments);
    words->items[words->count] = NULL;
}

void words_add(Words *words, const char *word)
{
    words_format(words, "%s", word);
}

void words_add_all(Words *words, const char *const *more)
{
    for (; more && *more; more++)
        words_add(words, *more);
}

static void add_quoted(Text *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (*word && !word[strspn(word, plain)]) {
        text_add(out, word);
        return;
    }
    text_add_char(out, '\'');
    for (; *word; word++)
        text_add_span(out, *word == '\'' ? span_of("'\\''") : (Span){word, 1});
    text_add_char(out, '\'');
}

void words_add_quoted(Text *out, const Words *words)
{
    out->failed |= words->failed;
    for (size_t i = 0; i < words->count; i++) {
        text_add(out, i ? " " : "");
        add_quoted(out, words->items[i]);
    }
}
