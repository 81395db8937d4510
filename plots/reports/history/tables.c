#include "plots/reports/history/tables.h"

#include <math.h>

#include "plots/reports/common/answer.h"

const char *history_grouping(size_t table)
{
    static const char *const names[HISTORY_TIMES] = {"user", "class", "month"};
    return names[table];
}

typedef enum { AS_NAME, AS_COUNT, AS_HOURS, AS_TIME, AS_RATIO } Form;

typedef struct {
    const char *key, *heading; /* a NULL key ends a list */
    Form form;
} Column;

static const Column usage_columns[] = {{"name", "", AS_NAME},
                                       {"jobs", "Jobs", AS_COUNT},
                                       {"completed", "Completed", AS_COUNT},
                                       {"failed", "Failed", AS_COUNT},
                                       {"cancelled", "Cancelled", AS_COUNT},
                                       {"timeout", "Timed out", AS_COUNT},
                                       {"fragmented", "Fragmented", AS_COUNT},
                                       {"core_seconds", "Core hours", AS_HOURS},
                                       {"mean_wait", "Mean wait", AS_TIME},
                                       {0}};

static const Column time_columns[] = {
    {"class", "Times by class", AS_NAME}, {"np", "np", AS_COUNT},
    {"nodes", "Nodes", AS_COUNT},         {"jobs", "Jobs", AS_COUNT},
    {"predicted", "Predicted", AS_TIME},  {"program_time", "Real", AS_TIME},
    {"time_ratio", "Ratio", AS_RATIO},    {"predicted_speedup", "Predicted K_s", AS_RATIO},
    {"speedup", "Real K_s", AS_RATIO},    {0}};

static Label cell_of(const Table *table, size_t row, const Column *column)
{
    double value = table_number(table, row, column->key);
    if (column->form == AS_NAME)
        return label_format("%s", span_excerpt(span_of(table_text(table, row, column->key))).text);
    if (isnan(value))
        return label_format("-");
    if (column->form == AS_COUNT)
        return count_label(value);
    if (column->form == AS_TIME)
        return duration_label(value);
    value /= column->form == AS_HOURS ? 3600 : 1;
    return value > 0 && value < 0.005 ? label_format("<0.01") : label_format("%.2f", value);
}

size_t history_add_rows(Text *rows, const Table sources[HISTORY_SOURCES], size_t table)
{
    bool is_usage = table < HISTORY_TIMES;
    const Table *source = &sources[is_usage ? HISTORY_SUMMARY : HISTORY_PREDICTIONS];
    const Column *columns = is_usage ? usage_columns : time_columns;
    size_t count = 0;
    if (is_usage)
        text_format(rows, "By %s", history_grouping(table));
    for (const Column *column = columns; column->key; column++)
        text_format(rows, "%s%c", column->heading, column[1].key ? '\t' : '\n');
    for (size_t row = 0; row < source->rows; row++) {
        if (is_usage && !table_is(source, row, "by", history_grouping(table)))
            continue;
        for (const Column *column = columns; column->key; column++)
            text_format(rows, "%s%c", cell_of(source, row, column).text,
                        column[1].key ? '\t' : '\n');
        count++;
    }
    return count;
}
