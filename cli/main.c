#include "cli/observe.h"
#include "cli/program.h"

static const Command command_job = {"job", .summary = "Run real jobs on a batch system, by class",
                                    .needs_packages = "SQLite's headers (libsqlite3-dev)"};

/* clang-format off */
static const Command *const commands[] = {
    &command_advise,
    &command_deploy,
    &command_audit,
    &command_run,
    &command_sweep,
    &command_fit,
    &command_plot,
    &command_inspect,
    &command_convert,
    &command_generate,
    &command_indicators,
    &command_calibrate,
    &command_profile,
    &command_job,
    &command_monitor_elsewhere,
    &command_stats_elsewhere,
    NULL,
};
/* clang-format on */

int main(int argc, char **argv)
{
    static const CommandSet fragsim = {
        "fragsim", "Does the queue go faster if some jobs get more nodes than they need?",
        "  fragsim sweep examples/original.yaml\n"
        "  fragsim run examples/small.swf --cores-per-node 8 --fragment always\n",
        commands};
    return program_run_set(&fragsim, argc, argv);
}
