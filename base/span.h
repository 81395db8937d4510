/* A piece of someone else's text; not terminated. */
#ifndef FRAGSIM_BASE_SPAN_H
#define FRAGSIM_BASE_SPAN_H

#include "base/types.h"

typedef struct {
    const char *at;
    size_t size;
} Span;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

Span span_of(const char *text);
Span span_trim(Span span);
/* What is left after the first `count` bytes. */
Span span_after(Span span, size_t count);
size_t span_count(Span span, char c);
/* Equality, in any letter case. */
bool span_is(Span span, const char *word);
/* Drops `prefix` (in any letter case) if the span starts with it. */
bool span_take(Span *span, const char *prefix);

/* Takes what comes before the next separator, or all that is left, and drops the separator. */
Span span_take_until(Span *span, char separator);
/* The same for a list with commas; the item is trimmed. */
Span span_take_item(Span *span);

/* The bytes in the first character of a span that is not empty; 0 if that is a control character
 * or not UTF-8. */
size_t span_character_size(Span span);

/* A user's text made fit for a message: cut short, with ? for what cannot be shown. */
typedef struct {
    char text[64];
} Excerpt;

Excerpt span_excerpt(Span span);

#endif
