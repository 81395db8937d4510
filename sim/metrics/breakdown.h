/* A replay's results by partition, by account and by user. */
#ifndef FRAGSIM_SIM_METRICS_BREAKDOWN_H
#define FRAGSIM_SIM_METRICS_BREAKDOWN_H

#include "base/field.h"
#include "sim/metrics/machine_use.h"

typedef enum { BY_PARTITION, BY_ACCOUNT, BY_USER, BREAKDOWN_KINDS } BreakdownKind;

const char *breakdown_kind_name(BreakdownKind kind);
/* A job's partition, account or user; "" if the workload does not say. */
const char *breakdown_name_of(const Schedule *schedule, size_t request, BreakdownKind kind);

typedef struct {
    const char *name;
    int64_t jobs;
    Time mean_wait, mean_turnaround;
    double charged_core_hours, energy_kwh;
    Wide wait, turnaround, charged; /* the exact sums behind those */
} Subtotal;

extern const Field subtotal_fields[];

/* In the order of their first jobs. A job with no name is in none. */
typedef struct {
    Names names;
    Subtotal *items; /* beside the names */
    size_t capacity;
} Subtotals;

/* Start from {0}. */
typedef struct {
    Subtotals by[BREAKDOWN_KINDS];
} Breakdown;

/* `job_kwh` is by request, or NULL if the energy is unknown. Call breakdown_free whether or not it
 * fails. */
int breakdown_compute(Breakdown *breakdown, const Schedule *schedule, const SiteRecord *record,
                      const double *job_kwh, Error *error);
void breakdown_free(Breakdown *breakdown);

#endif
