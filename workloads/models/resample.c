#include "workloads/models/resample.h"

#include <gsl/gsl_rng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define ONE_DAY (86400 * SECOND)
#define ONE_WEEK (7 * ONE_DAY)
#define NO_JOB UINT32_MAX

enum { LONG_TERM_WEEKS = 12 };

/* A job of the log in the drawn one. All the jobs that move together have one `visit`. */
typedef struct {
    Time submit;
    uint32_t job, visit;
} Copy;

typedef struct {
    const Workload *log;
    int64_t weeks;
    gsl_rng *random;
    uint32_t *first; /* by user, and then for the jobs without one: the first job */
    uint32_t *next;  /* by job: the same user's next */
    Copy *copies;
    size_t count, capacity;
    uint32_t visits;
} Drawing;

/* A last week counts from its seventh day on; a shorter one would thin the load. */
static int64_t whole_weeks(const Workload *log)
{
    return (log->jobs[log->count - 1].submit - log->jobs[0].submit + ONE_DAY) / ONE_WEEK;
}

static int64_t week_of(const Workload *log, uint32_t job)
{
    return (log->jobs[job].submit - log->jobs[0].submit) / ONE_WEEK;
}

int resample_check(const Workload *log, Error *error)
{
    if (log->users.count < 2)
        return FAIL(error, "resampling needs a log that names at least two users");
    if (whole_weeks(log) < 2)
        return FAIL(error, "resampling moves users by whole weeks, and this log has fewer than "
                           "two; use 'window' instead");
    return 0;
}

static void link_users(Drawing *drawing)
{
    const Workload *log = drawing->log;
    memset(drawing->first, 0xFF, (log->users.count + 1) * sizeof *drawing->first);
    for (uint32_t job = (uint32_t)log->count; job--;) {
        uint32_t *first = &drawing->first[MIN(log->details[job].user, log->users.count)];
        if (week_of(log, job) >= drawing->weeks)
            continue;
        drawing->next[job] = *first;
        *first = job;
    }
}

/* Copies a user's jobs so many weeks later, as far as they then lie in the log's weeks. */
static bool add_visit(Drawing *drawing, uint32_t first, int64_t shift)
{
    for (uint32_t job = first; job != NO_JOB; job = drawing->next[job]) {
        int64_t week = week_of(drawing->log, job) + shift;
        if (week < 0 || week >= drawing->weeks)
            continue;
        if (!ARRAY_RESERVE(drawing->copies, drawing->capacity, drawing->count + 1))
            return false;
        drawing->copies[drawing->count++] =
            (Copy){drawing->log->jobs[job].submit + shift * ONE_WEEK, job, drawing->visits};
    }
    drawing->visits++;
    return true;
}

/* A long-term user starts at a random week and begins again at the end. A temporary one arrives in
 * any week, those before the start too, with the chance that gives one copy of a job on average. */
static bool draw_user(Drawing *drawing, uint32_t first)
{
    int64_t weeks = drawing->weeks;
    uint32_t last = first;
    while (drawing->next[last] != NO_JOB)
        last = drawing->next[last];
    if (drawing->log->jobs[last].submit - drawing->log->jobs[first].submit >
        LONG_TERM_WEEKS * ONE_WEEK) {
        int64_t shift = (int64_t)gsl_rng_uniform_int(drawing->random, (unsigned long)weeks);
        return add_visit(drawing, first, shift - weeks) && add_visit(drawing, first, shift);
    }
    for (int64_t shift = -week_of(drawing->log, last); shift < weeks - week_of(drawing->log, first);
         shift++)
        if (gsl_rng_uniform_int(drawing->random, (unsigned long)weeks) == 0 &&
            !add_visit(drawing, first, shift))
            return false;
    return true;
}

static int by_submission(const void *left, const void *right)
{
    const Copy *a = left;
    const Copy *b = right;
    if (a->submit != b->submit)
        return COMPARE(a->submit, b->submit);
    return a->visit != b->visit ? COMPARE(a->visit, b->visit) : COMPARE(a->job, b->job);
}

/* A draw without a job is no workload, so it is made again. */
static bool draw_copies(Drawing *drawing)
{
    link_users(drawing);
    while (!drawing->count)
        for (size_t user = 0; user <= drawing->log->users.count; user++)
            if (drawing->first[user] != NO_JOB && !draw_user(drawing, drawing->first[user]))
                return false;
    qsort(drawing->copies, drawing->count, sizeof(Copy), by_submission);
    return true;
}

/* The place of another job's copy in the same visit, or NO_JOB. */
static uint32_t companion(const Drawing *drawing, Copy copy, uint32_t job)
{
    const Job *jobs = drawing->log->jobs;
    Copy wanted = {jobs[job].submit + (copy.submit - jobs[copy.job].submit), job, copy.visit};
    const Copy *found =
        bsearch(&wanted, drawing->copies, drawing->count, sizeof(Copy), by_submission);
    return found ? (uint32_t)(found - drawing->copies) : NO_JOB;
}

/* Each visit's copy of an array has a throttle of its own. NAME_NONE when memory ran out. */
static uint32_t array_of_visit(Names *arrays, uint32_t array, uint32_t visit)
{
    char name[24];
    snprintf(name, sizeof name, "%x %x", array, visit);
    return names_add(arrays, span_of(name));
}

static int copy_holds(Holds *holds, const Drawing *drawing, Error *error)
{
    const Holds *original = &drawing->log->holds;
    Names arrays = {0};
    int status = holds_reserve(holds, drawing->count, error);
    for (size_t i = 0; status == 0 && i < drawing->count; i++) {
        Copy copy = drawing->copies[i];
        const JobHold *hold = &original->jobs[copy.job];
        holds->jobs[i] = *hold;
        holds->jobs[i].dependency_count = 0;
        if (hold->throttle &&
            (holds->jobs[i].array = array_of_visit(&arrays, hold->array, copy.visit)) == NAME_NONE)
            status = FAIL_MEMORY(error);
        for (size_t each = 0; status == 0 && each < hold->dependency_count; each++) {
            Dependency dependency = original->dependencies[hold->first_dependency + each];
            if ((dependency.job = companion(drawing, copy, dependency.job)) != NO_JOB)
                status = holds_add_dependency(holds, i, dependency, error);
        }
    }
    holds->array_count = (uint32_t)arrays.count;
    names_free(&arrays);
    return status;
}

static int copy_jobs(Workload *drawn, const Drawing *drawing, Error *error)
{
    const Workload *log = drawing->log;
    if (drawing->count > JOB_LIMIT)
        return FAIL(error, "a resampled log has more than the limit of %d jobs", JOB_LIMIT);
    drawn->count = drawn->capacity = drawing->count;
    drawn->jobs = malloc(drawing->count * sizeof *drawn->jobs);
    drawn->details = malloc(drawing->count * sizeof *drawn->details);
    if (!drawn->jobs || !drawn->details)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < drawing->count; i++) {
        drawn->jobs[i] = log->jobs[drawing->copies[i].job];
        drawn->jobs[i].submit = drawing->copies[i].submit;
        drawn->details[i] = log->details[drawing->copies[i].job];
    }
    return log->holds.jobs ? copy_holds(&drawn->holds, drawing, error) : 0;
}

int resample_users(Workload *drawn, const Workload *log, int64_t seed, Error *error)
{
    Drawing drawing = {log, whole_weeks(log), gsl_rng_alloc(gsl_rng_taus2),
                       malloc((log->users.count + 1) * sizeof(uint32_t)),
                       .next = malloc(log->count * sizeof(uint32_t))};
    *drawn = *log;
    drawn->jobs = NULL;
    drawn->details = NULL;
    drawn->holds = (Holds){0};
    drawn->left_out = (LeftOut){0};
    if (drawing.random)
        gsl_rng_set(drawing.random, (unsigned long)seed + 1); /* it takes 0 for 1 */
    int status = drawing.random && drawing.first && drawing.next && draw_copies(&drawing)
                     ? copy_jobs(drawn, &drawing, error)
                     : FAIL_MEMORY(error);
    gsl_rng_free(drawing.random);
    free(drawing.first);
    free(drawing.next);
    free(drawing.copies);
    return status;
}

void resample_free(Workload *drawn)
{
    free(drawn->jobs);
    free(drawn->details);
    holds_free(&drawn->holds);
    *drawn = (Workload){0};
}
