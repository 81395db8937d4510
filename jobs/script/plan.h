/* From what a user submits to the runs that would be submitted. It refuses what could never run,
 * and changes nothing. */
#ifndef FRAGSIM_JOBS_SCRIPT_PLAN_H
#define FRAGSIM_JOBS_SCRIPT_PLAN_H

#include "batch/system.h"
#include "jobs/classes/macros.h"
#include "jobs/home.h"

/* A text that is not given is NULL. */
typedef struct {
    const char *class, *table;
    const char *partition, *account, *fragment; /* in place of the class's, as is: */
    Time time;
    bool is_fresh;         /* no checkpoint is to be used */
    bool is_dry;           /* the batch system need not be there */
    const cJSON *runs;     /* each with a name, np and perhaps parameters */
    const cJSON *shared;   /* the names of a table's shared inputs */
    const cJSON *profiles; /* texts that stand for the class's profile files, by name; or NULL */
} Submission;

typedef struct {
    const ClassFile *file;
    const JobClass *class;
    const Home *home;
    Submission submission;
    const BatchSystem *system;
    BatchLimits limits;
    LicenceCensus
        census; /* of the class's resources, if one is node-locked and the system answers */
    int64_t licensed_nodes; /* the fewest on which any one run finds its licences */
    ReplaySettings settings;
    BatchTarget target;
    Runs runs;
    Text warnings; /* one a line */
} Plan;

/* Set `file`, `home` and `submission`, and the rest to zero. `seed` picks the jobs of a class's
 * share. Call plan_free whether or not it fails. */
int plan_make(Plan *plan, int64_t seed, Error *error);
void plan_free(Plan *plan);

/* Whether a run asks for whole nodes. */
bool plan_is_exclusive(const Plan *plan, const Run *run);
/* The licences that a run takes, in room for all of its class's; their number, or -1. */
int plan_licences(const Plan *plan, const Run *run, LicenceRequest *licences, Error *error);

/* The macros that are known before a run starts. Delete `parameters` after their last use. */
typedef struct {
    Macros macros;
    cJSON *parameters;
    char np[24];
} RunMacros;

int run_macros_init(RunMacros *known, const JobClass *class, const Run *run, Error *error);
/* Refuses a parameter that none of the class's commands uses. */
int plan_check_parameters(const Plan *plan, Error *error);

#endif
