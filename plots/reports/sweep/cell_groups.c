#include "plots/reports/sweep/cell_groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "plots/reports/common/answer.h"

bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

const char *axis_name(const Table *summary, size_t column)
{
    const char *name = table_column_name(summary, column);
    return strcmp(name, "repeats") == 0 ? NULL : name;
}

static const char *const durations[] = {
    "mtbf", "repair_time", "checkpoint_interval", "checkpoint_cost", "max_time", NULL};

static const char *const coscheduling_axes[] = {"pairing", "max_slowdown", "true_pairs", NULL};

/* A row that does not co-schedule has those axes at their defaults, which say nothing of it. */
static bool tells_apart(const Table *summary, size_t row, const char *axis)
{
    return table_varies(summary, axis) &&
           (is_coscheduled(summary, row) || !is_among(axis, coscheduling_axes));
}

Label row_label(const Table *summary, size_t row, const char *const *except)
{
    Label label = policy_label(summary, row);
    const char *axis;
    for (size_t i = 0; (axis = axis_name(summary, i)); i++) {
        const char *value = table_text(summary, row, axis);
        if (strcmp(axis, "policy") == 0 || !*value || is_among(axis, except) ||
            !tells_apart(summary, row, axis))
            continue;
        if (strcmp(axis, "fragment") == 0 || strcmp(axis, "order") == 0)
            label = label_format("%s, %s", label.text, value);
        else if (is_among(axis, durations))
            label = label_format("%s, %s %s", label.text, axis,
                                 strcmp(value, "0") == 0
                                     ? "none"
                                     : duration_label(table_number(summary, row, axis)).text);
        else if (strcmp(axis, "speedup_scale") != 0 || strcmp(value, "1") != 0)
            label = label_format("%s, %s %s", label.text, axis, value);
    }
    return label;
}

Label plain_option(const char *axis, const char *value)
{
    static const char *const phrases[][3] = {
        {"policy", "easy", "EASY backfilling"},
        {"policy", "fcfs", "no backfilling"},
        {"policy", "conservative", "conservative backfilling"},
        {"policy", "first-fit", "first fit"},
        {"order", "arrival", "oldest job first"},
        {"order", "sjf", "shortest job first"},
        {"order", "ljf", "longest job first"},
        {"order", "saf", "smallest job first"},
        {"order", "wfp", "most overdue job first"},
        {"order", "narrow", "narrowest job first"},
        {"order", "wide", "widest job first"},
        {"order", "fairshare", "fair share"},
        {"fragment", "off", "no extra nodes"},
        {"fragment", "always", "extra nodes if the job gains"},
        {"fragment", "idle", "extra nodes if they are idle"},
        {"fragment", "adaptive", "extra nodes if the queue gains"},
        {"fragment", "range", "a range of nodes"},
        {"fragment", "coschedule", "pairs on half nodes"},
        {"pairing", "first", "the first partner"},
        {"pairing", "adaptive", "chosen partners"}};
    double number = strtod(value, NULL);
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strcmp(axis, phrases[i][0]) == 0 && strcmp(value, phrases[i][1]) == 0)
            return label_format("%s", phrases[i][2]);
    if (strcmp(axis, "nodes") == 0)
        return nodes_label(number);
    if (strcmp(axis, "share") == 0)
        return share_label(number);
    if (strcmp(axis, "set") == 0)
        return label_format("%s", value);
    if (strcmp(axis, "mtbf") == 0 && number > 0)
        return label_format("nodes that fail every %s", duration_label(number).text);
    Label label = label_format("%s", axis);
    for (char *gap = label.text; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return label_format("%s %s", label.text,
                        !is_among(axis, durations) ? value
                        : number > 0               ? duration_label(number).text
                                                   : "none");
}

Label plain_label(const Table *summary, size_t row, const char *const *except)
{
    Label label = {""};
    const char *axis;
    for (size_t i = 0; (axis = axis_name(summary, i)); i++) {
        const char *value = table_text(summary, row, axis);
        if (*value && !is_among(axis, except) && tells_apart(summary, row, axis))
            label = label_format("%s%s%s", label.text, *label.text ? ", " : "",
                                 plain_option(axis, value).text);
    }
    return label;
}

double scale_of(const Table *summary, size_t row)
{
    double scale = table_number(summary, row, "speedup_scale");
    return isnan(scale) ? 1 : scale;
}

double scale_nearest_1(const Table *summary)
{
    double nearest = INFINITY;
    for (size_t row = 0; row < summary->rows; row++)
        if (fabs(scale_of(summary, row) - 1) < fabs(nearest - 1))
            nearest = scale_of(summary, row);
    return nearest;
}

const char *const all_but_site[] = {"nodes",          "fragment",   "objective",     "width",
                                    "min_efficiency", "max_width",  "speedup_scale", "share",
                                    "limit_rule",     "timeouts",   "true_profile",  "pairing",
                                    "max_slowdown",   "true_pairs", "width_rule",    NULL};

bool share_a_site(const Table *summary, size_t a, size_t b)
{
    const char *axis;
    for (size_t i = 0; (axis = axis_name(summary, i)); i++)
        if (!is_among(axis, all_but_site) &&
            !table_is(summary, a, axis, table_text(summary, b, axis)))
            return false;
    return true;
}

static void make_key(Text *key, const Table *summary, size_t row, const Grouping *grouping)
{
    const char *axis;
    text_clear(key);
    text_add_char(key, ',');
    for (size_t i = 0;
         grouping->by_site && (axis = axis_name(summary, i)) && strcmp(axis, "fragment") != 0; i++)
        if (strcmp(axis, "nodes") != 0)
            text_format(key, "%s,", table_text(summary, row, axis));
    for (const char *const *column = grouping->columns; *column; column++)
        text_format(key, "%s,", table_text(summary, row, *column));
}

static int by_place(const void *first, const void *second)
{
    const Member *a = first;
    const Member *b = second;
    const double keys[][2] = {
        {a->group, b->group}, {a->nodes, b->nodes}, {a->share, b->share}, {a->scale, b->scale}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (COMPARE(keys[i][0], keys[i][1]))
            return COMPARE(keys[i][0], keys[i][1]);
    return COMPARE(a->row, b->row);
}

static void keep_top_shares(CellGroups *groups)
{
    size_t kept = 0;
    for (size_t first = 0, end; first < groups->count; first = end) {
        double top = 0;
        end = cell_group_end(groups, first);
        for (size_t i = first; i < end; i++)
            top = fmax(top, groups->members[i].share);
        for (size_t i = first; i < end; i++)
            if (groups->members[i].share == top)
                groups->members[kept++] = groups->members[i];
    }
    groups->count = kept;
}

int cell_groups_form(CellGroups *groups, const Table *summary, Grouping grouping, Error *error)
{
    Names keys = {0};
    Text key = {0};
    double measured = scale_nearest_1(summary);
    *groups = (CellGroups){calloc(summary->rows + 1, sizeof(Member)), 0};
    bool whole = groups->members;
    for (size_t row = 0; whole && row < summary->rows; row++) {
        if (table_is(summary, row, "verdict", "baseline") ||
            (grouping.as_measured && scale_of(summary, row) != measured))
            continue;
        make_key(&key, summary, row, &grouping);
        uint32_t group = key.failed ? NAME_NONE : names_add(&keys, text_span(&key));
        groups->members[groups->count++] =
            (Member){row, group, table_number(summary, row, "nodes"),
                     table_number(summary, row, "share"), scale_of(summary, row)};
        whole = group != NAME_NONE;
    }
    names_free(&keys);
    text_free(&key);
    if (!whole)
        return FAIL_MEMORY(error);
    qsort(groups->members, groups->count, sizeof(Member), by_place);
    if (grouping.top_share)
        keep_top_shares(groups);
    return 0;
}

size_t cell_group_end(const CellGroups *groups, size_t first)
{
    size_t end = first + 1;
    while (end < groups->count && groups->members[end].group == groups->members[first].group)
        end++;
    return end;
}
