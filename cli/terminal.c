#include "cli/terminal.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/io/output.h"

enum { LINE_WIDTH = 80 };

int print_and_free(Text *text, Error *error)
{
    int status = output_write_file("-", text, error);
    text_free(text);
    return status;
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("fragsim: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void add_wrapped(Text *out, Span words, size_t indent)
{
    for (size_t column = indent; words.size;) {
        Span word = span_take_until(&words, ' ');
        if (column > indent && column + 1 + word.size > LINE_WIDTH) {
            text_format(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            text_add_char(out, ' ');
            column++;
        }
        text_add_printable(out, word);
        column += word.size;
    }
    text_add_char(out, '\n');
}

void add_bullets(Text *out, const Text *lines)
{
    out->failed |= lines->failed;
    for (Span rest = text_span(lines); rest.size;) {
        text_add(out, "- ");
        add_wrapped(out, span_take_until(&rest, '\n'), 2);
    }
}
