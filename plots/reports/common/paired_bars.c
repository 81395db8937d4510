#include "plots/reports/common/paired_bars.h"

#include <math.h>

Figure *add_paired_bars(Gallery *gallery, const char *name, BarTitles titles, const PairedBar *bars,
                        size_t count)
{
    double longest = 1;
    if (count < 2)
        return NULL;
    for (size_t i = 0; i < count; i++)
        longest = fmax(longest, fmax(bars[i].first, bars[i].second));
    const TimeUnit *unit = time_unit_for(longest / 2);
    Figure *figure = gallery_add(gallery, "paired_waits", name, "");
    figure_set_number(figure, "height", 130 + 44 * (double)count);
    figure_set_text(figure, "x_label", label_format("%s (%s)", titles.measure, unit->name).text);
    figure_set_text(figure, "first_title", titles.first);
    figure_set_text(figure, "second_title", titles.second);
    figure_declare_array(figure, "labels", count);
    figure_start_set(figure, label_format("row, %s, %s", titles.first, titles.second).text);
    for (size_t i = 0; i < count; i++) {
        figure_set_item_text(figure, "labels", i, bars[i].label.text);
        FIGURE_ROW(figure, (double)i + 1, bars[i].first / unit->seconds,
                   bars[i].second / unit->seconds);
    }
    return figure;
}
