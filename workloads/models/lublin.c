#include "workloads/models/lublin.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "workloads/draws.h"
#include "workloads/finish.h"
#include "workloads/models/daily_cycle.h"
#include "workloads/models/estimates.h"

static const char *streams_name(size_t index)
{
    static const char *const names[] = {"whole", "batch", "interactive", "both", NULL};
    return names[index];
}

static const char *cycle_name(size_t index)
{
    static const char *const names[] = {"daily", "none", NULL};
    return names[index];
}

static const char *estimates_name(size_t index)
{
    static const char *const names[] = {"model", "exact", NULL};
    return names[index];
}

#define AT(member) offsetof(LublinSettings, member)

const Option lublin_options[] = {
    {"jobs", OPTION_INTEGER, AT(jobs), "N", "how many jobs", .preset = "100", .least = 1,
     .most = JOB_LIMIT},
    {"nodes", OPTION_INTEGER, AT(nodes), "K", "nodes in the model's machine (default: 128)",
     .least = 1, .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, AT(cores_per_node), "P",
     "cores in each of those nodes (default: 1)", .least = 1, .most = CORES_PER_NODE_LIMIT},
    {"load", OPTION_REAL, AT(load), "X",
     "the offered load on those nodes, such as 0.8 (default: the model's own)", .least = 0.001,
     .most = 1000},
    {"streams", OPTION_CHOICE, AT(streams), "NAME", "which kind of jobs the model imitates",
     .preset = "whole", .choices = streams_name},
    {"cycle", OPTION_CHOICE, AT(cycle), "NAME", "whether arrivals follow the time of day",
     .preset = "daily", .choices = cycle_name},
    {"estimates", OPTION_CHOICE, AT(estimates), "KIND",
     "whether time limits are modelled, or equal the run times", .preset = "model",
     .choices = estimates_name},
    /* The default is the first round limit that cuts none of the model's run times. */
    {"max-estimate", OPTION_DURATION, AT(max_estimate), "TIME",
     "the site's longest time limit, to which longer run times are cut", .preset = "2d",
     .least = 3600},
    {0},
};

/* Natural logs of seconds. Values above them are drawn again. */
#define LONGEST_RUN 12
#define LONGEST_GAP 13

typedef struct {
    double shape, scale;
} Gamma;

/* One column of the paper's parameters, under its names where they are not grouped. */
typedef struct {
    double p_serial, p_pow2;
    double u_low, u_med, u_hi, u_prob;
    Gamma short_run, long_run; /* a1, b1 and a2, b2 */
    double pa, pb;
    Gamma gap, day; /* a_arr, b_arr and a_num, b_num */
    double arar;
} Fit;

// clang-format off
static const Fit fits[] = {
    [LUBLIN_WHOLE] = {
        0.244, 0.576, 0.8, 4.5, 7, 0.86,
        {4.2, 0.94}, {312, 0.03}, -0.0054, 0.78,
        {10.2303, 0.4871}, {8.1737, 3.9631}, 1.0225},
    [LUBLIN_BATCH] = {
        0.2927, 0.6686, 1.2, 5, 7, 0.875,
        {6.57, 0.823}, {639.1, 0.0156}, -0.003, 0.6986,
        {6.0415, 0.8531}, {6.1271, 5.2740}, 1.0519},
    [LUBLIN_INTERACTIVE] = {
        0.1541, 0.625, 1, 3, 5.5, 0.705,
        {3.8351, 0.6605}, {7.073, 0.6856}, -0.0118, 0.9156,
        {6.5510, 0.6621}, {8.9186, 3.6680}, 0.9797},
};
// clang-format on

/* Arrivals are in virtual seconds. */
typedef struct {
    Fit fit;
    DailyCycle cycle;
    double next;        /* arrival, of the job that is not drawn yet */
    double first, last; /* of its jobs; 0 while it has none */
} Stream;

typedef struct {
    double at;
    const Stream *stream;
} Arrival;

/* One workload while it is drawn. */
typedef struct {
    const LublinSettings *settings;
    gsl_rng *random;
    Stream streams[2];
    size_t stream_count;
    Arrival *arrivals; /* beside the jobs */
    double node_seconds;
} Drawing;

int lublin_settle(LublinSettings *settings, Error *error)
{
    settings->nodes = settings->nodes ? settings->nodes : LUBLIN_NODES;
    settings->cores_per_node = MAX(settings->cores_per_node, 1);
    if (settings->nodes * settings->cores_per_node <= CORE_LIMIT)
        return 0;
    return FAIL(error,
                "a job on %lld nodes of %lld cores would pass the limit of %d cores; give the "
                "model fewer of either",
                (long long)settings->nodes, (long long)settings->cores_per_node, CORE_LIMIT);
}

/* The two upper exponents move with the machine, but on a tiny one not below the lowest. */
static Fit fit_for_machine(Fit fit, int64_t nodes)
{
    double shift = log2((double)nodes / LUBLIN_NODES);
    fit.u_med = fmax(fit.u_med + shift, fit.u_low);
    fit.u_hi = fmax(fit.u_hi + shift, fit.u_low);
    return fit;
}

static int64_t draw_size(const Fit *fit, const gsl_rng *random)
{
    double kind = gsl_rng_uniform(random);
    if (kind <= fit->p_serial)
        return 1;
    double exponent = gsl_rng_uniform(random) < fit->u_prob
                          ? gsl_ran_flat(random, fit->u_low, fit->u_med)
                          : gsl_ran_flat(random, fit->u_med, fit->u_hi);
    return llround(exp2(kind <= fit->p_serial + fit->p_pow2 ? round(exponent) : exponent));
}

static Time draw_runtime(const Fit *fit, int64_t size, const gsl_rng *random)
{
    double p_short = fit->pa * (double)size + fit->pb; /* outside [0, 1] it acts as if clamped */
    for (;;) {
        Gamma gamma = gsl_rng_uniform(random) < p_short ? fit->short_run : fit->long_run;
        double power = gsl_ran_gamma(random, gamma.shape, gamma.scale);
        if (power <= LONGEST_RUN)
            return (Time)exp(power) * SECOND;
    }
}

static double draw_gap(const Fit *fit, const gsl_rng *random)
{
    for (;;) {
        double power = gsl_ran_gamma(random, fit->gap.shape * fit->arar, fit->gap.scale);
        if (power <= LONGEST_GAP)
            return exp(power);
    }
}

static void add_stream(Drawing *drawing, const Fit *fit)
{
    drawing->streams[drawing->stream_count++] = (Stream){
        fit_for_machine(*fit, drawing->settings->nodes),
        daily_cycle_of(fit->day.shape, fit->day.scale), .next = draw_gap(fit, drawing->random)};
}

/* Streams take turns by virtual time, so that neither load nor cycle changes which jobs come. */
static Arrival draw_arrival(Drawing *drawing)
{
    Stream *stream = drawing->streams;
    if (drawing->stream_count > 1 && stream[1].next < stream[0].next)
        stream++;
    if (stream->first == 0)
        stream->first = stream->next;
    stream->last = stream->next;
    stream->next += draw_gap(&stream->fit, drawing->random);
    return (Arrival){stream->last, stream};
}

/* All but their submit times, which depend on the work of all. */
static int draw_jobs(Drawing *drawing, Workload *workload, Error *error)
{
    const LublinSettings *settings = drawing->settings;
    for (int64_t i = 0; i < settings->jobs; i++) {
        drawing->arrivals[i] = draw_arrival(drawing);
        const Fit *fit = &drawing->arrivals[i].stream->fit;
        int64_t size = draw_size(fit, drawing->random);
        size = MIN(size, settings->nodes);
        Time runtime = draw_runtime(fit, size, drawing->random);
        runtime = MIN(runtime, settings->max_estimate);
        drawing->node_seconds += (double)size * (double)runtime / SECOND;
        Job job = {.runtime = runtime,
                   .estimate = runtime,
                   .cores = (int32_t)(size * settings->cores_per_node)};
        if (workload_add(workload, job, NULL, error) < 0)
            return -1;
    }
    return 0;
}

static double clock_time(const Drawing *drawing, const Stream *stream, double virtual_time)
{
    return drawing->settings->cycle == LUBLIN_CYCLE_NONE
               ? virtual_time
               : daily_cycle_clock(&stream->cycle, virtual_time);
}

/* Clock seconds from the first arrival to the last, with every virtual gap times `stretch`. */
static double clock_span(const Drawing *drawing, double stretch)
{
    double first = INFINITY;
    double last = 0;
    for (size_t i = 0; i < drawing->stream_count; i++) {
        const Stream *stream = &drawing->streams[i];
        if (stream->first == 0)
            continue;
        first = fmin(first, clock_time(drawing, stream, stream->first * stretch));
        last = fmax(last, clock_time(drawing, stream, stream->last * stretch));
    }
    return last - first;
}

/* The cycle bends the span, so no ratio gives the stretch; but the span is continuous, and within
 * two days of the virtual one, so bisection finds it. */
static double stretch_for_load(const Drawing *drawing)
{
    const LublinSettings *settings = drawing->settings;
    double virtual_span = drawing->arrivals[settings->jobs - 1].at - drawing->arrivals[0].at;
    if (settings->load == 0 || virtual_span == 0)
        return 1;
    double wanted = drawing->node_seconds / ((double)settings->nodes * settings->load);
    double low = 0;
    double high = (wanted + 2 * DAY_SECONDS) / virtual_span;
    for (int step = 0; step < 100; step++) {
        double middle = (low + high) / 2;
        *(clock_span(drawing, middle) < wanted ? &low : &high) = middle;
    }
    return high;
}

static int submit_jobs(const Drawing *drawing, Workload *workload, Error *error)
{
    double stretch = stretch_for_load(drawing);
    /* Whole seconds, as in a log, unless they would move the load by over a thousandth. */
    Time tick = drawing->settings->load > 0 && clock_span(drawing, stretch) < 1000 ? 1 : SECOND;
    for (size_t i = 0; i < workload->count; i++) {
        const Arrival *arrival = &drawing->arrivals[i];
        double submit = clock_time(drawing, arrival->stream, arrival->at * stretch) * SECOND;
        if (submit > (double)TIME_LIMIT)
            return FAIL(error, "the model's arrivals pass the limit of 10^11 s; ask for fewer "
                               "jobs or a higher load");
        workload->jobs[i].submit = (Time)submit / tick * tick;
    }
    /* Two streams follow different cycles, so the clock orders them anew. */
    if (workload_finish(workload, error) < 0)
        return -1;
    for (size_t i = 0; i < workload->count; i++)
        workload->jobs[i].id = (JobId)i + 1;
    return 0;
}

static int draw_workload(Drawing *drawing, Workload *workload, Error *error)
{
    const LublinSettings *settings = drawing->settings;
    bool merges = settings->streams == LUBLIN_BOTH;
    add_stream(drawing, &fits[merges ? LUBLIN_BATCH : settings->streams]);
    if (merges)
        add_stream(drawing, &fits[LUBLIN_INTERACTIVE]);
    if (workload_reserve(workload, (size_t)settings->jobs, error) < 0 ||
        draw_jobs(drawing, workload, error) < 0)
        return -1;
    if (settings->estimates == LUBLIN_ESTIMATES_MODEL &&
        estimates_assign(workload->jobs, workload->count, settings->max_estimate, drawing->random,
                         error) < 0)
        return -1;
    return submit_jobs(drawing, workload, error);
}

int lublin_draw(const LublinSettings *settings, int64_t seed, Workload *workload, Error *error)
{
    Drawing drawing = {settings, gsl_rng_alloc(gsl_rng_taus2),
                       .arrivals = calloc((size_t)settings->jobs, sizeof(Arrival))};
    int status = drawing.random && drawing.arrivals ? 0 : FAIL_MEMORY(error);
    if (status == 0) {
        gsl_rng_set(drawing.random, draw_bits(seed, DRAW_MIX, 0) >> 32);
        status = draw_workload(&drawing, workload, error);
    }
    free(drawing.arrivals);
    gsl_rng_free(drawing.random);
    return status;
}
