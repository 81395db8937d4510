#include "analysis/app_use.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/time/time_text.h"
#include "workloads/peak.h"

#define NO_APP "(none)"
#define USE(member, kind) FIELD(AppUse, member, kind, NULL)

const Field app_use_fields[] = {
    USE(app, FIELD_TEXT),
    USE(named_by, FIELD_TEXT),
    USE(jobs, FIELD_COUNT),
    USE(core_hours, FIELD_REAL),
    USE(share, FIELD_SHARE),
    USE(compute_core_hours, FIELD_REAL),
    USE(mpi_core_hours, FIELD_REAL),
    USE(io_core_hours, FIELD_REAL),
    USE(unsplit_core_hours, FIELD_REAL),
    USE(unsplit_reason, FIELD_TEXT),
    {0},
};

/* What stands for a job's application. One column serves the whole log, so that an executable's
 * number is never listed beside a job's name. */
typedef enum { BY_APP, BY_EXECUTABLE, BY_NAME, BY_NOTHING } Naming;

/* In core time. */
typedef struct {
    int64_t jobs, with_mpi, with_io, with_both;
    Wide all;
    double compute, mpi, io, unsplit;
} AppTally;

static uint32_t name_of(const Workload *log, size_t job, Naming naming)
{
    const JobExtra *extra = workload_extra(log, job);
    if (naming == BY_APP)
        return workload_detail(log, job).app;
    if (naming == BY_NOTHING || !extra)
        return NAME_NONE;
    return extra->tags[naming == BY_NAME ? TAG_NAME : TAG_EXECUTABLE];
}

static Naming naming_of(const Workload *log)
{
    for (Naming naming = BY_APP; naming < BY_NOTHING; naming++)
        for (size_t job = 0; job < log->count; job++)
            if (name_of(log, job, naming) != NAME_NONE)
                return naming;
    return BY_NOTHING;
}

/* Computing is what MPI and I/O leave, so it is known only where both are. */
static void tally_job(AppTally *tally, Wide core_time, JobSizes sizes)
{
    double time = (double)core_time;
    double rest = time * fmax(1 - (sizes.mpi_fraction + sizes.io_fraction), 0);
    bool has_both = sizes.has_mpi_fraction && sizes.has_io_fraction;
    tally->jobs++;
    tally->with_mpi += sizes.has_mpi_fraction;
    tally->with_io += sizes.has_io_fraction;
    tally->with_both += has_both;
    tally->all += core_time;
    tally->mpi += time * sizes.mpi_fraction;
    tally->io += time * sizes.io_fraction;
    *(has_both ? &tally->compute : &tally->unsplit) += rest;
}

static const char *unsplit_reason(const AppTally *tally)
{
    if (tally->with_both == tally->jobs)
        return NULL;
    if (tally->with_mpi && tally->with_io)
        return "some jobs lack mpi_fraction or io_fraction";
    if (tally->with_mpi || tally->with_io)
        return tally->with_io ? "no job has mpi_fraction" : "no job has io_fraction";
    return "no job has mpi_fraction or io_fraction";
}

static AppUse use_of(const AppTally *tally, Wide total)
{
    double unsplit = tally->with_mpi || tally->with_io ? tally->unsplit : (double)tally->all;
    return (AppUse){.jobs = tally->jobs,
                    .core_hours = (double)tally->all / HOUR,
                    .share = (double)tally->all / (double)total,
                    .compute_core_hours = tally->with_both ? tally->compute / HOUR : NAN,
                    .mpi_core_hours = tally->with_mpi ? tally->mpi / HOUR : NAN,
                    .io_core_hours = tally->with_io ? tally->io / HOUR : NAN,
                    .unsplit_core_hours = unsplit / HOUR,
                    .unsplit_reason = unsplit_reason(tally)};
}

static int by_core_time(const void *first, const void *second)
{
    const AppUse *a = first;
    const AppUse *b = second;
    return a->core_hours != b->core_hours ? COMPARE(b->core_hours, a->core_hours)
                                          : strverscmp(a->app, b->app);
}

/* There is a tally for each of the names, and one more for the jobs without. */
static int list_uses(AppUses *uses, const AppTally *tallies, const Names *names, Naming naming,
                     Error *error)
{
    static const char *const columns[] = {"app", "executable", "name", NULL};
    size_t used = 0;
    Wide total = 0;
    for (size_t i = 0; i <= names->count; i++) {
        used += tallies[i].jobs > 0;
        total += tallies[i].all;
    }
    if (!(uses->items = calloc(used + 1, sizeof(AppUse))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i <= names->count; i++) {
        if (!tallies[i].jobs)
            continue;
        words_add(&uses->names, i < names->count ? names->spellings[i] : NO_APP);
        if (words_check(&uses->names, error) < 0)
            return -1;
        AppUse *use = &uses->items[uses->count];
        *use = use_of(&tallies[i], total);
        use->app = uses->names.items[uses->count++];
        use->named_by = columns[naming];
    }
    qsort(uses->items, uses->count, sizeof(AppUse), by_core_time);
    return 0;
}

int app_uses_find(AppUses *uses, const Workload *log, Time from, Time to, Error *error)
{
    Naming naming = naming_of(log);
    const Names *names = naming == BY_APP ? &log->apps : &log->tags;
    AppTally *tallies = calloc(names->count + 1, sizeof *tallies);
    if (!tallies)
        return FAIL_MEMORY(error);
    for (size_t job = 0; job < log->count; job++) {
        Time start = workload_recorded_start(log, job);
        Time time = MIN(start + log->jobs[job].runtime, to) - MAX(start, from);
        if (time <= 0)
            continue;
        const JobExtra *extra = workload_extra(log, job);
        uint32_t name = name_of(log, job, naming);
        tally_job(&tallies[MIN(name, names->count)], (Wide)time * log->jobs[job].cores,
                  extra ? extra->sizes : (JobSizes){0});
    }
    int status = list_uses(uses, tallies, names, naming, error);
    free(tallies);
    return status;
}

void app_uses_free(AppUses *uses)
{
    free(uses->items);
    words_free(&uses->names);
    *uses = (AppUses){0};
}
