/* The widths that a profile allows a job, and its speed-up at each. */
#ifndef FRAGSIM_PROFILES_WIDTHS_H
#define FRAGSIM_PROFILES_WIDTHS_H

#include "profiles/profile.h"

/* A curve as it applies to one job. */
typedef struct {
    const Curve *curve;
    bool measured; /* the job matches it, and may take only its widths; else it is transferred */
    int32_t base_nodes; /* the job's N */
    int32_t most_nodes; /* the last measured K_f, and no more nodes than ranks */
} JobCurve;

typedef struct {
    int32_t nodes;
    double speedup;
} Width;

/* Whether the first rank count is nearer to the wanted one than the second is, by their ratios. */
bool ranks_are_nearer(int32_t a, int32_t b, int32_t wanted);

/* The curve for a job of one of the profile's apps. Its `curve` is NULL if none has the job's
 * threads, or those do not fit on a node. */
JobCurve job_curve(const Profile *profile, uint32_t app, Ranks ranks, int32_t cores_per_node);
/* K_s on N to most_nodes nodes: linear in K_f between the measured points. */
double job_curve_speedup(const JobCurve *curve, int32_t nodes);
/* The most nodes whose K_f does not pass that of one of the curve's measured points. */
int64_t job_curve_point(const JobCurve *curve, size_t point);

#endif
