#include "base/io/csv.h"
#include "workloads/eligibility/after.h"
#include "workloads/formats/table/columns.h"
#include "workloads/formats/table/job_table.h"

static const char *tag_of(const Workload *workload, size_t job, Tag tag)
{
    uint32_t user = workload_detail(workload, job).user;
    const char *text = workload_tag(workload, job, tag);
    return !*text && tag == TAG_USER && user != NAME_NONE ? workload->users.spellings[user] : text;
}

static double size_of(const Workload *workload, size_t job, size_t column)
{
    const JobExtra *extra = workload_extra(workload, job);
    JobSizes sizes = extra ? extra->sizes : (JobSizes){0};
    double values[] = {sizes.nodes, sizes.gpus, sizes.memory_gib, sizes.mpi_fraction,
                       sizes.io_fraction};
    return values[column - NODES];
}

/* For the columns from WAIT on. */
static bool job_has(const Workload *workload, size_t job, size_t column)
{
    JobHold hold = workload_hold(workload, job);
    if (column >= THREADS)
        return workload_ranks(workload, job).threads > 1;
    if (column >= ARRAY)
        return hold.throttle;
    if (column >= ELIGIBLE)
        return column == AFTER ? hold.dependency_count : hold.delay;
    if (column >= FIRST_TAG)
        return *tag_of(workload, job, (Tag)(column - FIRST_TAG));
    const JobExtra *extra = workload_extra(workload, job);
    if (column >= MPI_FRACTION)
        return extra && (column == MPI_FRACTION ? extra->sizes.has_mpi_fraction
                                                : extra->sizes.has_io_fraction);
    return column == WAIT ? workload_detail(workload, job).wait != TIME_NONE
                          : size_of(workload, job, column) > 0;
}

static bool workload_has(const Workload *workload, size_t column)
{
    if (column == APP || column == FRAGMENT)
        return column == APP ? workload->names_apps : workload->marks_fragments;
    if (column >= THREADS)
        return workload->has_threads;
    bool found = column < WAIT;
    /* A mix records only apps and threads. */
    bool may_have = (workload->details || workload->holds.jobs) && !workload->is_mix;
    for (size_t job = 0; !found && may_have && job < workload->count; job++)
        found = job_has(workload, job, column);
    return found;
}

static void add_hold_cell(Text *out, const Workload *workload, size_t job, size_t column)
{
    JobHold hold = workload_hold(workload, job);
    Text after = {0};
    if (column == ELIGIBLE)
        text_add_time(out, workload->jobs[job].submit + hold.delay);
    else if (column != AFTER)
        text_add_integer(out, column == ARRAY ? (int64_t)hold.array + 1 : hold.throttle);
    else {
        after_add_text(&after, workload, job);
        csv_add_text(out, text_string(&after));
        out->failed |= after.failed;
        text_free(&after);
    }
}

static void add_optional_cell(Text *out, const Workload *workload, size_t job, size_t column)
{
    JobDetail detail = workload_detail(workload, job);
    text_add_char(out, ',');
    if (column == APP)
        csv_add_text(out, detail.app == NAME_NONE ? "" : workload->apps.spellings[detail.app]);
    else if (column == FRAGMENT)
        text_add_char(out, detail.fragment == FRAGMENT_YES ? '1' : '0');
    else if (!job_has(workload, job, column))
        return;
    else if (column == WAIT)
        text_add_time(out, detail.wait);
    else if (column >= THREADS)
        text_add_integer(out, column == THREADS ? workload_ranks(workload, job).threads
                                                : workload_ranks(workload, job).count);
    else if (column >= ELIGIBLE)
        add_hold_cell(out, workload, job, column);
    else if (column < FIRST_TAG)
        text_add_real(out, size_of(workload, job, column));
    else
        csv_add_text(out, tag_of(workload, job, (Tag)(column - FIRST_TAG)));
}

/* "" if the job's times tell whether it ran into its limit. */
static const char *state_of(const Workload *workload, size_t job)
{
    bool timed_out = workload_timed_out(workload, job);
    if (timed_out == (workload->jobs[job].runtime >= workload->jobs[job].estimate))
        return "";
    return timed_out ? STATE_OF_TIMEOUT : STATE_WITHOUT_LIMIT;
}

static void add_row(Text *out, const Workload *workload, size_t index, const bool *is_written)
{
    const Job *job = &workload->jobs[index];
    IdBuffer buffer;
    csv_add_text(out, workload_id_text(workload, job->id, &buffer));
    text_add_char(out, ',');
    text_add_time(out, job->submit);
    text_format(out, ",%d,", job->cores);
    text_add_time(out, job->runtime);
    text_add_char(out, ',');
    text_add_time(out, job->estimate);
    for (size_t column = APP; column < WRITTEN_COLUMNS; column++)
        if (is_written[column])
            add_optional_cell(out, workload, index, column);
    if (is_written[UNIX_NAMES])
        text_add(out, ",1");
    if (is_written[STATE])
        text_format(out, ",%s", state_of(workload, index));
    text_add_char(out, '\n');
}

static int write_table(const Workload *workload, bool has_states, Output *output, Error *error)
{
    Text *out = output_text(output);
    bool is_written[COLUMN_COUNT];
    for (size_t column = 0; column < WRITTEN_COLUMNS; column++)
        if ((is_written[column] = workload_has(workload, column)))
            text_format(out, "%s%s", column ? "," : "", table_columns[column].name);
    is_written[UNIX_NAMES] = names_need_case(&workload->users) || names_need_case(&workload->tags);
    is_written[STATE] = has_states;
    for (size_t column = UNIX_NAMES; column <= STATE; column++)
        if (is_written[column])
            text_format(out, ",%s", table_columns[column].name);
    text_add_char(out, '\n');
    for (size_t i = 0; i < workload->count; i++) {
        add_row(out, workload, i, is_written);
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}

int job_table_write(const Workload *workload, Output *output, Error *error)
{
    return write_table(workload, false, output, error);
}

int job_table_write_with_states(const Workload *workload, Output *output, Error *error)
{
    bool has_states = false;
    for (size_t job = 0; !has_states && job < workload->count; job++)
        has_states = *state_of(workload, job);
    return write_table(workload, has_states, output, error);
}
