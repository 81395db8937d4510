#include "batch/command.h"

#include <string.h>
#include <unistd.h>

/* Each is the start of an entry of the environment. SLURM_CONF, SLURM_CLUSTERS and PBS_DEFAULT
 * stay, as they point all of the commands at one cluster. */
static const struct {
    const char *command, *start;
} dropped[] = {
    /* Filters and formats. A job that a filter hid would pass for ended, or not be cancelled. */
    {"squeue", "SQUEUE_"},
    {"sinfo", "SINFO_"},
    {"sacct", "SACCT_"},
    {"scancel", "SCANCEL_"},
    {"scontrol", "SCONTROL_"},
    {"qstat", "PBS_QSTAT_"},
    /* With another prefix, qsub would read no directive. */
    {"qsub", "PBS_DPREFIX="},
    /* Our directives outrank the other SBATCH_ variables (batch/slurm_directives.h). These would
     * change what a job is, or how we follow it, where no directive speaks against them. */
    {"sbatch", "SBATCH_ARRAY_INX="},
    {"sbatch", "SBATCH_CLUSTERS="},
    {"sbatch", "SBATCH_DISTRIBUTION="},
    {"sbatch", "SBATCH_ERROR="},
    {"sbatch", "SBATCH_OVERCOMMIT="},
    {"sbatch", "SBATCH_USE_MIN_NODES="},
    {"sbatch", "SBATCH_WAIT="},
    /* These describe the job that we run in, if we do, and the new job's srun would obey them. */
    {"sbatch", "SLURM_CPUS_PER_TASK="},
    {"sbatch", "SLURM_DISTRIBUTION="},
    {"sbatch", "SLURM_HOSTFILE="},
    {"sbatch", "SLURM_MEM_PER_"},
    {"sbatch", "SLURM_NTASKS_PER_"},
    {"sbatch", "SLURM_TASK_PROLOG="},
    {"sbatch", "SLURM_TRES_PER_TASK="},
    {"sbatch", "SRUN_CPUS_PER_TASK="},
};

static bool is_dropped(const char *command, const char *entry)
{
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        if (strcmp(command, dropped[i].command) == 0 &&
            strncmp(entry, dropped[i].start, strlen(dropped[i].start)) == 0)
            return true;
    return false;
}

int batch_run(Exchange *exchange, const char *const *arguments, Error *error)
{
    Words environment = {0};
    for (char **entry = environ; *entry; entry++)
        if (!is_dropped(arguments[0], *entry))
            words_add(&environment, *entry);
    exchange->environment = environment.items ? environment.items : (char *[]){NULL};
    int status =
        words_check(&environment, error) < 0 ? -1 : exchange_run(exchange, arguments, error);
    exchange->environment = NULL;
    words_free(&environment);
    return status;
}

int batch_run_words(Exchange *exchange, Words *command, Error *error)
{
    int status =
        words_check(command, error) < 0 ? -1 : batch_run(exchange, words_list(command), error);
    words_free(command);
    return status;
}
