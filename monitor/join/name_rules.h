/* The app map that the jobs' main programs support: a rule for each job name of each user that ran
 * one program and no other. */
#ifndef FRAGSIM_MONITOR_JOIN_NAME_RULES_H
#define FRAGSIM_MONITOR_JOIN_NAME_RULES_H

#include "monitor/join/job_programs.h"

typedef struct {
    const char *name, *user;
    const char *app, *other_app; /* the latter is one more that the name ran, or NULL */
    const char *outcome;         /* mapped, several, unfit_name or no_room */
    int64_t jobs, jobs_seen;
    int64_t threads;   /* a rank, if they filled the cores of every job seen; else 0 */
    double core_hours; /* of all its jobs */
} NameRule;

extern const Field name_rule_fields[];

typedef struct {
    NameRule *items; /* the most core time first; only names whose programs were seen */
    size_t count, mapped;
    double mapped_core_hours;
} NameRules;

/* The caller frees `items`. */
int name_rules_find(NameRules *rules, const JobPrograms *programs, Error *error);
void name_rules_add_map(Text *out, const NameRules *rules);

#endif
