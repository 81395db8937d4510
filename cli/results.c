#include "cli/results.h"

#include "base/folders/folder.h"
#include "cli/terminal.h"

const Option result_options[] = {
    {"force", OPTION_FLAG, offsetof(ResultSettings, force),
     .help = "replace the results of a different study in that folder"},
    {"no-plots", OPTION_FLAG, offsetof(ResultSettings, no_plots),
     .help = "write the tables, but no figures and no report"},
    {"json", OPTION_FLAG, offsetof(ResultSettings, json), .help = "print the result as JSON"},
    {0},
};

int results_draw(Report *report, const ResultSettings *settings, Error *error)
{
    ReportStatus status =
        settings->no_plots ? REPORT_WHOLE : report_write(report, settings->formats, error);
    if (status == REPORT_UNDRAWN)
        warn("the tables are written, but the figures are not drawn: %s. To draw them later: "
             "fragsim plot %s",
             error->text, report->folder);
    return status == REPORT_FAILED ? -1 : 0;
}

void results_add_answer(Text *out, const Answer *answer)
{
    add_wrapped(out, text_span(&answer->headline), 0);
    text_add_char(out, '\n');
    add_bullets(out, &answer->findings);
    if (answer->advice.size) {
        text_add_char(out, '\n');
        add_wrapped(out, text_span(&answer->advice), 0);
        text_format(out, "%s%s", answer->class_lines.size ? "\n" : "",
                    text_string(&answer->class_lines));
    }
    if (answer->limits.size)
        text_add(out, "\nWhat this rests on:\n");
    add_bullets(out, &answer->limits);
}

void results_add_location(Text *out, const char *folder, const ResultSettings *settings)
{
    if (settings->no_plots)
        text_format(out, "\nTables: %s\nTo draw the figures and the report: fragsim plot %s\n",
                    folder, folder);
    else
        text_format(out, "\nReport: %s/" REPORT_FILE "\n", folder);
}

int results_draw_folder(const char *folder, const ResultSettings *settings, Error *error)
{
    if (settings->no_plots)
        return 0;
    Report *report = report_load(folder, error);
    int status = report ? results_draw(report, settings, error) : -1;
    report_destroy(report);
    return status;
}
