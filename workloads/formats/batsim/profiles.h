/* The profiles of a Batsim workload, as far as they tell a job's run time. Jobs and sequences may
 * name a profile before it is defined. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_BATSIM_PROFILES_H
#define FRAGSIM_WORKLOADS_FORMATS_BATSIM_PROFILES_H

#include "base/io/json.h"
#include "base/names.h"

typedef struct BatsimProfile BatsimProfile;

/* Start from {0}. */
typedef struct {
    Names keys;
    Text key;             /* room to make one in */
    BatsimProfile *items; /* beside `keys` */
    size_t capacity;
    uint32_t *parts; /* of all the sequences */
    size_t part_count, part_capacity;
} BatsimProfiles;

void batsim_profiles_free(BatsimProfiles *profiles);

/* The number of a profile that is named on this line; NAME_NONE when memory ran out. */
uint32_t batsim_profiles_number(BatsimProfiles *profiles, Span name, size_t line);
/* The error has no file and line. */
int batsim_profiles_define(BatsimProfiles *profiles, Span name, const cJSON *definition,
                           size_t line, Error *error);
/* Once all are defined. TIME_NONE if the time depends on Batsim's platform. */
int batsim_profiles_time(BatsimProfiles *profiles, uint32_t number, const char *file, Time *time,
                         Error *error);

#endif
