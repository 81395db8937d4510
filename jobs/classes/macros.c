#include "jobs/classes/macros.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/words.h"
#include "jobs/classes/shell_code.h"

/* A shorter unknown one is left alone, as in `printf %d` and `date +%s`. */
enum { LEAST_MISTYPED = 3 };

void macros_init(Macros *macros)
{
    static const Macro own[OWN_MACROS] = {
        {"u", .variable = "FRAGSIM_USER"},  {"j", .variable = "FRAGSIM_JOB"},
        {"np", .variable = "FRAGSIM_NP"},   {"nodes", .variable = "FRAGSIM_NODES"},
        {"mf", .variable = "FRAGSIM_MF"},   {"master", .variable = "FRAGSIM_MASTER"},
        {"pid", .variable = "FRAGSIM_PID"}, {"dir", .variable = "FRAGSIM_DIR"}};
    memcpy(macros->items, own, sizeof own);
    macros->count = OWN_MACROS;
}

int macros_add_parameter(Macros *macros, const char *name, Error *error)
{
    if (!isalpha((unsigned char)*name) || name[strspn(name, WORD_CHARACTERS)] ||
        strlen(name) > PARAMETER_NAME_LIMIT)
        return FAIL(error,
                    "the column '%s' cannot be a macro; expected a letter and then letters, digits "
                    "and _, %d at the most",
                    span_excerpt(span_of(name)).text, PARAMETER_NAME_LIMIT);
    for (size_t i = 0; i < macros->count; i++)
        if (strcmp(macros->items[i].name, name) == 0)
            return FAIL(error, "there is a macro %%%s already; give the column another name", name);
    if (macros->count == COUNT_OF(macros->items))
        return FAIL(error, "the table has more than the limit of %d parameters", MOST_PARAMETERS);
    Macro *macro = &macros->items[macros->count++];
    *macro = (Macro){.name = name};
    snprintf(macro->variable, sizeof macro->variable, "FRAGSIM_PARAM_%s", name);
    return 0;
}

bool is_plain(const char *value)
{
    return !value[strspn(value, WORD_CHARACTERS "-+./,:@")];
}

void add_shell_word(Text *out, const char *word)
{
    Words one = {0};
    words_add(&one, word);
    words_add_quoted(out, &one);
    words_free(&one);
}

/* `at` follows a %. The longest name wins, and no letter or digit may follow it. */
static int find_macro(const Macros *macros, const char *at, const Macro **found, Error *error)
{
    Suggestion name = {.typed = {at, strspn(at, LETTERS)}};
    *found = NULL;
    for (const Macro *macro = macros->items; macro < macros->items + macros->count; macro++) {
        size_t size = strlen(macro->name);
        suggestion_consider(&name, macro->name);
        if (strncmp(at, macro->name, size) == 0 && !isalnum((unsigned char)at[size]) &&
            (!*found || size > strlen((*found)->name)))
            *found = macro;
    }
    if (*found || name.typed.size < LEAST_MISTYPED)
        return 0;
    return FAIL(
        error,
        "unknown macro '%%%s'; did you mean '%%%s'? A table's column or --param makes one too, and "
        "%%%% is a percent sign",
        span_excerpt(name.typed).text, name.nearest);
}

bool macros_code_uses(const char *code, const Macros *macros, const Macro *macro)
{
    size_t size = strlen(macro->variable);
    for (const char *at = code; *at; at++) {
        const Macro *found = NULL;
        Error unknown;
        if (at[0] == '%' && at[1] == '%')
            at++;
        else if (*at == '%')
            find_macro(macros, at + 1, &found, &unknown);
        if (found == macro ||
            (strncmp(at, macro->variable, size) == 0 && !strspn(at + size, WORD_CHARACTERS)))
            return true;
    }
    return false;
}

static bool is_literal(const Macro *macro)
{
    return macro->value && *macro->value && is_plain(macro->value);
}

static void add_reference(Text *out, const Macro *macro, Quoting quoting)
{
    const char *name = macro->variable;
    if (is_literal(macro))
        text_add(out, macro->value);
    else if (quoting == IN_SINGLE)
        text_format(out, "'\"$%s\"'", name);
    else if (quoting == IN_DOUBLE || quoting == IN_DOCUMENT) /* one word, also within "$(...)" */
        text_format(out, "${%s+\"$%s\"}", name, name);
    else
        text_format(out, "\"$%s\"", name);
}

static int fail_odd(const Macro *macro, Error *error)
{
    return FAIL(error,
                "%%%s would be '%s', and this command hands its text to another interpreter, which "
                "could run that; keep to letters, digits and _-+.,:@, or use $%s in there",
                macro->name, span_excerpt(span_of(macro->odd)).text, macro->variable);
}

int macros_expand_code(Text *out, const char *code, const Macros *macros, Error *error)
{
    ShellScan scan = {.code = code};
    bool is_read_again = code_reads_text_again(code);
    for (const char *at = code; *at;) {
        const Macro *macro = NULL;
        if (at[0] == '%' && at[1] == '%')
            at++;
        else if (*at == '%' && scan.quoting != IN_COMMENT &&
                 find_macro(macros, at + 1, &macro, error) < 0)
            return -1;
        if (macro && macro->odd && is_read_again)
            return fail_odd(macro, error);
        if (macro && scan.quoting == IN_QUOTED_DOCUMENT && !is_literal(macro))
            return FAIL(error,
                        "%%%s cannot be replaced in a here-document whose end is quoted; take the "
                        "quotes off",
                        macro->name);
        size_t size = macro ? 1 + strlen(macro->name) : shell_scan_step(&scan, at);
        if (macro)
            add_reference(out, macro, scan.quoting);
        else
            text_add_span(out, (Span){at, size});
        at += size;
    }
    return 0;
}

static int expand_name(Text *out, const char *at, const Macros *macros, bool for_shell,
                       Error *error)
{
    while (*at) {
        const Macro *macro = NULL;
        if (at[0] == '%' && at[1] == '%')
            at++;
        else if (*at == '%' && find_macro(macros, at + 1, &macro, error) < 0)
            return -1;
        if (!macro)
            text_add_span(out, for_shell && *at == '\'' ? span_of("'\\''") : (Span){at, 1});
        else if (for_shell)
            add_reference(out, macro, IN_SINGLE);
        else if (macro->value)
            text_add(out, macro->value);
        else
            return FAIL(error, "%%%s is known only as the job runs, so it cannot name a file here",
                        macro->name);
        at += 1 + (macro ? strlen(macro->name) : 0);
    }
    return text_check(out, error);
}

int macros_expand_name(Text *out, const char *name, const Macros *macros, Error *error)
{
    return expand_name(out, name, macros, false, error);
}

int macros_expand_word(Text *out, const char *name, const Macros *macros, Error *error)
{
    text_add_char(out, '\'');
    int status = expand_name(out, name, macros, true, error);
    text_add_char(out, '\'');
    return status;
}
