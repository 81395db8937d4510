#ifndef FRAGSIM_STUDY_REPLAY_GANTT_H
#define FRAGSIM_STUDY_REPLAY_GANTT_H

#include "base/folders/folder.h"
#include "sim/node_ids.h"

/* Adds gantt.csv, a box for each piece of each job. A schedule with too many to see also gets
 * occupancy.csv, the whole of it in bins, and its gantt.csv shows only a stretch from the middle.
 */
int gantt_write(Folder *folder, const Schedule *schedule, const NodeIds *ids, Error *error);

#endif
