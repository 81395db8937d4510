#include "plots/reports/sweep/records.h"

#include <math.h>

#include "plots/reports/common/answer.h"
#include "plots/reports/sweep/cell_groups.h"

const char *const setting_axes[] = {
    "fragment", "objective",     "width",      "min_efficiency", "max_width",
    "share",    "speedup_scale", "limit_rule", "timeouts",       "true_profile",
    "pairing",  "max_slowdown",  "true_pairs", "width_rule",     NULL};

double ratio_at(const Table *summary, size_t row)
{
    double ratio = table_number(summary, row, "time_ratio");
    /* A loss from zero is stored without one. */
    return isnan(ratio) && table_is(summary, row, "verdict", "loss") ? INFINITY : ratio;
}

bool is_sampled(const Table *summary, const char *sampling)
{
    /* The column's earlier name is now an axis, none of whose values is a sampling's. */
    return table_is(summary, 0, "sampling", sampling) || table_is(summary, 0, "pairing", sampling);
}

bool is_saturated(const Table *summary, size_t row)
{
    /* A cold window's load is its own, and not the machine's. */
    return table_number(summary, row, "offered_load") >= 1 && !is_sampled(summary, "cold");
}

static bool is_compared(const Table *summary, size_t row)
{
    return !table_is(summary, row, "verdict", "baseline") && !isnan(ratio_at(summary, row));
}

bool share_a_setting(const Table *summary, size_t a, size_t b)
{
    const char *const *axis = setting_axes;
    while (*axis && table_is(summary, a, *axis, table_text(summary, b, *axis)))
        axis++;
    return !*axis;
}

static bool differ_only_in_size(const Table *summary, size_t a, size_t b)
{
    return share_a_setting(summary, a, b) && share_a_site(summary, a, b);
}

static void add_to_record(Record *record, const Table *summary, size_t row)
{
    double ratio = ratio_at(summary, row);
    if (!record->count++)
        record->best = record->worst = row;
    record->by_size = record->by_size && share_a_site(summary, row, record->best);
    record->gains += table_is(summary, row, "verdict", "gain");
    record->losses += table_is(summary, row, "verdict", "loss");
    record->tested += !table_is(summary, row, "verdict", "untested");
    record->best = ratio < ratio_at(summary, record->best) ? row : record->best;
    record->worst = ratio > ratio_at(summary, record->worst) ? row : record->worst;
}

typedef bool Likeness(const Table *summary, size_t a, size_t b);

static Record gather(const Table *summary, size_t like, Likeness *are_alike, bool saturated)
{
    Record record = {.by_size = true};
    double logs = 0;
    double finite = 0;
    for (size_t row = 0; row < summary->rows; row++) {
        if (!is_compared(summary, row) || is_saturated(summary, row) != saturated ||
            (are_alike && !are_alike(summary, row, like)))
            continue;
        add_to_record(&record, summary, row);
        if (isfinite(log(ratio_at(summary, row)))) {
            logs += log(ratio_at(summary, row));
            finite++;
        }
    }
    record.ratio = finite > 0 ? exp(logs / finite) : ratio_at(summary, record.worst);
    return record;
}

static Record record_of(const Table *summary, size_t like, Likeness *are_alike)
{
    Record record = gather(summary, like, are_alike, false);
    return record.count ? record : gather(summary, like, are_alike, true);
}

Record record_of_all(const Table *summary)
{
    return record_of(summary, 0, NULL);
}

Record record_of_setting(const Table *summary, size_t row)
{
    return record_of(summary, row, share_a_setting);
}

Record record_of_sizes(const Table *summary, size_t row)
{
    Record record = record_of(summary, row, differ_only_in_size);
    return record.count > 1 ? record : record_of_setting(summary, row);
}

/* A decision is about extra nodes, so they lead where a study has both. */
static bool leads_before(const Table *summary, size_t a, size_t b)
{
    if (is_coscheduled(summary, a) != is_coscheduled(summary, b))
        return is_coscheduled(summary, b);
    return table_number(summary, a, "share") > table_number(summary, b, "share");
}

size_t leading_row(const Table *summary)
{
    double scale = scale_nearest_1(summary);
    size_t found = summary->rows;
    for (size_t row = 0; row < summary->rows; row++)
        if (is_compared(summary, row) && scale_of(summary, row) == scale &&
            (found == summary->rows || leads_before(summary, row, found)))
            found = row;
    return found;
}

size_t losing_row(const Table *summary)
{
    size_t lead = leading_row(summary);
    for (size_t row = lead; row < summary->rows; row++)
        if (table_is(summary, row, "verdict", "loss") && !leads_before(summary, lead, row) &&
            scale_of(summary, row) == scale_of(summary, lead) && share_a_site(summary, row, lead))
            return row;
    return summary->rows;
}

size_t decided_row(const Table *summary, const Table *decision)
{
    size_t found = 0;
    for (size_t row = 0, most = 0; row < summary->rows; row++) {
        size_t agreed = 0;
        const char *axis;
        for (size_t i = 0; (axis = axis_name(summary, i)); i++)
            agreed += table_is(summary, row, axis, table_text(decision, 0, axis));
        found = agreed > most ? row : found;
        most = MAX(most, agreed);
    }
    return found;
}
