/* What each app really gained, and whether to go on widening it. */
#ifndef FRAGSIM_DEPLOY_AUDIT_AUDIT_H
#define FRAGSIM_DEPLOY_AUDIT_AUDIT_H

#include "deploy/audit/effect.h"
#include "deploy/audit/experiment.h"
#include "profiles/widths.h"

typedef enum {
    KEEP_GAINS,
    DROP_NO_GAIN,
    DROP_FAILURES,
    DROP_LIMITS,
    WATCH_UNSURE,
    WATCH_FAILURES, /* it gains, but may do harm */
    WATCH_LIMITS,
    WATCH_TOO_FEW,
    WATCH_CUT,  /* the limits hide the times */
    WATCH_LOAD, /* the gain may be that of a quiet machine, and not of the width */
    WATCH_NOT_WIDENED
} AuditFinding;

/* Counts are of jobs, in which each task of an array is one. */
typedef struct {
    int64_t jobs, endings[ENDING_COUNT];
    double core_hours;
} Arm;

/* Of an app, or of its jobs of one size on one width. */
typedef struct {
    uint32_t app;
    int64_t ranks, threads, base_nodes, nodes; /* 0 for an app */
    JobCurve curve;                            /* of a width, if the profile has one */
    Arm widened, control;
    int64_t ranged;  /* of the widened: those whose width followed the load */
    int64_t narrow;  /* of the widened: those that asked for a range and got no extra node */
    int64_t changed; /* drawn, but not compared: resized, or given another limit */
    int64_t shadowed, left_alone;
    Effect effect;
    Effect drawn;    /* with the narrow ones too */
    double promised; /* as in the effect, or else the geometric mean over the jobs */
    double failure_p, limit_p;
    bool is_mostly_cut;
    AuditFinding finding;
} AuditRow;

/* Start from {0}. */
typedef struct {
    const Experiment *experiment;
    const Profile *profile; /* or NULL */
    double least_speedup;   /* that is worth the extra nodes */
    AuditRow *apps;         /* by name */
    AuditRow *widths;       /* by app, size and width */
    size_t app_count, width_count, width_capacity;
} Audit;

/* Set the first three members first; the experiment has its blocks. Call audit_release in any case.
 */
int audit_perform(Audit *audit, Error *error);
void audit_release(Audit *audit);

/* "keep", "drop" or "watch" */
const char *finding_verdict(AuditFinding finding);
const char *finding_reason(AuditFinding finding);

#endif
