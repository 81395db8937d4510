#include "analysis/fit/recording.h"

#include <stdlib.h>

#include "workloads/peak.h"

void recording_free(Recording *recording)
{
    for (size_t i = 0; recording->places && i < recording->place_count; i++)
        steps_free(&recording->places[i].cores_used);
    free(recording->places);
    free(recording->stays);
    *recording = (Recording){0};
}

static bool has_group(const Cluster *cluster, size_t place, size_t group)
{
    return !cluster->partition_names.count || cluster->partitions[place].has_group[group];
}

static RecordedPlace measure_place(const Cluster *cluster, size_t index, bool shares_nodes)
{
    RecordedPlace place = {.shares_nodes = shares_nodes};
    if (cluster->partition_names.count && cluster->partitions[index].sharing != PARTITION_AS_RUN)
        place.shares_nodes = cluster->partitions[index].sharing == PARTITION_CORES;
    for (size_t i = 0; i < cluster->group_count; i++) {
        const NodeGroup *group = &cluster->groups[i];
        if (!has_group(cluster, index, i))
            continue;
        place.cores += (int64_t)group->count * group->cores;
        place.node_size = MAX(place.node_size, group->cores);
    }
    return place;
}

/* The last of its predecessors decides, or the first if any will do. */
static Time recorded_eligible(const Workload *workload, size_t job)
{
    JobHold hold = workload_hold(workload, job);
    Time met = TIME_NONE;
    for (size_t i = 0; i < hold.dependency_count; i++) {
        Dependency on = workload->holds.dependencies[hold.first_dependency + i];
        Time at = workload_recorded_start(workload, on.job) + on.lag +
                  (on.kind == AFTER_END ? workload->jobs[on.job].runtime : 0);
        met = i && hold.needs_any ? MIN(met, at) : MAX(met, at);
    }
    return MAX(met, workload->jobs[job].submit + hold.delay);
}

static RecordedJob stay_of(const Recording *recording, size_t job)
{
    const Workload *workload = recording->workload;
    const Job *own = &workload->jobs[job];
    JobHold hold = workload_hold(workload, job);
    Span partitions = span_of(workload_tag(workload, job, TAG_PARTITION));
    uint32_t place = names_find(&recording->cluster->partition_names, span_take_item(&partitions));
    RecordedJob stay = {own->submit,
                        TIME_NONE,
                        TIME_NONE,
                        own->cores,
                        place == NAME_NONE ? recording->cluster->default_partition : place,
                        hold.dependency_count || hold.throttle};
    int32_t size = MAX(recording->places[stay.place].node_size, 1);
    if (!recording->places[stay.place].shares_nodes)
        stay.cores = (int64_t)nodes_needed(own->cores, size) * size;
    if (workload_detail(workload, job).wait == TIME_NONE)
        return stay;
    stay.start = workload_recorded_start(workload, job);
    stay.end = stay.start + own->runtime;
    Time eligible = recorded_eligible(workload, job);
    stay.eligible = MIN(eligible, stay.start);
    return stay;
}

static bool sum_use(Recording *recording, size_t place, const Events *events)
{
    const Cluster *cluster = recording->cluster;
    Steps *used = &recording->places[place].cores_used;
    bool overlaps[MOST_PARTITIONS] = {false};
    for (size_t other = 0; other < recording->place_count; other++)
        for (size_t group = 0; group < cluster->group_count; group++)
            overlaps[other] |= has_group(cluster, place, group) && has_group(cluster, other, group);
    for (size_t job = 0; job < recording->workload->count; job++) {
        const RecordedJob *stay = &recording->stays[job];
        if (overlaps[stay->place])
            steps_add(used, stay->start, stay->end, stay->cores);
    }
    for (size_t i = 0; i < events->count; i++)
        steps_add(used, events->items[i].start, events->items[i].end, cluster->cores);
    return steps_finish(used);
}

int recording_init(Recording *recording, const Workload *workload, const Cluster *cluster,
                   bool shares_nodes, Error *error)
{
    size_t places = MAX(cluster->partition_names.count, 1);
    *recording = (Recording){workload, cluster, calloc(workload->count, sizeof(RecordedJob)),
                             calloc(places, sizeof(RecordedPlace)), places};
    if (!recording->stays || !recording->places)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < places; i++)
        recording->places[i] = measure_place(cluster, i, shares_nodes);
    for (size_t job = 0; job < workload->count; job++)
        recording->stays[job] = stay_of(recording, job);
    return 0;
}

int recording_sum_use(Recording *recording, const Events *events, Error *error)
{
    for (size_t i = 0; i < recording->place_count; i++)
        if (!sum_use(recording, i, events))
            return FAIL_MEMORY(error);
    return 0;
}

bool recording_had_capacity(const Recording *recording, size_t job, Time from, Time to)
{
    const RecordedJob *stay = &recording->stays[job];
    const RecordedPlace *place = &recording->places[stay->place];
    return steps_last_above(&place->cores_used, place->cores - stay->cores, from, to) == from;
}
