/* fragsim monitor */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/align.h"
#include "base/os/child.h"
#include "cli/observe.h"
#include "cli/program.h"
#include "cli/terminal.h"
#include "monitor/agent/agent.h"
#include "monitor/store/server_url.h"

typedef struct {
    AgentSettings agent;
    bool json;
} Settings;

static const Option options[] = {
    {"json", OPTION_FLAG, offsetof(Settings, json), .help = "print the totals as JSON"},
    {0},
};

static void prepare_process(void)
{
    struct rlimit files;
    umask(S_IRWXG | S_IRWXO);
    signal(SIGPIPE, SIG_IGN); /* a log that nobody reads any more is no reason to stop */
    interrupts_hold();
    /* Each process and each core's counters keep files open. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static void tell(Text *notes)
{
    for (Span rest = text_span(notes); rest.size;) {
        Span line = span_take_until(&rest, '\n');
        warn("%.*s", (int)line.size, line.at);
    }
    text_free(notes);
}

static int print_totals(const AgentTotals *totals, bool as_json, Error *error)
{
    Text out = {0};
    Text rows = {0};
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        json_add_and_delete(&out,
                            json_if_whole(json, fields_add_json(json, agent_total_fields, totals)));
        return print_and_free(&out, error);
    }
    for (const Field *field = agent_total_fields; field->key; field++)
        if (!field_is_blank(field, totals)) {
            text_format(&rows, "%s\t", field->label);
            field_add_readable(&rows, field, totals);
            text_add_char(&rows, '\n');
        }
    align_columns(&out, &rows);
    text_free(&rows);
    return print_and_free(&out, error);
}

static int run_agent(Agent *agent, bool as_json, Text *notes, Error *error)
{
    int status;
    do
        tell(notes);
    while ((status = agent_step(agent, notes, error)) > 0);
    const AgentTotals *totals = agent_finish(agent, notes);
    tell(notes);
    if (status < 0 || print_totals(totals, as_json, error) < 0)
        return -1;
    return totals->lost ? FAIL(error, "%lld sample%s could not be stored", (long long)totals->lost,
                               plural(totals->lost))
                        : 0;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    Text notes = {0};
    if (operands->count) {
        error_write(error,
                    "monitor takes only options; name a store with --db, --archive or --push");
        return EXIT_WRONG_CALL;
    }
    if (agent_settings_check(&settings->agent, error) < 0)
        return EXIT_WRONG_CALL;
    settings->agent.token = getenv(TOKEN_VARIABLE);
    prepare_process();
    Agent *agent = agent_create(&settings->agent, &notes, error);
    int status = agent ? run_agent(agent, settings->json, &notes, error) : -1;
    agent_destroy(agent);
    text_free(&notes);
    return exit_code_of(status);
}

static const Command command = {
    .name = "monitor",
    .operands = "",
    .most_operands = SIZE_MAX,
    .operands_are_optional = true,
    .summary = MONITOR_SUMMARY,
    .details =
        "In each interval it records the node, its GPUs and every process that used CPU time "
        "or holds a GPU. It needs no privileges, and says once what it cannot measure. "
        "Ctrl-C ends it cleanly; 'fragsim stats' summarises the samples.",
    .examples = "  fragsim monitor --interval 0.1s --duration 0.2s --db results/node.db\n"
                "  fragsim monitor --interval 0.1s --count 1 --archive results/archive\n",
    .settings_size = sizeof(Settings),
    .groups = {{agent_options, offsetof(Settings, agent)}, {options, 0}},
    .run = run_command,
};

int main(int argc, char **argv)
{
    return program_run(&command, argc, argv);
}
