#include "base/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/path.h"
#include "base/os/write.h"

enum { DRAIN_SIZE = 256 << 10 };

typedef enum {
    DIRECT,  /* a stream, or a file already committed */
    UNNAMED, /* O_TMPFILE: leaves nothing behind even after kill -9 */
    DRAFTED  /* under a hidden name, on file systems without O_TMPFILE */
} Stage;

struct Output {
    int fd;
    Stage stage;
    Text text;
    bool counts_lines;
    size_t lines;
    ino_t replaced; /* the file that was there at the start; 0 for none */
    Path shown, target, draft;
};

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static int open_stream(Output *output, const char *path, Error *error)
{
    bool standard = is_standard_output(path);
    output->fd =
        standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
    if (standard)
        path_format(&output->shown, error, "(standard output)");
    return output->fd < 0 ? FAIL_SYSTEM(error, output->shown.text, "write") : 0;
}

static int open_draft(Output *output, const char *path, Error *error)
{
    Path folder;
    /* Processes on other hosts, or in other containers, may have our id. */
    unsigned long mark;
    if (getrandom(&mark, sizeof mark, GRND_NONBLOCK) < 0)
        mark = (unsigned long)getpid();
    /* Renaming onto a symbolic link would replace the link and not its file. */
    if (!realpath(path, output->target.text))
        output->target = output->shown;
    if (path_beside(&folder, output->target.text, ".", error) < 0 ||
        path_format(&output->draft, error, "%s/.%.200s.%lx.part", folder.text,
                    path_base(output->target.text), mark) < 0)
        return -1;
    if (path_exists("/proc/self/fd")) /* the only way to name the file later */
        output->fd = open(folder.text, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    output->stage = output->fd >= 0 ? UNNAMED : DRAFTED;
    if (output->fd < 0)
        output->fd = open(output->draft.text, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    return output->fd < 0 ? FAIL_SYSTEM(error, path, "write") : 0;
}

static int open_output(Output *output, const char *path, Error *error)
{
    struct stat file;
    if (path_format(&output->shown, error, "%s", path) < 0)
        return -1;
    bool exists = stat(path, &file) == 0;
    if (is_standard_output(path) || (exists && !S_ISREG(file.st_mode)))
        return open_stream(output, path, error);
    if (open_draft(output, path, error) < 0)
        return -1;
    if (exists)
        fchmod(output->fd, file.st_mode & 0777);
    output->replaced = exists ? file.st_ino : 0;
    return 0;
}

Output *output_in_memory(Error *error)
{
    Output *output = calloc(1, sizeof *output);
    if (output)
        output->fd = -1;
    else
        (void)FAIL_MEMORY(error);
    return output;
}

Output *output_create(const char *path, Error *error)
{
    Output *output = output_in_memory(error);
    if (!output || open_output(output, path, error) == 0)
        return output;
    output_destroy(output);
    return NULL;
}

void output_destroy(Output *output)
{
    if (!output)
        return;
    if (output->fd >= 0)
        close(output->fd);
    if (output->stage == DRAFTED)
        unlink(output->draft.text);
    text_free(&output->text);
    free(output);
}

Text *output_text(Output *output)
{
    return &output->text;
}

const char *output_name(const Output *output)
{
    return output->shown.text;
}

void output_count_lines(Output *output)
{
    output->counts_lines = true;
}

size_t output_lines(const Output *output)
{
    return output->lines;
}

static int write_text(Output *output, const Text *text, Error *error)
{
    if (output->counts_lines)
        output->lines += span_count(text_span(text), '\n');
    return write_all(output->fd, output->shown.text, text, error);
}

int output_flush(Output *output, Error *error)
{
    int status = write_text(output, &output->text, error);
    text_clear(&output->text);
    return status;
}

/* Whole blocks let the kernel fill large pages of its cache, each in one go. A stream
 * gets whole rows instead, because it is read as it comes. */
int output_drain(Output *output, Error *error)
{
    Text *text = &output->text;
    if (text->size < DRAIN_SIZE || output->fd < 0)
        return 0;
    size_t rest = output->stage == DIRECT ? 0 : text->size % DRAIN_SIZE;
    text->size -= rest;
    int status = write_text(output, text, error);
    memmove(text->data, text->data + text->size, rest);
    text_end_at(text, text->data + rest);
    return status;
}

/* A link cannot replace a file, so an unnamed file takes the hidden name first. */
static int name_draft(Output *output)
{
    char descriptor[32];
    snprintf(descriptor, sizeof descriptor, "/proc/self/fd/%d", output->fd);
    output->stage = DRAFTED;
    return linkat(AT_FDCWD, descriptor, AT_FDCWD, output->draft.text, AT_SYMLINK_FOLLOW);
}

static int put_in_place(const Output *output, Error *error)
{
    const char *draft = output->draft.text;
    const char *target = output->target.text;
    struct stat file;
    /* Of two that make the same new file at once, only one gets through here. */
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, target, RENAME_NOREPLACE) == 0)
        return 0;
    if (stat(target, &file) == 0 && file.st_ino != output->replaced &&
        !path_same_content(draft, target))
        return FAIL_AT(error, output->shown.text, 0,
                       "another program wrote this file meanwhile; choose another name, or run "
                       "again to replace it");
    return rename(draft, target) < 0 ? FAIL_SYSTEM(error, output->shown.text, "write") : 0;
}

int output_commit(Output *output, Error *error)
{
    if (output_flush(output, error) < 0)
        return -1;
    if (output->stage == UNNAMED && name_draft(output) < 0)
        return FAIL_SYSTEM(error, output->shown.text, "write");
    int closed = close(output->fd); /* where NFS reports a full disk */
    output->fd = -1;
    if (closed < 0)
        return FAIL_SYSTEM(error, output->shown.text, "write");
    if (output->stage == DRAFTED && put_in_place(output, error) < 0)
        return -1;
    output->stage = DIRECT;
    return 0;
}

int output_write_file(const char *path, const Text *content, Error *error)
{
    Output *output = output_create(path, error);
    int status =
        output && write_text(output, content, error) == 0 ? output_commit(output, error) : -1;
    output_destroy(output);
    return status;
}
