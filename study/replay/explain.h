/* Why one job started when it did, and at that width. */
#ifndef FRAGSIM_STUDY_REPLAY_EXPLAIN_H
#define FRAGSIM_STUDY_REPLAY_EXPLAIN_H

#include "policies/fragment/mode.h"
#include "resources/site.h"

enum { MOST_SPELLS = 8 };

/* A stretch of waiting for one reason. */
typedef struct {
    Time from;
    int32_t most_free;
    PendingReason reason;
    const char *obstacle; /* or NULL */
    HoldReason held;
    Cap limit; /* if it has a name, the job was at it */
} Spell;

/* Start from {.id = ...}. */
typedef struct {
    const char *id;
    size_t namesakes; /* further jobs with that id */
    RequestId request;
    int32_t nodes_awaited;
    bool awaits_halves;
    /* The first spells, and the last: */
    Spell spells[MOST_SPELLS];
    size_t spell_count;
    Time last_pass;
    Time short_of_nodes; /* of all its wait */
    /* Of the pass that first started it: */
    Time start, estimate;
    size_t ended;
    PendingReason passed; /* the first job left waiting */
    int32_t free_before;
    bool counts_halves; /* so that `free_before` says nothing */
    bool was_behind;    /* that job, in the queue's order */
    bool has_started;
    /* Its width: */
    bool has_choice;
    Text widths, width_reason;
} Explanation;

void explanation_free(Explanation *explanation);

/* Before the replay, during it, and after a fragmenting one. */
int explanation_find_job(Explanation *explanation, const Schedule *schedule, const Site *site,
                         Error *error);
Observer explanation_observer(Explanation *explanation);
void explanation_note_widths(Explanation *explanation, const Widening *widening);
void explanation_note_halves(Explanation *explanation, const Widening *widening);

/* Adds a sentence or two on each line. */
void explanation_add_lines(Text *out, const Explanation *explanation, const Schedule *schedule,
                           const SiteRecord *record);

#endif
