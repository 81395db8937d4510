/* What job_submit.lua leaves in a job's AdminComment. */
#ifndef FRAGSIM_DEPLOY_AUDIT_MARK_H
#define FRAGSIM_DEPLOY_AUDIT_MARK_H

#include "base/text.h"

typedef enum { DID_WIDEN, DID_RANGE, DID_CONTROL, DID_SHADOW, DID_LEAVE } Deed;

/* A control and a shadow have the `to`, `new_limit` and `speedup` that they would have had. */
typedef struct {
    Deed did;
    Span app, why; /* as they stand in the comment */
    int32_t ranks, threads, nodes, to;
    int32_t limit, new_limit; /* minutes, or 0 */
    double speedup;           /* the profile's, or NAN */
    int32_t control_share;    /* in millionths; 0 if it is not told */
    bool is_range;            /* it asks, or would ask, for `nodes` to `to` */
    bool is_updated;          /* its size was changed afterwards */
} Mark;

/* 1 if the comment holds a mark, 0 if not, or -1. The error leaves file and line to the caller. */
int mark_parse(Span comment, Mark *mark, Error *error);
/* Adds the app's name without its %XX. */
void mark_add_app(Text *out, const Mark *mark);

/* True for a job that was drawn to be widened or to be a control. */
static inline bool mark_is_drawn(const Mark *mark)
{
    return mark->did <= DID_CONTROL;
}

#endif
