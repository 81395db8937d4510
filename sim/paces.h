/* The work of the jobs on halves. When a partner comes or goes, what a job has done is settled and
 * its end moves. All of this is for execution.c. */
#ifndef FRAGSIM_SIM_PACES_H
#define FRAGSIM_SIM_PACES_H

#include "sim/state.h"

/* For a job that has just been given a seat. Its end is right only after paces_meet. */
void pace_begin(Simulation *simulation, size_t seat, const Booking *booking);
/* Gives it its nodes in the map. False when memory ran out. */
bool pace_take_nodes(Simulation *simulation, RequestId request);
/* Once all the jobs of a pass have their seats: those of `running` from `first` on meet their
 * partners. */
void paces_meet(Simulation *simulation, size_t first);

/* In place of scheduler_finish, for a job that has left its seat. Gives the work that it has saved
 * in checkpoints. One that was interrupted asks again for what it asked before. */
Time pace_end(Simulation *simulation, Execution *execution, RequestId request);
/* A job has reached its estimated end with work left. */
void pace_outlive(Simulation *simulation, size_t seat);

#endif
