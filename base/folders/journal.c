#include "base/folders/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/os/write.h"

/* Gives the size of the whole lines, or -1. A crash of the machine may leave NULs for the tail. */
static off_t read_lines(const char *path, JournalReader reader, void *context, Error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT ? 0 : FAIL_SYSTEM(error, path, "read");
    char *line = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    ssize_t size;
    for (size_t number = 1; whole >= 0 && (size = getline(&line, &capacity, file)) > 0; number++) {
        if (line[size - 1] != '\n' || strlen(line) != (size_t)size)
            break;
        line[size - 1] = '\0';
        whole = reader(context, (Span){line, (size_t)size - 1}, error) < 0
                    ? FAIL_HERE(error, path, number)
                    : whole + size;
    }
    if (ferror(file))
        whole = FAIL_SYSTEM(error, path, "read");
    free(line);
    fclose(file);
    return whole;
}

int journal_read(const char *path, JournalReader reader, void *context, Error *error)
{
    return read_lines(path, reader, context, error) < 0 ? -1 : 0;
}

int journal_open(Journal *journal, const char *path, JournalReader reader, void *context,
                 Error *error)
{
    journal->fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->fd < 0)
        return FAIL_SYSTEM(error, path, "write");
    /* Some cluster file systems have no locks; work goes on without. */
    if (flock(journal->fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK)
        return FAIL_AT(error, path, 0,
                       "another fragsim is writing here; wait for it, or choose another --out");
    off_t whole = read_lines(path, reader, context, error);
    if (whole < 0 || path_format(&journal->path, error, "%s", path) < 0)
        return -1;
    return ftruncate(journal->fd, whole) < 0 ? FAIL_SYSTEM(error, path, "write") : 0;
}

void journal_close(Journal *journal)
{
    if (journal->fd > 0)
        close(journal->fd);
    journal->fd = -1;
}

int journal_append(Journal *journal, const Text *lines, Error *error)
{
    return write_all(journal->fd, journal->path.text, lines, error);
}
