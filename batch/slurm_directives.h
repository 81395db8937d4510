/* The #SBATCH lines of a script. */
#ifndef FRAGSIM_BATCH_SLURM_DIRECTIVES_H
#define FRAGSIM_BATCH_SLURM_DIRECTIVES_H

#include "batch/system.h"

/* Before the tag, in a job's comment. */
#define SLURM_TAG_PREFIX "fragsim:"

void slurm_add_directives(Text *script, const BatchRequest *request);

/* Adds a script's directives as arguments of sbatch. SBATCH_ variables outrank a directive but not
 * an argument, so they then decide only what the script leaves open. */
void slurm_repeat_directives(Words *command, Span script);

/* What sbatch will take for a target: a further directive's value, else the target's own, else the
 * variable's. Each is "" if Slurm's default holds. */
typedef struct {
    char partition[256], account[256], qos[256];
} SlurmTarget;

SlurmTarget slurm_resolve(const BatchTarget *target);

#endif
