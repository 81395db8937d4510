/* The result folder of a single replay. */
#ifndef FRAGSIM_STUDY_REPLAY_RUN_FOLDER_H
#define FRAGSIM_STUDY_REPLAY_RUN_FOLDER_H

#include "study/replay/schedule_csv.h"
#include "study/replay/sources.h"

/* What the schedule and the report call the workload. */
Excerpt workload_name(const SourceSettings *settings);

cJSON *run_manifest(const Sources *sources, const SourceSettings *source_settings,
                    ReplaySettings settings, Machine machine);
/* Writes the tables and commits the folder. */
int run_fill_folder(Folder *folder, const Pair *pair, const Sources *sources, const char *name,
                    Error *error);

#endif
