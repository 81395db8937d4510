/* A mix: jobs drawn from a profile's curves, as in the original study, or from a pair table's
 * cases. */
#ifndef FRAGSIM_WORKLOADS_MODELS_MIX_H
#define FRAGSIM_WORKLOADS_MODELS_MIX_H

#include "profiles/pair_table.h"
#include "profiles/profile.h"
#include "workloads/workload.h"

typedef struct {
    int64_t jobs;
    Time mean_gap;       /* of Poisson arrivals; 0 submits every job at time 0 */
    StringList weights;  /* APP=W or APP:RANKS=W, several to an item if commas part them */
    int64_t max_ranks;   /* 0 for any */
    double limit_factor; /* of a job's run time, for its estimate */
} MixSettings;

/* What a mix is drawn from. */
typedef struct {
    const Profile *profile;
    const PairTable *pairs; /* in place of the profile, if it has cases; may be NULL */
} MixSource;

extern const Option mix_options[];

typedef struct Mix Mix;

/* The source must outlive the mix. */
Mix *mix_create(const MixSettings *settings, MixSource source, Error *error);
void mix_destroy(Mix *mix);

/* The P of the curves that can be drawn, or 0 if they differ or do not say. */
int32_t mix_cores_per_node(const Mix *mix);
/* Fills an empty workload; threads may share a mix. Call workload_free whether or not it fails. */
int mix_draw(const Mix *mix, int64_t seed, Workload *workload, Error *error);

#endif
