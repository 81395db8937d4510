/* A machine's operating indicators over a period. docs/indicators.md defines each key. */
#ifndef FRAGSIM_ANALYSIS_INDICATORS_H
#define FRAGSIM_ANALYSIS_INDICATORS_H

#include "base/field.h"
#include "resources/events/downtime.h"

enum { SPECTRUM_BINS = 9 };

typedef struct {
    Time from, to;
    int64_t cores, failures;
    double availability, down[DOWNTIME_KINDS];
    double load, idle, compute_load, overhead_load, overhead_coverage;
    double peak_tflops, tflops_load, hybrid_load, tensor_peak_tflops;
    double mean_job_size, size_spectrum[SPECTRUM_BINS];
    double reliability, unproductive_loss;
    double lost_work, checkpoint_time;    /* only a simulation knows them */
    double core_hours, useful_core_hours; /* the second is less the unproductive loss */
    bool downtime_known;
} Indicators;

/* A job's time on the machine. */
typedef struct {
    Time start, end;
    int64_t cores;         /* allocated */
    const JobSizes *sizes; /* or NULL */
    bool is_serial;
} Stay;

typedef struct Tally Tally;

/* Sums up stays over consecutive periods. */
typedef struct {
    const Cluster *cluster;
    const Time *edges; /* rising; one more than the periods */
    size_t periods;
    Tally *tallies;
    Peaks peaks;
    int64_t widest[SPECTRUM_BINS]; /* in each bin */
} Ledger;

int ledger_open(Ledger *ledger, const Cluster *cluster, const Time *edges, size_t periods,
                Error *error);
void ledger_add(Ledger *ledger, const Stay *stay);
/* Fills in each period's indicators, and frees the ledger. `events` is NULL if none are known, and
 * `interval`, of checkpoints, 0 for the usual one. */
int ledger_close(Ledger *ledger, const Events *events, Time interval, Indicators *indicators,
                 Error *error);

/* Of several machines: each share is their mean by these weights, as far as they know it. */
Indicators indicators_of_fleet(const Indicators *machines, const double *weights, size_t count);

/* Adds every key. False when memory ran out, or `object` is NULL. */
bool indicators_add_json(cJSON *object, const Indicators *indicators);
/* A table with the columns `name` and `period` first. */
void indicators_add_keys(Text *out);
void indicators_add_row(Text *out, const char *name, const char *period,
                        const Indicators *indicators);
/* For people: a line for each key that any of them knows, with a tab before each one's value. */
void indicators_add_lines(Text *rows, const Indicators *const *columns, size_t count);

#endif
