/* From the options of one replay to its inputs and its machine, alike for `fragsim run` and for the
 * library. */
#ifndef FRAGSIM_STUDY_REPLAY_RUN_SETTINGS_H
#define FRAGSIM_STUDY_REPLAY_RUN_SETTINGS_H

#include "study/replay/sources.h"

typedef struct {
    ReplaySettings replay;
    SourceSettings sources;
    const char *explain;
    bool compare_recorded, fairness, picks_policy;
    bool is_given[REPLAY_OPTION_COUNT];
} RunSettings;

/* Those beside the replay's and the sources'. */
extern const Option run_options[];

/* The steps, in their order. The first takes the very `name` of an Option. */
void run_note_given(RunSettings *settings, const char *name);
/* What a fitted folder, which may be NULL, says of the options that were not given. */
void run_take_fitted(RunSettings *settings, const Fitted *fitted);
int run_check_options(const RunSettings *settings, Error *error);
/* As sources_read, with the files that the replay's options name. */
int run_read(RunSettings *settings, Sources *sources, bool digests, Error *error);
int run_check_workload(const RunSettings *settings, const Workload *workload, Error *error);
/* It also settles the policy and the cores per node. */
int run_find_machine(RunSettings *settings, const Sources *sources, Machine *machine, Error *error);

/* For surprises_of_reading. */
static inline int64_t run_node_size_as_read(const RunSettings *settings)
{
    const ReplaySettings *replay = &settings->replay;
    return replay->cluster || replay->sharing ? 1 : replay->cores_per_node;
}

#endif
