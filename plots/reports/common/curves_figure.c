#include "plots/reports/common/curves_figure.h"

enum { MOST_CURVES = 14 };

static bool starts_curve(const Table *curves, size_t row)
{
    static const char *const keys[] = {"app",   "ranks",    "threads", "cores_per_node",
                                       "class", "placement"};
    for (size_t i = 0; row && i < COUNT_OF(keys); i++)
        if (!table_is(curves, row, keys[i], table_text(curves, row - 1, keys[i])))
            return true;
    return row == 0;
}

void add_curves(Gallery *gallery, const Table *curves, CurveLabel label)
{
    Figure *figure = gallery_add(gallery, "curves", "curves", "");
    size_t count = 0;
    for (size_t row = 0; row < curves->rows; row++)
        count += starts_curve(curves, row);
    text_add(&figure->caption,
             "How much faster each program runs on more nodes. Above the dashed line it uses less "
             "node time in all, and below the grey line at 1 it is slower.");
    if (table_varies(curves, "speedup_low"))
        text_add(&figure->caption, " Upright bars are 95% intervals.");
    if (count > MOST_CURVES)
        text_format(&figure->caption, " The first %d of %zu curves are drawn.", MOST_CURVES, count);
    figure_set_number(figure, "narrow_height", 435 + 24.5 * (double)MIN(count, MOST_CURVES));
    figure_declare_array(figure, "labels", MIN(count, MOST_CURVES));
    for (size_t row = 0, curve = 0; row < curves->rows; row++) {
        if (starts_curve(curves, row)) {
            if (curve == MOST_CURVES)
                return;
            figure_set_item_text(figure, "labels", curve++, label(curves, row).text);
            figure_start_set(figure, "node_ratio speedup speedup_low speedup_high");
            FIGURE_ROW(figure, 1, 1, 1, 1);
        }
        FIGURE_ROW(figure, table_number(curves, row, "node_ratio"),
                   table_number(curves, row, "speedup"), table_number(curves, row, "speedup_low"),
                   table_number(curves, row, "speedup_high"));
    }
}

static Label profile_curve_label(const Table *curves, size_t row)
{
    Label label = label_format("%s, %g ranks", short_name(table_text(curves, row, "app")).text,
                               table_number(curves, row, "ranks"));
    if (table_number(curves, row, "threads") > 1)
        label = label_format("%s of %g threads", label.text, table_number(curves, row, "threads"));
    if (!table_varies(curves, "cores_per_node"))
        return label;
    return label_format("%s, P = %g", label.text, table_number(curves, row, "cores_per_node"));
}

int add_curves_figure(Report *report, Error *error)
{
    static const char *const numbers[] = {"ranks", "cores_per_node", "node_ratio", "speedup", NULL};
    Table curves;
    int status = report_read_table(report, "curves.csv", numbers, &curves, error);
    if (status == 0 && curves.rows)
        add_curves(&report->gallery, &curves, profile_curve_label);
    table_free(&curves);
    return status;
}
