#include "resources/cluster/demands.h"

#include <stdlib.h>

#include "base/memory.h"

/* A bit for each licence that the text names. */
static int find_licences(const Cluster *cluster, const char *text, uint64_t *set, Error *error)
{
    *set = 0;
    for (Span rest = span_of(text), name; (name = resources_take_name(&rest)).size;) {
        uint32_t licence = names_find(&cluster->licence_names, name);
        if (licence == NAME_NONE)
            return FAIL_AT(error, cluster->path, 0,
                           "has no licence '%s', which a job names; list it under 'resources'",
                           span_excerpt(name).text);
        *set |= UINT64_C(1) << licence;
    }
    return 0;
}

static size_t locked_kind(Demands *demands, size_t licence)
{
    size_t kind = 0;
    while (kind < demands->locked_kind_count && demands->locked_kinds[kind] != licence)
        kind++;
    demands->locked_kinds[kind] = (uint8_t)licence;
    demands->locked_kind_count = MAX(demands->locked_kind_count, kind + 1);
    return kind;
}

static bool add_share(JobShares *shares, Share share)
{
    if (shares->count == UINT32_MAX ||
        !ARRAY_RESERVE(shares->items, shares->capacity, shares->count + 1))
        return false;
    shares->items[shares->count++] = share;
    return true;
}

/* The shares that follow are this job's. */
static void open_job(Demands *demands, size_t job)
{
    demands->floating.first[job] = (uint32_t)demands->floating.count;
    if (demands->locked.first)
        demands->locked.first[job] = (uint32_t)demands->locked.count;
}

static int add_licences(Demands *demands, const Cluster *cluster, uint64_t set, int32_t cores,
                        Error *error)
{
    for (; set; set &= set - 1) {
        size_t licence = (size_t)__builtin_ctzll(set);
        int64_t need = cluster_licence_need(cluster, licence, cores, error);
        if (need < 0)
            return -1;
        if (need &&
            !(cluster->licences[licence].is_node_locked
                  ? add_share(&demands->locked, (Share){locked_kind(demands, licence), need})
                  : add_share(&demands->floating, (Share){COUNTER_FIRST_LICENCE + licence, need})))
            return FAIL_MEMORY(error);
    }
    return 0;
}

/* `sets` is by tag, and 0 until that tag is met. */
static int survey_jobs(Demands *demands, const Cluster *cluster, uint64_t *sets, Error *error)
{
    const Workload *workload = demands->workload;
    for (size_t job = 0; job < workload->count; job++) {
        const JobExtra *extra = workload_extra(workload, job);
        uint32_t tag = extra ? extra->tags[TAG_RESOURCES] : NAME_NONE;
        open_job(demands, job);
        demands->asks_memory |= extra && extra->sizes.memory_gib > 0;
        demands->asks_gpus |= extra && extra->sizes.gpus;
        if (tag == NAME_NONE)
            continue;
        if ((!sets[tag] &&
             find_licences(cluster, workload->tags.spellings[tag], &sets[tag], error) < 0) ||
            add_licences(demands, cluster, sets[tag], workload->jobs[job].cores, error) < 0)
            return -1;
    }
    open_job(demands, workload->count);
    return 0;
}

static bool has_node_locked(const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->licence_names.count; i++)
        if (cluster->licences[i].is_node_locked)
            return true;
    return false;
}

int demands_init(Demands *demands, const Workload *workload, const Cluster *cluster, Error *error)
{
    *demands = (Demands){.workload = workload};
    for (size_t i = 0; workload->has_threads && i < cluster->group_count; i++)
        demands->most_threads = MAX(demands->most_threads, cluster->groups[i].cores);
    if (demands->most_threads == 1)
        demands->most_threads = 0;
    if (!cluster->path || !workload->extra_count)
        return 0;
    uint64_t *sets = calloc(workload->tags.count + 1, sizeof *sets);
    bool has_memory = sets && (demands->floating.first = BULK_NEW(uint32_t, workload->count + 1)) &&
                      (!has_node_locked(cluster) ||
                       (demands->locked.first = BULK_NEW(uint32_t, workload->count + 1)));
    int status = has_memory ? survey_jobs(demands, cluster, sets, error) : FAIL_MEMORY(error);
    free(sets);
    return status;
}

void demands_free(Demands *demands)
{
    free(demands->floating.items);
    free(demands->locked.items);
    bulk_free(demands->floating.first);
    bulk_free(demands->locked.first);
    *demands = (Demands){0};
}
