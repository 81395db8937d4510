/* The manifests of the first release do not count their tables' lines. Most of its tables follow
 * from the others, or from the way that it wrote them. */
#ifndef FRAGSIM_PLOTS_IMPLIED_ROWS_H
#define FRAGSIM_PLOTS_IMPLIED_ROWS_H

#include "base/io/json.h"

/* The fewest rows that the table of this name can have had; 0 where nothing tells. */
double implied_rows(const char *folder, const cJSON *manifest, const char *name);

#endif
