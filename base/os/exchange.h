/* A short talk with a program, without a shell: text in; its output, messages and exit code out. */
#ifndef FRAGSIM_BASE_OS_EXCHANGE_H
#define FRAGSIM_BASE_OS_EXCHANGE_H

#include "base/words.h"

/* Start from {0}, and set the first group. */
typedef struct {
    const Text *input;        /* or NULL */
    bool is_shielded;         /* from the terminal, and so from Ctrl-C */
    char *const *environment; /* NULL for ours */

    Text output, messages;
    int code; /* 128 and the signal's number if one ended it; -1 if it never started */
} Exchange;

/* Fails unless the program ends with 0; the error then holds its messages, on one line. Unless it
 * is shielded, it may ask for a password. Call exchange_free either way. */
int exchange_run(Exchange *exchange, const char *const *arguments, Error *error);
/* The same for a command that may have run out of memory. It frees the command. */
int exchange_run_words(Exchange *exchange, Words *command, Error *error);
void exchange_free(Exchange *exchange);

#endif
