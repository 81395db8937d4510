/* Reading a command's arguments. */
#ifndef FRAGSIM_CLI_CALL_H
#define FRAGSIM_CLI_CALL_H

#include "cli/command.h"

/* Parses the arguments after the command's name, and runs it or prints its help. */
ExitCode command_call(const Command *command, int count, char **arguments, Error *error);

#endif
