/* report.html */
#ifndef FRAGSIM_PLOTS_PAGE_H
#define FRAGSIM_PLOTS_PAGE_H

#include "plots/reports/common/contents.h"

/* Unless the figures are `drawn`, it says how to draw them. */
int page_write(const Report *report, bool drawn, Error *error);

#endif
