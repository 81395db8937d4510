#include "base/os/exchange.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/process.h"
#include "base/os/write.h"

enum { STREAMS = 3, SIGNALLED = 128, MOST_SAID = 700 };

static int spawn(pid_t *child, const char *const *arguments, const int *files,
                 const Exchange *exchange)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    int failure = posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETSIGMASK | (exchange->is_shielded ? POSIX_SPAWN_SETSID : 0));
    for (int stream = 0; !failure && stream < STREAMS; stream++)
        failure = posix_spawn_file_actions_adddup2(&actions, files[stream], stream);
    if (!failure)
        failure = posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments,
                               exchange->environment ? exchange->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Where there are too many, the last words are the ones that say why. */
static int fail_in_its_words(const Exchange *exchange, const char *name, Error *error)
{
    Text said = {0};
    for (Span rest = text_span(&exchange->messages); rest.size;) {
        Span line = span_trim(span_take_until(&rest, '\n'));
        text_add(&said, line.size && said.size ? " " : "");
        text_add_printable(&said, line);
    }
    error_write(error, "%s ended with status %d%s%s", name, exchange->code, said.size ? ": " : "",
                text_string(&said) + (said.size - MIN(said.size, MOST_SAID)));
    text_free(&said);
    return -1;
}

static int talk(Exchange *exchange, const char *const *arguments, const int *files, Error *error)
{
    const char *name = path_base(arguments[0]);
    pid_t child = -1;
    int status;
    if (exchange->input && write_all(files[0], name, exchange->input, error) < 0)
        return -1;
    lseek(files[0], 0, SEEK_SET);
    errno = spawn(&child, arguments, files, exchange);
    if (errno)
        return errno == ENOENT ? FAIL(error, "%s is not on PATH", name)
                               : FAIL_SYSTEM(error, name, "start");
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return FAIL_SYSTEM(error, name, "wait for it");
    exchange->code = WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    process_read_output(files[1], &exchange->output);
    process_read_output(files[2], &exchange->messages);
    return exchange->code ? fail_in_its_words(exchange, name, error)
                          : text_check(&exchange->output, error);
}

/* Files in memory, unlike pipes, let neither side wait for the other. */
int exchange_run(Exchange *exchange, const char *const *arguments, Error *error)
{
    int files[STREAMS];
    int opened = 0;
    exchange->code = -1;
    text_clear(&exchange->output);
    text_clear(&exchange->messages);
    while (opened < STREAMS && (files[opened] = memfd_create("exchange", MFD_CLOEXEC)) >= 0)
        opened++;
    int status = opened < STREAMS ? FAIL_SYSTEM(error, arguments[0], "start")
                                  : talk(exchange, arguments, files, error);
    while (opened)
        close(files[--opened]);
    return status;
}

int exchange_run_words(Exchange *exchange, Words *command, Error *error)
{
    int status =
        words_check(command, error) < 0 ? -1 : exchange_run(exchange, words_list(command), error);
    words_free(command);
    return status;
}

void exchange_free(Exchange *exchange)
{
    text_free(&exchange->output);
    text_free(&exchange->messages);
}
