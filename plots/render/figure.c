#include "plots/render/figure.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/embedded.h"

Label label_format(const char *format, ...)
{
    Label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

Figure *gallery_add(Gallery *gallery, const char *script, const char *stem, const char *suffix)
{
    assert(gallery->count < MOST_FIGURES);
    Figure *figure = &gallery->figures[gallery->count++];
    snprintf(figure->name, sizeof figure->name, "%s%s%s", stem, *suffix ? "-" : "", suffix);
    figure->script = script;
    figure_set_text(figure, "name", figure->name);
    return figure;
}

const Figure *gallery_find(const Gallery *gallery, const char *name)
{
    for (size_t i = 0; i < gallery->count; i++)
        if (span_is(span_of(gallery->figures[i].name), name))
            return &gallery->figures[i];
    return NULL;
}

void gallery_free(Gallery *gallery)
{
    for (size_t i = 0; i < gallery->count; i++) {
        Figure *figure = &gallery->figures[i];
        text_free(&figure->caption);
        text_free(&figure->variables);
        text_free(&figure->data);
        for (size_t format = 0; format < PICTURE_KINDS; format++)
            text_free(&figure->pictures[format]);
    }
    gallery->count = 0;
}

static void add_number(Text *out, double value)
{
    if (isfinite(value))
        text_format(out, "%.10g", value);
    else
        text_add(out, "NaN");
}

/* gnuplot's SVG terminal writes ">" and "&#x" as they are. So "]]>" would make the file malformed,
 * and "&#x" start a character's number; these variables spell them by their own numbers. */
#define XML_ESCAPES \
    "if (!exists(\"format\")) { format = \"svg\" }\n" \
    "gt = format eq \"svg\" ? \"&#x3E;\" : \">\"\n" \
    "amp = format eq \"svg\" ? \"&#x26;\" : \"&\"\n"

/* Between single quotes gnuplot expands nothing, not even backticks. An apostrophe becomes the
 * typographic one, so that nothing can end the quotes. */
static void add_quoted(Text *out, const char *text, bool is_format)
{
    text_add_char(out, '\'');
    for (Span rest = span_of(text); rest.size;) {
        size_t size = MAX(span_character_size(rest), 1);
        if (span_take(&rest, "'"))
            text_add(out, "’");
        else if (span_take(&rest, "]]>"))
            text_add(out, "]]' . gt . '");
        else if (span_take(&rest, "&#"))
            text_add(out, "' . amp . '#");
        else if (span_take(&rest, "\xEF\xBF\xBE") || span_take(&rest, "\xEF\xBF\xBF"))
            text_add_char(out, '?'); /* U+FFFE and U+FFFF, which XML forbids */
        else if (is_format && span_take(&rest, "%"))
            text_add(out, "%%");
        else {
            text_add_printable(out, (Span){rest.at, size});
            rest = span_after(rest, size);
        }
    }
    text_add_char(out, '\'');
}

void figure_set_number(Figure *figure, const char *variable, double value)
{
    text_format(&figure->variables, "%s = ", variable);
    add_number(&figure->variables, value);
    text_add_char(&figure->variables, '\n');
}

void figure_set_text(Figure *figure, const char *variable, const char *text)
{
    text_format(&figure->variables, "%s = ", variable);
    add_quoted(&figure->variables, text, false);
    text_add_char(&figure->variables, '\n');
}

void figure_declare_array(Figure *figure, const char *variable, size_t size)
{
    text_format(&figure->variables, "array %s[%zu]\n", variable, size);
}

void figure_set_item_number(Figure *figure, const char *variable, size_t index, double value)
{
    figure_set_number(figure, label_format("%s[%zu]", variable, index + 1).text, value);
}

void figure_set_item_text(Figure *figure, const char *variable, size_t index, const char *text)
{
    figure_set_text(figure, label_format("%s[%zu]", variable, index + 1).text, text);
}

void figure_add_tic(Figure *figure, double at, const char *label)
{
    text_add(&figure->variables, figure->has_tics ? "set xtics add (" : "set xtics (");
    add_quoted(&figure->variables, label, true);
    text_add_char(&figure->variables, ' ');
    add_number(&figure->variables, at);
    text_add(&figure->variables, ")\n");
    figure->has_tics = true;
}

void figure_add_row(Figure *figure, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_number(&figure->data, values[i]);
        text_add_char(&figure->data, i + 1 < count ? ' ' : '\n');
    }
}

void figure_start_set(Figure *figure, const char *columns)
{
    text_format(&figure->data, "%s# %s\n", figure->data.size ? "\n\n" : "", columns);
}

void figure_add_script(Text *out, const Figure *figure, double millimetres)
{
    text_format(out,
                "# In this folder, \"gnuplot %s.gp\" draws the SVG.\n"
                "# For a PDF or a PNG: gnuplot -e \"format='pdf'\" %s.gp\n\n"
                "set encoding utf8\n" XML_ESCAPES,
                figure->name, figure->name);
    if (millimetres > 0)
        text_format(out, "millimetres = %g\n", millimetres);
    text_format(out, "%s\n%s\n%s", text_string(&figure->variables),
                embedded_file("plots/scripts/style.gp"),
                embedded_file(label_format("plots/scripts/%s.gp", figure->script).text));
    out->failed |= figure->variables.failed;
}
