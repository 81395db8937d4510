#include "study/replay/halves_chart.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/csv.h"

enum { MOST_BOXES = 2500 };
enum { BOTH_HALVES, FIRST_HALF, SECOND_HALF };

/* One job on the same half of adjacent nodes. */
typedef struct {
    const Attempt *attempt;
    NodeRange nodes;
    int half;
} Box;

/* The replay does not tell a node's halves apart, so a job is drawn on the first that is free. */
typedef struct {
    const Replay *replay;
    Time *first_half_ends; /* by node */
    Time from, to;
    Box boxes[MOST_BOXES];
    size_t count;
} Chart;

static int take_half(Chart *chart, const Attempt *attempt, int32_t node)
{
    if (chart->first_half_ends[node] > attempt->start)
        return SECOND_HALF;
    chart->first_half_ends[node] = attempt->end;
    return FIRST_HALF;
}

/* False if the chart is full. */
static bool add_node(Chart *chart, const Attempt *attempt, int32_t node, int half)
{
    Box *last = chart->count ? &chart->boxes[chart->count - 1] : NULL;
    if (attempt->end <= MAX(attempt->start, chart->from))
        return true;
    if (last && last->attempt == attempt && last->half == half && last->nodes.end == node)
        last->nodes.end++;
    else if (chart->count < MOST_BOXES)
        chart->boxes[chart->count++] = (Box){attempt, {node, node + 1}, half};
    else
        return false;
    return true;
}

static bool add_attempt(Chart *chart, const Attempt *attempt)
{
    const Piece *pieces = chart->replay->record.pieces + attempt->first_piece;
    for (const Piece *piece = pieces; piece < pieces + attempt->piece_count; piece++) {
        bool is_halved = piece->cores < chart->replay->schedule.machine.cores_per_node;
        for (int32_t node = piece->nodes.first; node < piece->nodes.end; node++)
            if (!add_node(chart, attempt, node,
                          is_halved ? take_half(chart, attempt, node) : BOTH_HALVES))
                return false;
    }
    return true;
}

/* Takes as long a stretch as the chart holds. Gives false if that is not all the rest. */
static bool fill(Chart *chart, Time from)
{
    const SiteRecord *record = &chart->replay->record;
    memset(chart->first_half_ends, 0, (size_t)chart->replay->settings.nodes * sizeof(Time));
    chart->count = 0;
    chart->from = from;
    chart->to = TIME_LIMIT;
    for (size_t i = 0; i < record->attempt_count; i++)
        if (!add_attempt(chart, &record->attempts[i])) {
            chart->to = record->attempts[i].start;
            return false;
        }
    return true;
}

static void add_row(Text *out, const Chart *chart, const Box *box)
{
    const Schedule *schedule = &chart->replay->schedule;
    RequestId request = box->attempt->request;
    Time start = MAX(box->attempt->start, chart->from);
    Time end = MIN(box->attempt->end, chart->to);
    IdBuffer buffer;
    if (start >= end)
        return;
    csv_add_text(
        out, workload_id_text(schedule->workload, schedule_job(schedule, request)->id, &buffer));
    text_add_char(out, ',');
    text_add_time(out, start);
    text_add_char(out, ',');
    text_add_time(out, end);
    text_format(out, ",%d,%d,%d,%d\n", box->nodes.first, range_size(box->nodes), box->half,
                box->half != BOTH_HALVES && schedule_is_slowed(schedule, request));
}

static int write_chart(Folder *folder, Chart *chart, Error *error)
{
    const SiteRecord *record = &chart->replay->record;
    Output *output = folder_add(folder, "halves.csv", error);
    if (!output)
        return -1;
    if (!fill(chart, record->attempts->start))
        fill(chart, record->attempts[record->attempt_count / 2].start);
    text_add(output_text(output), "job_id,start,end,first_node,nodes,half,slowed\n");
    for (size_t i = 0; i < chart->count; i++)
        add_row(output_text(output), chart, &chart->boxes[i]);
    return 0;
}

int halves_chart_write(Folder *folder, const Replay *replay, Error *error)
{
    if (!replay->record.attempt_count)
        return 0;
    Chart *chart = calloc(1, sizeof *chart);
    Time *ends = calloc((size_t)replay->settings.nodes, sizeof *ends);
    if (chart) {
        chart->replay = replay;
        chart->first_half_ends = ends;
    }
    int status = chart && ends ? write_chart(folder, chart, error) : FAIL_MEMORY(error);
    free(ends);
    free(chart);
    return status;
}
