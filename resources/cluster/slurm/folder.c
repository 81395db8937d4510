#include "resources/cluster/slurm/folder.h"

#include "resources/cluster/slurm/site.h"

static void warn_of_gaps(const SlurmSite *site)
{
    static const char *const commands[PRINTED_KINDS] = {
        [PRINTED_SETTING] = "scontrol show config",
        [PRINTED_PARTITION] = "scontrol -a -o show partition",
        [PRINTED_QOS] = "sacctmgr -P show qos",
        [PRINTED_ASSOCIATION] = "sacctmgr -P show assoc tree"};
    Text *out = &site->cluster->warnings;
    size_t lacking = 0;
    for (size_t kind = 0; kind < PRINTED_KINDS; kind++) {
        if (!commands[kind] || site->printouts.of[kind].count)
            continue;
        if (!lacking++)
            text_format(out, "%s: defaults stand in for the missing output of ",
                        site->cluster->path);
        text_format(out, "%s'%s'", lacking > 1 ? ", " : "", commands[kind]);
    }
    text_add(out, lacking ? "\n" : "");
    if (site->ignored.count)
        text_format(out, "%s: the model ignores these settings in use: ", site->cluster->path);
    for (size_t i = 0; i < site->ignored.count; i++)
        text_format(out, "%s%s", site->ignored.spellings[i],
                    i + 1 < site->ignored.count ? "; " : "\n");
}

static int read_site(SlurmSite *site, const char *folder)
{
    Cluster *cluster = site->cluster;
    if (printouts_read(&site->printouts, folder, &cluster->files, &cluster->digest, site->error) <
        0)
        return -1;
    if (!site->printouts.of[PRINTED_NODE].count)
        return FAIL_AT(site->error, folder, 0,
                       "no file in the folder lists Slurm's nodes; save the output of "
                       "'scontrol -a -o show node' there, or give a cluster file");
    if (slurm_read_config(site) < 0 || slurm_read_qos(site) < 0 ||
        slurm_read_associations(site) < 0 || slurm_read_partitions(site) < 0 ||
        slurm_read_nodes(site) < 0)
        return -1;
    if (site->printouts.of[PRINTED_RESERVATION].count)
        slurm_ignore(site, "", span_of("reservations"), span_of(""));
    warn_of_gaps(site);
    if (site->lacks_memory || cluster->warnings.failed)
        return FAIL_MEMORY(site->error);
    return cluster_finish(cluster, site->error) < 0 ? FAIL_HERE(site->error, folder, 0) : 0;
}

int cluster_read_slurm(Cluster *cluster, const char *folder, Error *error)
{
    SlurmSite site = {cluster, .enforces_limits = true, true, true, error};
    int status = read_site(&site, folder);
    printouts_free(&site.printouts);
    names_free(&site.ignored);
    return status;
}
