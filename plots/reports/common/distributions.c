#include "plots/reports/common/distributions.h"

#include <math.h>

static void add_time_tics(Figure *figure)
{
    static const struct {
        double seconds;
        const char *label;
    } tics[] = {{1, "1 s"},    {10, "10 s"},   {60, "1 min"},   {600, "10 min"},
                {3600, "1 h"}, {86400, "1 d"}, {604800, "7 d"}, {31536000, "1 y"}};
    for (size_t i = 0; i < COUNT_OF(tics); i++)
        figure_add_tic(figure, tics[i].seconds, tics[i].label);
}

Figure *add_distribution(Gallery *gallery, const Table *quantiles, Distribution distribution)
{
    const char *const *columns = distribution.columns;
    double least = INFINITY;
    double most = 1;
    for (size_t cell = 0; cell < 2 * quantiles->rows; cell++) {
        least = fmin(least, table_number(quantiles, cell / 2, columns[cell % 2]));
        most = fmax(most, table_number(quantiles, cell / 2, columns[cell % 2]));
    }
    if (!(most > fmax(least, 1)))
        return NULL;
    Figure *figure = gallery_add(gallery, "waits", distribution.name, "");
    figure_start_set(figure, label_format("percent %s %s", columns[0], columns[1]).text);
    for (size_t row = 0; row < quantiles->rows; row++)
        FIGURE_ROW(figure, 100 * table_number(quantiles, row, "quantile"),
                   fmax(table_number(quantiles, row, columns[0]), 1),
                   fmax(table_number(quantiles, row, columns[1]), 1));
    figure_set_number(figure, "height", 420);
    figure_set_number(figure, "longest", fmax(most, 10));
    figure_set_number(figure, "compares", !isnan(table_number(quantiles, 0, columns[0])));
    figure_set_text(figure, "first_title", distribution.titles[0]);
    figure_set_text(figure, "second_title", distribution.titles[1]);
    figure_set_text(figure, "x_label", distribution.is_slowdown ? "Bounded slowdown" : "Wait");
    if (!distribution.is_slowdown)
        add_time_tics(figure);
    return figure;
}

int add_distribution_figures(Report *report, const char *after, Error *error)
{
    static const char *const numbers[] = {"quantile", "wait",         "off_wait",
                                          "slowdown", "off_slowdown", NULL};
    static const char *const captions[] = {
        "How long the jobs wait; a higher line is better. Waits under a second are drawn at one.",
        "The jobs' slowdown, which is turnaround over run time, where a run counts as at least 10 "
        "seconds. A higher line is better."};
    const Distribution drawn[] = {
        {"wait_distribution", {"off_wait", "wait"}, {"before", after}, false},
        {"slowdown_distribution", {"off_slowdown", "slowdown"}, {"before", after}, true}};
    Table quantiles;
    int status = report_read_table(report, "distributions.csv", numbers, &quantiles, error);
    for (size_t i = 0; status == 0 && i < COUNT_OF(drawn); i++) {
        Figure *figure = add_distribution(&report->gallery, &quantiles, drawn[i]);
        if (figure)
            text_add(&figure->caption, captions[i]);
    }
    table_free(&quantiles);
    return status;
}
