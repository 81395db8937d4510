/* Makes a cluster from a folder of Slurm's printouts. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_SLURM_FOLDER_H
#define FRAGSIM_RESOURCES_CLUSTER_SLURM_FOLDER_H

#include "resources/cluster/cluster.h"

/* The cluster has been through cluster_init. */
int cluster_read_slurm(Cluster *cluster, const char *folder, Error *error);

#endif
