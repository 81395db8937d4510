#include "plots/reports/sweep/bounds.h"

#include <math.h>
#include <stdlib.h>

#include "plots/render/html.h"
#include "plots/reports/sweep/cell_groups.h"

enum { MOST_RANGES = 8 };

typedef struct {
    Report *report;
    const Table *summary;
    double *floors; /* by row: the least scale from which it gains at every scale tried up to its
                       own; else NAN */
    bool has_scales;
} Bounds;

static bool has_verdict(const Bounds *bounds, const Member *member, const char *verdict)
{
    return table_is(bounds->summary, member->row, "verdict", verdict);
}

static void find_floors(Bounds *bounds, const CellGroups *groups)
{
    double floor = NAN;
    for (const Member *member = groups->members; member < groups->members + groups->count;
         member++) {
        if (!has_verdict(bounds, member, "gain"))
            floor = NAN;
        else if (isnan(floor) || member[-1].group != member->group)
            floor = member->scale;
        bounds->floors[member->row] = floor;
    }
}

static Label flags_of(const Table *summary, size_t row, bool with_share)
{
    Label flags = label_format("%s", "");
    Span rest = span_of(table_text(
        summary, row, *table_text(summary, row, "mode_options") ? "mode_options" : "fragment"));
    while (rest.size) {
        Span value = span_take_until(&rest, ' ');
        Span name = span_take_until(&value, '=');
        flags = label_format("%s%s--%s %s", flags.text, *flags.text ? " " : "",
                             value.size ? span_excerpt(name).text : "fragment",
                             span_excerpt(value.size ? value : name).text);
    }
    return with_share
               ? label_format("%s --share %g", flags.text, table_number(summary, row, "share"))
               : flags;
}

/* Of the members from `first` to `end`, which are of one size each: "16 to 21, 24". */
static void add_sizes(Text *out, const Bounds *bounds, const Member *first, const Member *end,
                      const char *verdict)
{
    size_t told = 0;
    for (const Member *member = first; member < end && told <= MOST_RANGES; member++) {
        const Member *last = member;
        if (!has_verdict(bounds, member, verdict))
            continue;
        while (last + 1 < end && has_verdict(bounds, last + 1, verdict))
            last++;
        text_add(out, told ? ", " : "");
        if (told++ == MOST_RANGES)
            text_add(out, "…");
        else if (last->nodes > member->nodes)
            text_format(out, "%.0f%s%.0f", member->nodes, last > member + 1 ? " to " : ", ",
                        last->nodes);
        else
            text_format(out, "%.0f", member->nodes);
        member = last;
    }
    text_add(out, told ? "" : "none");
}

/* The least and the most of some numbers, none of which counts if it is NAN. */
typedef struct {
    double least, most;
} Spread;

static void widen_spread(Spread *spread, double value)
{
    *spread = (Spread){fmin(spread->least, value), fmax(spread->most, value)};
}

static Label spread_label(Spread spread, const char *unit)
{
    if (isnan(spread.least))
        return label_format("-");
    return spread.least < spread.most
               ? label_format("%g%s to %g%s", spread.least, unit, spread.most, unit)
               : label_format("%g%s", spread.least, unit);
}

/* It keeps only each size's highest share in the group, and overwrites the rest. */
static void add_mode_row(Text *rows, const Bounds *bounds, Member *first, const Member *end)
{
    Spread onsets = {NAN, NAN};
    Spread floors = {NAN, NAN};
    Member *tops = first;
    double onset = NAN;
    for (const Member *member = first; member < end; member++) {
        onset = has_verdict(bounds, member, "gain") ? fmin(onset, member->share) : NAN;
        if (member + 1 < end && member[1].nodes == member->nodes)
            continue;
        widen_spread(&onsets, onset);
        widen_spread(&floors, bounds->floors[member->row]);
        *tops++ = *member;
        onset = NAN;
    }
    text_format(rows, "%s\t%s\t", row_label(bounds->summary, first->row, all_but_site).text,
                flags_of(bounds->summary, first->row, false).text);
    add_sizes(rows, bounds, first, tops, "gain");
    text_add_char(rows, '\t');
    add_sizes(rows, bounds, first, tops, "loss");
    text_format(rows, "\t%s\t%s\n", spread_label(onsets, "%").text,
                bounds->has_scales ? spread_label(floors, "").text : "not tried");
}

static void add_mode_table(Bounds *bounds, const CellGroups *groups)
{
    Text rows = {0};
    size_t count = 0;
    text_add(&rows,
             "Site\tMode\tGains on nodes\tLoses on nodes\tGains from share\tDown to scale\n");
    for (size_t first = 0, end; first < groups->count; first = end) {
        end = cell_group_end(groups, first);
        if (count++ < MOST_TABLE_ROWS)
            add_mode_row(&rows, bounds, groups->members + first, groups->members + end);
    }
    text_add(&bounds->report->tables, "<div class=\"wrapped\">\n");
    html_add_folded_table(&bounds->report->tables, "Each mode, at its highest share", &rows, count);
    text_add(&bounds->report->tables, "</div>\n");
    text_free(&rows);
}

/* The gain whose interval starts highest; NULL if there is none. */
static const Member *surest_gain(const Bounds *bounds, const Member *first, const Member *end)
{
    const Member *best = NULL;
    for (const Member *member = first; member < end; member++)
        if (has_verdict(bounds, member, "gain") &&
            (!best || table_number(bounds->summary, member->row, "speedup_low") >
                          table_number(bounds->summary, best->row, "speedup_low")))
            best = member;
    return best;
}

static void add_machine_table(Bounds *bounds, const CellGroups *groups)
{
    const Table *summary = bounds->summary;
    Text rows = {0};
    size_t count = 0;
    text_add(&rows, "Site\tNodes\tSettings\tSpeed-up\tDown to scale\n");
    for (size_t first = 0, end; first < groups->count && count++ < MOST_TABLE_ROWS; first = end) {
        const Member *member = &groups->members[first];
        const Member *best =
            surest_gain(bounds, member, groups->members + (end = cell_group_end(groups, first)));
        text_format(&rows, "%s\t%.0f\t", row_label(summary, member->row, all_but_site).text,
                    member->nodes);
        if (best)
            text_format(&rows, "%s\t%.3f\t%s\n", flags_of(summary, best->row, true).text,
                        table_number(summary, best->row, "speedup"),
                        bounds->has_scales ? label_format("%g", bounds->floors[best->row]).text
                                           : "not tried");
        else
            text_add(&rows, "--fragment off\t-\t-\n");
    }
    html_add_folded_table(&bounds->report->tables, "The surest gain on each machine, unchecked",
                          &rows, count);
    text_free(&rows);
}

int add_bounds(Report *report, const Table *summary, Error *error)
{
    static const struct {
        Grouping grouping;
        void (*use)(Bounds *bounds, const CellGroups *groups);
    } steps[] = {
        {{true, .columns = {"nodes", "mode_options", "share"}}, find_floors},
        {{true, {"fragment", "mode_options"}, .as_measured = true}, add_mode_table},
        {{true, {"nodes"}, .as_measured = true}, add_machine_table},
    };
    Bounds bounds = {report, summary, calloc(summary->rows, sizeof(double)),
                     table_varies(summary, "speedup_scale")};
    int status = bounds.floors ? 0 : FAIL_MEMORY(error);
    text_add(
        &report->tables,
        "<h2>Where it pays</h2>\n<p>Only significant gains and losses count. The scale is the "
        "least <code>speedup_scale</code> "
        "that still gains: at 0.5 a program really gains half of what the profile says.</p>\n");
    for (size_t i = 0; status == 0 && i < COUNT_OF(steps); i++) {
        CellGroups groups;
        if ((status = cell_groups_form(&groups, summary, steps[i].grouping, error)) == 0)
            steps[i].use(&bounds, &groups);
        free(groups.members);
    }
    free(bounds.floors);
    return status;
}
