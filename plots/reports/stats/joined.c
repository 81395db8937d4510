#include "plots/reports/stats/joined.h"

#include <math.h>

#include "plots/render/html.h"
#include "plots/reports/common/indicator_figures.h"

enum { MOST_NAMED = 3, MOST_LISTED = 50 };

static Excerpt cell_of(const Table *table, size_t row, const char *column)
{
    return span_excerpt(span_of(table_text(table, row, column)));
}

static Label hours_of(const Table *table, size_t row, const char *column)
{
    double hours = table_number(table, row, column);
    return hours < 100 ? label_format("%.3g", hours) : count_label(round(hours));
}

static void add_plan(Text *rows, const Table *plan)
{
    for (size_t row = 0; row < plan->rows && *table_text(plan, row, "file"); row++)
        text_format(rows, "%s%s\t%s\t%s\t%s\t%s\t%s\t%zu\n",
                    row ? "" : "Program\tRanks\tThreads\tJobs\tCore hours\tAt stake\tPlan\n",
                    cell_of(plan, row, "app").text, cell_of(plan, row, "ranks").text,
                    cell_of(plan, row, "threads").text, cell_of(plan, row, "jobs").text,
                    hours_of(plan, row, "core_hours").text,
                    hours_of(plan, row, "core_hours_at_stake").text, row + 1);
}

static Label programs_of(const Table *names, size_t row)
{
    Excerpt other = cell_of(names, row, "other_app");
    return label_format("%s%s%s", cell_of(names, row, "app").text, *other.text ? " and " : "",
                        other.text);
}

static void add_unmapped(Text *out, const Table *names)
{
    size_t several = 0;
    size_t others = 0;
    for (size_t row = 0; row < names->rows; row++) {
        Excerpt user = cell_of(names, row, "user");
        if (!table_is(names, row, "outcome", "several"))
            others += !table_is(names, row, "outcome", "mapped");
        else if (++several <= MOST_NAMED)
            text_format(out, "The name '%s'%s%s has no rule, since it ran %s.\n",
                        cell_of(names, row, "name").text, *user.text ? " of " : "", user.text,
                        programs_of(names, row).text);
    }
    if (several > MOST_NAMED)
        text_format(out, "Further names that ran several programs, in names.csv: %zu.\n",
                    several - MOST_NAMED);
    if (others)
        text_format(out, "Names that an app map cannot hold, in names.csv: %zu.\n", others);
}

static void add_names(Report *report, const Table *names)
{
    Text rows = {0};
    size_t count = MIN(names->rows, MOST_LISTED);
    text_add(&rows, "Job name\tUser\tRan\tHas a rule\tJobs\tJobs seen\tCore hours\n");
    for (size_t row = 0; row < count; row++)
        text_format(&rows, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", cell_of(names, row, "name").text,
                    cell_of(names, row, "user").text, programs_of(names, row).text,
                    table_is(names, row, "outcome", "mapped") ? "yes" : "no",
                    cell_of(names, row, "jobs").text, cell_of(names, row, "jobs_seen").text,
                    hours_of(names, row, "core_hours").text);
    if (count)
        html_add_folded_table(&report->tables, "The job names with the most core time", &rows,
                              count);
    text_free(&rows);
}

/* Rounded down, so that only the whole reads as 100%. */
static Label coverage_label(const Table *totals)
{
    double share =
        table_number(totals, 0, "mapped_core_hours") / table_number(totals, 0, "core_hours");
    double percent = floor(100 * share + 1e-6);
    return percent == 0 && share > 0 ? label_format("<1%%") : whole_percent_label(percent / 100);
}

static void answer_join(Answer *answer, const Table *totals, const Table *plan)
{
    text_clear(&answer->headline);
    text_clear(&answer->sequel);
    if (plan->rows && *table_text(plan, 0, "file"))
        text_format(&answer->headline, "Calibrate %s at %s ranks first.",
                    cell_of(plan, 0, "app").text, cell_of(plan, 0, "ranks").text);
    else
        text_add(&answer->headline,
                 "The samples show no program whose jobs could get extra nodes.");
    text_format(&answer->sequel,
                "The samples show the main program of %s of the dump's %s jobs, and the app map "
                "covers %s of its core time.",
                count_label(table_number(totals, 0, "jobs_with_main")).text,
                count_label(table_number(totals, 0, "jobs")).text, coverage_label(totals).text);
    text_add(&answer->limits, "A rule takes a name's other jobs to run what the sampled ones ran. "
                              "The plan counts only the sampled jobs.\n");
}

int report_add_join(Report *report, Error *error)
{
    static const char *const sums[] = {"jobs", "jobs_with_main", "core_hours", "mapped_core_hours",
                                       NULL};
    static const char *const sizes[] = {"ranks", "core_hours", "core_hours_at_stake", NULL};
    static const char *const hours[] = {"core_hours", NULL};
    Table totals = {0};
    Table plan = {0};
    Table names = {0};
    bool read = report_read_table(report, "join.csv", sums, &totals, error) == 0 &&
                report_read_table(report, "plan.csv", sizes, &plan, error) == 0 &&
                report_read_table(report, "names.csv", hours, &names, error) == 0;
    if (read && totals.rows) {
        answer_join(&report->answer, &totals, &plan);
        add_unmapped(&report->answer.findings, &names);
        text_clear(&report->main_table);
        add_plan(&report->main_table, &plan);
        add_names(report, &names);
    }
    table_free(&totals);
    table_free(&plan);
    table_free(&names);
    return read ? 0 : -1;
}
