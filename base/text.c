#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/digits.h"
#include "base/memory.h"
#include "base/time/duration.h"

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

void text_clear(Text *text)
{
    text->size = 0;
    if (text->data)
        text->data[0] = '\0';
}

int text_check(const Text *text, Error *error)
{
    return text->failed ? FAIL_MEMORY(error) : 0;
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

Span text_span(const Text *text)
{
    return (Span){text_string(text), text->size};
}

char *text_make_room(Text *text, size_t size)
{
    if (text->failed || !ARRAY_RESERVE(text->data, text->capacity, text->size + size + 1)) {
        text->failed = true;
        return NULL;
    }
    return text->data + text->size;
}

/* Lengthens the text and returns the new part for the caller to fill. */
static char *extend(Text *text, size_t size)
{
    char *at = text_make_room(text, size);
    if (at)
        text_end_at(text, at + size);
    return at;
}

void text_add_span(Text *text, Span span)
{
    char *end = extend(text, span.size);
    if (end && span.size)
        memcpy(end, span.at, span.size);
}

void text_add(Text *text, const char *string)
{
    text_add_span(text, span_of(string));
}

void text_add_printable(Text *text, Span span)
{
    while (span.size) {
        size_t size = span_character_size(span);
        text_add_span(text, size ? (Span){span.at, size} : span_of("?"));
        span = span_after(span, MAX(size, 1));
    }
}

void text_add_char(Text *text, char c)
{
    char *end = extend(text, 1);
    if (end)
        *end = c;
}

void text_format(Text *text, const char *format, ...)
{
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (size < sizeof small) {
        text_add_span(text, (Span){small, size});
        return;
    }
    char *end = extend(text, size);
    va_start(arguments, format);
    if (end)
        vsnprintf(end, size + 1, format, arguments);
    va_end(arguments);
}

void text_add_integer(Text *text, int64_t value)
{
    char *at = text_make_room(text, DIGITS_ROOM);
    if (at)
        text_end_at(text, digits_put_integer(at, value));
}

void text_add_time(Text *text, Time time)
{
    char *at = text_make_room(text, DIGITS_ROOM);
    if (at)
        text_end_at(text, digits_put_time(at, time));
}

void text_add_real(Text *text, double value)
{
    char *at = text_make_room(text, DIGITS_ROOM);
    if (at)
        text_end_at(text, digits_put_real(at, value));
}

void text_add_grouped(Text *text, int64_t value)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    int64_t unit = 1;
    while (magnitude / (uint64_t)unit >= 1000)
        unit *= 1000;
    text_add_integer(text, value / unit);
    while (unit /= 1000)
        text_format(text, ",%03" PRIu64, magnitude / (uint64_t)unit % 1000);
}

void text_add_duration(Text *text, double seconds)
{
    const TimeUnit *unit = time_unit_for(seconds);
    double value = seconds / unit->seconds;
    if (value >= 100)
        text_format(text, "%.0f %s", value, unit->symbol);
    else
        text_format(text, "%.3g %s", value, unit->symbol);
}
