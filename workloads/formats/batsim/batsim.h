/* The jobs of one Batsim workload. They get their run times at its end, since the profiles usually
 * follow them. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_BATSIM_BATSIM_H
#define FRAGSIM_WORKLOADS_FORMATS_BATSIM_BATSIM_H

#include "workloads/formats/batsim/profiles.h"
#include "workloads/formats/format.h"

/* Start from {reading}. */
typedef struct {
    const Reading *reading;
    BatsimProfiles profiles;
    uint32_t *uses; /* the profile of each of the workload's last `count` jobs */
    size_t count, capacity;
} Batsim;

void batsim_free(Batsim *batsim);

/* The texts point into `record`. The error has no file and line. */
int batsim_parse_job(const cJSON *record, Record *job, Span *profile, Error *error);
int batsim_add_job(Batsim *batsim, const Record *job, Span profile, Error *error);
int batsim_finish(Batsim *batsim, Error *error);

#endif
