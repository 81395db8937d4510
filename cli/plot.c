/* fragsim plot */
#include "cli/command.h"
#include "cli/results.h"
#include "cli/terminal.h"

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    ResultSettings *settings = given;
    Text out = {0};
    if (figure_formats_parse(&settings->figures, &settings->formats, error) < 0)
        return EXIT_WRONG_CALL;
    Report *report = report_load(operands->items[0], error);
    bool whole = report && report_write(report, settings->formats, error) == REPORT_WHOLE;
    if (whole) {
        add_wrapped(&out, text_span(&report->answer.headline), 0);
        if (report->answer.sequel.size)
            add_wrapped(&out, text_span(&report->answer.sequel), 0);
        results_add_location(&out, report->folder, settings);
    }
    report_destroy(report);
    return whole ? exit_code_of(print_and_free(&out, error)) : EXIT_FAILED;
}

const Command command_plot = {
    .name = "plot",
    .operands = "DIR",
    .most_operands = 1,
    .summary = "Draw the figures and the report again from a result folder",
    .details = "It needs gnuplot and the folder's tables, and simulates nothing.",
    .examples = "  fragsim plot results/original --figure-format pdf,png\n",
    .settings_size = sizeof(ResultSettings),
    .groups = {{figure_options, offsetof(ResultSettings, figures)}},
    .run = run_command,
};
