/* A class's profile, and the placement with which each of its curves was measured. */
#ifndef FRAGSIM_JOBS_CLASSES_CLASS_PROFILE_H
#define FRAGSIM_JOBS_CLASSES_CLASS_PROFILE_H

#include "jobs/classes/classes.h"
#include "jobs/run.h"
#include "profiles/rows.h"

/* Start from {0}. */
typedef struct {
    Profile profile;
    ProfileRows rows;
    Words paths;
} ClassProfile;

/* `texts`, if not NULL, has the files' contents by the names that the class gives them. Call
 * class_profile_free whether or not it fails. */
int class_profile_read(ClassProfile *profile, const ClassFile *file, const JobClass *class,
                       const cJSON *texts, Error *error);
void class_profile_free(ClassProfile *profile);

/* Makes those texts, for a class file that travels. */
int class_profile_pack(cJSON *texts, const ClassFile *file, const JobClass *class, Error *error);

/* Sets each run's placement, and adds what the user should know of the profile, a line each. */
void class_profile_apply(const ClassProfile *profile, const JobClass *class, Runs *runs,
                         Text *warnings);

#endif
