/* The table from which the Gantt chart of half nodes is drawn. */
#ifndef FRAGSIM_STUDY_REPLAY_HALVES_CHART_H
#define FRAGSIM_STUDY_REPLAY_HALVES_CHART_H

#include "base/folders/folder.h"
#include "study/replay/replay.h"

/* Adds halves.csv, for a co-scheduled replay that kept its nodes. */
int halves_chart_write(Folder *folder, const Replay *replay, Error *error);

#endif
