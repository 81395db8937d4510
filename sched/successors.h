/* Turns the workload's dependencies around, so that each request lists those that wait for it. */
#ifndef FRAGSIM_SCHED_SUCCESSORS_H
#define FRAGSIM_SCHED_SUCCESSORS_H

#include "sched/holds.h"

/* Among the first `count` requests, for those whose `unknown` is not 0. It makes `successors`, and
 * sets `first_successor` and `unknown`. False when memory ran out. */
bool successors_link(Eligibility *eligibility, size_t count);

#endif
