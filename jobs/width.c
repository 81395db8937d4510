#include "jobs/width.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/os/cpu.h"
#include "study/replay/replay.h"

/* For a job without a limit, and for one that has outlived its own. */
#define ASSUMED_TIME (3600 * SECOND)
#define LEAST_LEFT SECOND

/* The running jobs are adopted, and those that wait are ahead of ours. */
enum { AT_RUNNING, AT_WAITING, AT_OURS };

/* A mode that widens jobs as they start takes nodes that are free then, as a node range does. */
static bool widens_at_start(const ReplaySettings *settings)
{
    return mode_at((size_t)settings->fragment)->passed;
}

bool width_needs_queue(const ReplaySettings *settings, bool takes_ranges)
{
    return mode_at((size_t)settings->fragment)->arriving ||
           (widens_at_start(settings) && !takes_ranges);
}

bool width_needs_size(const ReplaySettings *settings, bool takes_ranges)
{
    bool has_percentage = settings->max_width < 0 && settings->max_width > -100;
    return replay_fragments(settings) &&
           (has_percentage || width_needs_queue(settings, takes_ranges));
}

static int add_queue(Workload *workload, const WidthQuestion *question, BatchState state,
                     Error *error)
{
    int64_t cores_per_node = question->settings.cores_per_node;
    for (size_t i = 0; question->queue && i < question->queue->count; i++) {
        const BatchJob *other = &question->queue->items[i];
        Time left = MAX(MIN(other->limit, LONGEST_JOB) - other->used, LEAST_LEFT);
        if (other->state != state || other->is_held || other->nodes < 1 ||
            other->nodes > CORE_LIMIT / cores_per_node)
            continue;
        Job job = {state == BATCH_RUNNING ? AT_RUNNING : AT_WAITING, left, left,
                   .cores = (int32_t)(other->nodes * cores_per_node)};
        if (workload_add(workload, job, NULL, error) < 0)
            return -1;
    }
    return 0;
}

/* Without a queue each comes alone to an empty machine, where `idle` shows the most it would give.
 */
static int add_ours(Workload *workload, const WidthQuestion *question, const Runs *runs,
                    Error *error)
{
    JobDetail detail = JOB_DETAIL_NONE;
    Time submit = AT_OURS;
    if ((detail.app = names_add(&workload->apps, span_of(question->app))) == NAME_NONE)
        return FAIL_MEMORY(error);
    EACH_RUN (run, runs) {
        Time time = run->estimate == TIME_NONE ? ASSUMED_TIME : run->estimate;
        if (run->threads > 1 &&
            !workload_add_extra(workload, (JobSizes){.hybrid = run_ranks(run)}, &detail))
            return FAIL_MEMORY(error);
        if (workload_add(workload, (Job){submit, time, time, .cores = (int32_t)run->np}, &detail,
                         error) < 0)
            return -1;
        submit += question->queue ? 0 : time;
    }
    return 0;
}

/* A job never has more nodes than ranks, so that many hold it if the size is not known. */
static ReplaySettings settings_for(const WidthQuestion *question, const Runs *runs)
{
    ReplaySettings settings = question->settings;
    EACH_RUN (run, runs)
        if (!question->settings.nodes)
            settings.nodes = MAX(settings.nodes, MIN(run_ranks(run).count, NODE_LIMIT));
    int64_t most = replay_mode_settings(&settings).rule.most_nodes;
    settings.max_width = (double)MAX(MIN(most, question->most_nodes), 1);
    return settings;
}

static void take_widths(const WidthQuestion *question, const Schedule *schedule, Runs *runs)
{
    size_t first = schedule->workload->count - runs->count;
    bool is_idle = widens_at_start(&question->settings);
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        /* Nodes that are free only in a forecast are not idle. */
        if (request->job < first || (is_idle && schedule->starts[i] > request->submit))
            continue;
        Run *run = &runs->items[request->job - first];
        run->most_nodes = request->nodes;
        if (is_idle && question->takes_ranges)
            continue;
        run->nodes = request->nodes;
        if (run->estimate != TIME_NONE)
            run->time_limit = request->estimate;
    }
}

static int replay_widths(const WidthQuestion *question, Runs *runs, Error *error)
{
    Workload workload = {.names_apps = true};
    Replay replay = {0};
    ReplaySettings settings = settings_for(question, runs);
    ReplayInputs inputs = {&workload, question->profile, .vectors = cpu_has_vectors()};
    Machine machine = {(int32_t)settings.nodes, .cores_per_node = (int32_t)settings.cores_per_node};
    int status = add_queue(&workload, question, BATCH_RUNNING, error);
    inputs.running = workload.count;
    bool done = status == 0 && add_queue(&workload, question, BATCH_PENDING, error) == 0 &&
                add_ours(&workload, question, runs, error) == 0 &&
                replay_run(&replay, inputs, settings, machine, error) == 0;
    if (done)
        take_widths(question, &replay.schedule, runs);
    replay_free(&replay);
    workload_free(&workload);
    return done ? 0 : -1;
}

static void note_curve(const WidthQuestion *question, uint32_t app, Run *run, Runs *runs)
{
    Text speedups = {0};
    JobCurve curve = job_curve(question->profile, app, run_ranks(run),
                               (int32_t)question->settings.cores_per_node);
    for (int64_t nodes = run->nodes; nodes <= run->most_nodes; nodes++) {
        text_add(&speedups, speedups.size ? " " : "");
        text_add_real(&speedups, job_curve_speedup(&curve, (int32_t)nodes));
    }
    run->speedups = runs_keep(runs, text_span(&speedups));
    runs->texts.failed |= speedups.failed;
    if (curve.measured)
        run->base_time = llround(curve.curve->timings->seconds * SECOND);
    text_free(&speedups);
}

int width_choose(const WidthQuestion *question, Runs *runs, Error *error)
{
    uint32_t app = question->profile ? names_find(&question->profile->apps, span_of(question->app))
                                     : NAME_NONE;
    EACH_RUN (run, runs) {
        run->nodes = run->most_nodes = run->base_nodes;
        run->time_limit = run->estimate;
        run->speedups = "1";
    }
    if (app != NAME_NONE && replay_fragments(&question->settings) &&
        replay_widths(question, runs, error) < 0)
        return -1;
    EACH_RUN (run, runs) {
        if (app != NAME_NONE && profile_has_curve(question->profile, app, run_ranks(run).threads))
            note_curve(question, app, run, runs);
        width_settle(run);
    }
    return runs_check(runs, error);
}

/* K_s on so many nodes of the run's range; NAN outside it. */
static double width_speedup(const Run *run, int64_t nodes)
{
    const char *list = run->speedups ? run->speedups : "";
    const char *end = list + strlen(list);
    double speedup = NAN;
    if (nodes > run->most_nodes)
        return NAN;
    for (int64_t width = run->most_nodes; end > list; width--) {
        const char *blank = memrchr(list, ' ', (size_t)(end - list));
        const char *start = blank ? blank + 1 : list;
        if (width == nodes)
            number_parse_real((Span){start, (size_t)(end - start)}, &speedup);
        end = blank ? blank : list;
    }
    return speedup;
}

void width_settle(Run *run)
{
    run->speedup = width_speedup(run, run->nodes);
    run->predicted = run->base_time != TIME_NONE && run->speedup > 0
                         ? time_shortened(run->base_time, run->speedup)
                         : TIME_NONE;
}
