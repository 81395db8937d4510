/* A queue in sections, for a site with partitions or limits. The jobs of a section are free to
 * start or barred from it all together, and have one tier. So a section is hidden and shown again
 * in one step, however many jobs it holds, and a search looks only into those that are shown. */
#ifndef FRAGSIM_SCHED_QUEUE_SECTIONS_H
#define FRAGSIM_SCHED_QUEUE_SECTIONS_H

#include "sched/queue/tree.h"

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

/* Its owner sets the first group, and the rest to zero; and frees `occupied`. */
typedef struct {
    Section *items;
    const uint32_t *of_request;
    bool (*shows)(const void *context, uint32_t section);
    const void *context;

    uint32_t *occupied;
    size_t occupied_count, occupied_capacity;
    size_t shown_jobs;
    /* Of the shown jobs, while `is_summarised`: */
    bool is_summarised;
    int32_t narrowest;
    uint64_t classes; /* a bit for each */
} Sections;

/* False when memory ran out. */
bool sections_insert(Sections *sections, QueueTree *tree, RequestId request);
void sections_remove(Sections *sections, QueueTree *tree, RequestId request);
/* Asks again whether to show those whose signatures have one of these bits, or EVERY_SECTION. */
void sections_review(Sections *sections, uint64_t changed);

/* Brings `narrowest` and `classes` up to date. */
const Sections *sections_summarise(Sections *sections, const QueueTree *tree);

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
