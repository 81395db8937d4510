/* A command's description, from its option tables. */
#ifndef FRAGSIM_CLI_HELP_H
#define FRAGSIM_CLI_HELP_H

#include "cli/command.h"

typedef enum {
    HELP_NONE,
    HELP_TEXT,   /* --help */
    HELP_MANUAL, /* --help=man: a manual page */
    HELP_WORDS   /* --help=words: a line for each command, or each option and its values */
} HelpForm;

/* What an argument asks for. */
HelpForm help_form_of(const char *argument);

void help_add_command(Text *out, const Command *command, HelpForm form);
void help_add_set(Text *out, const CommandSet *set, HelpForm form);

#endif
