/* What a command is, and its arguments. */
#ifndef FRAGSIM_CLI_COMMAND_H
#define FRAGSIM_CLI_COMMAND_H

#include "base/options/option.h"
#include "study/replay/plugins.h"

typedef enum { EXIT_DONE, EXIT_FAILED, EXIT_WRONG_CALL } ExitCode;

/* A table of options, and where its settings lie in the command's. */
typedef struct {
    const Option *options;
    size_t offset;
} OptionGroup;

/* The row of --plugin, for a StringList at this offset. */
#define PLUGIN_OPTION(offset) \
    { \
        "plugin", OPTION_LIST, offset, "FILE", \
            .help = "load a shared library that adds a policy, an order or a mode" \
    }

enum { MOST_GROUPS = 8 };

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    size_t most_operands; /* it needs at least one, unless they are optional or a plan */
    bool operands_are_optional;
    bool takes_plan; /* its operand is a YAML file of its options */
    const char *summary;
    /* If set, the rest is left out: the command is the program fragsim-NAME, which is built where
     * these are found. */
    const char *needs_packages;
    const char *details;
    const char *examples;
    size_t settings_size;
    OptionGroup groups[MOST_GROUPS + 1]; /* up to one without options */
    /* May be NULL. Sees the names of the options among the arguments, which the settings cannot
     * tell from defaults. Its failure is a wrong call. */
    int (*check_given)(const StringList *given, const StringList *operands, Error *error);
    /* May be NULL. Sees the same, for a default that depends on what the command reads. */
    void (*note_given)(void *settings, const StringList *given);
    /* For a command with PLUGIN_OPTION: gets what that has loaded, before any option is read. */
    void (*take_plugins)(void *settings, const Plugins *plugins);
    /* On failure the error says why. */
    ExitCode (*run)(void *settings, const StringList *operands, Error *error);
} Command;

typedef struct {
    const char *name; /* as typed, such as "fragsim job" */
    const char *summary, *examples;
    const Command *const *commands; /* up to NULL */
} CommandSet;

extern const Command command_advise;
extern const Command command_deploy;
extern const Command command_audit;
extern const Command command_run;
extern const Command command_sweep;
extern const Command command_fit;
extern const Command command_plot;
extern const Command command_indicators;
extern const Command command_inspect;
extern const Command command_convert;
extern const Command command_generate;
extern const Command command_calibrate;
extern const Command command_profile;

/* What calls it: the last word of its name. */
const char *command_word(const Command *command);
/* The options of all groups in turn, and then --help; NULL after that. */
const Option *command_option_at(const Command *command, size_t index);
/* Its meaning, choices and default. */
void add_option_meaning(Text *out, const Option *option);

static inline ExitCode exit_code_of(int status)
{
    return status < 0 ? EXIT_FAILED : EXIT_DONE;
}

#endif
