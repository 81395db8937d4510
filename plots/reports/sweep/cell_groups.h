/* The rows of a sweep's summary, gathered by the options that they share. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_CELL_GROUPS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_CELL_GROUPS_H

#include "base/io/table.h"
#include "plots/render/figure.h"

typedef struct {
    size_t row;
    uint32_t group;
    double nodes, share, scale;
} Member;

/* Start from {0}; free `members`. */
typedef struct {
    Member *members; /* by group, then by size, share and scale */
    size_t count;
} CellGroups;

/* A site is all the options before `fragment` but `nodes`: the machine, its scheduler and its load.
 */
typedef struct {
    bool by_site;
    const char *columns[4]; /* further ones, up to a NULL */
    bool as_measured;       /* keep only the speed-up scale nearest to 1 */
    bool top_share;         /* keep only each group's highest share */
} Grouping;

/* Groups are numbered as they are first met. Baselines are left out. */
int cell_groups_form(CellGroups *groups, const Table *summary, Grouping grouping, Error *error);
/* The position after the last member of the group at `first`. */
size_t cell_group_end(const CellGroups *groups, size_t first);

/* The axes that do not belong to the site, up to a NULL. */
extern const char *const all_but_site[];
bool share_a_site(const Table *summary, size_t a, size_t b);

/* A row's speed-up scale, and the one in the sweep that is nearest to the profile as measured. */
double scale_of(const Table *summary, size_t row);
double scale_nearest_1(const Table *summary);

/* The axes are the columns before `repeats`. NULL after the last. */
const char *axis_name(const Table *summary, size_t column);
/* The policy and the axes that vary in the sweep, other than `except`, with a row's values. */
Label row_label(const Table *summary, size_t row, const char *const *except);
/* The same in plain words, for the first screen: only what varies, and no mode by its name. Empty
 * if nothing does. */
Label plain_label(const Table *summary, size_t row, const char *const *except);
Label plain_option(const char *axis, const char *value);
bool is_among(const char *name, const char *const *names);

#endif
