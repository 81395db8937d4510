/* Options are declared once, in tables that give the parser, --help and a study file's keys. */
#ifndef FRAGSIM_BASE_OPTIONS_OPTION_H
#define FRAGSIM_BASE_OPTIONS_OPTION_H

#include "base/io/json.h"
#include "base/suggest.h"

typedef enum {
    OPTION_FLAG,     /* bool */
    OPTION_INTEGER,  /* int64_t */
    OPTION_REAL,     /* double */
    OPTION_PERCENT,  /* double; may be written with a % */
    OPTION_AMOUNT,   /* double: a whole number, or with a % the percentage, negated */
    OPTION_DURATION, /* Time; `none` is 0, and `auto`, if that is the preset, TIME_NONE */
    OPTION_CHOICE,   /* int64_t: an index into `choices`, or see option_formula */
    OPTION_TEXT,     /* const char *, borrowed; `none`, if that is the preset, is NULL */
    OPTION_LIST      /* StringList: the option may be repeated */
} OptionKind;

/* Borrowed strings. Start from {0}; free `items`. */
typedef struct {
    const char **items;
    size_t count, capacity;
} StringList;

bool string_list_add(StringList *list, const char *item);

typedef struct {
    const char *name; /* with dashes; NULL ends a table */
    OptionKind kind;
    size_t offset;       /* of its value in the settings */
    const char *operand; /* what --help calls the value */
    const char *help;
    const char *preset; /* the default as a user would type it; NULL leaves the value zero */
    double least, most;
    NameAt choices;
    const char
        *joiner; /* of a text that a command line may repeat: what comes between its values */
    /* Of a text that is a formula, or of a choice that may be one: whether it can be read. */
    int (*check_formula)(const char *text, Error *error);
} Option;

/* A choice that is a formula is below 0, and holds the address of its borrowed text. */
int64_t option_choice_of_formula(const char *text);
/* NULL for any other choice. */
const char *option_formula(int64_t choice);
/* The same of any option, in its settings. */
const char *option_formula_in(const Option *option, const void *settings);

void options_set_presets(const Option *options, void *settings);
/* Frees the lists in the settings. */
void options_release(const Option *options, void *settings);

/* Finds an option by name, in which _ equals -. If there is none, the suggestion (whose `typed`
 * is the name) has seen them all. */
const Option *option_find(const Option *options, Suggestion *name);
/* Parses a value and stores it. Errors call the option `spelling`. */
int option_set(const Option *option, void *settings, const char *text, const char *spelling,
               Error *error);
/* The value of a number, a choice or a text, as option_set would take it back. A number that was
 * left zero, below its range, gives nothing. */
void option_add_value(Text *out, const Option *option, const void *settings);
/* The value of any option; NULL when memory ran out. */
cJSON *option_json(const Option *option, const void *settings);
/* Adds every option's value under its key. False when memory ran out. */
bool options_add_json(cJSON *object, const Option *options, const void *settings);

/* An option's name as a key in YAML, JSON and CSV: with underscores. */
typedef struct {
    char text[48];
} OptionKey;

OptionKey option_key(const char *name);

#endif
