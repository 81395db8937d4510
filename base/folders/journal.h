/* A file that only grows, so that work which was finished outlasts any interruption. */
#ifndef FRAGSIM_BASE_FOLDERS_JOURNAL_H
#define FRAGSIM_BASE_FOLDERS_JOURNAL_H

#include "base/os/path.h"
#include "base/text.h"

typedef struct {
    Path path;
    int fd;
} Journal;

/* Gets each whole line, terminated in place of its newline. The error needs no file and line. */
typedef int (*JournalReader)(void *context, Span line, Error *error);

/* Reads a journal without changing it; one that is not there has no lines. */
int journal_read(const char *path, JournalReader reader, void *context, Error *error);
/* Creates or reads it, locks it, and drops a last line that was cut short. Call journal_close
 * either way. */
int journal_open(Journal *journal, const char *path, JournalReader reader, void *context,
                 Error *error);
void journal_close(Journal *journal);

/* Adds whole lines. */
int journal_append(Journal *journal, const Text *lines, Error *error);

#endif
