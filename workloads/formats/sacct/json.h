/* One job of `sacct --json`, in the layouts of Slurm 21.08 and later. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_JSON_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_JSON_H

#include "base/io/json.h"
#include "workloads/formats/format.h"

/* Holds an id that the record has in pieces. */
typedef struct {
    char text[128];
} SacctJsonId;

/* The job's texts point into `record` and `id`. The error has no file and line. */
int sacct_json_parse(const cJSON *record, SacctJsonId *id, Record *job, Error *error);
/* After that, its hold, whose `after` points into `buffer`. */
int sacct_json_parse_hold(const cJSON *record, Text *buffer, Record *job, Error *error);

#endif
