#include "jobs/script/launch.h"

#include <stdio.h>
#include <string.h>

#include "base/os/process.h"
#include "batch/slurm_jobs.h"
#include "jobs/classes/shell_code.h"
#include "npb_runner/launchers/rank_call.h"

static void warn_once(Plan *plan, const char *line)
{
    if (!strstr(text_string(&plan->warnings), line))
        text_add(&plan->warnings, line);
}

/* The program that bound the ranks when they were measured binds each task from srun's prolog. */
static void add_binding(Text *out, Plan *plan, const Run *run)
{
    Path binder;
    char threads[32] = "";
    if (!process_find_companion(RANK_PROGRAM, &binder) || !is_plain(run->placement)) {
        warn_once(plan, "ranks are not bound to cores as they were measured, since " RANK_PROGRAM
                        " was not built or the placement is not one of calibrate's\n");
        return;
    }
    text_add(out, "    local -x SLURM_TASK_PROLOG=$record.bind FRAGSIM_BINDER=");
    add_shell_word(out, binder.text);
    if (run->threads > 1)
        snprintf(threads, sizeof threads, " threads=%lld", (long long)run->threads);
    text_format(
        out,
        "\n    printf '%%s\\n' '#!/bin/sh' 'unset LD_PRELOAD' '\"$FRAGSIM_BINDER\" slurm=1 "
        "placement=%s%s ranks=$FRAGSIM_NP nodes=$FRAGSIM_NODES bind=$SLURM_TASK_PID 2>&1 | sed "
        "\"s/^/print not bound: /\"' >\"$record.bind\"\n    chmod +x \"$record.bind\"\n",
        run->placement, threads);
}

/* Open MPI 4 and 5 each read one of the two names. The user's own value stays, and an option of
 * mpirun outranks both. */
static void add_open_mpi_default(Text *out, const char *in_4, const char *in_5, const char *value)
{
    text_format(out, "    local -x %s=${%s-%s}\n    local -x %s=${%s-%s}\n", in_4, in_4, value,
                in_5, in_5, value);
}

/* Open MPI takes from a machine file only how many ranks each node gets, and fills the nodes in
 * turn. It also binds from a node's first core on, whoever else has that, and may give all of a
 * rank's threads one core. */
static void add_open_mpi_defaults(Text *out, const Plan *plan, const Run *run)
{
    if (run_is_cyclic(run))
        add_open_mpi_default(out, "OMPI_MCA_rmaps_base_mapping_policy",
                             "PRTE_MCA_rmaps_default_mapping_policy", "node");
    if (!plan_is_exclusive(plan, run) || run->threads > 1)
        add_open_mpi_default(out, "OMPI_MCA_hwloc_base_binding_policy",
                             "PRTE_MCA_hwloc_default_binding_policy", "none");
}

/* mpirun starts its daemons through srun, and they must not be distributed like ranks. */
static void add_placement(Text *out, Plan *plan, const Run *run, const char *code)
{
    bool calls_srun = code_has_word(code, "srun");
    if (plan->system == &batch_slurm && !plan->class->multithreaded)
        text_add(out, calls_srun
                          ? "    local -x SLURM_HOSTFILE=$FRAGSIM_MF SLURM_DISTRIBUTION=arbitrary\n"
                          : "    local -x SLURM_TASKS_PER_NODE=$tasks_per_node\n");
    if (!calls_srun && !plan->class->multithreaded)
        add_open_mpi_defaults(out, plan, run);
    if (!run->placement)
        return;
    /* The measured cores are counted from a node's first, and would be every sharing job's. */
    if (!plan_is_exclusive(plan, run))
        warn_once(plan, "a job that shares its node is bound by the batch system, not as it was "
                        "measured; 'exclusive: true' gives it the node\n");
    else if (calls_srun)
        add_binding(out, plan, run);
    else
        warn_once(plan, "only a command that calls srun has its ranks bound to cores as they were "
                        "measured\n");
}

/* LD_PRELOAD cannot hold a path with a blank, so such a library is found along another list. */
static int add_timer(Text *out, const Plan *plan, Error *error)
{
    Path timer;
    Path folder;
    if (!process_find_companion(TIMER_LIBRARY, &timer))
        return FAIL_AT(error, plan->file->path, class_line(plan->file, plan->class, "time_mpi"),
                       "time_mpi needs " TIMER_LIBRARY " beside fragsim; make builds it");
    text_add(out, "    mkdir -p \"$record.times\"\n"
                  "    local -x " TIMER_VARIABLE "=$record.times/ LD_PRELOAD=");
    add_shell_word(out, strchr(timer.text, ' ') ? TIMER_LIBRARY : timer.text);
    text_add(out, "${LD_PRELOAD:+:$LD_PRELOAD}\n");
    if (!strchr(timer.text, ' '))
        return 0;
    if (path_beside(&folder, timer.text, "", error) < 0)
        return -1;
    text_add(out, "    local -x LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}");
    add_shell_word(out, folder.text);
    text_add_char(out, '\n');
    return 0;
}

int script_add_environment(Text *out, Plan *plan, const Run *run, const char *code, Error *error)
{
    add_placement(out, plan, run, code);
    return plan->class->time_mpi ? add_timer(out, plan, error) : 0;
}
