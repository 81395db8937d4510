/* Which of a job's files are its results. */
#ifndef FRAGSIM_JOBS_SERVER_RESULTS_H
#define FRAGSIM_JOBS_SERVER_RESULTS_H

#include "jobs/classes/classes.h"
#include "jobs/run.h"

/* Adds `NAME/FILE` to an array for each file or folder that the `results` of the run's class name;
 * without any, for all that is in its folder. */
int results_list(cJSON *files, const ClassFile *file, const Run *run, Error *error);
/* Refuses names that could never be fetched, before the job has run. */
int results_check(const ClassFile *file, const JobClass *class, const Run *run, Error *error);

#endif
