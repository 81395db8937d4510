#include "study/advice/runs.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/os/parallel.h"

enum { MOST_ARMS_AT_ONCE = 16 };

void job_times_add(PeriodSums *sums, JobTimes times)
{
    double turnaround = times.wait + times.runtime;
    sums->jobs++;
    sums->wait += times.wait;
    sums->turnaround += turnaround;
    sums->slowdown += fmax(1, turnaround / fmax(times.runtime, (double)SLOWDOWN_BOUND / SECOND));
}

static JobResult result_of(const Schedule *schedule, size_t i, Time judged_from)
{
    const Request *request = &schedule->requests[i];
    return (JobResult){
        request->submit,
        {(double)(schedule->starts[i] - request->submit) / SECOND,
         (double)schedule->runtimes[i] / SECOND},
        request->job,
        (uint8_t)group_by_width(schedule_base_nodes(schedule, i), schedule->machine.nodes),
        request->curve != CURVE_NONE || schedule_ran_on_halves(schedule, i),
        schedule_job(schedule, i)->submit >= judged_from};
}

int run_take(Run *run, const Replay *replay, Time judged_from, bool keeps_jobs, Error *error)
{
    const Schedule *schedule = &replay->schedule;
    run->metrics = replay->metrics;
    run->rule = replay->final_rule;
    run->is_batch = workload_is_batch(schedule->workload);
    if (keeps_jobs && !(run->jobs = BULK_NEW(JobResult, schedule->count + 1)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < schedule->count; i++) {
        JobResult job = result_of(schedule, i, judged_from);
        job_times_add(&run->whole, job.times);
        if (job.is_judged)
            job_times_add(&run->judged, job.times);
        if (keeps_jobs)
            run->jobs[run->count++] = job;
        run->has_timeouts |= workload_timed_out(schedule->workload, job.job);
    }
    return keeps_jobs ? slowed_add_schedule(&run->programs, schedule, judged_from, error) : 0;
}

void run_free(Run *run)
{
    bulk_free(run->jobs);
    slowed_free(&run->programs);
    *run = (Run){0};
}

/* So that settings which come to the same replay have the same bytes. */
static ReplaySettings simplified(const Question *question, ReplaySettings settings)
{
    ReplaySettings preset = replay_settings_preset();
    replay_settings_simplify(&settings, &preset);
    if (!question->generator && !replay_fragments(&settings) && !settings.mtbf && !settings.events)
        settings.seed = preset.seed;
    return settings;
}

static bool serves(const ArmSpec *held, const ArmSpec *wanted)
{
    for (size_t option = 0; option < REPLAY_OPTION_COUNT; option++)
        if (replay_setting(&held->settings, option) != replay_setting(&wanted->settings, option))
            return false;
    return held->machine.nodes == wanted->machine.nodes &&
           held->machine.cores_per_node == wanted->machine.cores_per_node &&
           held->is_plain == wanted->is_plain && (held->keeps_jobs || !wanted->keeps_jobs);
}

Arm *arms_want(Arms *arms, ArmSpec spec)
{
    Arm **link = &arms->arms;
    spec.settings = simplified(arms->question, spec.settings);
    for (; *link; link = &(*link)->next)
        if (serves(&(*link)->spec, &spec))
            return *link;
    if ((*link = calloc(1, sizeof(Arm) + question_repeats(arms->question) * sizeof(Run))))
        (*link)->spec = spec;
    return *link;
}

typedef struct {
    const Arms *arms;
    Arm *wanted[MOST_ARMS_AT_ONCE];
    size_t repeats, total;
    atomic_size_t done;
} Work;

static void show_progress(void *context, size_t started, size_t jobs)
{
    const Work *work = context;
    const Arms *arms = work->arms;
    arms->question->progress(arms->question->context,
                             (arms->made + atomic_load(&work->done)) * jobs + started,
                             (arms->made + work->total) * jobs);
}

static int replay_into(Run *run, const ArmSpec *arm, const Question *question, ReplayInputs inputs,
                       ReplaySettings settings, Error *error)
{
    Workload unheld = *inputs.workload;
    Replay replay = {0};
    if (arm->is_plain) {
        unheld.holds = (Holds){0};
        inputs.workload = &unheld;
        if (settings.events && question->fitted_events &&
            strcmp(settings.events, question->fitted_events) == 0)
            settings.events = NULL;
    }
    int status = replay_run(&replay, inputs, settings, arm->machine, error);
    if (status == 0)
        status = run_take(run, &replay, question->judged_from, arm->keeps_jobs, error);
    run->has_random_curves = assignment_is_random(&(Assignment){.workload = inputs.workload});
    replay_free(&replay);
    return status;
}

static int make_run(void *context, size_t index, size_t worker, Error *error)
{
    Work *work = context;
    const Question *question = work->arms->question;
    const Generator *generator = question->generator;
    Arm *arm = work->wanted[index / work->repeats];
    size_t repeat = index % work->repeats;
    ReplaySettings settings = arm->spec.settings;
    ReplayInputs inputs = question->inputs;
    Workload drawn = {0};
    settings.seed = question_seed(question, settings.seed, repeat);
    inputs.workload = generator ? &drawn : inputs.workload;
    inputs.ticker =
        (Ticker){worker == 0 && question->progress ? show_progress : NULL, .context = work};
    int status = generator ? generator->model->draw(generator, settings.seed, &drawn, error) : 0;
    if (status == 0)
        status = replay_into(&arm->runs[repeat], &arm->spec, question, inputs, settings, error);
    workload_free(&drawn);
    atomic_fetch_add(&work->done, 1);
    return status;
}

int arms_make(Arms *arms, Error *error)
{
    for (Arm *arm = arms->arms; arm;) {
        Work work = {arms, .repeats = question_repeats(arms->question)};
        size_t count = 0;
        for (; arm && count < MOST_ARMS_AT_ONCE; arm = arm->next) {
            if (!arm->is_made)
                work.wanted[count++] = arm;
            arm->is_made = true;
        }
        work.total = count * work.repeats;
        if (count &&
            parallel_for(work.total, MAX(arms->question->threads, 1), make_run, &work, error) < 0)
            return -1;
        arms->made += work.total;
    }
    return 0;
}

void arms_free(Arms *arms)
{
    for (Arm *arm = arms->arms, *next; arm; arm = next) {
        next = arm->next;
        for (size_t repeat = 0; repeat < question_repeats(arms->question); repeat++)
            run_free(&arm->runs[repeat]);
        free(arm);
    }
    arms->arms = NULL;
}
