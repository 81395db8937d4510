/* A replay beside the same one without fragmentation: what `run` reports, and what a sweep shows
 * as its example. */
#ifndef FRAGSIM_STUDY_REPLAY_PAIR_H
#define FRAGSIM_STUDY_REPLAY_PAIR_H

#include "analysis/recorded.h"
#include "base/folders/folder.h"
#include "sim/node_ids.h"
#include "study/replay/what_if.h"

/* Start from {0}. */
typedef struct {
    Machine machine;
    bool is_batch; /* all its jobs are submitted at once, so the makespan is what counts */
    Replay replay;
    Replay off;             /* only if `replay` fragments */
    bool is_alone;          /* it has no `off` all the same */
    bool compares_recorded; /* set this beforehand; it is the replay without fragmentation */
    RecordedWaits recorded;
    bool stands_for_log; /* that replay should have the log's waits, so its folder gets match.csv */
    const Fitted *fitted; /* set this beforehand too, if the workload is such a folder */
    WhatIf what_if;
    Text rejections; /* the replay's */
    /* With KEEP_SCHEDULES, the first for equal nodes and the others for a site: */
    NodeIds node_ids;
    AttemptSchedule attempts, off_attempts;
    Text explanation; /* lines, if the inputs asked for one */
} Pair;

/* What a pair keeps beyond its metrics. The last is the second without pair_find_nodes. */
typedef enum { KEEP_METRICS, KEEP_SCHEDULES, KEEP_FOR_LATER } Keep;

/* Call pair_free whether or not it fails. */
int pair_run(Pair *pair, ReplayInputs inputs, ReplaySettings settings, Machine machine, Keep keep,
             Error *error);
/* In place of that, for a `replay` that the caller has stepped through. It is kept for later. */
int pair_take_alone(Pair *pair, ReplayInputs inputs, Machine machine, Error *error);
int pair_find_nodes(Pair *pair, ReplayInputs inputs, Error *error);
void pair_free(Pair *pair);
/* NULL if the replay does not fragment. */
const Replay *pair_off(const Pair *pair);

/* The summary, with `off` as a second column, a member, or a second row. */
void pair_add_table(Text *out, const Pair *pair);
/* In a paragraph of its own. */
void pair_add_fairness(Text *out, const Pair *pair);
cJSON *pair_json(const Pair *pair);
void pair_add_csv(Text *out, const Pair *pair);

/* what_if.csv, for a fitted folder. */
void pair_add_what_if(Text *out, const Pair *pair);

/* match.csv, for the replay without fragmentation. */
void pair_add_match(Text *out, const Pair *pair);

/* The rows of indicators.csv; the inputs must have asked for them. */
void pair_add_indicators(Text *out, const Pair *pair);

/* Each stay of a job on the machine, and its nodes. */
const Schedule *pair_stays(const Pair *pair);
const NodeIds *pair_node_ids(const Pair *pair);

/* Adds the tables from which the Gantt chart, the load and the queue are drawn. */
int pair_write_pictures(const Pair *pair, Folder *folder, Error *error);

#endif
