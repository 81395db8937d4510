/* How a setting fares over the cases of a sweep. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_RECORDS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_RECORDS_H

#include "base/io/table.h"

/* Some compared rows of the summary, taken together. A saturated machine shows the largest gains,
 * and they mean nothing, so its rows count only where there are no others. */
typedef struct {
    size_t count, gains, losses, tested;
    size_t best, worst; /* rows */
    double ratio;       /* the geometric mean of the finite ones */
    bool by_size;       /* they are all on one site */
} Record;

/* The axes that say when a job gets extra nodes and what it gains by them, up to a NULL. */
extern const char *const setting_axes[];

/* The row's metric over its baseline's. */
double ratio_at(const Table *summary, size_t row);
/* Whether the cells were compared over "repeats", "resampled" logs, or "warm" or "cold" windows. */
bool is_sampled(const Table *summary, const char *sampling);
bool is_saturated(const Table *summary, size_t row);
bool share_a_setting(const Table *summary, size_t a, size_t b);

Record record_of_all(const Table *summary);
/* Of a row's setting, in every case. */
Record record_of_setting(const Table *summary, size_t row);
/* The same over the sizes of the row's own site, if that has several. */
Record record_of_sizes(const Table *summary, size_t row);

/* The first compared row at the highest share and the profile's own gains; `rows` if none is. */
size_t leading_row(const Table *summary);
/* The first row that loses, at the share and on the site of the leading one; `rows` if none does.
 */
size_t losing_row(const Table *summary);
/* The row that agrees with decision.csv in the most axes. */
size_t decided_row(const Table *summary, const Table *decision);

#endif
