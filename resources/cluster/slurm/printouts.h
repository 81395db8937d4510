/* The records in a folder of what scontrol and sacctmgr print, each known by its content. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_SLURM_PRINTOUTS_H
#define FRAGSIM_RESOURCES_CLUSTER_SLURM_PRINTOUTS_H

#include "resources/cluster/cluster.h"

typedef enum {
    PRINTED_SETTING, /* a line of the configuration, `Key = value` */
    PRINTED_NODE,    /* these three are `Key=value ...`, on one line or several */
    PRINTED_PARTITION,
    PRINTED_RESERVATION,
    PRINTED_QOS, /* these two are rows under a header, parted by | */
    PRINTED_ASSOCIATION,
    PRINTED_KINDS
} PrintedKind;

typedef struct {
    const char *file;
    size_t line;
    Span text, header; /* only a row has a header */
} Printed;

typedef struct {
    Printed *items;
    size_t count, capacity;
} PrintedList;

/* Start from {0}. */
typedef struct {
    PrintedList of[PRINTED_KINDS];
    Words paths, texts; /* what the records point into */
} Printouts;

/* Adds to `files` those that hold records, and digests them. Others are passed over. */
int printouts_read(Printouts *printouts, const char *folder, Words *files, Digest *digest,
                   Error *error);
void printouts_free(Printouts *printouts);

/* A value by its key or heading, untrimmed; empty if there is none, or Slurm's word for none. */
Span printed_value(const Printed *record, const char *key);
/* A setting's line, or NULL. */
const Printed *printouts_setting(const Printouts *printouts, const char *key);

#endif
