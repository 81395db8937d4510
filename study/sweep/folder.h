/* Runs a sweep into its result folder. */
#ifndef FRAGSIM_STUDY_SWEEP_FOLDER_H
#define FRAGSIM_STUDY_SWEEP_FOLDER_H

#include "base/folders/folder.h"
#include "study/sweep/recommend.h"
#include "study/sweep/what_if.h"

/* The cells name files with the study's strings, so the study must outlive it. */
typedef struct {
    Folder *folder; /* held, so that no other study replaces it before its answer is read */
    Cell *cells;
    WhatIf *what_ifs;  /* beside the cells, if the workload is a fitted folder */
    size_t cell_count; /* 0 for a shard */
    Conclusion conclusion;
    SweepCount count;
    const char *why_unfragmented; /* set if it should have fragmented jobs and could not */
} SweepResult;

void sweep_result_free(SweepResult *result);

/* Free the result whether or not it fails. */
int sweep_into_folder(const Study *study, const SweepOptions *options, const char *path, bool force,
                      SweepResult *result, Error *error);
/* Its first step: it makes the folder this study's. The fingerprint is for run_store_open. */
Folder *sweep_open_folder(const Study *study, const char *path, bool force, uint32_t *fingerprint,
                          Error *error);

#endif
