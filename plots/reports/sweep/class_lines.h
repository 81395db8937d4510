/* A recommended setting as the lines of a class file. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_CLASS_LINES_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_CLASS_LINES_H

#include "base/io/table.h"

/* From a row of a sweep's summary; they are indented as a class's keys are. */
void add_class_lines(Text *out, const Table *summary, size_t row);

#endif
