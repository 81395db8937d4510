/* fragsim job serve */
#include <unistd.h>

#include "cli/job/job.h"
#include "cli/terminal.h"
#include "jobs/server/server.h"

static ExitCode run_command(void *settings, const StringList *operands, Error *error)
{
    char chunk[16 << 10];
    Text request = {0};
    Text answer = {0};
    (void)settings, (void)operands;
    for (ssize_t got; (got = read(STDIN_FILENO, chunk, sizeof chunk)) > 0;)
        text_add_span(&request, (Span){chunk, (size_t)got});
    answer.failed = request.failed;
    if (!request.failed)
        server_answer(text_string(&request), &answer);
    text_free(&request);
    return exit_code_of(print_and_free(&answer, error));
}

const Command command_job_serve = {
    .name = "job serve",
    .operands = "",
    .operands_are_optional = true,
    .summary = "Answer one request on standard input, as --host has the cluster do",
    .details = "It is no daemon: it ends after one answer, with the rights of whoever logged in.",
    .examples = "  fragsim job serve <<<'{\"version\": 1, \"verb\": \"status\", \"classes\": "
                "\"examples/classes.yaml\"}'\n",
    .settings_size = sizeof(JobSettings),
    .run = run_command,
};
