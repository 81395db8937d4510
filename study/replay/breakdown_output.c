#include "study/replay/breakdown_output.h"

#include "base/align.h"

enum { MOST_ROWS_SHOWN = 12 };

bool breakdown_add_json(cJSON *summary, const Breakdown *breakdown)
{
    static const char *const keys[BREAKDOWN_KINDS] = {"by_partition", "by_account", "by_user"};
    bool whole = true;
    for (size_t kind = 0; whole && kind < BREAKDOWN_KINDS; kind++) {
        const Subtotals *subtotals = &breakdown->by[kind];
        cJSON *list = cJSON_AddArrayToObject(summary, keys[kind]);
        whole = list;
        for (size_t i = 0; whole && i < subtotals->names.count; i++) {
            cJSON *item = cJSON_CreateObject();
            whole = json_put(
                list, NULL,
                json_if_whole(item, fields_add_json(item, subtotal_fields, &subtotals->items[i])));
        }
    }
    return whole;
}

static void add_rows(Text *out, const Replay *replay)
{
    for (BreakdownKind kind = 0; kind < BREAKDOWN_KINDS; kind++) {
        const Subtotals *subtotals = &replay->breakdown.by[kind];
        for (size_t i = 0; i < subtotals->names.count; i++) {
            text_format(out, "%s,%s,", mode_name((size_t)replay->settings.fragment),
                        breakdown_kind_name(kind));
            fields_add_cells(out, subtotal_fields, &subtotals->items[i]);
            fields_end_row(out);
        }
    }
}

void breakdown_add_csv(Text *out, const Replay *replay, const Replay *off)
{
    text_add(out, "fragment,by,");
    fields_add_keys(out, subtotal_fields, "");
    fields_end_row(out);
    add_rows(out, replay);
    if (off)
        add_rows(out, off);
}

/* With no subtotal, the headings. */
static void add_cells(Text *rows, const Subtotal *subtotal, const Subtotal *sample)
{
    for (const Field *field = subtotal_fields + 1; field->key; field++) {
        if (field->kind == FIELD_REAL && field_is_blank(field, sample))
            continue;
        text_add_char(rows, '\t');
        if (subtotal)
            field_add_readable(rows, field, subtotal);
        else
            text_add(rows, field->label);
    }
    text_add_char(rows, '\n');
}

static void add_kind(Text *rows, const Replay *replay, const Replay *off, BreakdownKind kind)
{
    const Subtotals *own = &replay->breakdown.by[kind];
    text_format(rows, "\n%s", breakdown_kind_name(kind));
    add_cells(rows, NULL, own->items);
    for (size_t i = 0; i < own->names.count; i++) {
        uint32_t twin =
            off ? names_find(&off->breakdown.by[kind].names, span_of(own->items[i].name))
                : NAME_NONE;
        field_add_readable(rows, subtotal_fields, &own->items[i]);
        add_cells(rows, &own->items[i], own->items);
        if (twin == NAME_NONE)
            continue;
        text_add(rows, "  off");
        add_cells(rows, &off->breakdown.by[kind].items[twin], own->items);
    }
}

void breakdown_add_table(Text *out, const Replay *replay, const Replay *off)
{
    Text rows = {0};
    for (BreakdownKind kind = 0; kind < BY_USER; kind++) {
        size_t count = replay->breakdown.by[kind].names.count;
        if (count > 1 && count <= MOST_ROWS_SHOWN)
            add_kind(&rows, replay, off, kind);
    }
    if (rows.size)
        align_columns(out, &rows);
    text_free(&rows);
}
