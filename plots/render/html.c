#include "plots/render/html.h"

#include <string.h>

static const char *entity_for(char c)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    const char *found = c ? strchr(special, c) : NULL;
    return found ? entities[found - special] : NULL;
}

/* Escaped, for an element or a quoted attribute. */
static void html_add_text(Text *out, Span text)
{
    size_t done = 0;
    for (size_t i = 0; i < text.size; i++)
        if (entity_for(text.at[i])) {
            text_add_printable(out, (Span){text.at + done, i - done});
            text_add(out, entity_for(text.at[i]));
            done = i + 1;
        }
    text_add_printable(out, span_after(text, done));
}

static void add_element(Text *out, const char *tag, Span text)
{
    text_format(out, "<%s>", tag);
    html_add_text(out, text);
    text_format(out, "</%s>", tag);
}

void html_add_element(Text *out, const char *tag, const char *text)
{
    add_element(out, tag, span_of(text));
    text_add_char(out, '\n');
}

void html_add_verbatim(Text *out, const Text *lines)
{
    out->failed |= lines->failed;
    text_add(out, "<pre>");
    for (Span rest = text_span(lines); rest.size; text_add_char(out, '\n'))
        html_add_text(out, span_take_until(&rest, '\n'));
    text_add(out, "</pre>\n");
}

void html_add_paragraphs(Text *out, const Text *lines)
{
    out->failed |= lines->failed;
    for (Span rest = text_span(lines); rest.size; text_add_char(out, '\n'))
        add_element(out, "p", span_take_until(&rest, '\n'));
}

void html_add_list(Text *out, const Text *lines)
{
    out->failed |= lines->failed;
    if (!lines->size)
        return;
    text_add(out, "<ul>\n");
    for (Span rest = text_span(lines); rest.size; text_add_char(out, '\n'))
        add_element(out, "li", span_take_until(&rest, '\n'));
    text_add(out, "</ul>\n");
}

static void add_table(Text *out, const Text *rows, const char *style)
{
    const char *cell_tag = "th";
    out->failed |= rows->failed;
    text_format(out, "<div class=\"table%s\"><table>\n", style);
    for (Span rest = text_span(rows); rest.size; cell_tag = "td") {
        text_add(out, "<tr>");
        for (Span row = span_take_until(&rest, '\n'); row.size;)
            add_element(out, cell_tag, span_take_until(&row, '\t'));
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table></div>\n");
}

void html_add_table(Text *out, const Text *rows)
{
    enum { MOST_COLUMNS_ON_A_PHONE = 5 };
    size_t columns = 1;
    for (const char *at = text_string(rows); *at && *at != '\n'; at++)
        columns += *at == '\t';
    add_table(out, rows, columns > MOST_COLUMNS_ON_A_PHONE ? " wide" : "");
}

void html_add_prose_table(Text *out, const Text *rows)
{
    add_table(out, rows, " prose");
}

void html_add_folded_table(Text *out, const char *title, const Text *rows, size_t count)
{
    enum { OPEN_UP_TO = 40 };
    text_add(out, count <= OPEN_UP_TO ? "<details open>\n" : "<details>\n");
    html_add_element(
        out, "summary",
        label_format("%s%s", title,
                     count > MOST_TABLE_ROWS ? " (the first cells; summary.csv has all)" : "")
            .text);
    html_add_table(out, rows);
    text_add(out, "</details>\n");
}

static void add_base64(Text *out, Span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.size; at += 3) {
        size_t taken = MIN(3, bytes.size - at);
        uint32_t bits = 0;
        char group[] = "====";
        for (size_t i = 0; i < taken; i++)
            bits |= (uint32_t)(unsigned char)bytes.at[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= taken; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        text_add(out, group);
    }
}

static void add_picture(Text *out, const Figure *figure, size_t kind)
{
    text_add(out, "data:image/svg+xml;base64,");
    add_base64(out, text_span(&figure->pictures[kind]));
}

/* As an image and not inline: gnuplot's SVGs share ids, and an image can run no script. A figure of
 * many bytes is there only in its narrow drawing, so that the report stays small enough to mail. */
void html_add_figure(Text *out, const Figure *figure, size_t number)
{
    enum { MOST_BYTES_TWICE = 120000 };
    bool is_heavy = figure->pictures[PICTURE_SVG].size > MOST_BYTES_TWICE;
    out->failed |= figure->caption.failed;
    text_format(out, "<figure id=\"%s\"%s>\n<picture>", figure->name,
                is_heavy ? " class=\"narrow\"" : "");
    if (!is_heavy) {
        text_add(out, "<source media=\"screen and (max-width: 38rem)\" srcset=\"");
        add_picture(out, figure, PICTURE_PHONE);
        text_add(out, "\">");
    }
    text_format(out, "\n<img alt=\"Figure %zu\" src=\"", number);
    add_picture(out, figure, is_heavy ? PICTURE_PHONE : PICTURE_SVG);
    text_format(out, "\">\n</picture>\n<figcaption><b>Figure %zu.</b> ", number);
    html_add_text(out, text_span(&figure->caption));
    text_format(out, " <code>figures/%s.svg</code></figcaption>\n</figure>\n", figure->name);
}
