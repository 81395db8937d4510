#include "cli/job/job.h"
#include "cli/program.h"

int main(int argc, char **argv)
{
    static const Command *const commands[] = {
        &command_job_submit, &command_job_optimize, &command_job_status, &command_job_cancel,
        &command_job_fetch,  &command_job_history,  &command_job_serve,  NULL};
    static const CommandSet job = {
        "fragsim job", "Run real jobs by class, on the width that the profile chooses.",
        "  fragsim job submit grid wing --np 512 --classes examples/classes.yaml --dry-run\n"
        "  fragsim job status --classes examples/classes.yaml\n",
        commands};
    return program_run_set(&job, argc, argv);
}
