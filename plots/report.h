/* The figures and report.html of a result folder, made from its tables alone. */
#ifndef FRAGSIM_PLOTS_REPORT_H
#define FRAGSIM_PLOTS_REPORT_H

#include "base/folder_lock.h"
#include "plots/answer.h"
#include "plots/gnuplot.h"

typedef struct {
    const char *folder;
    FolderLock lock; /* so that the tables are not replaced while they are read and drawn */
    cJSON *manifest;
    ProfileTraits profile;
    Answer answer;
    Gallery gallery;
    Text main_table; /* for the terminal too, as html_add_table takes it; or empty */
    Text tables;     /* HTML that follows the figures */
} Report;

/* Reads the folder and writes nothing. The path must outlive the report. */
Report *report_load(const char *folder, Error *error);
void report_destroy(Report *report);

typedef enum {
    REPORT_FAILED = -1,
    REPORT_WHOLE,
    REPORT_UNDRAWN /* all is written but the pictures, and the error says why */
} ReportStatus;

ReportStatus report_write(Report *report, FigureFormats formats, Error *error);

/* For the files that make each kind of report: */

int report_of_run(Report *report, Error *error);
int report_of_sweep(Report *report, Error *error);
int report_of_calibration(Report *report, Error *error);
int report_of_indicators(Report *report, Error *error);
int report_of_history(Report *report, Error *error);
int report_of_inspection(Report *report, Error *error);
int report_of_samples(Report *report, Error *error);
/* Reads one of the folder's tables and checks its columns of numbers. One that the manifest does
 * not list comes back with no rows. Call table_free whether or not it fails. */
int report_read_table(const Report *report, const char *name, const char *const *numbers,
                      Table *table, Error *error);

#endif
