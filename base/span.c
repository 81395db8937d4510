#include "base/span.h"

#include <string.h>
#include <strings.h>

Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

Span span_trim(Span span)
{
    while (span.size && is_blank(span.at[0]))
        span = span_after(span, 1);
    while (span.size && is_blank(span.at[span.size - 1]))
        span.size--;
    return span;
}

Span span_after(Span span, size_t count)
{
    return (Span){span.at + count, span.size - count};
}

bool span_is(Span span, const char *word)
{
    return strlen(word) == span.size && strncasecmp(span.at, word, span.size) == 0;
}

bool span_take(Span *span, const char *prefix)
{
    size_t size = strlen(prefix);
    if (span->size < size || strncasecmp(span->at, prefix, size) != 0)
        return false;
    *span = span_after(*span, size);
    return true;
}

Span span_take_until(Span *span, char separator)
{
    const char *found = memchr(span->at, separator, span->size);
    Span taken = {span->at, found ? (size_t)(found - span->at) : span->size};
    *span = span_after(*span, taken.size + (found != NULL));
    return taken;
}

Span span_take_item(Span *span)
{
    return span_trim(span_take_until(span, ','));
}

/* The compiler makes vector code of a loop whose length it knows and whose sum fits a byte. */
size_t span_count(Span span, char c)
{
    enum { BLOCK = 240 };
    size_t count = 0;
    size_t done = 0;
    for (; done + BLOCK <= span.size; done += BLOCK) {
        unsigned char here = 0;
        for (size_t i = 0; i < BLOCK; i++)
            here = (unsigned char)(here + (span.at[done + i] == c));
        count += here;
    }
    for (; done < span.size; done++)
        count += span.at[done] == c;
    return count;
}

size_t span_character_size(Span span)
{
    const unsigned char *at = (const unsigned char *)span.at;
    if (at[0] < 0x80)
        return at[0] >= ' ' && at[0] != 0x7F;
    size_t size = at[0] < 0xE0 ? 2 : 3 + (at[0] >= 0xF0);
    if (at[0] < 0xC2 || at[0] > 0xF4 || size > span.size)
        return 0;
    uint32_t code = at[0] & 0x7FU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    static const uint32_t least[] = {0, 0, 0xA0, 0x800, 0x10000};
    return code >= least[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? size : 0;
}

Excerpt span_excerpt(Span span)
{
    Excerpt excerpt = {{0}};
    size_t done = 0;
    while (done < span.size) {
        size_t size = span_character_size(span_after(span, done));
        if (done + MAX(size, 1) > sizeof excerpt.text - sizeof "...") {
            memcpy(excerpt.text + done, "...", sizeof "...");
            break;
        }
        memcpy(excerpt.text + done, size ? span.at + done : "?", MAX(size, 1));
        done += MAX(size, 1);
    }
    return excerpt;
}
