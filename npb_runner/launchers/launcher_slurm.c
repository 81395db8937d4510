/* The launcher that calls srun, within one allocation that holds every width. */
#include "npb_runner/launchers/launcher.h"

static int survey(Site *site, Error *error)
{
    SlurmPartition nodes;
    const char *ours = slurm_enclosing_nodes();
    if ((ours ? slurm_nodes(ours, &nodes, error)
              : slurm_partition(site->settings->partition, &nodes, error)) < 0)
        return -1;
    site->bound = ours ? "this allocation" : "the partition";
    site->nodes = nodes.nodes;
    site->cores_per_node = nodes.cores_per_node;
    site->time_limit = nodes.time_limit;
    return 0;
}

static int open_nodes(Site *site, SlurmRequest request, Error *error)
{
    if ((slurm_enclosing_nodes() ? slurm_adopt(&site->allocation, error)
                                 : slurm_allocate(&site->allocation, &request, error)) < 0)
        return -1;
    if (site->allocation.hosts.count < (size_t)request.nodes)
        return FAIL(error, "Slurm gave %zu of the %d nodes", site->allocation.hosts.count,
                    request.nodes);
    words_add_all(&site->hosts, words_list(&site->allocation.hosts));
    return words_check(&site->hosts, error);
}

/* srun takes these for options, and they are left by an enclosing job's request or by the user's
 * profile. Each stands for every name that starts so. The list follows Slurm's src/srun/opt.c; what
 * says where Slurm is, or who pays, stays. */
static const char *const contrary_variables[] = {
    /* How many tasks there are, and where: */
    "SLURM_NTASKS", "SLURM_NPROCS", "SLURM_NNODES", "SLURM_JOB_NUM_NODES", "SLURM_HOSTFILE",
    "SLURM_ARBITRARY_NODELIST", "SLURM_DIST", "SLURM_SPREAD_", "SLURM_CONSOLIDATE_SEGMENTS",
    "SLURM_USE_MIN_NODES", "SRUN_SEGMENT_SIZE", "SLURM_SRUN_MULTI", "SLURM_EXTERNAL_LAUNCHER",
    /* What each gets. A step that asks for nothing has all that the job has on its nodes: */
    "SLURM_CPUS_PER_", "SRUN_CPUS_PER_TASK", "SLURM_TRES_", "SLURM_GPUS", "SLURM_MEM_PER_",
    "SLURM_THREADS_PER_CORE", "SLURM_NCORES_PER_SOCKET", "SLURM_NSOCKETS_PER_NODE", "SLURM_EXACT",
    "SLURM_EXCLUSIVE",
    /* How they are bound: */
    "SLURM_CPU_BIND", "SLURM_MEM_BIND", "SLURM_HINT",
    /* Where their output goes, which we must read as it was printed: */
    "SLURM_LABELIO", "SLURM_STDINMODE", "SLURM_STDOUTMODE", "SLURM_STDERRMODE", "SRUN_INPUT",
    "SRUN_OUTPUT", "SRUN_ERROR",
    /* Where they start, and what ends them: */
    "SLURM_REMOTE_CWD", "SLURM_WORKING_DIR", "SLURM_BCAST", "SLURM_WAIT", "SLURM_TIMELIMIT", NULL};

/* srun's own distributions are not even: 4 ranks on 2 nodes may go 3 and 1. */
static void add_words(const Site *site, int32_t ranks, const char *hostfile, Words *command,
                      Words *environment)
{
    WORDS_ADD(command, "srun", "--distribution=arbitrary", "--cpu-bind=none",
              site->mpi->srun_option, "--kill-on-bad-exit", "--overlap", "--export=ALL");
    words_format(command, "--ntasks=%d", ranks);
    words_format(command, "--jobid=%s", *site->allocation.job ? site->allocation.job : "JOB");
    words_add_all(environment, contrary_variables);
    site->mpi->add_environment(environment);
    words_format(environment, "SLURM_HOSTFILE=%s", hostfile);
}

const Launcher launcher_slurm = {"slurm", false, survey, open_nodes, add_words};
