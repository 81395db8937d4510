/* The figures and report.html of a result folder, made from its tables alone. */
#ifndef FRAGSIM_PLOTS_REPORT_H
#define FRAGSIM_PLOTS_REPORT_H

#include "plots/render/gnuplot.h"
#include "plots/reports/common/contents.h"

/* Reads the folder and writes nothing. The path must outlive the report. */
Report *report_load(const char *folder, Error *error);
/* The same for its words alone, from tables in memory. It takes the manifest. */
Report *report_from_tables(cJSON *manifest, const LooseTable *tables, Error *error);
void report_destroy(Report *report);

typedef enum {
    REPORT_FAILED = -1,
    REPORT_WHOLE,
    REPORT_UNDRAWN /* all is written but the pictures, and the error says why */
} ReportStatus;

ReportStatus report_write(Report *report, FigureFormats formats, Error *error);

#endif
