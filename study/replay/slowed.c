#include "study/replay/slowed.h"

#include <math.h>
#include <stdlib.h>

#include "base/field.h"
#include "base/memory.h"

/* False when memory ran out. */
static bool add_sums(SlowedTally *tally, const char *program, ProgramSums more)
{
    size_t known = tally->programs.count;
    if (!ARRAY_RESERVE(tally->sums, tally->capacity, known + 1))
        return false;
    uint32_t at = names_add(&tally->programs, span_of(program));
    if (at == NAME_NONE)
        return false;
    ProgramSums sums = at < known ? tally->sums[at] : (ProgramSums){0};
    tally->sums[at] =
        (ProgramSums){sums.jobs + more.jobs,     sums.halved + more.halved,
                      sums.slowed + more.slowed, sums.work + more.work,
                      sums.ran + more.ran,       fmax(sums.max_slowdown, more.max_slowdown)};
    return true;
}

static ProgramSums sums_of(const Schedule *schedule, size_t request)
{
    if (!schedule_ran_on_halves(schedule, request))
        return (ProgramSums){.jobs = 1};
    const HalvedJob *job = &schedule->halved[request];
    return (ProgramSums){1,
                         1,
                         schedule_is_slowed(schedule, request),
                         (double)job->work,
                         (double)job->ran,
                         schedule_slowdown(schedule, request)};
}

int slowed_add_schedule(SlowedTally *tally, const Schedule *schedule, Time from, Error *error)
{
    const Workload *workload = schedule->workload;
    for (size_t i = 0; schedule->halved && workload->names_apps && i < schedule->count; i++) {
        uint32_t app = workload_detail(workload, schedule->requests[i].job).app;
        if (app != NAME_NONE && schedule_job(schedule, i)->submit >= from &&
            !add_sums(tally, workload->apps.spellings[app], sums_of(schedule, i)))
            return FAIL_MEMORY(error);
    }
    return 0;
}

int slowed_add_tally(SlowedTally *tally, const SlowedTally *more, Error *error)
{
    for (size_t i = 0; i < more->programs.count; i++)
        if (!add_sums(tally, more->programs.spellings[i], more->sums[i]))
            return FAIL_MEMORY(error);
    return 0;
}

void slowed_free(SlowedTally *tally)
{
    names_free(&tally->programs);
    free(tally->sums);
    *tally = (SlowedTally){0};
}

typedef struct {
    const char *app;
    double jobs, halved, slowed, speed, max_job_slowdown;
} Row;

static const Field row_fields[] = {
    FIELD(Row, app, FIELD_TEXT, NULL),
    FIELD(Row, jobs, FIELD_REAL, NULL),
    FIELD(Row, halved, FIELD_REAL, NULL),
    FIELD(Row, slowed, FIELD_REAL, NULL),
    FIELD(Row, speed, FIELD_REAL, NULL),
    FIELD(Row, max_job_slowdown, FIELD_SHARE, NULL),
    {0},
};

int slowed_write(Folder *folder, const SlowedTally *tally, size_t repeats, Error *error)
{
    if (!tally->programs.count)
        return 0;
    Output *output = folder_add(folder, SLOWED_FILE, error);
    if (!output)
        return -1;
    Text *out = output_text(output);
    fields_add_keys(out, row_fields, "");
    fields_end_row(out);
    for (size_t i = 0; i < tally->programs.count; i++) {
        ProgramSums sums = tally->sums[i];
        fields_add_cells(out, row_fields,
                         &(Row){tally->programs.spellings[i], sums.jobs / (double)repeats,
                                sums.halved / (double)repeats, sums.slowed / (double)repeats,
                                sums.ran > 0 ? sums.work / sums.ran : NAN, sums.max_slowdown});
        fields_end_row(out);
    }
    return 0;
}
