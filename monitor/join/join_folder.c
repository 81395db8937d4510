#include "monitor/join/join_folder.h"

typedef struct {
    const char *job_id, *name, *user, *finding, *app;
    double cpu_share, core_hours;
    int64_t ranks, threads, nodes, nodes_seen;
} JobRow;

static const Field job_fields[] = {
    FIELD(JobRow, job_id, FIELD_TEXT, NULL),     FIELD(JobRow, name, FIELD_TEXT, NULL),
    FIELD(JobRow, user, FIELD_TEXT, NULL),       FIELD(JobRow, finding, FIELD_TEXT, NULL),
    FIELD(JobRow, app, FIELD_TEXT, NULL),        FIELD(JobRow, cpu_share, FIELD_REAL, NULL),
    FIELD(JobRow, ranks, FIELD_COUNT, NULL),     FIELD(JobRow, threads, FIELD_COUNT, NULL),
    FIELD(JobRow, nodes, FIELD_COUNT, NULL),     FIELD(JobRow, nodes_seen, FIELD_COUNT, NULL),
    FIELD(JobRow, core_hours, FIELD_REAL, NULL), {0},
};

typedef struct {
    int64_t jobs, jobs_seen, jobs_with_main, rules;
    double core_hours, mapped_core_hours;
} Totals;

static const Field total_fields[] = {
    FIELD(Totals, jobs, FIELD_COUNT, NULL),
    FIELD(Totals, jobs_seen, FIELD_COUNT, NULL),
    FIELD(Totals, jobs_with_main, FIELD_COUNT, NULL),
    FIELD(Totals, rules, FIELD_COUNT, NULL),
    FIELD(Totals, core_hours, FIELD_REAL, NULL),
    FIELD(Totals, mapped_core_hours, FIELD_REAL, NULL),
    {0},
};

/* NULL on failure. */
static Output *add_table(Folder *folder, const char *name, const Field *fields, const void *records,
                         size_t count, size_t size, Error *error)
{
    Output *output = folder_add(folder, name, error);
    if (!output)
        return NULL;
    fields_add_keys(output_text(output), fields, "");
    fields_end_row(output_text(output));
    for (size_t i = 0; i < count; i++) {
        fields_add_cells(output_text(output), fields, (const char *)records + i * size);
        fields_end_row(output_text(output));
    }
    return output;
}

static JobRow row_of(const JobProgram *found)
{
    static const char *const findings[] = {
        [FOUND_TOO_LITTLE] = "too_little", [FOUND_SEVERAL] = "several", [FOUND_MAIN] = "main"};
    const LoggedJob *job = found->job;
    return (JobRow){job->id,        job->name,        job->user,        findings[found->finding],
                    found->app,     found->cpu_share, job->core_hours,  found->ranks,
                    found->threads, job->nodes,       found->nodes_seen};
}

static int write_jobs(Folder *folder, const JobPrograms *programs, Totals *totals, Error *error)
{
    Output *output = add_table(folder, "jobs.csv", job_fields, NULL, 0, 0, error);
    for (size_t i = 0; output && i < programs->count; i++) {
        const JobProgram *found = &programs->items[i];
        if (found->job->whole != i)
            continue;
        totals->jobs++;
        totals->core_hours += found->job->core_hours;
        if (found->finding == FOUND_NOTHING)
            continue;
        totals->jobs_seen++;
        totals->jobs_with_main += found->finding == FOUND_MAIN;
        JobRow row = row_of(found);
        fields_add_cells(output_text(output), job_fields, &row);
        fields_end_row(output_text(output));
        if (output_drain(output, error) < 0)
            return -1;
    }
    return output ? 0 : -1;
}

int join_fill_folder(Folder *folder, const JobPrograms *programs, const NameRules *rules,
                     const CalibrationPlan *plan, Error *error)
{
    Totals totals = {.rules = (int64_t)rules->mapped,
                     .mapped_core_hours = rules->mapped_core_hours};
    if (write_jobs(folder, programs, &totals, error) < 0 ||
        !add_table(folder, "join.csv", total_fields, &totals, 1, sizeof totals, error) ||
        !add_table(folder, "names.csv", name_rule_fields, rules->items, rules->count,
                   sizeof *rules->items, error) ||
        !add_table(folder, "plan.csv", planned_size_fields, plan->items, plan->count,
                   sizeof *plan->items, error))
        return -1;
    for (size_t i = 0; i < plan->files.count; i++) {
        Output *file = folder_add(folder, plan->files.items[i], error);
        if (!file)
            return -1;
        calibration_plan_add_yaml(output_text(file), plan, i);
    }
    if (!rules->mapped)
        return 0;
    Output *map = folder_add(folder, JOINED_MAP_FILE, error);
    if (map)
        name_rules_add_map(output_text(map), rules);
    return map ? 0 : -1;
}
