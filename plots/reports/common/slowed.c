#include "plots/reports/common/slowed.h"

#include <math.h>

#include "plots/reports/common/decision_effects.h"
#include "plots/reports/common/pairs_figure.h"

enum { MOST_PROGRAMS_SHOWN = 12 };

/* The more of its jobs are slowed the sooner, and then the less it gains. */
static bool comes_before(const Table *programs, size_t a, size_t b)
{
    int order = COMPARE(table_number(programs, b, "slowed"), table_number(programs, a, "slowed"));
    order = order ? order
                  : COMPARE(table_number(programs, a, "speed"), table_number(programs, b, "speed"));
    return order ? order < 0 : a < b;
}

/* The program with jobs on halves that follows `last`, which is `rows` for the first and the end.
 */
static size_t next_program(const Table *programs, size_t last)
{
    size_t next = programs->rows;
    for (size_t row = 0; row < programs->rows; row++)
        if (table_number(programs, row, "speed") > 0 &&
            (last == programs->rows || comes_before(programs, last, row)) &&
            (next == programs->rows || comes_before(programs, row, next)))
            next = row;
    return next;
}

/* A mean over repeats may be a fraction, which must not read as none. */
static Label jobs_label(double jobs)
{
    return jobs > 0 && jobs < 0.95 ? label_format("%.1g", jobs) : count_label(jobs);
}

static void add_program(Text *rows, const Table *programs, size_t row)
{
    text_add_printable(rows, span_of(short_name(table_text(programs, row, "app")).text));
    text_format(
        rows, "\t%s of %s\t%s\t%s\t%s\n", jobs_label(table_number(programs, row, "halved")).text,
        jobs_label(table_number(programs, row, "jobs")).text,
        signed_change((Effect){table_number(programs, row, "speed"), 1}).text,
        jobs_label(table_number(programs, row, "slowed")).text,
        table_number(programs, row, "slowed") > 0
            ? signed_change((Effect){1, 1 + table_number(programs, row, "max_job_slowdown")}).text
            : "-");
}

/* Gives false if no program ran on halves. */
static bool add_programs(Report *report, const Table *programs)
{
    size_t row = next_program(programs, programs->rows);
    if (row == programs->rows)
        return false;
    Text *rows = report_add(report, BLOCK_TABLE, "Whom co-scheduling slows");
    text_add(rows, "Program\tJobs on halves\tTheir run time\tJobs slowed\tWorst job\n");
    for (size_t shown = 0; row < programs->rows && shown < MOST_PROGRAMS_SHOWN; shown++) {
        add_program(rows, programs, row);
        row = next_program(programs, row);
    }
    text_format(report_add(report, BLOCK_TEXT, ""),
                "Run times are against whole nodes, and a job is slowed if it runs over 1%% "
                "longer.%s\n",
                row < programs->rows ? " The other programs are in slowed.csv." : "");
    return true;
}

int show_slowed(Report *report, Error *error)
{
    static const char *const numbers[] = {"jobs",  "halved",           "slowed",
                                          "speed", "max_job_slowdown", NULL};
    Table programs;
    int status = report_read_table(report, "slowed.csv", numbers, &programs, error) < 0
                     ? -1
                     : add_pairs_figure(report, error);
    if (status == 0 && add_programs(report, &programs))
        report_add_figure(report, gallery_find(&report->gallery, "pairs"), "");
    table_free(&programs);
    return status;
}
