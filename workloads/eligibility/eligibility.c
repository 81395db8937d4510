#include "workloads/eligibility/eligibility.h"

#include <stdlib.h>
#include <string.h>

#include "workloads/eligibility/after.h"
#include "workloads/eligibility/cycles.h"
#include "workloads/eligibility/ends.h"

/* Slurm notes that a job is eligible after a minute at most. */
#define NOTICED_WITHIN (60 * SECOND)

typedef struct {
    Workload *workload;
    const JobNotes *notes;
    JobIndex index;
    RecordedEnds ends;
    uint32_t *last_of_series;
    JobHold *arrays; /* each one's least delay, and its throttle */
} Finder;

/* A throttle is why an array's later tasks became eligible late, so only the least delay is the
 * array's own. */
static int survey_arrays(Finder *finder, Error *error)
{
    const JobNotes *notes = finder->notes;
    finder->arrays = calloc(notes->arrays.count + 1, sizeof *finder->arrays);
    finder->last_of_series = malloc((notes->series.count + 1) * sizeof(uint32_t));
    if (!finder->arrays || !finder->last_of_series)
        return FAIL_MEMORY(error);
    memset(finder->last_of_series, 0xFF, notes->series.count * sizeof(uint32_t));
    for (size_t job = 0; job < finder->workload->count; job++) {
        const JobNote *note = job_note(notes, finder->workload, job);
        if (!note || !note->throttle)
            continue;
        JobHold *array = &finder->arrays[note->array];
        array->delay = array->throttle ? MIN(array->delay, note->delay) : note->delay;
        array->throttle = MAX(array->throttle, note->throttle);
    }
    finder->workload->holds.array_count = (uint32_t)notes->arrays.count;
    return 0;
}

/* When its dependencies were met in the log; TIME_NONE if that is not known. */
static Time recorded_release(const Workload *workload, const JobHold *hold)
{
    Time release = TIME_NONE;
    for (size_t i = 0; i < hold->dependency_count; i++) {
        const Dependency *dependency = &workload->holds.dependencies[hold->first_dependency + i];
        const Job *before = &workload->jobs[dependency->job];
        Time wait = workload_detail(workload, dependency->job).wait;
        if (wait == TIME_NONE)
            return TIME_NONE;
        Time met = before->submit + wait + dependency->lag +
                   (dependency->kind == AFTER_END ? before->runtime : 0);
        release = i && hold->needs_any ? MIN(release, met) : MAX(release, met);
    }
    return release;
}

/* A delay that another job explains must not stay as well: it would keep a faster predecessor from
 * bringing the job forward. */
static int explain_delay(Finder *finder, size_t job, Error *error)
{
    Workload *workload = finder->workload;
    JobHold *hold = &workload->holds.jobs[job];
    Time eligible = workload->jobs[job].submit + hold->delay;
    Time release = recorded_release(workload, hold);
    if (release > workload->jobs[job].submit && release <= eligible &&
        eligible - release <= NOTICED_WITHIN)
        hold->delay = 0;
    if (hold->delay <= FOLLOWS_WITHIN || hold->needs_any)
        return 0;
    if (!finder->ends.ends && recorded_ends_init(&finder->ends, workload, error) < 0)
        return -1;
    const RecordedEnd *end = recorded_ends_find(&finder->ends, workload_detail(workload, job).user,
                                                job, eligible - FOLLOWS_WITHIN, eligible);
    if (!end)
        return 0;
    hold->delay = 0;
    return holds_add_dependency(&workload->holds, job,
                                (Dependency){end->job, AFTER_END, eligible - end->time}, error);
}

static int follow_series(Finder *finder, size_t job, uint32_t series, Error *error)
{
    uint32_t before = finder->last_of_series[series];
    finder->last_of_series[series] = (uint32_t)job;
    return before == NO_PREDECESSOR ? 0
                                    : holds_add_dependency(&finder->workload->holds, job,
                                                           (Dependency){.job = before}, error);
}

static int find_hold(Finder *finder, size_t job, const JobNote *note, Error *error)
{
    Workload *workload = finder->workload;
    JobHold *hold = &workload->holds.jobs[job];
    Span after = {text_string(&finder->notes->texts) + note->after_at, note->after_size};
    hold->delay = note->delay;
    if (note->throttle) {
        *hold = finder->arrays[note->array];
        hold->array = note->array;
    }
    if ((after.size && after_resolve(&finder->index, workload, job, after,
                                     workload->jobs[job].submit + note->delay, error) < 0) ||
        (note->series != NAME_NONE && follow_series(finder, job, note->series, error) < 0))
        return FAIL_HERE(error, note->file, note->line);
    return hold->delay ? explain_delay(finder, job, error) : 0;
}

static int refuse_cycle(const Workload *workload, const JobNotes *notes, Error *error)
{
    uint32_t pair[2];
    Excerpt ids[2];
    int found = holds_find_cycle(&workload->holds, workload->count, pair, error);
    if (found <= 0)
        return found;
    for (size_t i = 0; i < 2; i++)
        ids[i] = span_excerpt(
            span_of(workload_id_text(workload, workload->jobs[pair[i]].id, &(IdBuffer){""})));
    const JobNote *note = job_note(notes, workload, pair[0]);
    if (pair[0] == pair[1])
        return FAIL_AT(error, note->file, note->line,
                       "the dependencies form a cycle: job %s comes after itself", ids[0].text);
    return FAIL_AT(error, note->file, note->line,
                   "the dependencies form a cycle: job %s comes after job %s, which waits for it",
                   ids[0].text, ids[1].text);
}

/* Holds take a replay off its short cuts, so a table that holds nothing does not stay. */
static void drop_if_idle(Workload *workload)
{
    bool any = workload->holds.dependency_count || workload->holds.array_count;
    for (size_t job = 0; !any && job < workload->count; job++)
        any = workload->holds.jobs[job].delay;
    if (!any)
        holds_free(&workload->holds);
}

int workload_find_holds(Workload *workload, const JobNotes *notes, Error *error)
{
    Finder finder = {.workload = workload, .notes = notes};
    if (!notes->count)
        return 0;
    int status = holds_reserve(&workload->holds, workload->count, error) < 0
                     ? -1
                     : survey_arrays(&finder, error);
    for (size_t job = 0; status == 0 && job < workload->count; job++) {
        const JobNote *note = job_note(notes, workload, job);
        status = note ? find_hold(&finder, job, note, error) : 0;
    }
    job_index_free(&finder.index);
    recorded_ends_free(&finder.ends);
    free(finder.last_of_series);
    free(finder.arrays);
    if (status < 0 || refuse_cycle(workload, notes, error) < 0)
        return -1;
    drop_if_idle(workload);
    int64_t dropped = workload->left_out.dependencies;
    if (dropped)
        text_format(&workload->warnings,
                    "%lld %s dropped, since the job depended on is not in the log or is left out\n",
                    (long long)dropped, dropped == 1 ? "dependency is" : "dependencies are");
    return 0;
}
