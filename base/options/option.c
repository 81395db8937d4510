#include "base/options/option.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/time/duration.h"

bool string_list_add(StringList *list, const char *item)
{
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = item;
    return true;
}

void options_set_presets(const Option *options, void *settings)
{
    Error unused;
    for (; options->name; options++)
        if (options->preset)
            option_set(options, settings, options->preset, options->name, &unused);
}

void options_release(const Option *options, void *settings)
{
    for (; options->name; options++)
        if (options->kind == OPTION_LIST) {
            StringList *list = (void *)((char *)settings + options->offset);
            free(list->items);
            *list = (StringList){0};
        }
}

OptionKey option_key(const char *name)
{
    OptionKey key = {{0}};
    for (size_t i = 0; name[i] && i + 1 < sizeof key.text; i++)
        key.text[i] = (char)(name[i] == '-' ? '_' : name[i]);
    return key;
}

static bool is_named(const Option *option, Span typed)
{
    if (strlen(option->name) != typed.size)
        return false;
    for (size_t i = 0; i < typed.size; i++)
        if (option->name[i] != (typed.at[i] == '_' ? '-' : typed.at[i]))
            return false;
    return true;
}

const Option *option_find(const Option *options, Suggestion *name)
{
    for (; options->name; options++) {
        if (is_named(options, name->typed))
            return options;
        suggestion_consider(name, options->name);
    }
    return NULL;
}

static bool parse_flag(Span text, bool *value)
{
    *value = span_is(text, "true") || span_is(text, "yes") || span_is(text, "1");
    return *value || span_is(text, "false") || span_is(text, "no") || span_is(text, "0");
}

static bool parse_integer(const Option *option, Span text, int64_t *value)
{
    return number_parse_integer(text, value) == NUMBER_OK && (double)*value >= option->least &&
           (double)*value <= option->most;
}

static bool parse_real(const Option *option, Span text, double *value)
{
    if (option->kind == OPTION_PERCENT && text.size && text.at[text.size - 1] == '%')
        text = span_trim((Span){text.at, text.size - 1});
    if (number_parse_real(text, value) != NUMBER_OK)
        return false;
    *value += 0.0; /* -0 becomes 0 */
    return *value >= option->least && *value <= option->most;
}

static bool parse_amount(const Option *option, Span text, double *value)
{
    static const Option percent = {.kind = OPTION_PERCENT, .least = 1e-6, .most = 100};
    int64_t count = 0;
    bool is_percent = text.size && text.at[text.size - 1] == '%';
    bool parsed =
        is_percent ? parse_real(&percent, text, value) : parse_integer(option, text, &count);
    *value = is_percent ? -*value : (double)count;
    return parsed;
}

static bool says_preset(const Option *option, Span text, const char *word)
{
    return option->preset && strcmp(option->preset, word) == 0 && span_is(text, word);
}

static bool parse_duration(const Option *option, Span text, Time *value)
{
    *value = says_preset(option, text, "auto") ? TIME_NONE : 0;
    return *value == TIME_NONE ||
           ((span_is(text, "none") || duration_parse(text, value) == NUMBER_OK) &&
            (double)*value >= option->least * SECOND);
}

static int fail_value(const Option *option, Span text, const char *spelling, Error *error)
{
    error_write(error, "%s is '%s'; expected ", spelling, span_excerpt(text).text);
    if (option->kind == OPTION_FLAG)
        error_append(error, "true or false");
    else if (option->kind == OPTION_DURATION)
        error_append(error, "a duration such as 90, 90m, 1.5h or 2d, from %g to 10^11 s",
                     option->least);
    else if (option->kind == OPTION_AMOUNT)
        error_append(error, "a whole number from %.16g to %.16g, or a percentage such as 25%%",
                     option->least, option->most);
    else
        error_append(error, "a %s from %.16g to %.16g",
                     option->kind == OPTION_INTEGER ? "whole number" : "number", option->least,
                     option->most);
    return -1;
}

int64_t option_choice_of_formula(const char *text)
{
    return -(int64_t)(uintptr_t)text;
}

const char *option_formula(int64_t choice)
{
    union {
        uintptr_t address;
        const char *text;
    } formula = {choice < 0 ? (uintptr_t)-choice : 0};
    return formula.text;
}

const char *option_formula_in(const Option *option, const void *settings)
{
    const void *value = (const char *)settings + option->offset;
    if (!option->check_formula)
        return NULL;
    return option->kind == OPTION_TEXT ? *(const char *const *)value
                                       : option_formula(*(const int64_t *)value);
}

static int check_formula(const Option *option, const char *text, const char *spelling, Error *error)
{
    Error reason;
    if (option->check_formula(text, &reason) == 0)
        return 0;
    return FAIL(error, "%s '%s', %s", spelling, span_excerpt(span_of(text)).text, reason.text);
}

static bool looks_like_name(const char *text)
{
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_' || (*end == '-' && end > text))
        end++;
    return !*end;
}

/* For a text that is none of the choices, as the error says so far. */
static int take_formula(const Option *option, int64_t *choice, const char *text,
                        const char *spelling, Error *error)
{
    Error unused;
    *choice = 0;
    if (!option->check_formula)
        return -1;
    if (check_formula(option, text, spelling, looks_like_name(text) ? &unused : error) == 0) {
        *choice = option_choice_of_formula(text);
        return 0;
    }
    if (looks_like_name(text))
        error_append(error, ", or a formula");
    return -1;
}

int option_set(const Option *option, void *settings, const char *text, const char *spelling,
               Error *error)
{
    void *value = (char *)settings + option->offset;
    Span span = span_trim(span_of(text));
    bool parsed = span.size > 0;
    switch (option->kind) {
    case OPTION_FLAG:
        parsed = parse_flag(span, value);
        break;
    case OPTION_INTEGER:
        parsed = parse_integer(option, span, value);
        break;
    case OPTION_REAL:
    case OPTION_PERCENT:
        parsed = parse_real(option, span, value);
        break;
    case OPTION_AMOUNT:
        parsed = parse_amount(option, span, value);
        break;
    case OPTION_DURATION:
        parsed = parse_duration(option, span, value);
        break;
    case OPTION_CHOICE:
        *(int64_t *)value = name_lookup(option->choices, text, spelling, error);
        return *(int64_t *)value < 0 ? take_formula(option, value, text, spelling, error) : 0;
    case OPTION_TEXT:
    case OPTION_LIST:
        if (!parsed)
            return FAIL(error, "%s is empty; expected %s", spelling, option->operand);
        if (option->kind == OPTION_LIST)
            return string_list_add(value, text) ? 0 : FAIL_MEMORY(error);
        *(const char **)value = says_preset(option, span, "none") ? NULL : text;
        if (option_formula_in(option, settings))
            return check_formula(option, text, spelling, error);
    }
    return parsed ? 0 : fail_value(option, span, spelling, error);
}

static bool is_percentage(const Option *option, const void *value)
{
    return option->kind == OPTION_AMOUNT && *(const double *)value < 0;
}

static bool is_unset(const Option *option, const void *value)
{
    if (option->kind == OPTION_INTEGER)
        return (double)*(const int64_t *)value < option->least;
    if (option->kind == OPTION_DURATION)
        return *(const Time *)value == TIME_NONE;
    return option->kind == OPTION_REAL && *(const double *)value < option->least;
}

/* On one line, however it was typed. */
static void add_formula(Text *out, const char *text)
{
    static const char blanks[] = " \t\r\n";
    for (const char *gap = ""; *(text += strspn(text, blanks)); gap = " ") {
        size_t size = strcspn(text, blanks);
        text_add(out, gap);
        text_add_span(out, (Span){text, size});
        text += size;
    }
}

void option_add_value(Text *out, const Option *option, const void *settings)
{
    const void *value = (const char *)settings + option->offset;
    const char *formula = option_formula_in(option, settings);
    if (formula)
        add_formula(out, formula);
    else if (option->kind == OPTION_INTEGER)
        text_add_integer(out, *(const int64_t *)value);
    else if (option->kind == OPTION_TEXT)
        text_add(out, *(const char *const *)value ? *(const char *const *)value : "");
    else if (option->kind == OPTION_DURATION && *(const Time *)value == TIME_NONE)
        text_add(out, "auto");
    else if (option->kind == OPTION_DURATION)
        text_add_time(out, *(const Time *)value);
    else if (option->kind == OPTION_CHOICE)
        text_add(out, option->choices((size_t)(*(const int64_t *)value)));
    else if (is_percentage(option, value))
        text_format(out, "%.12g%%", -*(const double *)value);
    else if (!is_unset(option, value))
        text_add_real(out, *(const double *)value);
}

cJSON *option_json(const Option *option, const void *settings)
{
    const void *value = (const char *)settings + option->offset;
    const StringList *list = value;
    if (option->kind == OPTION_FLAG)
        return cJSON_CreateBool(*(const bool *)value);
    if (option->kind == OPTION_LIST)
        return list->count ? cJSON_CreateStringArray(list->items, (int)list->count)
                           : cJSON_CreateArray();
    if (option->kind == OPTION_TEXT)
        return *(const char *const *)value ? cJSON_CreateString(*(const char *const *)value)
                                           : cJSON_CreateNull();
    if (is_unset(option, value))
        return cJSON_CreateNull();
    Text text = {0};
    option_add_value(&text, option, settings);
    return json_from_text(&text, option->kind != OPTION_CHOICE && !is_percentage(option, value));
}

bool options_add_json(cJSON *object, const Option *options, const void *settings)
{
    for (; options->name; options++)
        if (!json_put(object, option_key(options->name).text, option_json(options, settings)))
            return false;
    return true;
}
