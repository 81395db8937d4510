#include "plots/reports/common/what_if.h"

#include <math.h>
#include <string.h>

#include "base/folders/manifest.h"
#include "plots/render/html.h"

enum { MOST_ROWS_TOLD = 8 };

/* The options come first in a row. */
static Label varied_options(const Table *what_if, size_t row)
{
    Label label = {""};
    for (size_t column = 0; column < what_if->columns; column++) {
        const char *name = table_column_name(what_if, column);
        const char *value = table_text(what_if, row, name);
        if (strcmp(name, "fitted_wait") == 0)
            break;
        if (table_varies(what_if, name))
            label = label_format("%s%s%s %s", label.text, *label.text ? ", " : "", name,
                                 span_excerpt(span_of(*value ? value : "none")).text);
    }
    return label;
}

static Label outcome(const Table *what_if, size_t row, const char *model)
{
    double change = table_number(what_if, row, label_format("%s_change", model).text);
    Label wait = duration_label(table_number(what_if, row, label_format("%s_wait", model).text));
    return isnan(change) ? wait : label_format("%s (%s)", change_label(1 + change).text, wait.text);
}

void add_what_if_sentence(Text *out, const Table *what_if, size_t row)
{
    Label options = varied_options(what_if, row);
    text_format(out, "%s%s%s mean wait is %s under the fitted model, and %s under the plain one.",
                *options.text ? "With " : "The", options.text, *options.text ? ", the" : "",
                outcome(what_if, row, "fitted").text, outcome(what_if, row, "plain").text);
}

/* Where no job is fragmented and no baseline is named, the largest change is the answer. */
static void lead_with_change(Report *report, const Table *what_if)
{
    size_t largest = 0;
    if (table_varies(what_if, "fragment") || !table_is(what_if, 0, "fragment", "off") ||
        cJSON_GetObjectItem(manifest_options(report->manifest), "baseline"))
        return;
    for (size_t row = 1; row < what_if->rows; row++)
        if (fabs(table_number(what_if, row, "fitted_change")) >
            fabs(table_number(what_if, largest, "fitted_change")))
            largest = row;
    text_clear(&report->answer.headline);
    add_what_if_sentence(&report->answer.headline, what_if, largest);
}

static void answer_what_if(Answer *answer, const Table *what_if)
{
    for (size_t row = 0; row < MIN(what_if->rows, MOST_ROWS_TOLD); row++) {
        add_what_if_sentence(&answer->findings, what_if, row);
        text_add_char(&answer->findings, '\n');
    }
    text_format(&answer->limits,
                "The fitted model delays jobs as the log suggests, for holds and downtime. The "
                "plain model leaves those delays out. Some of them would change with the load, so "
                "read the two results as a range.\nThe model's match with the log is %s, but it "
                "was graded on the same jobs that it was built from.\n",
                short_name(table_text(what_if, 0, "trust")).text);
}

static void add_table(Text *html, const Table *what_if)
{
    Text rows = {0};
    text_add(&rows, "Options\tFitted model\tPlain model");
    for (size_t row = 0; row < MIN(what_if->rows, MOST_TABLE_ROWS); row++)
        text_format(&rows, "\n%s\t%s\t%s", varied_options(what_if, row).text,
                    outcome(what_if, row, "fitted").text, outcome(what_if, row, "plain").text);
    html_add_folded_table(html, "The mean wait under both models", &rows, what_if->rows);
    text_free(&rows);
}

int add_what_if(Report *report, Error *error)
{
    static const char *const numbers[] = {"fitted_wait", "plain_wait", "fitted_change",
                                          "plain_change", NULL};
    Table what_if;
    int status = report_read_table(report, "what_if.csv", numbers, &what_if, error);
    if (status == 0 && what_if.rows) {
        Text others = report->answer.findings;
        report->answer.findings = (Text){0};
        answer_what_if(&report->answer, &what_if);
        text_add_span(&report->answer.findings, text_span(&others));
        text_free(&others);
        if (what_if.rows > 1) {
            lead_with_change(report, &what_if);
            add_table(&report->tables, &what_if);
        }
    }
    table_free(&what_if);
    return status;
}
