/* Where the ranks of one launch go. The launcher and each rank work it out alike. */
#ifndef FRAGSIM_NPB_RUNNER_REQUEST_LAYOUT_H
#define FRAGSIM_NPB_RUNNER_REQUEST_LAYOUT_H

#include "base/nodes.h"
#include "base/options/option.h"
#include "base/words.h"

/* A placement is named WITHIN/ACROSS: `compact`, `spread` or a core list such as `0+2+4-7`, and
 * then `block` or `cyclic`. */
typedef struct {
    int32_t ranks, nodes;
    const char *placement;
} Layout;

/* A rank's place. */
typedef struct {
    int32_t node;
    int32_t slot, neighbours; /* its position among the ranks on that node, and their number */
} Seat;

/* Ranks are distributed as evenly as they can be; the first nodes take the rest. */
Seat layout_seat(Layout layout, int32_t rank);

/* Adds a line for each rank, with the name of its node. */
void layout_add_host_of_each_rank(Text *lines, const Words *hosts, Layout layout);

bool placement_is_cyclic(const char *placement);
/* Its WITHIN. */
Span placement_within(const char *placement);
static inline bool placement_lists_cores(const char *placement)
{
    return is_digit(*placement);
}

/* Names every combination of the choices in the values of --placement. A core list must serve
 * this many ranks on a node. */
int placements_parse(Words *placements, const StringList *values, Ranks on_a_node, Error *error);

#endif
