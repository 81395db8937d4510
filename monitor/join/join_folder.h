/* What a join adds to the folder of `stats`. */
#ifndef FRAGSIM_MONITOR_JOIN_JOIN_FOLDER_H
#define FRAGSIM_MONITOR_JOIN_JOIN_FOLDER_H

#include "base/folders/folder.h"
#include "monitor/join/calibration_plan.h"
#include "monitor/join/name_rules.h"

#define JOINED_MAP_FILE "app_map.csv"

/* Adds jobs.csv, names.csv, plan.csv, join.csv, the plan's files and, if it has a rule, the map. */
int join_fill_folder(Folder *folder, const JobPrograms *programs, const NameRules *rules,
                     const CalibrationPlan *plan, Error *error);

#endif
