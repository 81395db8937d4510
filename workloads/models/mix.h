/* A mix: jobs drawn from a profile's curves, as in the original study. */
#ifndef FRAGSIM_WORKLOADS_MODELS_MIX_H
#define FRAGSIM_WORKLOADS_MODELS_MIX_H

#include "profiles/profile.h"
#include "workloads/workload.h"

typedef struct {
    int64_t jobs;
    Time mean_gap;      /* of Poisson arrivals; 0 submits every job at time 0 */
    StringList weights; /* APP=W or APP:RANKS=W, several to an item if commas part them */
} MixSettings;

extern const Option mix_options[];

typedef struct Mix Mix;

/* The profile must outlive the mix. */
Mix *mix_create(const MixSettings *settings, const Profile *profile, Error *error);
void mix_destroy(Mix *mix);

/* The P of the curves that can be drawn, or 0 if they differ. */
int32_t mix_cores_per_node(const Mix *mix);
/* Fills an empty workload; threads may share a mix. Call workload_free whether or not it fails. */
int mix_draw(const Mix *mix, int64_t seed, Workload *workload, Error *error);

#endif
