#include "npb_runner/launchers/site.h"

#include "base/os/process.h"

static const Launcher *const launchers[LAUNCHER_CHOICES] = {[LAUNCHER_LOCAL] = &launcher_local,
                                                            [LAUNCHER_MPIRUN] = &launcher_mpirun,
                                                            [LAUNCHER_SLURM] = &launcher_slurm};

static const Launcher *launcher_for(const CalibrationSettings *settings)
{
    if (settings->launcher)
        return launchers[settings->launcher];
    if (settings->hostfile)
        return &launcher_mpirun;
    return settings->partition || slurm_enclosing_nodes() ? &launcher_slurm : &launcher_local;
}

int site_check_settings(const CalibrationSettings *settings, Error *error)
{
    const Launcher *launcher = launcher_for(settings);
    bool asks_slurm = settings->partition || settings->account || settings->allocation_time;
    if ((launcher == &launcher_mpirun) != (settings->hostfile != NULL))
        return FAIL(error, "--launcher mpirun and --hostfile FILE belong together");
    if (asks_slurm && launcher != &launcher_slurm)
        return FAIL(error,
                    "--partition, --account and --allocation-time belong with --launcher slurm");
    return 0;
}

static int find_mpi(Site *site, Error *error)
{
    Path unused;
    const char *named = site->settings->mpirun;
    if (named && !process_find(named, &unused))
        return FAIL(error, "--mpirun is '%s', but expected the name of a program on PATH",
                    span_excerpt(span_of(named)).text);
    site->mpirun = named ? named : "mpirun";
    site->mpi = mpi_family_of(site->mpirun);
    return 0;
}

int site_survey(Site *site, const CalibrationSettings *settings, Error *error)
{
    *site =
        (Site){.settings = settings, .launcher = launcher_for(settings), .time_limit = TIME_NEVER};
    if (find_mpi(site, error) < 0 || site->launcher->survey(site, error) < 0)
        return -1;
    if (settings->cores_per_node)
        site->cores_per_node = settings->cores_per_node;
    if (site->cores_per_node || site->launcher->emulates)
        return 0;
    return FAIL(error,
                "%s does not give one number of cores for all its nodes; add --cores-per-node",
                site->bound);
}

void site_add_hosts(const Site *site, Layout layout, Text *lines)
{
    if (site->launcher == &launcher_slurm)
        layout_add_host_of_each_rank(lines, &site->hosts, layout);
    else if (site->hosts.count)
        site->mpi->add_hosts(lines, &site->hosts, layout);
}

SlurmRequest site_request(const Site *site, int32_t nodes, Time longest)
{
    const CalibrationSettings *settings = site->settings;
    return (SlurmRequest){settings->partition, settings->account, nodes,
                          settings->allocation_time ? settings->allocation_time
                                                    : MIN(longest, site->time_limit)};
}

int site_check(const Site *site, Error *error)
{
    if (!*site->allocation.job || slurm_is_running(&site->allocation))
        return 0;
    return FAIL(error, "Slurm's job %s has ended, perhaps at its time limit", site->allocation.job);
}

void site_close(Site *site)
{
    slurm_release(&site->allocation);
    words_free(&site->hosts);
}
