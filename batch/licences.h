/* The licences that a job asks for, and the nodes that have the node-locked ones. */
#ifndef FRAGSIM_BATCH_LICENCES_H
#define FRAGSIM_BATCH_LICENCES_H

#include "base/options/option.h"

typedef struct {
    const char *name;
    int64_t count;
    bool is_node_locked; /* then the job takes `count` on each of its nodes */
} LicenceRequest;

/* How many of some licences each kind of node has. Set `names`, and the rest to zero. */
typedef struct {
    StringList names;
    int64_t *rows; /* for each kind: its number of nodes, and then one node's count of each name */
    size_t size, capacity;
} LicenceCensus;

/* Gives the counts of a new kind, all 0, to be filled in; NULL when memory ran out. */
int64_t *census_add_kind(LicenceCensus *census, int64_t nodes);
/* The nodes that have enough of each node-locked licence among the requests. */
int64_t census_nodes_with(const LicenceCensus *census, const LicenceRequest *requests,
                          size_t count);

#endif
