/* The event loop, cut down for the replays that most people run: FCFS, EASY or first fit in order
 * of arrival, on nodes that are only counted and never fail, with widths and estimates that are
 * known beforehand and nothing that watches. It gives the schedule of the general loop, which the
 * tests hold it to, and stays for as long as `make bench` shows that it pays. */
#ifndef FRAGSIM_SIM_SHORTCUT_SHORTCUT_H
#define FRAGSIM_SIM_SHORTCUT_SHORTCUT_H

#include "sched/policy.h"
#include "sim/schedule.h"
#include "sim/ticker.h"

/* Gives every request its start. The result is the reason of a failure, or NULL. */
const char *shortcut_run(Schedule *schedule, const Rules *rules, const Ticker *ticker);

#endif
