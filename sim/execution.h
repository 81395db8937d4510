/* A job's stay on the machine: it begins, and ends or is interrupted. */
#ifndef FRAGSIM_SIM_EXECUTION_H
#define FRAGSIM_SIM_EXECUTION_H

#include "sim/state.h"

/* False when memory ran out; call executions_free either way. */
bool executions_init(Simulation *simulation, bool nodes_fail);
void executions_free(Simulation *simulation);

/* Enters the starts of the scheduler's `running` from `first` on in the schedule. */
void executions_note_starts(Simulation *simulation, size_t first);
/* For an observer's `passed`: replaces a job that has just started with a wider form of it. */
void execution_widen(Simulation *simulation, RequestId request, SimJob wider);
/* The same for one that keeps its nodes, though it may now run into reservations. */
void execution_retime(Simulation *simulation, RequestId request, SimJob job);
/* Gives the jobs of `running` from `first` on, which have just started, their ends and nodes. */
void executions_begin(Simulation *simulation, size_t first);

void executions_end_due(Simulation *simulation);

typedef bool Victim(const Simulation *simulation, RequestId request, const Pieces *shared,
                    void *context);

/* These send running jobs back to the queue, with the work since their last checkpoint lost: those
 * that a test picks, and the one that has a node to itself. */
void executions_interrupt(Simulation *simulation, Victim *is_victim, void *context);
void execution_interrupt_holder(Simulation *simulation, int32_t node);

#endif
