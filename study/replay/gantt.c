#include "study/replay/gantt.h"

#include <stdlib.h>

#include "analysis/bins.h"
#include "base/io/csv.h"

enum { MOST_BOXES = 2500, STARTS_IN_DETAIL = 512, TIME_BINS = 240, NODE_BINS = 72 };

/* Adjacent nodes that one job held, either all needed or all extra. */
typedef struct {
    size_t request;
    Time start, finish;
    NodeRange nodes;
    double share; /* of their cores */
    bool extra;
} Box;

typedef struct {
    const Schedule *schedule;
    const NodeIds *ids;
    Time from, to; /* the window to which boxes are cut */
} Chart;

typedef void (*BoxVisitor)(const Chart *chart, Box box, void *context);

/* A job's ranks are distributed over all its nodes; the chart calls the highest L of them the
 * extra. */
static void visit_job(const Chart *chart, Box box, BoxVisitor visit, void *context)
{
    size_t count;
    const NodeRange *ranges = node_ids_of(chart->ids, box.request, &count);
    int32_t needed = chart->schedule->requests[box.request].nodes -
                     schedule_extra_nodes(chart->schedule, box.request);
    for (size_t i = 0; i < count; i++) {
        int32_t split = ranges[i].first + MIN(needed, ranges[i].end - ranges[i].first);
        NodeRange pieces[] = {{ranges[i].first, split}, {split, ranges[i].end}};
        box.share = chart->ids->shares ? chart->ids->shares[ranges + i - chart->ids->ranges] : 1;
        needed -= split - ranges[i].first;
        for (size_t piece = 0; piece < COUNT_OF(pieces); piece++) {
            box.nodes = pieces[piece];
            box.extra = piece == 1;
            if (box.nodes.first < box.nodes.end)
                visit(chart, box, context);
        }
    }
}

static void visit_boxes(const Chart *chart, BoxVisitor visit, void *context)
{
    for (size_t i = 0; i < chart->schedule->count; i++) {
        Time finish = schedule_finish(chart->schedule, i);
        Box box = {.request = i,
                   .start = MAX(chart->schedule->starts[i], chart->from),
                   .finish = MIN(finish, chart->to)};
        if (box.start < box.finish)
            visit_job(chart, box, visit, context);
    }
}

static void count_box(const Chart *chart, Box box, void *count)
{
    (void)chart;
    (void)box;
    ++*(size_t *)count;
}

/* Jobs that share a node would hide each other. */
static bool is_drawable(const Chart *chart)
{
    size_t count = 0;
    if (!chart->ids->shares)
        visit_boxes(chart, count_box, &count);
    return count && count <= MOST_BOXES;
}

static void add_box_row(const Chart *chart, Box box, void *out)
{
    IdBuffer buffer;
    JobId id = schedule_job(chart->schedule, box.request)->id;
    csv_add_text(out, workload_id_text(chart->schedule->workload, id, &buffer));
    text_add_char(out, ',');
    text_add_time(out, box.start);
    text_add_char(out, ',');
    text_add_time(out, box.finish);
    text_format(out, ",%d,%d,%d\n", box.nodes.first, box.nodes.end - box.nodes.first, box.extra);
}

static int write_boxes(Folder *folder, const Chart *chart, Error *error)
{
    Output *output = folder_add(folder, "gantt.csv", error);
    if (!output)
        return -1;
    text_add(output_text(output), "job_id,start,end,first_node,nodes,extra\n");
    visit_boxes(chart, add_box_row, output_text(output));
    return 0;
}

typedef struct {
    Bins times, nodes;
    double allocated[TIME_BINS][NODE_BINS], extra[TIME_BINS][NODE_BINS];
} Occupancy;

static void bin_box(const Chart *chart, Box box, void *context)
{
    Occupancy *occupancy = context;
    Stretch times = bins_stretch(occupancy->times, box.start, box.finish);
    Stretch nodes = bins_stretch(occupancy->nodes, box.nodes.first, box.nodes.end);
    (void)chart;
    for (size_t t = (size_t)times.from; (double)t < times.to; t++)
        for (size_t n = (size_t)nodes.from; (double)n < nodes.to; n++) {
            double share = box.share * stretch_covers(times, t) * stretch_covers(nodes, n);
            occupancy->allocated[t][n] += share;
            occupancy->extra[t][n] += box.extra ? share : 0;
        }
}

static void add_occupancy_rows(Text *out, const Occupancy *occupancy)
{
    double nodes_in_bin = (double)occupancy->nodes.span / (double)occupancy->nodes.count;
    text_add(out, "start,end,first_node,nodes,allocated,extra\n");
    for (size_t t = 0; t < TIME_BINS; t++)
        for (size_t n = 0; n < occupancy->nodes.count; n++) {
            double cells[] = {(double)n * nodes_in_bin, nodes_in_bin, occupancy->allocated[t][n],
                              occupancy->extra[t][n]};
            text_add_time(out, bins_edge(occupancy->times, t));
            text_add_char(out, ',');
            text_add_time(out, bins_edge(occupancy->times, t + 1));
            for (size_t i = 0; i < COUNT_OF(cells); i++) {
                text_add_char(out, ',');
                text_add_real(out, cells[i]);
            }
            text_add_char(out, '\n');
        }
}

static int write_occupancy(Folder *folder, const Chart *chart, Error *error)
{
    int32_t nodes = chart->ids->machine;
    Output *output = folder_add(folder, "occupancy.csv", error);
    if (!output)
        return -1;
    Occupancy *occupancy = calloc(1, sizeof *occupancy);
    if (!occupancy)
        return FAIL_MEMORY(error);
    occupancy->times = (Bins){chart->from, chart->to - chart->from, TIME_BINS};
    occupancy->nodes =
        (Bins){0, nodes, (size_t)MIN(MAX(nodes, 2), NODE_BINS)}; /* an image needs two rows */
    visit_boxes(chart, bin_box, occupancy);
    add_occupancy_rows(output_text(output), occupancy);
    free(occupancy);
    return 0;
}

/* Narrows the chart to a stretch from the middle job's start. On a machine that runs thousands of
 * jobs at once, none may be short enough. */
static bool zoom_in(Chart *chart)
{
    const Schedule *schedule = chart->schedule;
    size_t middle = schedule->count / 2;
    chart->from = schedule->starts[schedule->start_order[middle]];
    for (size_t starts = STARTS_IN_DETAIL; starts >= STARTS_IN_DETAIL / 16; starts /= 2) {
        chart->to =
            schedule->starts[schedule->start_order[MIN(middle + starts, schedule->count - 1)]];
        if (is_drawable(chart))
            return true;
    }
    return false;
}

int gantt_write(Folder *folder, const Schedule *schedule, const NodeIds *ids, Error *error)
{
    Chart chart = {schedule, ids, schedule_first_submit(schedule), schedule_last_finish(schedule)};
    if (is_drawable(&chart))
        return write_boxes(folder, &chart, error);
    if (write_occupancy(folder, &chart, error) < 0)
        return -1;
    return zoom_in(&chart) ? write_boxes(folder, &chart, error) : 0;
}
