#include "jobs/classes/pattern.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LENGTH = 256, MOST_COPIES = 256 };

static const char *class_of(char letter)
{
    switch (letter) {
    case 'd':
    case 'D':
        return "0-9";
    case 's':
    case 'S':
        return "[:space:]";
    case 'w':
    case 'W':
        return "[:alnum:]_";
    case 't':
        return "\t";
    default:
        return NULL;
    }
}

/* `at` follows the [. To POSIX a backslash in there is itself, which nobody means. */
static const char *add_bracket(Text *out, const char *at)
{
    bool has_dash = false;
    text_add(out, *at == '^' ? "[^" : "[");
    at += *at == '^';
    for (const char *first = at; *at && (*at != ']' || at == first); at++) {
        const char *end = at[0] == '[' && at[1] == ':' ? strstr(at, ":]") : NULL;
        if (end) {
            text_add_span(out, (Span){at, (size_t)(end + 2 - at)});
            at = end + 1;
        } else if (*at != '\\' || !at[1]) {
            text_add_char(out, *at);
        } else if (*++at == '-') {
            has_dash = true;
        } else {
            text_add_span(out, strchr("dswt", *at) ? span_of(class_of(*at)) : (Span){at, 1});
        }
    }
    text_format(out, "%s%s", has_dash ? "-" : "", *at ? "]" : "");
    return at + (*at != '\0');
}

static int add_escape(Text *out, char letter, Error *error)
{
    if (is_digit(letter))
        return FAIL(error, "it refers back to a group with \\%c; write the text again", letter);
    if (class_of(letter))
        text_format(out, "[%s%s]", letter < 'a' ? "^" : "", class_of(letter));
    else
        text_format(out, "\\%c", letter);
    return 0;
}

/* The C library writes a repeated part out so many times. */
static long copies_of(const char *at)
{
    char *end;
    if (*at != '{')
        return *at == '+' && at[-1] == ')' ? 2 : 1;
    long least = strtol(at + 1, &end, 10);
    long most = *end == ',' ? strtol(end + 1, NULL, 10) : 0;
    return MIN(MAX(MAX(least, most), 1), MOST_COPIES) + 1;
}

static int translate(Text *out, const char *text, Error *error)
{
    long copies = 1;
    bool may_repeat = false;
    for (const char *at = text; *at;) {
        bool repeats = strchr("*+?{", *at);
        if (repeats && !may_repeat)
            return FAIL(error,
                        "the %c after '%s' repeats nothing; (?:...) and lazy repeats are not "
                        "offered, and \\%c is the sign itself",
                        *at, span_excerpt((Span){text, (size_t)(at - text)}).text, *at);
        if (repeats && (copies *= copies_of(at)) > MOST_COPIES)
            return FAIL(error, "it counts too many repeats; use * or +");
        may_repeat = !strchr("*+?}(|", *at);
        if (*at == '[') {
            at = add_bracket(out, at + 1);
        } else if (*at == '\\' && at[1]) {
            if (add_escape(out, at[1], error) < 0)
                return -1;
            at += 2;
        } else {
            text_add_char(out, *at++);
        }
    }
    return text_check(out, error);
}

int pattern_compile(regex_t *pattern, const char *text, Error *error)
{
    Text posix = {0};
    int status = strlen(text) > MOST_LENGTH
                     ? FAIL(error, "it is over the limit of %d characters", MOST_LENGTH)
                     : translate(&posix, text, error);
    int code = status < 0 ? 0 : regcomp(pattern, text_string(&posix), REG_EXTENDED);
    if (code)
        regerror(code, pattern, error->text, sizeof error->text);
    text_free(&posix);
    return code ? -1 : status;
}

bool pattern_match(const regex_t *pattern, Span line, Span groups[PATTERN_GROUPS])
{
    char copy[PATTERN_LINE_LIMIT + 1];
    regmatch_t found[PATTERN_GROUPS];
    size_t size = MIN(line.size, PATTERN_LINE_LIMIT);
    memcpy(copy, line.at, size);
    copy[size] = '\0';
    if (regexec(pattern, copy, PATTERN_GROUPS, found, 0) != 0)
        return false;
    for (size_t i = 0; i < PATTERN_GROUPS; i++)
        groups[i] = found[i].rm_so < 0 ? span_of("")
                                       : (Span){line.at + found[i].rm_so,
                                                (size_t)(found[i].rm_eo - found[i].rm_so)};
    return true;
}
