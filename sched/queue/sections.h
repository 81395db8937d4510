/* A queue in sections, for a site with partitions or limits. The jobs of a section are free to
 * start or barred from it all together, and have one tier. So a section is hidden and shown again
 * in one step, however many jobs it holds, and a search looks only into those that are shown. */
#ifndef FRAGSIM_SCHED_QUEUE_SECTIONS_H
#define FRAGSIM_SCHED_QUEUE_SECTIONS_H

#include "sched/queue/search.h"

#define EVERY_SECTION UINT64_MAX

/* Its owner sets the first three, and the rest to zero. */
typedef struct {
    int64_t tier;
    uint64_t signature; /* bits that stand for what can hide it */
    uint8_t class_id;
    bool is_shown; /* while it has jobs */
    QueueRoot root;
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
} Occupant;

/* Its owner sets the first group, and the rest to zero. */
typedef struct {
    Section *items;
    const uint32_t *of_request;
    bool (*shows)(const void *context, uint32_t section);
    const void *context;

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
bool sections_insert(Sections *sections, QueueTree *tree, RequestId request);
void sections_remove(Sections *sections, QueueTree *tree, RequestId request);
/* Asks again whether to show those whose signatures have one of these bits, or EVERY_SECTION. */
void sections_review(Sections *sections, const QueueTree *tree, uint64_t changed);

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
Finding sections_find(const Sections *sections, const QueueTree *tree, uint64_t classes,
                      const Search *search, Finding best);

#endif
