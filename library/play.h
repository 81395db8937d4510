/* A simulation from its beginning to its results. */
#ifndef FRAGSIM_LIBRARY_PLAY_H
#define FRAGSIM_LIBRARY_PLAY_H

#include "library/columns.h"
#include "library/loaded.h"
#include "library/stepping.h"

typedef struct {
    FragsimWidthRule *rule; /* or NULL */
    void *context;
} CallersRule;

/* Set the first group, and the rest to zero. It must not move. */
typedef struct {
    const Loaded *loaded;
    const Words *given;
    CallersRule width_rule;

    Pair pair;
    OwnSettings settings;
    int64_t given_node_size; /* for surprises_of_reading */
    Machine machine;
    bool picks_widths; /* the caller does, by its rule or as it starts jobs */
    bool has_nodes;    /* the pair has found them */
    Explanation explanation;
    Stepping stepping;
    Text summary;
    ScheduleColumns schedule;
} Play;

/* Call play_free whether or not one of these two fails. */
int play_run(Play *play, const atomic_bool *stop, Error *error);
int play_begin_stepping(Play *play, Error *error);
void play_free(Play *play);

/* As stepping_advance. */
int play_step(Play *play, Error *error);

/* Once it has ended. The last two fill in their members, unless they have. */
void play_add_warnings(Text *lines, const Play *play);
int play_make_summary(Play *play, Error *error);
int play_make_schedule(Play *play, Error *error);

#endif
