/* The options and messages that the commands with a result folder share. */
#ifndef FRAGSIM_CLI_RESULTS_H
#define FRAGSIM_CLI_RESULTS_H

#include "plots/report.h"

typedef struct {
    bool force, no_plots, json, verbose;
    FigureSettings figures;
    FigureFormats formats; /* parsed from `figures` */
} ResultSettings;

extern const Option result_options[];

/* Draws the figures and writes the report, unless told not to. Figures that cannot be drawn are a
 * warning: the tables are whole. */
int results_draw(Report *report, const ResultSettings *settings, Error *error);
/* The same for a folder that has just been written. */
int results_draw_folder(const char *folder, const ResultSettings *settings, Error *error);
/* The report's first screen and its advice, in so few lines that the location still fits on a
 * terminal of 25. With --verbose, all its words and sections. */
void results_add_report(Text *out, const Report *report, const ResultSettings *settings);
/* The words that open the report. */
void results_add_answer(Text *out, const Answer *answer);
/* The same for a command that may have no folder. It takes the manifest and frees the tables. */
int results_add_tables(Text *out, cJSON *manifest, LooseTable *tables,
                       const ResultSettings *settings, Error *error);
/* Says where the results are. */
void results_add_location(Text *out, const char *folder, const ResultSettings *settings);

#endif
