/* What a study holds once its file is read. */
#ifndef FRAGSIM_STUDY_SWEEP_CONTENTS_H
#define FRAGSIM_STUDY_SWEEP_CONTENTS_H

#include "base/words.h"
#include "study/replay/sources.h"
#include "study/sweep/block.h"
#include "workloads/models/generator.h"

enum { MOST_BLOCKS = 32 };
enum { WINDOWS_WARM, WINDOWS_COLD };
enum { RESAMPLE_NONE, RESAMPLE_USERS };

typedef struct {
    int64_t repeats;
    int64_t metric;
    Time window; /* 0 for none */
    int64_t window_method, resample;
} StudySettings;

typedef struct {
    const char *path;
    Digest digest;
    YamlTree *tree;
    Words owned;    /* strings made while reading */
    Names formulas; /* each once, so that equal settings have equal bytes */
    StudySettings settings;
    double tolerance; /* of the checks; no run depends on it */
    SourceSettings source_settings;
    Block blocks[MOST_BLOCKS]; /* the study's own, and those of `also` */
    size_t block_count;
    Block baseline; /* what turns a cell into the one that it is compared with */
    bool names_baseline;
    Sources sources;
    Generator generator; /* without a model if the workload is a log */
} Study;

#endif
