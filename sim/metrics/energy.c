#include "sim/metrics/energy.h"

#include <stdlib.h>

#define KWH (3.6e6 * SECOND) /* in watts times Time */

/* It takes each stay of a job and each downtime in the order of their starts. Whatever time is
 * left of a node is idle. */
typedef struct {
    const Cluster *cluster;
    const Schedule *schedule;
    Time from, until;
    Time *idle_since;   /* by node; NULL if none ever sleeps */
    double beyond_idle; /* what was drawn more than by idle nodes, or less */
    double *of_request;
} Meter;

/* Some nodes of one group. */
typedef struct {
    const NodeGroup *group;
    NodeRange nodes;
} Part;

bool energy_is_known(const Cluster *cluster)
{
    bool is_known = true;
    for (size_t i = 0; i < cluster->group_count; i++)
        is_known &= cluster->groups[i].watts.is_known;
    return is_known;
}

/* Pools join groups that differ only in their watts, so a range may span several. */
static Part take_part(const Cluster *cluster, NodeRange *rest)
{
    const NodeGroup *group = cluster->groups;
    int32_t end = group->count;
    while (end <= rest->first)
        end += (++group)->count;
    Part part = {group, {rest->first, MIN(end, rest->end)}};
    rest->first = part.nodes.end;
    return part;
}

/* The nodes are not idle from one time until another; it counts their sleep before that. */
static void occupy(Meter *meter, Part part, Time from, Time until)
{
    Watts watts = part.group->watts;
    Wide asleep = 0;
    if (!meter->idle_since || !watts.sleep_after)
        return;
    for (int32_t node = part.nodes.first; node < part.nodes.end; node++) {
        asleep += MAX(from - meter->idle_since[node] - watts.sleep_after, 0);
        meter->idle_since[node] = MAX(meter->idle_since[node], until);
    }
    meter->beyond_idle += (watts.sleep - watts.idle) * (double)asleep;
}

/* A job's ranks lie evenly on the cores that it was given. */
static void add_piece(Meter *meter, const Attempt *stay, Piece piece)
{
    int32_t ranks = schedule_job(meter->schedule, stay->request)->cores;
    double running = MIN((double)ranks / (double)stay->cores, 1);
    while (range_size(piece.nodes)) {
        Part part = take_part(meter->cluster, &piece.nodes);
        Watts watts = part.group->watts;
        double node_time = (double)(stay->end - stay->start) * range_size(part.nodes) *
                           piece.cores / part.group->cores;
        double by_ranks = (watts.busy - watts.idle) * running * node_time;
        meter->beyond_idle += by_ranks;
        if (meter->of_request)
            meter->of_request[stay->request] += (watts.idle * node_time + by_ranks) / KWH;
        occupy(meter, part, stay->start, stay->end);
    }
}

static void add_downtime(Meter *meter, DownNodes down)
{
    Time from = MAX(down.start, meter->from);
    Time until = MIN(down.end, meter->until);
    while (from < until && range_size(down.nodes)) {
        Part part = take_part(meter->cluster, &down.nodes);
        meter->beyond_idle -=
            part.group->watts.idle * (double)(until - from) * range_size(part.nodes);
        occupy(meter, part, from, until);
    }
}

static void add_record(Meter *meter, const SiteRecord *record)
{
    size_t down = 0;
    for (size_t i = 0; i < record->attempt_count; i++) {
        const Attempt *attempt = &record->attempts[i];
        for (; down < record->down_count && record->down[down].start <= attempt->start; down++)
            add_downtime(meter, record->down[down]);
        for (size_t piece = 0; piece < attempt->piece_count; piece++)
            add_piece(meter, attempt, record->pieces[attempt->first_piece + piece]);
    }
    for (; down < record->down_count; down++)
        add_downtime(meter, record->down[down]);
}

/* Without a record, the jobs took whole nodes of one size. */
static int add_schedule(Meter *meter, Error *error)
{
    const Schedule *schedule = meter->schedule;
    int32_t cores = schedule->machine.cores_per_node;
    NodeIds ids = {0};
    int status = node_ids_assign(&ids, schedule, error);
    for (size_t turn = 0; status == 0 && turn < schedule->count; turn++) {
        RequestId request = schedule->start_order[turn];
        Attempt stay = {schedule->starts[request], schedule_finish(schedule, request),
                        .cores = (int64_t)schedule->requests[request].nodes * cores,
                        .request = request};
        size_t count;
        const NodeRange *ranges = node_ids_of(&ids, request, &count);
        for (size_t i = 0; i < count; i++)
            add_piece(meter, &stay, (Piece){ranges[i], .cores = cores});
    }
    node_ids_free(&ids);
    return status;
}

/* False when memory ran out. */
static bool prepare_for_sleep(Meter *meter)
{
    const Cluster *cluster = meter->cluster;
    bool any_sleeps = false;
    for (size_t i = 0; i < cluster->group_count; i++)
        any_sleeps |= cluster->groups[i].watts.sleep_after > 0;
    if (any_sleeps && !(meter->idle_since = calloc((size_t)cluster->nodes, sizeof(Time))))
        return false;
    for (int32_t node = 0; any_sleeps && node < cluster->nodes; node++)
        meter->idle_since[node] = meter->from;
    return true;
}

int energy_measure(Energy *energy, const Cluster *cluster, const Schedule *schedule,
                   const SiteRecord *record, Error *error)
{
    Meter meter = {cluster, schedule, schedule_first_submit(schedule),
                   schedule_last_finish(schedule), .of_request = energy->of_request};
    double idle = 0;
    int status = prepare_for_sleep(&meter) ? 0 : FAIL_MEMORY(error);
    if (status == 0 && record->attempt_count)
        add_record(&meter, record);
    else if (status == 0)
        status = add_schedule(&meter, error);
    for (NodeRange rest = {0, cluster->nodes}; status == 0 && range_size(rest);) {
        Part part = take_part(cluster, &rest);
        idle += part.group->watts.idle * range_size(part.nodes);
        occupy(&meter, part, meter.until, meter.until);
    }
    energy->kwh = (idle * (double)(meter.until - meter.from) + meter.beyond_idle) / KWH;
    free(meter.idle_since);
    return status;
}
