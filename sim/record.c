#include "sim/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void site_record_free(SiteRecord *record)
{
    bulk_free(record->attempts);
    bulk_free(record->pieces);
    free(record->down);
    events_free(&record->events);
    *record = (SiteRecord){0};
}

bool site_record_add_attempt(SiteRecord *record, Attempt attempt, const Pieces *pieces)
{
    if (!BULK_RESERVE(record->attempts, record->attempt_capacity, record->attempt_count + 1) ||
        (pieces && !BULK_RESERVE(record->pieces, record->piece_capacity,
                                 record->piece_count + pieces->count)))
        return false;
    attempt.first_piece = record->piece_count;
    attempt.nodes = pieces ? 0 : attempt.nodes;
    for (; pieces && attempt.piece_count < pieces->count; attempt.piece_count++) {
        record->pieces[record->piece_count++] = pieces->items[attempt.piece_count];
        attempt.nodes += range_size(pieces->items[attempt.piece_count].nodes);
    }
    record->attempts[record->attempt_count++] = attempt;
    return true;
}

static int by_node(const void *first, const void *second)
{
    return COMPARE(((const Piece *)first)->nodes.first, ((const Piece *)second)->nodes.first);
}

static int32_t cores_of_node(const Cluster *cluster, int32_t node)
{
    const NodeGroup *group = cluster->groups;
    for (; node >= group->count; group++)
        node -= group->count;
    return group->cores;
}

static void copy_nodes(NodeIds *ids, size_t index, const SiteRecord *record, const Cluster *cluster)
{
    const Attempt *attempt = &record->attempts[index];
    Piece *pieces = record->pieces + attempt->first_piece;
    ids->spans[index] = range_span(attempt->first_piece, attempt->piece_count);
    qsort(pieces, attempt->piece_count, sizeof *pieces, by_node);
    for (size_t i = 0; i < attempt->piece_count; i++) {
        ids->ranges[attempt->first_piece + i] = pieces[i].nodes;
        if (ids->shares)
            ids->shares[attempt->first_piece + i] =
                (float)pieces[i].cores / (float)cores_of_node(cluster, pieces[i].nodes.first);
    }
}

static void copy_attempt(AttemptSchedule *own, uint32_t index, const SiteRecord *record,
                         const Schedule *schedule)
{
    const Attempt *attempt = &record->attempts[index];
    uint32_t *last = &own->last[attempt->request];
    Request *request = &own->schedule.requests[index];
    *request = schedule->requests[attempt->request];
    own->schedule.runtimes[index] = attempt->end - attempt->start;
    request->halved = attempt->is_halved;
    if (!own->ids.shares || schedule->halved) /* else the machine is measured in cores */
        request->nodes = attempt->nodes;
    if (*last != UINT32_MAX) {
        request->submit = record->attempts[*last].end;
        own->restarts[attempt->request]++;
    }
    own->schedule.starts[index] = attempt->start;
    own->schedule.start_order[index] = *last = index;
}

int attempt_schedule_init(AttemptSchedule *attempts, const SiteRecord *record,
                          const Schedule *schedule, const Cluster *cluster, Error *error)
{
    size_t count = record->attempt_count;
    bool shares_nodes = record->shares_nodes;
    NodeIds *ids = &attempts->ids;
    attempts->schedule = (Schedule){schedule->workload, schedule->machine, .count = count};
    attempts->schedule.machine.nodes =
        shares_nodes && !schedule->halved ? schedule->machine.nodes : cluster->nodes;
    if (!node_ids_allocate(ids, count, cluster->nodes) ||
        !schedule_allocate(&attempts->schedule, count) ||
        !BULK_RESERVE(ids->ranges, ids->capacity, record->piece_count) ||
        (shares_nodes && !(ids->shares = calloc(record->piece_count, sizeof *ids->shares))) ||
        !(attempts->last = calloc(2 * schedule->count, sizeof *attempts->last)))
        return FAIL_MEMORY(error);
    attempts->restarts = attempts->last + schedule->count;
    memset(attempts->last, 0xff, schedule->count * sizeof *attempts->last);
    for (uint32_t i = 0; i < count; i++) {
        copy_attempt(attempts, i, record, schedule);
        copy_nodes(ids, i, record, cluster);
    }
    return 0;
}

void attempt_schedule_free(AttemptSchedule *attempts)
{
    schedule_free(&attempts->schedule);
    node_ids_free(&attempts->ids);
    free(attempts->last);
    attempts->last = NULL;
}
