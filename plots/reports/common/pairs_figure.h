/* The matrix of pairs: how fast each program runs beside each other. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_PAIRS_FIGURE_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_PAIRS_FIGURE_H

#include "plots/reports/common/contents.h"

/* From a table as --pairs takes it. NULL if that would be fewer than two cells. */
const Figure *add_pairs_matrix(Gallery *gallery, const Table *pairs);
/* The same from the folder's pairs.csv, if it has one. The figure's name is "pairs". */
int add_pairs_figure(Report *report, Error *error);

#endif
