/* A study file: a workload, and a grid of replays to run it under. */
#ifndef FRAGSIM_STUDY_SWEEP_STUDY_H
#define FRAGSIM_STUDY_SWEEP_STUDY_H

#include "base/words.h"
#include "study/replay/sources.h"
#include "study/sweep/block.h"
#include "workloads/models/generator.h"

enum { MOST_BLOCKS = 32 };

typedef struct {
    int64_t repeats;
    int64_t metric;
    Time window; /* 0 for none */
} StudySettings;

typedef struct {
    const char *path;
    Digest digest;
    YamlTree *tree;
    Words owned; /* strings made while reading */
    StudySettings settings;
    SourceSettings source_settings;
    Block blocks[MOST_BLOCKS]; /* the study's own, and those of `also` */
    size_t block_count;
    Block baseline; /* what turns a cell into the one that it is compared with */
    bool names_baseline;
    Sources sources;
    Generator generator; /* without a model if the workload is a log */
} Study;

/* Reads the file and all that it names. Call study_free whether or not it fails. */
int study_read(Study *study, const char *path, Error *error);
void study_free(Study *study);
bool study_is_batch(const Study *study);
cJSON *study_manifest(const Study *study);
/* True if some cell has a mode that fragments. */
bool study_fragments(const Study *study);

#endif
