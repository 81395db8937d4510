#include "study/replay/timeline.h"

#include "analysis/bins.h"

enum { BIN_COUNT = 320 };

/* A job can wait through most of the bins, so whole bins are counted by their differences. */
typedef struct {
    double partial[BIN_COUNT];
    int64_t rise[BIN_COUNT + 1];
} Series;

typedef struct {
    Series allocated; /* in half nodes */
    Series extra, waiting;
} Timeline;

static void add_interval(Series *series, Stretch stretch, int64_t amount)
{
    if (stretch.to <= stretch.from)
        return;
    size_t first = (size_t)stretch.from;
    size_t last = MIN((size_t)stretch.to, BIN_COUNT - 1);
    series->partial[first] += (double)amount * stretch_covers(stretch, first);
    if (last == first)
        return;
    series->partial[last] += (double)amount * stretch_covers(stretch, last);
    series->rise[first + 1] += amount;
    series->rise[last] -= amount;
}

static void total_up(Series *series, double scale)
{
    int64_t level = 0;
    for (size_t i = 0; i < BIN_COUNT; i++) {
        level += series->rise[i];
        series->partial[i] = (series->partial[i] + (double)level) / scale;
    }
}

static void trace(Timeline *timeline, const Schedule *schedule, Bins bins)
{
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        Stretch running = bins_stretch(bins, schedule->starts[i], schedule_finish(schedule, i));
        add_interval(&timeline->allocated, running,
                     (request->halved ? 1 : 2) * (int64_t)request->nodes);
        add_interval(&timeline->extra, running, schedule_extra_nodes(schedule, i));
        add_interval(&timeline->waiting, bins_stretch(bins, request->submit, schedule->starts[i]),
                     1);
    }
    total_up(&timeline->allocated, 2.0 * schedule->machine.nodes);
    total_up(&timeline->extra, schedule->machine.nodes);
    total_up(&timeline->waiting, 1);
}

static void add_cell(Text *out, const Series *series, size_t bin)
{
    text_add_char(out, ',');
    text_add_real(out, series->partial[bin]);
}

void timeline_add_csv(Text *out, const Schedule *schedule, const Schedule *off)
{
    Timeline own = {0};
    Timeline unfragmented = {0};
    Time origin = schedule_first_submit(schedule);
    Time end = schedule_last_finish(schedule);
    Time off_end = off ? schedule_last_finish(off) : end;
    Bins bins = {origin, MAX(end, off_end) - origin, BIN_COUNT};
    trace(&own, schedule, bins);
    if (off)
        trace(&unfragmented, off, bins);
    text_format(out, "start,end,allocated,extra,waiting%s\n",
                off ? ",off_allocated,off_waiting" : "");
    for (size_t i = 0; i < BIN_COUNT; i++) {
        text_add_time(out, bins_edge(bins, i));
        text_add_char(out, ',');
        text_add_time(out, bins_edge(bins, i + 1));
        add_cell(out, &own.allocated, i);
        add_cell(out, &own.extra, i);
        add_cell(out, &own.waiting, i);
        if (off) {
            add_cell(out, &unfragmented.allocated, i);
            add_cell(out, &unfragmented.waiting, i);
        }
        text_add_char(out, '\n');
    }
}
