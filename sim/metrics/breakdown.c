#include "sim/metrics/breakdown.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

const Field subtotal_fields[] = {
    FIELD(Subtotal, name, FIELD_TEXT, NULL),
    FIELD(Subtotal, jobs, FIELD_COUNT, "jobs"),
    FIELD(Subtotal, mean_wait, FIELD_TIME, "mean wait"),
    FIELD(Subtotal, mean_turnaround, FIELD_TIME, "mean turnaround"),
    FIELD(Subtotal, charged_core_hours, FIELD_REAL, "core-hours"),
    FIELD(Subtotal, energy_kwh, FIELD_REAL, "kWh"),
    {0},
};

const char *breakdown_kind_name(BreakdownKind kind)
{
    static const char *const names[BREAKDOWN_KINDS] = {"partition", "account", "user"};
    return names[kind];
}

const char *breakdown_name_of(const Schedule *schedule, size_t request, BreakdownKind kind)
{
    const Workload *workload = schedule->workload;
    if (kind == BY_PARTITION)
        return schedule_partition(schedule, request);
    if (kind == BY_ACCOUNT)
        return workload_tag(workload, schedule->requests[request].job, TAG_ACCOUNT);
    uint32_t user = schedule_user(schedule, request);
    return user == NAME_NONE ? "" : workload->users.spellings[user];
}

/* NULL when memory ran out. */
static Subtotal *subtotal_named(Subtotals *subtotals, const char *name)
{
    size_t count = subtotals->names.count;
    if (!ARRAY_RESERVE(subtotals->items, subtotals->capacity, count + 1))
        return NULL;
    uint32_t index = names_add(&subtotals->names, span_of(name));
    if (index == count)
        subtotals->items[index] = (Subtotal){.name = subtotals->names.spellings[index]};
    return index == NAME_NONE ? NULL : &subtotals->items[index];
}

/* Where there are attempts, add_attempts makes the charges. False when memory ran out. */
static bool add_jobs(Subtotals *subtotals, BreakdownKind kind, const Schedule *schedule,
                     bool has_attempts, const double *job_kwh)
{
    const char *last_name = NULL; /* a workload keeps each name once, so its address tells it */
    Subtotal *subtotal = NULL;
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        const char *name = breakdown_name_of(schedule, i, kind);
        if (!*name)
            continue;
        if (name != last_name && !(subtotal = subtotal_named(subtotals, last_name = name)))
            return false;
        subtotal->jobs++;
        subtotal->wait += schedule->starts[i] - request->submit;
        subtotal->turnaround += schedule_finish(schedule, i) - request->submit;
        subtotal->energy_kwh += job_kwh ? job_kwh[i] : NAN;
        if (!has_attempts)
            subtotal->charged += (Wide)schedule->runtimes[i] * schedule_cores(schedule, i);
    }
    return true;
}

static void add_attempts(Subtotals *subtotals, BreakdownKind kind, const Schedule *schedule,
                         const SiteRecord *record)
{
    const char *last_name = NULL;
    uint32_t index = NAME_NONE;
    for (size_t i = 0; subtotals->names.count && i < record->attempt_count; i++) {
        const Attempt *attempt = &record->attempts[i];
        const char *name = breakdown_name_of(schedule, attempt->request, kind);
        if (name != last_name)
            index = names_find(&subtotals->names, span_of(last_name = name));
        if (index != NAME_NONE)
            subtotals->items[index].charged +=
                (Wide)(attempt->end - attempt->start) * attempt->cores;
    }
}

int breakdown_compute(Breakdown *breakdown, const Schedule *schedule, const SiteRecord *record,
                      const double *job_kwh, Error *error)
{
    for (BreakdownKind kind = 0; kind < BREAKDOWN_KINDS; kind++) {
        Subtotals *subtotals = &breakdown->by[kind];
        if (!schedule->count || (kind != BY_USER && !schedule->workload->extra_count &&
                                 !*breakdown_name_of(schedule, 0, kind)))
            continue; /* without tags, every job has a partition or none has */
        subtotals->names.tells_case_apart = true; /* the workload has joined what is the same */
        if (!add_jobs(subtotals, kind, schedule, record->attempt_count, job_kwh))
            return FAIL_MEMORY(error);
        add_attempts(subtotals, kind, schedule, record);
        for (size_t i = 0; i < subtotals->names.count; i++) {
            Subtotal *sums = &subtotals->items[i];
            sums->mean_wait = time_mean(sums->wait, (size_t)sums->jobs);
            sums->mean_turnaround = time_mean(sums->turnaround, (size_t)sums->jobs);
            sums->charged_core_hours = (double)sums->charged / CORE_HOUR;
        }
    }
    return 0;
}

void breakdown_free(Breakdown *breakdown)
{
    for (size_t kind = 0; kind < BREAKDOWN_KINDS; kind++) {
        names_free(&breakdown->by[kind].names);
        free(breakdown->by[kind].items);
    }
    *breakdown = (Breakdown){0};
}
