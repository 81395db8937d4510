/* When running jobs give their nodes back, by their estimates. It is all that a policy with one
 * reservation needs, and unlike a Calendar it changes in one place for each job. The steps are kept
 * in blocks, so that a change moves few of them and a search skips most. */
#ifndef FRAGSIM_RESOURCES_COUNTS_RELEASES_H
#define FRAGSIM_RESOURCES_COUNTS_RELEASES_H

#include "base/types.h"

typedef struct Releases Releases;

/* A job's earliest start, and the nodes that are then free beyond its need. */
typedef struct {
    Time shadow;
    int32_t spare;
    int32_t lacking; /* the nodes that it still lacks just before */
} Shadow;

/* Takes all the memory that `most_jobs` running at once can need. NULL if there is none. */
Releases *releases_create(size_t most_jobs);
void releases_destroy(Releases *releases);

/* Expects `nodes` back at a time, or withdraws that. */
void releases_add(Releases *releases, Time at, int32_t nodes);
void releases_remove(Releases *releases, Time at, int32_t nodes);

/* The first time by which `lacking` nodes, 1 to all that are expected, are back. */
Shadow releases_earliest(const Releases *releases, int32_t lacking);

/* Follows a job that takes nodes up to its estimated end, or with a negative count gives them back.
 * The shadow time stays the earliest start for as long as nodes are lacking just before it and none
 * are lacking at it; this gives false once it does not. Few jobs move it, so most events cost no
 * search. A comparison becomes a mask because a branch on it would be a coin toss. */
static inline bool shadow_amend(Shadow *shadow, Time until, int32_t taken)
{
    shadow->lacking += taken & -(until >= shadow->shadow);
    shadow->spare -= taken & -(until > shadow->shadow);
    return (shadow->lacking > 0) & (shadow->spare >= 0);
}

#endif
