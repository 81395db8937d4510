/* As much of the shell's syntax as it takes to put a value into someone else's code. */
#ifndef FRAGSIM_JOBS_CLASSES_SHELL_CODE_H
#define FRAGSIM_JOBS_CLASSES_SHELL_CODE_H

#include "base/span.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define WORD_CHARACTERS LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef enum { BARE, IN_SINGLE, IN_DOUBLE, IN_COMMENT, IN_DOCUMENT, IN_QUOTED_DOCUMENT } Quoting;

/* Start from {.code = ...}. */
typedef struct {
    const char *code;
    Quoting quoting;
    Quoting next_line; /* BARE unless a here-document starts there */
    Span end;          /* of that document */
} ShellScan;

/* Steps over the character at a place in the code, or the few that go together; gives their count.
 */
size_t shell_scan_step(ShellScan *scan, const char *at);

/* True if it is one program with its arguments, so that its process is that program's. */
bool code_is_one_program(const char *code);
bool code_has_word(const char *code, const char *word);
/* True if it seems to hand text on to be read as code, where no quoting of ours can follow. */
bool code_reads_text_again(const char *code);

#endif
