#include "base/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

bool process_find(const char *name, Path *program)
{
    const char *search = getenv("PATH");
    for (size_t size; search && *search; search += size + (search[size] == ':')) {
        Path folder;
        Path absolute;
        Error unused;
        size = strcspn(search, ":");
        /* Only the folder is resolved: a program may act on the name that it is called by. */
        if (path_format(&folder, &unused, "%.*s", (int)size, search) == 0 &&
            realpath(folder.text, absolute.text) &&
            path_format(program, &unused, "%s/%s", absolute.text, name) == 0 &&
            access(program->text, X_OK) == 0)
            return true;
    }
    return false;
}

bool process_find_companion(const char *name, Path *file)
{
    Path self;
    Error unused;
    return realpath("/proc/self/exe", self.text) &&
           path_beside(file, self.text, name, &unused) == 0 && access(file->text, R_OK) == 0;
}

void process_allow_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Runs between fork and exec in a process with threads, so it may only make system calls. */
static void become(const char *const *arguments, const char *folder, int output, int messages)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    process_allow_signals();
    if (nothing >= 0)
        dup2(nothing, STDIN_FILENO);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(messages, STDERR_FILENO) >= 0 &&
        chdir(folder) == 0)
        execvp(arguments[0], (char *const *)arguments);
    _exit(127);
}

/* Reads to the end, keeping the start on one line. */
static void collect(int messages, char *said, size_t capacity)
{
    char chunk[512];
    size_t size = 0;
    for (ssize_t got; (got = read(messages, chunk, sizeof chunk)) > 0 || (got && errno == EINTR);)
        for (ssize_t i = 0; i < got && size + 1 < capacity; i++) {
            bool blank = (unsigned char)chunk[i] <= ' ';
            if (!blank || (size && said[size - 1] != ' '))
                said[size++] = (char)(blank ? ' ' : chunk[i]);
        }
    said[size - (size && said[size - 1] == ' ')] = '\0';
}

static int await(pid_t child, const char *name, const char *said, Error *error)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return FAIL_SYSTEM(error, name, "wait for it");
    if (WIFSIGNALED(status))
        return FAIL(error, "%s was ended by signal %d", name, WTERMSIG(status));
    if (WEXITSTATUS(status))
        return FAIL(error, "%s ended with status %d%s%s", name, WEXITSTATUS(status),
                    *said ? ": " : "", said);
    return 0;
}

int process_run(const char *const *arguments, const char *folder, int output, Error *error)
{
    const char *name = path_base(arguments[0]);
    char said[400];
    int messages[2];
    if (pipe2(messages, O_CLOEXEC) < 0)
        return FAIL_SYSTEM(error, name, "start");
    pid_t child = fork();
    if (child == 0)
        become(arguments, folder, output, messages[1]);
    if (child < 0)
        error_from_errno(error, name, "start");
    close(messages[1]);
    collect(messages[0], said, sizeof said);
    close(messages[0]);
    return child < 0 ? -1 : await(child, name, said, error);
}

void process_read_output(int output, Text *out)
{
    char chunk[4096];
    off_t at = 0;
    for (ssize_t got; (got = pread(output, chunk, sizeof chunk, at)) > 0; at += got)
        text_add_span(out, (Span){chunk, (size_t)got});
}

int process_capture(const char *const *arguments, Text *out, Error *error)
{
    Path program;
    if (!strchr(arguments[0], '/') && !process_find(arguments[0], &program))
        return FAIL(error, "%s is not on PATH", arguments[0]);
    int output = memfd_create("output", MFD_CLOEXEC);
    if (output < 0)
        return FAIL_SYSTEM(error, arguments[0], "start");
    int status = process_run(arguments, ".", output, error);
    process_read_output(output, out);
    close(output);
    return status < 0 ? -1 : text_check(out, error);
}
