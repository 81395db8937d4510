/* A growing string. Start from {0}. When memory runs out, further additions do nothing and
 * text_check says so, so that writers need not test each one. */
#ifndef FRAGSIM_BASE_TEXT_H
#define FRAGSIM_BASE_TEXT_H

#include "base/error.h"
#include "base/span.h"

typedef struct {
    char *data;
    size_t size, capacity;
    bool failed;
} Text;

void text_free(Text *text);
void text_clear(Text *text);
int text_check(const Text *text, Error *error);
/* The terminated contents; never NULL. */
const char *text_string(const Text *text);
Span text_span(const Text *text);

void text_add(Text *text, const char *string);
void text_add_span(Text *text, Span span);
/* With ? for each byte that cannot be shown. */
void text_add_printable(Text *text, Span span);
void text_add_char(Text *text, char c);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_add_integer(Text *text, int64_t value);
/* Seconds, exact, without trailing zeros. */
void text_add_time(Text *text, Time time);
/* Twelve significant digits. */
void text_add_real(Text *text, double value);
/* For people: 1,234,567. */
void text_add_grouped(Text *text, int64_t value);
/* For people: "42.5 s", "3.20 h". */
void text_add_duration(Text *text, double seconds);

/* For a writer that fills the text itself: the first gives its end, with room for `size` bytes
 * more, or NULL when memory ran out. The second must follow, and says how far they were used. */
char *text_make_room(Text *text, size_t size);

static inline void text_end_at(Text *text, char *end)
{
    *end = '\0';
    text->size = (size_t)(end - text->data);
}

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
