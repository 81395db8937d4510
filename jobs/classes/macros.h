/* The macros in a class's commands. A value that the shell would read more into never enters the
 * code: the script holds it in a variable, and the macro becomes a reference to that. */
#ifndef FRAGSIM_JOBS_CLASSES_MACROS_H
#define FRAGSIM_JOBS_CLASSES_MACROS_H

#include "base/text.h"

typedef struct {
    const char *name;  /* without the % */
    char variable[64]; /* that holds it in the script */
    const char *value; /* NULL if only the script knows it */
    const char *odd;   /* a value that is not plain, if any of its runs has one */
} Macro;

enum {
    MACRO_USER,
    MACRO_JOB,
    MACRO_NP,
    MACRO_NODES,
    MACRO_MACHINE_FILE,
    MACRO_MASTER,
    MACRO_PID,
    MACRO_FOLDER,
    OWN_MACROS
};
enum { MOST_PARAMETERS = 200, PARAMETER_NAME_LIMIT = 40 };

typedef struct {
    Macro items[OWN_MACROS + MOST_PARAMETERS];
    size_t count;
} Macros;

/* fragsim's own, with no values. */
void macros_init(Macros *macros);
/* A table's column. The name must outlive the macros. */
int macros_add_parameter(Macros *macros, const char *name, Error *error);

/* True if the shell takes it for one word of text, wherever it stands. */
bool is_plain(const char *value);
/* Adds one word for a shell. */
void add_shell_word(Text *out, const char *word);

/* True if the code has this one of the macros, or names its variable. */
bool macros_code_uses(const char *code, const Macros *macros, const Macro *macro);

/* Adds shell code with its macros replaced. Errors name no file: the caller knows it. */
int macros_expand_code(Text *out, const char *code, const Macros *macros, Error *error);
/* The same for a file's name: as it is, which needs every value; and as a word for the shell. */
int macros_expand_name(Text *out, const char *name, const Macros *macros, Error *error);
int macros_expand_word(Text *out, const char *name, const Macros *macros, Error *error);

#endif
