/* Manual pages, in the macros of man(7). */
#ifndef FRAGSIM_CLI_MANUAL_H
#define FRAGSIM_CLI_MANUAL_H

#include "cli/command.h"

void manual_add_command(Text *out, const Command *command);
void manual_add_set(Text *out, const CommandSet *set);

#endif
