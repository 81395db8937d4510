/* What a user must be warned of. Each adds lines. */
#ifndef FRAGSIM_STUDY_REPLAY_SURPRISES_H
#define FRAGSIM_STUDY_REPLAY_SURPRISES_H

#include "study/replay/pair.h"
#include "study/replay/sources.h"

void surprises_of_bad_lines(Text *lines, const Workload *workload);
/* Those too, and more. `cores_per_node` is 0 if the user gave none. */
void surprises_of_reading(Text *lines, const Workload *workload, int64_t cores_per_node);

typedef struct {
    bool curves, pairs, cluster;
} SourceUses;

/* What the inputs hold that a replay cannot use. */
void surprises_of_unused(Text *lines, const Sources *sources, SourceUses uses);

/* That too, and the jobs that were rejected, killed or given up. `settings` are as they were given.
 */
void surprises_of_replay(Text *lines, const Pair *pair, const ReplaySettings *settings,
                         const Sources *sources);
/* A share or a mode that had no effect. */
void surprises_of_fragmenting(Text *lines, const Pair *pair, const ReplaySettings *settings,
                              const Sources *sources);
/* For when no setting names a plug-in, so that the result is that of the built-in rules. */
void surprises_of_unchosen_plugins(Text *lines, const Plugins *plugins, bool is_for_study);

#endif
