#include "base/io/preamble.h"

#include <ctype.h>
#include <string.h>

Span text_take_line(Span *text)
{
    Span line = span_take_until(text, '\n');
    line.size -= line.size && line.at[line.size - 1] == '\r';
    return line;
}

Span preamble_end(Span text, bool (*is_data)(Span line))
{
    for (size_t strays = 0; text.size && strays <= MOST_STRAY_LINES;) {
        Span rest = text;
        Span line = span_trim(text_take_line(&rest));
        if (line.size && *line.at != ';' && is_data(line))
            return text;
        strays += line.size && *line.at != ';';
        text = rest;
    }
    return span_after(text, text.size);
}

bool line_is_remark(Span line)
{
    line = span_trim(line);
    if (span_take(&line, "#") || span_take(&line, "$ ") || span_take(&line, "% ") ||
        span_take(&line, "> "))
        return true;
    /* As in `[ann@login1 ~]$ ` and `root@head:~# `. */
    Span prompt = {line.at, 0};
    while (prompt.size < line.size && !strchr("$#>,;|\t", line.at[prompt.size]))
        prompt.size++;
    line = span_after(line, prompt.size);
    return memchr(prompt.at, '@', prompt.size) &&
           (span_take(&line, "$ ") || span_take(&line, "# ") || span_take(&line, "> "));
}

static bool is_in_cell(char c)
{
    return c == ' ' || isalnum((unsigned char)c) || (c && strchr("-+_:.=/()[]%", c));
}

bool line_may_be_row(Span line)
{
    size_t numbers = 0;
    bool is_at_start = true;
    for (size_t i = 0; i < line.size; i++) {
        numbers += is_at_start && is_digit(line.at[i]);
        is_at_start = !is_in_cell(line.at[i]) || (is_at_start && line.at[i] == ' ');
    }
    return numbers >= 3 && !line_is_remark(line);
}
