/* A result in words, for the report and for the terminal alike. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_ANSWER_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_ANSWER_H

#include "base/io/table.h"
#include "plots/render/figure.h"

/* Start from {0}. */
typedef struct {
    Text headline;    /* one plain sentence */
    Text sequel;      /* at most two more, or nothing */
    Text advice;      /* the settings to use, or nothing */
    Text class_lines; /* that apply them in a class file, or nothing */
    Text findings;    /* one a line */
    Text limits;      /* what the findings rest on; one a line */
} Answer;

typedef struct {
    bool only_winners, emulated;
    bool pairs_emulated, pairs_at_random; /* of the pair table */
} ProfileTraits;

void answer_free(Answer *answer);

/* True if a row's result rests on randomly assigned curves or emulated nodes. */
bool is_what_if(const Table *summary, size_t row, ProfileTraits profile);
/* Says what kinds of curve a row's fragmented jobs were on, and what the profile is worth. */
void answer_add_curve_limits(Answer *answer, const Table *summary, size_t row,
                             ProfileTraits profile);
/* The same for co-scheduling. */
void answer_add_pair_limits(Answer *answer, ProfileTraits profile);

bool is_coscheduled(const Table *summary, size_t row);

/* The words for what a mode does to jobs. */
typedef struct {
    const char *means;              /* "extra nodes" */
    const char *with;               /* "with extra nodes" */
    const char *got;                /* "got extra nodes" */
    const char *changed, *the_rest; /* "widened jobs", "jobs not widened" */
} ModeWords;

const ModeWords *mode_words(const Table *summary, size_t row);

/* "EASY", or another policy's name as it is. */
Label policy_label(const Table *summary, size_t row);
/* "makespan", "mean turnaround" or "mean wait" */
const char *metric_label(const Table *summary);
/* "every job" or "50% of the jobs" */
Label share_label(double share);
/* "12.3% shorter", "4.5% longer" or "unchanged", from a time with fragmentation over one without.
 */
Label change_label(double ratio);
/* A user's name, cut short so that it does not push a picture off the page. */
Label short_name(const char *name);
/* "1 node", "2,048 nodes" */
Label nodes_label(double nodes);
Label count_label(double count);
Label duration_label(double seconds);

#endif
