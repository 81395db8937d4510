#include "analysis/indicators.h"

#include <math.h>
#include <stdlib.h>

#include "base/time/time_text.h"

#define USUAL_INTERVAL (5400 * SECOND)

/* In core time, but `down` in node time. */
struct Tally {
    Wide spectrum[SPECTRUM_BINS], down[DOWNTIME_KINDS];
    double by_size, measured, overhead, operations;
    bool has_parallel_jobs;
};

int ledger_open(Ledger *ledger, const Cluster *cluster, const Time *edges, size_t periods,
                Error *error)
{
    static const int64_t parts_of_128[SPECTRUM_BINS] = {1, 2, 4, 8, 16, 32, 64, 96, 128};
    *ledger = (Ledger){
        cluster, edges, periods, calloc(periods, sizeof(Tally)), cluster_peaks(cluster), {0}};
    for (size_t i = 0; i < SPECTRUM_BINS; i++)
        ledger->widest[i] = cluster->cores * parts_of_128[i] / 128;
    return ledger->tallies ? 0 : FAIL_MEMORY(error);
}

/* The period that holds a time, or the nearest. */
static size_t period_at(const Ledger *ledger, Time time)
{
    size_t at = 0;
    for (size_t left = ledger->periods; left > 1; left -= left / 2)
        at += ledger->edges[at + left / 2] <= time ? left / 2 : 0;
    return at;
}

static Time overlap(const Ledger *ledger, size_t period, Time start, Time end)
{
    Time length = MIN(end, ledger->edges[period + 1]) - MAX(start, ledger->edges[period]);
    return MAX(length, 0);
}

static void tally_stay(const Ledger *ledger, Tally *tally, const Stay *stay, Time time)
{
    const Peaks *peaks = &ledger->peaks;
    double core_time = (double)time * (double)stay->cores;
    size_t bin = 0;
    for (size_t i = 0; i + 1 < SPECTRUM_BINS; i++)
        bin += stay->cores > ledger->widest[i];
    tally->spectrum[bin] += (Wide)time * stay->cores;
    tally->by_size += core_time * (double)stay->cores;
    tally->has_parallel_jobs |= time && !stay->is_serial;
    if (stay->sizes && stay->sizes->gpus)
        tally->operations +=
            core_time * peaks->core_beside_gpu + (double)time * stay->sizes->gpus * peaks->gpu;
    else
        tally->operations += core_time * peaks->core;
    if (stay->sizes && sizes_have_fractions(stay->sizes)) {
        tally->measured += core_time;
        tally->overhead +=
            core_time * fmin(stay->sizes->mpi_fraction + stay->sizes->io_fraction, 1);
    }
}

void ledger_add(Ledger *ledger, const Stay *stay)
{
    for (size_t i = period_at(ledger, stay->start);
         i < ledger->periods && ledger->edges[i] < stay->end; i++)
        tally_stay(ledger, &ledger->tallies[i], stay, overlap(ledger, i, stay->start, stay->end));
}

static int add_downtime(Ledger *ledger, const Events *events, Error *error)
{
    Downtimes downtimes;
    bool found = downtimes_find(&downtimes, events, ledger->cluster->nodes, EVENT_KINDS);
    for (size_t each = 0; found && each < downtimes.count; each++) {
        const Downtime *down = &downtimes.items[each];
        for (size_t i = period_at(ledger, down->start);
             i < ledger->periods && ledger->edges[i] < down->end; i++)
            for (size_t kind = 0; kind < DOWNTIME_KINDS; kind++)
                ledger->tallies[i].down[kind] +=
                    (Wide)overlap(ledger, i, down->start, down->end) * down->nodes[kind];
    }
    free(downtimes.items);
    return found ? 0 : FAIL_MEMORY(error);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static void share_calendar(Indicators *own, const Tally *tally, int32_t nodes)
{
    Wide node_time = (Wide)(own->to - own->from) * nodes;
    Wide up = node_time;
    for (size_t kind = 0; kind < DOWNTIME_KINDS; kind++) {
        own->down[kind] = (double)tally->down[kind] / (double)node_time;
        up -= tally->down[kind];
    }
    own->availability = (double)up / (double)node_time;
    own->idle = own->availability - own->load;
}

static Indicators indicators_of(const Ledger *ledger, size_t period)
{
    const Tally *tally = &ledger->tallies[period];
    Indicators own = {ledger->edges[period], ledger->edges[period + 1], ledger->cluster->cores,
                      .lost_work = NAN, .checkpoint_time = NAN};
    Wide sum = 0;
    for (size_t i = 0; i < SPECTRUM_BINS; i++)
        sum += tally->spectrum[i];
    double used = (double)sum;
    double calendar = (double)((Wide)(own.to - own.from) * own.cores);
    own.core_hours = used / HOUR;
    own.load = used / calendar;
    share_calendar(&own, tally, ledger->cluster->nodes);
    own.overhead_load = tally->measured > 0 ? tally->overhead / calendar : NAN;
    own.compute_load = own.load - own.overhead_load;
    own.overhead_coverage = ratio(tally->measured, used);
    own.peak_tflops = ledger->peaks.machine_fp64 / 1000;
    own.tensor_peak_tflops = ledger->peaks.machine / 1000;
    own.tflops_load = own.load * own.peak_tflops;
    own.hybrid_load = tally->operations / ledger->peaks.machine / (double)(own.to - own.from);
    own.mean_job_size = ratio(tally->by_size / (double)own.cores, used);
    for (size_t i = 0; i < SPECTRUM_BINS; i++)
        own.size_spectrum[i] = ratio((double)tally->spectrum[i], used);
    return own;
}

/* A failure belongs to the period in which it starts. */
static void add_failures(const Ledger *ledger, const Events *events, Time interval,
                         Indicators *indicators)
{
    for (size_t i = 0; i < events->count; i++) {
        const Event *event = &events->items[i];
        size_t period = period_at(ledger, event->start);
        Indicators *own = &indicators[period];
        if (!event_is_failure(event) || event->start < own->from || event->start >= own->to)
            continue;
        JobMix mix = {own->mean_job_size, !ledger->tallies[period].has_parallel_jobs};
        own->failures++;
        own->unproductive_loss +=
            ratio((double)interval * failure_reach(event, ledger->cluster, mix),
                  own->load * (double)(own->to - own->from));
    }
}

int ledger_close(Ledger *ledger, const Events *events, Time interval, Indicators *indicators,
                 Error *error)
{
    int status = events ? add_downtime(ledger, events, error) : 0;
    for (size_t i = 0; i < ledger->periods; i++)
        indicators[i] = indicators_of(ledger, i);
    if (events)
        add_failures(ledger, events, interval ? interval : USUAL_INTERVAL, indicators);
    for (size_t i = 0; i < ledger->periods; i++) {
        Indicators *own = &indicators[i];
        own->reliability = 1 - own->unproductive_loss;
        /* The loss is an estimate, which can pass what a nearly idle period had to lose. */
        own->useful_core_hours = events ? own->core_hours * fmax(own->reliability, 0) : NAN;
        own->downtime_known = events;
    }
    free(ledger->tallies);
    return status;
}

/* `offset` is that of a double. */
static void weigh(Indicators *fleet, size_t offset, const Indicators *machines,
                  const double *weights, size_t count)
{
    double sum = 0;
    double known = 0;
    for (size_t i = 0; i < count; i++) {
        double value = *(const double *)(const void *)((const char *)&machines[i] + offset);
        sum += isnan(value) ? 0 : weights[i] * value;
        known += isnan(value) ? 0 : weights[i];
    }
    *(double *)(void *)((char *)fleet + offset) = ratio(sum, known);
}

Indicators indicators_of_fleet(const Indicators *machines, const double *weights, size_t count)
{
    Indicators fleet = {machines->from, machines->to, .downtime_known = true};
    double overhead = 0;
    double weight = 0;
    for (size_t offset = offsetof(Indicators, availability);
         offset <= offsetof(Indicators, checkpoint_time); offset += sizeof(double))
        weigh(&fleet, offset, machines, weights, count);
    fleet.peak_tflops = fleet.tensor_peak_tflops = fleet.tflops_load = 0;
    for (size_t i = 0; i < count; i++) {
        const Indicators *own = &machines[i];
        fleet.from = MIN(fleet.from, own->from);
        fleet.to = MAX(fleet.to, own->to);
        fleet.cores += own->cores;
        fleet.failures += own->failures;
        fleet.peak_tflops += own->peak_tflops;
        fleet.tensor_peak_tflops += own->tensor_peak_tflops;
        fleet.core_hours += own->core_hours;
        fleet.useful_core_hours += own->useful_core_hours;
        fleet.tflops_load += own->tflops_load;
        fleet.downtime_known &= own->downtime_known;
        overhead += isnan(own->overhead_load) ? 0 : weights[i] * own->overhead_load;
        weight += weights[i];
    }
    /* As on one machine, what was not measured counts as computing. */
    fleet.overhead_load = isnan(fleet.overhead_load) ? NAN : overhead / weight;
    fleet.compute_load = fleet.load - fleet.overhead_load;
    return fleet;
}
