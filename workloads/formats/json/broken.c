#include "workloads/formats/json/broken.h"

static bool is_in_word(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '-' || c == '+' ||
           c == '.';
}

static bool may_start_value(char c)
{
    return c == '{' || c == '[' || c == '"' || is_in_word(c);
}

Span json_after_blanks(Span text)
{
    while (text.size && (is_blank(*text.at) || *text.at == '\n'))
        text = span_after(text, 1);
    return text;
}

const char *json_pass_separator(Span *rest, char separator, bool in_object)
{
    *rest = json_after_blanks(*rest);
    if (separator == ':' && !span_take(rest, ":"))
        return "a colon";
    if (separator == ',' && !span_take(rest, ","))
        return in_object ? "a comma or }" : "a comma or ]";
    *rest = json_after_blanks(*rest);
    if (in_object && separator != ':')
        return "a key in double quotes";
    return rest->size && may_start_value(*rest->at) ? NULL : "a value";
}

size_t json_broken_extend(BrokenValue *value, Span piece)
{
    size_t size = 0;
    while (size < piece.size && !value->has_ended) {
        char c = piece.at[size++];
        if (value->in_string) {
            value->in_string = c != '"' || value->is_escaped;
            value->is_escaped = c == '\\' && !value->is_escaped;
        } else if (value->depth || may_start_value(c)) {
            value->in_string = c == '"';
            value->depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        } else {
            size--; /* it follows a bare word */
        }
        value->has_ended = !value->depth && !value->in_string && !is_in_word(c);
    }
    return size;
}

/* Puts quotes round each bare word that starts as a number does. */
static void quote_numbers(Text *out, Span text)
{
    while (text.size) {
        bool is_number = is_digit(*text.at) || *text.at == '-';
        size_t size = *text.at == '"' ? json_broken_extend(&(BrokenValue){0}, text) : 1;
        while (is_in_word(*text.at) && size < text.size && is_in_word(text.at[size]))
            size++;
        text_add(out, is_number ? "\"" : "");
        text_add_span(out, (Span){text.at, size});
        text_add(out, is_number ? "\"" : "");
        text = span_after(text, size);
    }
}

cJSON *json_broken_salvage(Span text, Error *error)
{
    Text quoted = {0};
    quote_numbers(&quoted, text);
    const char *end = text_string(&quoted);
    cJSON *value = cJSON_ParseWithLengthOpts(end, quoted.size + 1, &end, true);
    error_write(error, "the value that starts here is not JSON, near '%s'",
                span_excerpt(span_of(end)).text);
    text_free(&quoted);
    return value;
}
