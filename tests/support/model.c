#include "tests/support/model.h"

#include "base/formula.h"
#include "tests/support/testing.h"

typedef struct {
    Time submit, base_runtime, base_limit, prediction;
    Time start, reserved; /* TIME_NONE until then */
    int32_t nodes;
    uint32_t user;
    double speedup, rank;
    int32_t cores;
    int32_t most, added; /* the top of its range, and what is reserved beyond its nodes */
    bool arrived, may_widen, keeps_limit;
    JobCurve curve;
} ModelJob;

typedef struct {
    const ReplaySettings *settings;
    const char *policy;
    ModelJob *jobs, *end;
    ModelJob **queue;
    size_t waiting;
    Time now;
} Model;

#define EACH_JOB(job, model) for (ModelJob * (job) = (model)->jobs; (job) < (model)->end; (job)++)

static bool is(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static Time divided(Time time, double speedup)
{
    return MAX(llround((double)time / speedup), 1);
}

static Time finish(const ModelJob *job)
{
    return job->start + divided(job->base_runtime, job->speedup);
}

static bool runs(const Model *model, const ModelJob *job)
{
    return job->start != TIME_NONE && finish(job) > model->now;
}

/* The first of a running job's corrected predictions that it has not outlived. */
static Time corrected(const Model *model, const ModelJob *job, Time predicted)
{
    static const int seconds[] = {60,    300,   900,   1800,   3600,  7200,
                                  18000, 36000, 72000, 180000, 360000};
    Time ran = model->now - job->start;
    if (model->settings->correction == CORRECTION_DOUBLING) {
        while (predicted <= ran)
            predicted *= 2;
        return predicted;
    }
    if (model->settings->correction == CORRECTION_INCREMENTS)
        for (size_t i = 0; i < COUNT_OF(seconds); i++)
            if (predicted + seconds[i] * SECOND > ran)
                return predicted + seconds[i] * SECOND;
    return TIME_NEVER;
}

static Time estimate(const Model *model, const ModelJob *job)
{
    Time predicted = divided(MIN(job->prediction, job->base_limit), job->speedup);
    bool outlived = job->start != TIME_NONE && job->start + predicted <= model->now;
    Time limit = divided(job->base_limit, job->keeps_limit ? 1 : job->speedup);
    if (job->prediction >= job->base_limit)
        return limit;
    return outlived ? MIN(corrected(model, job, predicted), limit) : predicted;
}

/* From when a job holds its nodes in the plan; TIME_NONE if it does not. */
static Time held_from(const Model *model, const ModelJob *job)
{
    if (job->start == TIME_NONE)
        return job->reserved;
    return runs(model, job) ? job->start : TIME_NONE;
}

static int32_t free_at(const Model *model, Time time)
{
    int32_t nodes = (int32_t)model->settings->nodes;
    EACH_JOB (job, model) {
        Time from = held_from(model, job);
        if (from != TIME_NONE && from <= time && time < from + estimate(model, job))
            nodes -= job->nodes + job->added;
    }
    return nodes;
}

static bool fits(const Model *model, int32_t nodes, Time from, Time length)
{
    EACH_JOB (job, model)
        if (job->reserved > from && job->reserved < from + length &&
            free_at(model, job->reserved) < nodes)
            return false;
    return free_at(model, from) >= nodes;
}

static void reserve(const Model *model, ModelJob *job)
{
    Time length = estimate(model, job);
    job->reserved = TIME_NONE;
    Time best = fits(model, job->nodes, model->now, length) ? model->now : TIME_NEVER;
    EACH_JOB (other, model) {
        Time from = held_from(model, other);
        Time until = from == TIME_NONE ? TIME_NEVER : from + estimate(model, other);
        if (until < best && fits(model, job->nodes, until, length))
            best = until;
    }
    job->reserved = best;
}

static double plain_usage(const Model *model, uint32_t user)
{
    double half_life = (double)model->settings->half_life;
    long double usage = 0;
    EACH_JOB (job, model)
        if (job->user == user && job->start != TIME_NONE)
            usage += job->nodes *
                     (exp2l((long double)(MIN(finish(job), model->now) - model->now) / half_life) -
                      exp2l((long double)(job->start - model->now) / half_life));
    return (float)usage;
}

/* Only the arithmetic is the product's, and test_formula.c holds that to hand calculations. */
static double value_of(const Model *model, const ModelJob *job, const Formula *formula)
{
    const double values[] = {job->nodes,
                             job->cores,
                             (double)estimate(model, job) / SECOND,
                             (double)job->submit / SECOND,
                             (double)(model->now - job->submit) / SECOND,
                             formula_uses(formula, 5) ? plain_usage(model, job->user) : 0};
    return formula_evaluate(formula, values);
}

/* NULL for an order that has no formula. */
static Formula *formula_of(int64_t order)
{
    static const char *const names[] = {"nodes", "cores", "estimate", "submit", "wait", "usage"};
    static const char *const published[][2] = {
        {"f1", "log10(max(estimate, 1)) * cores + 870 * log10(max(submit, 1))"},
        {"f2", "sqrt(estimate) * cores + 25600 * log10(max(submit, 1))"},
        {"f3", "estimate * cores + 6860000 * log10(max(submit, 1))"},
        {"f4", "estimate * sqrt(cores) + 530000 * log10(max(submit, 1))"}};
    const char *text = option_formula(order);
    Error error;
    for (size_t i = 0; !text && i < COUNT_OF(published); i++)
        if (is(order_name((size_t)order), published[i][0]))
            text = published[i][1];
    return text ? formula_create(text, names, COUNT_OF(names), &error) : NULL;
}

static double rank_of(const Model *model, const ModelJob *job, const char *order)
{
    double length = (double)estimate(model, job);
    double ratio = (double)(model->now - job->submit) / length;
    const struct {
        const char *order;
        double rank;
    } ranks[] = {{"arrival", 0},
                 {"sjf", length},
                 {"ljf", -length},
                 {"narrow", job->nodes},
                 {"wide", -job->nodes},
                 {"saf", length * job->nodes},
                 {"wfp", -(ratio * ratio * ratio * job->nodes)}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        if (is(order, ranks[i].order))
            return ranks[i].rank;
    if (is(order, "unicef"))
        return job->cores == 1 ? -INFINITY
                               : -((double)(model->now - job->submit) / SECOND) /
                                     (log2(job->cores) * (length / SECOND));
    REQUIRE(is(order, "fairshare"));
    return plain_usage(model, job->user);
}

static int by_rank(const void *first, const void *second)
{
    const ModelJob *a = *(ModelJob *const *)first;
    const ModelJob *b = *(ModelJob *const *)second;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a, b);
}

static void sort_from(Model *model, size_t first, int64_t order)
{
    Formula *formula = formula_of(order);
    for (size_t i = first; i < model->waiting; i++)
        model->queue[i]->rank = formula
                                    ? value_of(model, model->queue[i], formula)
                                    : rank_of(model, model->queue[i], order_name((size_t)order));
    formula_destroy(formula);
    qsort(model->queue + first, model->waiting - first, sizeof(ModelJob *), by_rank);
}

static void list_queue(Model *model)
{
    model->waiting = 0;
    EACH_JOB (job, model)
        if (job->arrived && job->start == TIME_NONE)
            model->queue[model->waiting++] = job;
    sort_from(model, 0, model->settings->order);
}

/* The user's last job to end, apart from one. */
static const ModelJob *last_ended(const Model *model, uint32_t user, const ModelJob *except)
{
    const ModelJob *last = NULL;
    EACH_JOB (job, model)
        if (job != except && job->user == user && job->start != TIME_NONE && !runs(model, job) &&
            (!last || finish(job) >= finish(last)))
            last = job;
    return last;
}

static void admit(Model *model)
{
    EACH_JOB (job, model) {
        if (job->submit != model->now)
            continue;
        const ModelJob *last = last_ended(model, job->user, NULL);
        const ModelJob *before = last_ended(model, job->user, last);
        job->arrived = true;
        if (model->settings->estimates == ESTIMATES_HISTORY && job->user != NAME_NONE && last &&
            before)
            job->prediction = (last->base_runtime + before->base_runtime + 1) / 2;
    }
    list_queue(model);
}

/* One node at a time, beside the job as it is placed. */
static void fill_range(const Model *model, ModelJob *job)
{
    Time from = held_from(model, job);
    while (job->nodes + job->added < job->most && fits(model, 1, from, estimate(model, job)))
        job->added++;
    if (job->start == TIME_NONE)
        return;
    job->nodes += job->added;
    job->added = 0;
}

static void start_reserved(Model *model)
{
    for (size_t i = 0; i < model->waiting; i++)
        if (model->queue[i]->reserved == model->now) {
            model->queue[i]->start = model->now;
            model->queue[i]->reserved = TIME_NONE;
            fill_range(model, model->queue[i]);
        }
}

static void pass_conservative(Model *model)
{
    bool ended = false;
    EACH_JOB (job, model)
        ended |= job->start != TIME_NONE && finish(job) == model->now;
    for (size_t i = 0; ended && i < model->waiting; i++)
        if (model->queue[i]->reserved != TIME_NONE)
            reserve(model, model->queue[i]);
    for (size_t i = 0; i < model->waiting; i++)
        if (model->queue[i]->reserved == TIME_NONE)
            reserve(model, model->queue[i]);
    start_reserved(model);
}

static void pass_afresh(Model *model)
{
    int64_t left = is(model->policy, "first-fit") ? 0 : model->settings->reservations;
    EACH_JOB (job, model) {
        job->reserved = TIME_NONE;
        job->added = 0;
    }
    for (size_t i = 0; i < model->waiting; i++) {
        ModelJob *job = model->queue[i];
        if (fits(model, job->nodes, model->now, estimate(model, job))) {
            job->start = model->now;
            fill_range(model, job);
        } else if (left) {
            reserve(model, job);
            fill_range(model, job);
            if (is(model->policy, "fcfs"))
                return;
            if (!--left && model->settings->backfill_order)
                sort_from(model, i + 1, model->settings->backfill_order);
        }
    }
}

typedef struct {
    ModelJob *job;
    Width width;
    double saving;
} ModelStep;

static double most_width(const ReplaySettings *settings)
{
    return settings->max_width < 0 ? floor((double)settings->nodes * -settings->max_width / 100)
                                   : MIN(settings->max_width, (double)settings->nodes);
}

static bool is_width_of(const JobCurve *curve, int32_t nodes)
{
    bool is_measured = false;
    for (size_t point = 0; point < curve->curve->timing_count; point++)
        is_measured |= curve->curve->timings[point].nodes == nodes;
    return is_measured || !curve->measured;
}

static void consider_widths(const Model *model, ModelJob *job, ModelStep *best)
{
    const ReplaySettings *settings = model->settings;
    double most = most_width(settings);
    Time length = MIN(job->prediction, job->base_limit);
    for (int32_t nodes = job->nodes + 1; nodes <= job->curve.most_nodes && nodes <= most; nodes++) {
        double speedup = job_curve_speedup(&job->curve, nodes);
        double saving =
            ((double)length / job->speedup - (double)length / speedup) / (nodes - job->nodes);
        if (is_width_of(&job->curve, nodes) &&
            speedup - (double)nodes / job->curve.base_nodes > settings->min_efficiency + 1e-12 &&
            saving > best->saving &&
            fits(model, nodes - job->nodes, model->now, divided(length, speedup)))
            *best = (ModelStep){job, {nodes, speedup}, saving};
    }
}

/* Equal savings go to the job that started first, which only the replay's own order can tell. */
static void share_idle_nodes(Model *model, const Schedule *schedule)
{
    for (;;) {
        ModelStep best = {0};
        for (size_t turn = 0; turn < schedule->count; turn++) {
            ModelJob *job = &model->jobs[schedule->start_order[turn]];
            if (job->start == model->now && job->may_widen)
                consider_widths(model, job, &best);
        }
        if (!best.job)
            return;
        best.job->nodes = best.width.nodes;
        best.job->speedup = best.width.speedup;
        EACH_JOB (job, model)
            if (job->reserved != TIME_NONE && !is(model->policy, "conservative") &&
                model->settings->reservations == 1)
                reserve(model, job);
    }
}

/* No speed is known to a pass. */
static void speed_up_ranges(Model *model)
{
    EACH_JOB (job, model)
        if (job->start == model->now && job->most)
            job->speedup = job_curve_speedup(&job->curve, job->nodes);
}

static int32_t top_of_range(const ReplaySettings *settings, const JobCurve *curve)
{
    int32_t top = 0;
    double best = 0;
    for (int32_t nodes = curve->base_nodes + 1;
         nodes <= curve->most_nodes && nodes <= most_width(settings); nodes++) {
        double speedup = job_curve_speedup(curve, nodes);
        double efficiency = speedup - (double)nodes / curve->base_nodes;
        if (is_width_of(curve, nodes) && speedup > 1 &&
            efficiency > settings->min_efficiency + 1e-12 &&
            (!top || settings->width == PICK_WIDEST ||
             (settings->width == PICK_BEST && efficiency > best + 1e-12))) {
            top = nodes;
            best = efficiency;
        }
    }
    return top;
}

static Time next_instant(const Model *model)
{
    Time next = TIME_NEVER;
    EACH_JOB (job, model) {
        Time times[] = {job->submit, is(model->policy, "conservative") ? job->reserved : TIME_NONE,
                        runs(model, job) ? MIN(finish(job), job->start + estimate(model, job))
                                         : TIME_NONE};
        for (size_t i = 0; i < COUNT_OF(times); i++)
            if (times[i] > model->now)
                next = MIN(next, times[i]);
    }
    return next;
}

static ModelJob model_job(const Replay *replay, const Assignment *assignment, size_t i)
{
    const ReplaySettings *settings = &replay->settings;
    const Request *request = &replay->schedule.requests[i];
    const Job *job = schedule_job(&replay->schedule, i);
    int32_t cores_per_node = (int32_t)settings->cores_per_node;
    Time runtime =
        settings->overrun == OVERRUN_KILL ? MIN(job->runtime, job->estimate) : job->runtime;
    ModelJob model = {job->submit,
                      runtime,
                      settings->estimates == ESTIMATES_EXACT ? runtime
                                                             : MAX(job->estimate, runtime),
                      TIME_NEVER,
                      TIME_NONE,
                      TIME_NONE,
                      (job->cores + cores_per_node - 1) / cores_per_node,
                      schedule_user(&replay->schedule, i),
                      .speedup = 1,
                      .cores = job->cores};
    model.curve = job_curve(assignment->profile, assignment_app(assignment, request->job),
                            (Ranks){job->cores, 1}, cores_per_node);
    if (is(mode_name((size_t)settings->fragment), "idle")) {
        model.may_widen = assignment->picked[request->job];
    } else if (is(mode_name((size_t)settings->fragment), "range")) {
        model.most = assignment->picked[request->job] ? top_of_range(settings, &model.curve) : 0;
        model.keeps_limit = settings->estimates != ESTIMATES_EXACT;
    } else if (request->nodes > model.nodes) {
        model.nodes = request->nodes;
        model.speedup = job_curve_speedup(&model.curve, request->nodes);
    }
    return model;
}

void assert_equals_model(const Replay *replay, ReplayInputs inputs)
{
    const Schedule *schedule = &replay->schedule;
    const ReplaySettings *settings = &replay->settings;
    Model model = {settings, policy_name((size_t)settings->policy),
                   calloc(schedule->count + 1, sizeof(ModelJob)), .now = -1};
    Assignment assignment;
    Error error;
    model.queue = calloc(schedule->count + 1, sizeof(ModelJob *));
    REQUIRE(model.jobs && model.queue &&
            assignment_init(&assignment, inputs.workload, inputs.profile, settings->share,
                            settings->seed, &error) == 0);
    for (model.end = model.jobs; model.end < model.jobs + schedule->count; model.end++)
        *model.end = model_job(replay, &assignment, (size_t)(model.end - model.jobs));
    while ((model.now = next_instant(&model)) != TIME_NEVER) {
        admit(&model);
        (is(model.policy, "conservative") ? pass_conservative : pass_afresh)(&model);
        share_idle_nodes(&model, schedule);
        speed_up_ranges(&model);
    }
    for (size_t i = 0; i < schedule->count; i++)
        if (schedule->starts[i] != model.jobs[i].start ||
            schedule->requests[i].nodes != model.jobs[i].nodes ||
            schedule->requests[i].estimate !=
                divided(model.jobs[i].base_limit,
                        model.jobs[i].keeps_limit ? 1 : model.jobs[i].speedup))
            fail_msg("seed %lld, %s, %s, %s: job %zu starts at %lld on %d nodes, and in the model "
                     "at %lld on %d",
                     (long long)settings->seed, model.policy,
                     settings->order < 0 ? option_formula(settings->order)
                                         : order_name((size_t)settings->order),
                     mode_name((size_t)settings->fragment), i, (long long)schedule->starts[i],
                     schedule->requests[i].nodes, (long long)model.jobs[i].start,
                     model.jobs[i].nodes);
    assignment_free(&assignment);
    free(model.queue);
    free(model.jobs);
}
