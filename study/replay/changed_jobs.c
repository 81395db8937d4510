#include "study/replay/changed_jobs.h"

#include <stdlib.h>
#include <string.h>

struct ChangedJobs {
    Workload workload;
    Job *jobs;
    JobExtra *extras;
    Names tags;
};

bool moves_take(Span *moves, Span *from, Span *to)
{
    for (*to = span_of(""); moves->size && !to->size;) {
        size_t size = 0;
        while (size < moves->size && moves->at[size] != ',' && !is_blank(moves->at[size]))
            size++;
        *to = (Span){moves->at, size};
        *moves = span_after(*moves, MIN(size + 1, moves->size));
    }
    bool is_there = to->size;
    *from = span_take_until(to, '=');
    return is_there;
}

static void *duplicate(const void *items, size_t count, size_t size)
{
    void *copy = malloc(MAX(count, 1) * size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static bool cap_limits(ChangedJobs *changed, Time max_time)
{
    Workload *workload = &changed->workload;
    if (!(changed->jobs = duplicate(workload->jobs, workload->count, sizeof(Job))))
        return false;
    workload->jobs = changed->jobs;
    for (size_t i = 0; i < workload->count; i++)
        workload->jobs[i].estimate = MIN(workload->jobs[i].estimate, max_time);
    return true;
}

static bool is_same_name(Span a, Span b)
{
    return a.size == b.size && strncasecmp(a.at, b.at, a.size) == 0;
}

/* Moves do not chain, so that two partitions can swap their jobs. */
static Span destination(const char *moves, Span name)
{
    Span rest = span_of(moves);
    for (Span from, to; moves_take(&rest, &from, &to);)
        if (is_same_name(from, name))
            return to;
    return name;
}

/* The tag of a job's partitions once they have moved; NAME_NONE when memory ran out. */
static uint32_t move_tag(Names *tags, Span partitions, const char *moves)
{
    Text moved = {0};
    Names listed = {0};
    while (partitions.size && !moved.failed) {
        Span name = destination(moves, span_take_item(&partitions));
        if (names_find(&listed, name) != NAME_NONE)
            continue;
        text_format(&moved, "%s%.*s", moved.size ? "," : "", (int)name.size, name.at);
        moved.failed |= names_add(&listed, name) == NAME_NONE;
    }
    uint32_t tag = moved.failed ? NAME_NONE : names_add(tags, text_span(&moved));
    names_free(&listed);
    text_free(&moved);
    return tag;
}

static bool copy_tags(Names *copy, const Names *tags)
{
    /* They may differ only in case, and each must keep its number. */
    copy->tells_case_apart = true;
    for (size_t i = 0; i < tags->count; i++)
        if (names_add(copy, span_of(tags->spellings[i])) == NAME_NONE)
            return false;
    return true;
}

static bool move_jobs(ChangedJobs *changed, const char *moves, const Cluster *cluster)
{
    Workload *workload = &changed->workload;
    const Names old = workload->tags;
    const char *usual = cluster->partition_names.spellings[cluster->default_partition];
    uint32_t *moved = malloc((old.count + 1) * sizeof *moved); /* the last is for no partition */
    changed->extras = duplicate(workload->extras, workload->extra_count, sizeof(JobExtra));
    bool whole = moved && changed->extras && copy_tags(&changed->tags, &old);
    if (whole)
        memset(moved, 0xFF, (old.count + 1) * sizeof *moved);
    for (size_t i = 0; whole && i < workload->extra_count; i++) {
        uint32_t *tag = &changed->extras[i].tags[TAG_PARTITION];
        size_t at = MIN(*tag, old.count);
        if (moved[at] == NAME_NONE)
            moved[at] = move_tag(&changed->tags,
                                 span_of(at < old.count ? old.spellings[at] : usual), moves);
        whole = (*tag = moved[at]) != NAME_NONE;
    }
    free(moved);
    workload->extras = changed->extras;
    workload->tags = changed->tags;
    return whole;
}

static bool is_in_a_tag(const Names *tags, Span name)
{
    for (size_t i = 0; i < tags->count; i++)
        for (Span rest = span_of(tags->spellings[i]); rest.size;)
            if (is_same_name(span_take_item(&rest), name))
                return true;
    return false;
}

/* The partition that jobs leave may be one that only the log has. */
static int check_moves(const char *moves, const Workload *workload, const Cluster *cluster,
                       Error *error)
{
    const Names *known = &cluster->partition_names;
    Span rest = span_of(moves);
    if (!workload->extras)
        return FAIL(error, "a move of partitions needs a log, and a cluster that has partitions");
    for (Span from, to; moves_take(&rest, &from, &to);) {
        bool has_to = names_find(known, to) != NAME_NONE;
        if (!has_to ||
            (names_find(known, from) == NAME_NONE && !is_in_a_tag(&workload->tags, from)))
            return FAIL(error,
                        "jobs cannot move from '%s' to '%s': the cluster has no partition '%s'",
                        span_excerpt(from).text, span_excerpt(to).text,
                        span_excerpt(has_to ? from : to).text);
        if (!is_same_name(destination(moves, from), to))
            return FAIL(error, "the jobs of '%s' cannot move to both '%s' and '%s'",
                        span_excerpt(from).text, span_excerpt(destination(moves, from)).text,
                        span_excerpt(to).text);
    }
    return known->count ? 0 : FAIL(error, "the cluster has no partitions to move jobs between");
}

ChangedJobs *changed_jobs_create(const Workload *workload, Time max_time, const char *moves,
                                 const Cluster *cluster, Error *error)
{
    if (moves && check_moves(moves, workload, cluster, error) < 0)
        return NULL;
    ChangedJobs *changed = calloc(1, sizeof *changed);
    if (changed)
        changed->workload = *workload;
    if (changed && (!max_time || cap_limits(changed, max_time)) &&
        (!moves || move_jobs(changed, moves, cluster)))
        return changed;
    changed_jobs_destroy(changed);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void changed_jobs_destroy(ChangedJobs *changed)
{
    if (!changed)
        return;
    free(changed->jobs);
    free(changed->extras);
    names_free(&changed->tags);
    free(changed);
}

const Workload *changed_jobs_workload(const ChangedJobs *changed)
{
    return &changed->workload;
}
