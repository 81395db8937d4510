/* A queue in sections, for a site with partitions or limits. The jobs of a section are free to
 * start or barred from it all together, and have one tier. So a section is hidden and shown again
 * in one step, however many jobs it holds, and a search looks only into those that are shown.
 *
 * Thousands of users under limits make thousands of sections, and a search would look into most of
 * them. So in a crowd the sections that differ only in limits of their own, and are not at one, put
 * copies of their jobs into a pool. That is a section too, and stands in for them. */
#ifndef FRAGSIM_SCHED_QUEUE_SECTIONS_H
#define FRAGSIM_SCHED_QUEUE_SECTIONS_H

#include "sched/queue/search.h"

#define EVERY_SECTION UINT64_MAX

/* Its owner sets the first four, and the rest to zero. */
typedef struct {
    int64_t tier;
    uint64_t signature; /* bits that stand for what can hide it */
    uint32_t pool;      /* the section that may stand in for it */
    uint8_t class_id;
    bool is_shown;  /* while it is occupied */
    bool is_pooled; /* so it has jobs, but is not among the occupied */
    QueueRoot root;
    uint32_t treap; /* of a pool that has had jobs: its class in `pools`, from 1 */
    uint32_t count;
    uint32_t position; /* among the occupied */
} Section;

/* The shown jobs of some sections. */
typedef struct {
    JobRange jobs;    /* its `widest` is 0 if there are none */
    int64_t tier;     /* the highest */
    uint64_t classes; /* a bit for each */
} SectionSummary;

typedef struct {
    uint64_t signature; /* again, so that a review reads only this array */
    uint32_t section;
    uint32_t patience; /* the reviews that are left before it is pooled */
} Occupant;

/* Its owner sets the first group, and the rest to zero. */
typedef struct {
    Section *items;
    const uint32_t *of_request;
    bool (*shows)(const void *context, uint32_t section);
    bool (*may_pool)(const void *context, uint32_t section); /* no limit of its own bars it */
    const void *context;
    QueueTree *tree; /* the queue's, from the first job on */

    QueueTree *pools; /* NULL until there has been a crowd */
    size_t filled;    /* the sections with jobs, pools aside; no more can be occupied */
    Occupant *occupied;
    size_t occupied_count, width;
    /* A binary tree from 1, with the occupied from `width` on. With thousands of users waiting, it
     * saves a search from looking into each one's section. */
    SectionSummary *summaries;
    size_t shown_jobs;
} Sections;

/* All but `items`. */
void sections_free(Sections *sections);

/* False when memory ran out. */
bool sections_insert(Sections *sections, RequestId request);
void sections_remove(Sections *sections, RequestId request);
/* Asks again whether to show those whose signatures have one of these bits, or EVERY_SECTION. */
void sections_review(Sections *sections, uint64_t changed);
/* For a section that is_pooled, once it may no longer be. */
void sections_unpool(Sections *sections, uint32_t number);

/* Of all; a job must have been inserted. */
static inline const SectionSummary *sections_summary(const Sections *sections)
{
    return &sections->summaries[1];
}

/* The first job so far: a higher tier goes before any rank. */
typedef struct {
    int64_t tier;
    Priority priority;
} Finding;

#define NOTHING_FOUND ((Finding){INT64_MIN, LAST_OF_ALL})
#define EVERY_CLASS UINT64_MAX

/* Looks into the shown sections of some classes for a job that fits and goes before `best`. */
Finding sections_find(const Sections *sections, uint64_t classes, const Search *search,
                      Finding best);

#endif
