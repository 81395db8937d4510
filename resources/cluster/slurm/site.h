/* A site on its way from Slurm's printouts into a cluster. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_SLURM_SITE_H
#define FRAGSIM_RESOURCES_CLUSTER_SLURM_SITE_H

#include "resources/cluster/slurm/printouts.h"

/* What the steps share. */
typedef struct {
    Cluster *cluster;
    Printouts printouts;
    Names ignored;     /* the settings in use that the model lacks */
    bool lacks_memory; /* for one of those */
    /* As the configuration says; each is true without it: */
    bool enforces_limits, shares_cores, counts_memory;
    Error *error;
} SlurmSite;

/* The steps, in their order. */
int slurm_read_config(SlurmSite *site);
int slurm_read_qos(SlurmSite *site);
int slurm_read_associations(SlurmSite *site);
int slurm_read_partitions(SlurmSite *site);
int slurm_read_nodes(SlurmSite *site);

#define FAIL_IN_PRINTED(site, record) FAIL_HERE((site)->error, (record)->file, (record)->line)

/* Lists "KEY=VALUE", or with no value "KEY", after the owner's kind if there is one. */
void slurm_ignore(SlurmSite *site, const char *owner, Span key, Span value);
/* The same for a record's value, unless it is empty or among the `usual`, which have commas. */
void slurm_ignore_unless(SlurmSite *site, const char *owner, const Printed *record, const char *key,
                         const char *usual);
bool slurm_list_has(Span list, const char *item);

/* Each leaves the value as it is if the record has none, or says UNLIMITED. */
int slurm_read_number(SlurmSite *site, const Printed *record, const char *key, int64_t *number);
int slurm_read_time(SlurmSite *site, const Printed *record, const char *key, Time *time);

#endif
