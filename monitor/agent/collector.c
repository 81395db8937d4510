#include "monitor/agent/collector.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/memory.h"
#include "monitor/agent/core_counters.h"
#include "monitor/agent/dcgm.h"
#include "monitor/agent/nvml.h"
#include "monitor/kernel_file.h"

#define JUMP_SECONDS 2.0
#define TURNED_OFF "" /* an absence that needs no telling */

enum { SPARE_DESCRIPTORS = 32 }; /* for the sinks */

struct Collector {
    const CollectorSettings *settings;
    const SystemCalls *calls;
    MetricCatalog metrics;
    uint32_t cpu_share, counted_ghz;
    TagText node_name;
    char gpu_names[GPU_LIMIT][4];
    NodeReader *node;
    ProcessTable *processes;
    CoreCounters *cores; /* these three may be NULL */
    Nvml *nvml;
    Dcgm *dcgm;
    Error nvml_absent, dcgm_absent;
    GpuReadings gpus;
    Counts holders;
    SampleBatch batch;
    double last, clock_offset; /* the steady clock, and the wall's less that */
};

static double now(const Collector *collector, clockid_t clock)
{
    return collector->calls->seconds(collector->calls->context, clock);
}

/* Rates go by the steady clock, so a jump changes nothing but the stamps. */
static int64_t stamp(Collector *collector, double steady, Text *notes)
{
    double wall = now(collector, CLOCK_REALTIME);
    double jump = wall - steady - collector->clock_offset;
    int64_t milliseconds = llrint(1000 * wall);
    int64_t last = collector->batch.milliseconds;
    collector->clock_offset = wall - steady;
    if (fabs(jump) >= JUMP_SECONDS) {
        text_format(notes, "the clock jumped %s by %.0f s; samples bear the new time\n",
                    jump < 0 ? "back" : "ahead", fabs(jump));
        return milliseconds;
    }
    return MAX(milliseconds, last + 1); /* a store keeps one sample for each time */
}

static void add_node(Collector *collector, double seconds)
{
    double values[NODE_METRICS];
    node_reader_take(collector->node, seconds, values);
    sample_batch_add(&collector->batch, SAMPLE_NODE,
                     (const char *[SAMPLE_TAGS]){[SAMPLE_TAG_NODE] = collector->node_name.text});
    sample_batch_put_all(&collector->batch, FIRST_NODE_METRIC, values, NODE_METRICS);
}

static void add_gpus(Collector *collector, Text *notes)
{
    GpuReadings *gpus = &collector->gpus;
    Counts *holders = &collector->holders;
    gpu_readings_clear(gpus);
    if (collector->nvml)
        nvml_take(collector->nvml, gpus);
    if (collector->dcgm)
        dcgm_take(collector->dcgm, gpus, notes);
    for (size_t i = 0; i < gpus->count; i++) {
        snprintf(collector->gpu_names[i], sizeof collector->gpu_names[i], "%d", (uint8_t)i);
        sample_batch_add(&collector->batch, SAMPLE_GPU,
                         (const char *[SAMPLE_TAGS]){[SAMPLE_TAG_NODE] = collector->node_name.text,
                                                     [SAMPLE_TAG_GPU] = collector->gpu_names[i]});
        sample_batch_put_all(&collector->batch, FIRST_OF_NVML, gpus->gpus[i].values, GPU_METRICS);
    }
    holders->count = 0;
    if (ARRAY_RESERVE(holders->items, holders->capacity, gpus->holder_count))
        for (; holders->count < gpus->holder_count; holders->count++)
            holders->items[holders->count] = gpus->holders[holders->count].pid;
}

/* A core's task clock runs all the time, idle or not. So the share comes from the process's own
 * clock, and the frequency is of the part of the interval in which it ran. */
static void add_counters(Collector *collector, const Activity *activity, double seconds)
{
    const double *values = collector->cores ? core_counters_of(collector->cores, activity) : NULL;
    double share = activity->cpu_seconds / seconds;
    sample_batch_put(&collector->batch, collector->cpu_share, share);
    for (size_t i = FIRST_COUNTER_METRIC; values && i < collector->metrics.names.count; i++)
        if (i != collector->cpu_share)
            sample_batch_put(&collector->batch, i,
                             values[i - FIRST_COUNTER_METRIC] /
                                 (i == collector->counted_ghz ? fmin(share, 1) : 1));
}

static double if_not_negative(double value)
{
    return value >= 0 ? value : NAN;
}

static void add_process(Collector *collector, const Activity *activity, double seconds)
{
    const Identity *identity = activity->identity;
    const ProcessFacts *facts = activity->facts;
    const char *const tags[SAMPLE_TAGS] = {[SAMPLE_TAG_APP] = identity->app.text,
                                           [SAMPLE_TAG_JOB] = identity->job.text,
                                           [SAMPLE_TAG_NODE] = collector->node_name.text,
                                           [SAMPLE_TAG_SCRIPT] = identity->script.text,
                                           [SAMPLE_TAG_SLOT] = activity->slot,
                                           [SAMPLE_TAG_UID] = identity->uid,
                                           [SAMPLE_TAG_USER] = identity->user.text};
    GpuValues gpu;
    size_t gpus = gpu_readings_of_process(&collector->gpus, activity->pid, &gpu);
    const double values[FIRST_OF_NVML] = {
        [METRIC_PID] = activity->pid,
        [METRIC_PROCESS_GROUP] = if_not_negative(facts->group),
        [METRIC_LAST_CPU] = if_not_negative(facts->last_cpu),
        [METRIC_OCCUPANCY] = activity->occupancy,
        [METRIC_XTASK] = activity->xtask,
        [METRIC_INTERVAL_OCCUPANCY] = activity->interval_occupancy,
        [METRIC_INTERVAL_XTASK] = activity->interval_xtask,
        [METRIC_RUNTIME] = if_not_negative(activity->runtime),
        [METRIC_CPU_SECONDS] = activity->cpu_seconds,
        [METRIC_RESIDENT] = facts->resident_bytes / MIB,
        [METRIC_READ] = if_not_negative(activity->read_bytes) / MIB / seconds,
        [METRIC_WRITE] = if_not_negative(activity->written_bytes) / MIB / seconds,
        [METRIC_GPUS] = gpus ? (double)gpus : NAN};
    sample_batch_add(&collector->batch, SAMPLE_PROCESS, tags);
    sample_batch_put_all(&collector->batch, 0, values, COUNT_OF(values));
    sample_batch_put_all(&collector->batch, FIRST_OF_NVML, gpu.values, gpus ? GPU_METRICS : 0);
    add_counters(collector, activity, seconds);
}

const SampleBatch *collector_take(Collector *collector, Text *notes, Error *error)
{
    size_t count;
    double steady = now(collector, CLOCK_MONOTONIC);
    double seconds = steady - collector->last;
    collector->last = steady;
    sample_batch_begin(&collector->batch, stamp(collector, steady, notes));
    add_node(collector, seconds);
    add_gpus(collector, notes);
    if (process_table_scan(collector->processes, &collector->holders, error) < 0)
        return NULL;
    const Activity *activities = process_table_activities(collector->processes, &count);
    if (collector->cores)
        core_counters_take(collector->cores, seconds, activities, count);
    for (size_t i = 0; i < count; i++)
        add_process(collector, &activities[i], seconds);
    return sample_batch_end(&collector->batch, error) < 0 ? NULL : &collector->batch;
}

static void set_absent(MetricCatalog *metrics, size_t first, size_t end, const char *reason)
{
    for (size_t i = first; i < end; i++)
        metrics->absent[i] = reason;
}

static void open_gpus(Collector *collector)
{
    const CollectorSettings *settings = collector->settings;
    if (!settings->no_gpus)
        collector->nvml = nvml_create(&collector->nvml_absent);
    if (!settings->no_gpus && !settings->no_dcgm)
        collector->dcgm = dcgm_create(settings->dcgm_fields, (double)settings->interval / SECOND,
                                      &collector->dcgm_absent);
    if (!collector->nvml)
        set_absent(&collector->metrics, METRIC_GPUS, FIRST_OF_DCGM, collector->nvml_absent.text);
    if (!collector->dcgm) /* on a node without GPUs, one reason serves for both */
        set_absent(&collector->metrics, FIRST_OF_DCGM, FIRST_NODE_METRIC,
                   (collector->nvml ? &collector->dcgm_absent : &collector->nvml_absent)->text);
}

static int descriptor_limit(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    return (int)MIN(files.rlim_cur, INT32_MAX) - SPARE_DESCRIPTORS;
}

/* What is slow to open comes first, so that it does not fall into the first interval. */
static int open_readers(Collector *collector, Error *error)
{
    const CollectorSettings *settings = collector->settings;
    MetricCatalog *metrics = &collector->metrics;
    open_gpus(collector);
    if (settings->no_counters)
        set_absent(metrics, FIRST_COUNTER_METRIC, metrics->names.count, TURNED_OFF);
    else if (!(collector->cores = core_counters_create(metrics, settings->root, collector->calls)))
        return FAIL_MEMORY(error);
    metrics->absent[collector->cpu_share] = NULL;
    if (!(collector->node = node_reader_create(settings->root)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < NODE_METRICS; i++)
        metrics->absent[FIRST_NODE_METRIC + i] = node_reader_metric(collector->node, i).absent;
    if (collector->cores)
        core_counters_take(collector->cores, 1, NULL, 0);
    collector->last = now(collector, CLOCK_MONOTONIC);
    collector->clock_offset = now(collector, CLOCK_REALTIME) - collector->last;
    collector->processes =
        process_table_create(&(ProcessTableSettings){settings->root, collector->calls,
                                                     (uid_t)settings->min_uid, descriptor_limit()},
                             error);
    return collector->processes ? 0 : -1;
}

static int start(Collector *collector, const CollectorSettings *settings, Error *error)
{
    collector->settings = settings;
    collector->calls = settings->calls ? settings->calls : system_calls_real();
    collector->node_name = tag_text(span_of(settings->node));
    if (catalog_init(&collector->metrics, &settings->counters, error) < 0)
        return -1;
    collector->cpu_share = catalog_find(&collector->metrics, "cpu_share");
    collector->counted_ghz = catalog_find(&collector->metrics, "counted_ghz");
    return open_readers(collector, error);
}

Collector *collector_create(const CollectorSettings *settings, Error *error)
{
    Collector *collector = calloc(1, sizeof *collector);
    if ((collector ? start(collector, settings, error) : FAIL_MEMORY(error)) == 0)
        return collector;
    collector_destroy(collector);
    return NULL;
}

void collector_destroy(Collector *collector)
{
    if (!collector)
        return;
    dcgm_destroy(collector->dcgm);
    nvml_destroy(collector->nvml);
    core_counters_destroy(collector->cores);
    process_table_destroy(collector->processes);
    node_reader_destroy(collector->node);
    catalog_free(&collector->metrics);
    sample_batch_free(&collector->batch);
    free(collector->gpus.holders);
    free(collector->holders.items);
    free(collector);
}

const MetricCatalog *collector_metrics(const Collector *collector)
{
    return &collector->metrics;
}

void collector_add_absences(Text *notes, const Collector *collector)
{
    enum { MOST_NAMED = 3 };
    const MetricCatalog *metrics = &collector->metrics;
    bool is_told[METRIC_LIMIT] = {false};
    for (size_t first = 0; first < metrics->names.count; first++) {
        const char *reason = metrics->absent[first];
        size_t alike = 0;
        if (!reason || !*reason || is_told[first])
            continue;
        for (size_t i = first; i < metrics->names.count; i++) {
            if (!metrics->absent[i] || strcmp(metrics->absent[i], reason) != 0)
                continue;
            is_told[i] = true;
            if (++alike <= MOST_NAMED)
                text_format(notes, "%s%s", i == first ? "no " : ", ", catalog_name(metrics, i));
        }
        if (alike > MOST_NAMED)
            text_format(notes, " and %zu more", alike - MOST_NAMED);
        text_format(notes, ": %s\n", reason);
    }
}
