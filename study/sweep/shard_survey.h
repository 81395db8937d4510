/* Which shards of a sweep still have runs to make. */
#ifndef FRAGSIM_STUDY_SWEEP_SHARD_SURVEY_H
#define FRAGSIM_STUDY_SWEEP_SHARD_SURVEY_H

#include "study/sweep/study.h"

typedef struct {
    int64_t count; /* as wanted, or 0 for that of the files there, or else the usual one */
    int64_t usual, most;
    /* What it finds: */
    size_t runs, missing;
    bool *unfinished; /* by shard, from 0; the caller frees it, whether or not it fails */
} ShardSurvey;

/* It begins the folder as a shard would, and disturbs none that is running. */
int shard_survey(ShardSurvey *survey, const Study *study, const char *path, bool force,
                 Error *error);

#endif
