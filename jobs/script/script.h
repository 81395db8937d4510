/* The script of one batch job: a run, or an array of runs of one size. */
#ifndef FRAGSIM_JOBS_SCRIPT_SCRIPT_H
#define FRAGSIM_JOBS_SCRIPT_SCRIPT_H

#include "jobs/script/plan.h"

/* Gives each of the plan's runs that has no tag the tag and the place of an array. In a dry run the
 * tags count from 0. */
int script_form_arrays(Plan *plan, Error *error);
/* For the array in which this run is the first. It adds to the plan's warnings. */
int script_add(Text *out, Plan *plan, const Run *first, Error *error);

#endif
