#include "cli/program.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/os/process.h"
#include "base/version.h"
#include "cli/call.h"
#include "cli/help.h"
#include "cli/terminal.h"

/* Unfinished files have no name yet, so there is nothing to clear away. A command that must end its
 * children or its samples first holds the signal, and never comes here. */
static void end_interrupted(int number)
{
    static const char message[] = "\nfragsim: interrupted\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    signal(number, SIG_DFL);
    raise(number);
}

static void prepare(void)
{
    gsl_set_error_handler_off(); /* it would abort; we check what GSL returns */
    signal(SIGXFSZ, SIG_IGN);    /* so that a file size limit is an error like a full disk */
    if (signal(SIGINT, end_interrupted) == SIG_IGN)
        signal(SIGINT, SIG_IGN);
}

static int finish(ExitCode code, const char *caller, const char *command, const Error *error)
{
    if (code != EXIT_DONE)
        fprintf(stderr, "fragsim: %s\n", error->text);
    if (code == EXIT_WRONG_CALL)
        fprintf(stderr, "See '%s%s%s --help'.\n", caller, *command ? " " : "", command);
    return (int)code;
}

static ExitCode print_version(Error *error)
{
    Text out = {0};
    text_add(&out, "fragsim " FRAGSIM_VERSION "\n");
    return exit_code_of(print_and_free(&out, error));
}

/* `argv` starts with the command's name. It returns only on failure. */
static int become_companion(const Command *command, char **argv, Error *error)
{
    Path name;
    Path file;
    if (path_format(&name, error, "fragsim-%s", command->name) < 0)
        return -1;
    if (!process_find_companion(name.text, &file))
        return FAIL(error,
                    "'%s' was not built, since it needs %s; install them ('make deps' does), "
                    "and run make again",
                    command->name, command->needs_packages);
    argv[0] = file.text;
    execv(file.text, argv);
    argv[0] = NULL;
    return FAIL_AT(error, file.text, 0, "cannot start it: %s", strerror(errno));
}

int program_run(const Command *command, int argc, char **argv)
{
    Error error;
    ExitCode code;
    prepare();
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        code = print_version(&error);
    else if (command->needs_packages)
        code = exit_code_of(become_companion(command, argv, &error));
    else
        code = command_call(command, argc - 1, argv + 1, &error);
    return finish(code, "fragsim", command->name, &error);
}

static const Command *find_command(const CommandSet *set, const char *word, Error *error)
{
    Suggestion name = {.typed = span_of(word)};
    for (const Command *const *command = set->commands; *command; command++) {
        if (strcmp(word, command_word(*command)) == 0)
            return *command;
        suggestion_consider(&name, command_word(*command));
    }
    error_write(error, "unknown command '%s'; did you mean '%s'?", span_excerpt(name.typed).text,
                name.nearest);
    return NULL;
}

static const char *own_option(size_t index)
{
    static const char *const names[] = {"--help", "--version", NULL};
    return names[index];
}

static ExitCode answer_option(const CommandSet *set, const char *option, Error *error)
{
    Text out = {0};
    HelpForm form = help_form_of(option);
    if (!form && name_lookup(own_option, option, "option", error) < 0)
        return EXIT_WRONG_CALL;
    if (!form)
        return print_version(error);
    help_add_set(&out, set, form);
    return exit_code_of(print_and_free(&out, error));
}

int program_run_set(const CommandSet *set, int argc, char **argv)
{
    Error error;
    char help[] = "--help";
    if (argc < 2) {
        Text overview = {0};
        help_add_set(&overview, set, HELP_TEXT);
        fputs(text_string(&overview), stderr);
        text_free(&overview);
        return EXIT_WRONG_CALL;
    }
    bool asks_help = strcmp(argv[1], "help") == 0;
    if (argv[1][0] == '-' || (asks_help && argc == 2))
        return finish(answer_option(set, asks_help ? help : argv[1], &error), set->name, "",
                      &error);
    const Command *command = find_command(set, argv[1 + asks_help], &error);
    if (!command)
        return finish(EXIT_WRONG_CALL, set->name, "", &error);
    return asks_help ? program_run(command, 2, (char *[]){argv[2], help, NULL})
                     : program_run(command, argc - 1, argv + 1);
}
