/* The metrics of a whole node, from /proc and /sys. */
#ifndef FRAGSIM_MONITOR_NODE_READER_H
#define FRAGSIM_MONITOR_NODE_READER_H

#include "monitor/sampling.h"

enum {
    NODE_USER,
    NODE_SYSTEM,
    NODE_IDLE,
    NODE_MEMORY,
    NODE_NETWORK,
    NODE_INFINIBAND,
    NODE_FREQUENCY,
    NODE_TEMPERATURE,
    NODE_POWER,
    NODE_METRICS
};

typedef struct NodeReader NodeReader;

/* NULL when memory ran out. */
NodeReader *node_reader_create(const char *root);
void node_reader_destroy(NodeReader *reader);

/* The reason for an absence lasts as long as the reader. A NULL reader gives no reasons. */
SampleMetric node_reader_metric(const NodeReader *reader, size_t index);
/* Fills NODE_METRICS values for the `seconds` since the last call. Frequency and temperature are
 * read at the first call and then at most twice a second, and are NAN between. */
void node_reader_take(NodeReader *reader, double seconds, double *values);

#endif
