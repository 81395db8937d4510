/* The folder that an administrator installs from. */
#ifndef FRAGSIM_DEPLOY_FOLDER_H
#define FRAGSIM_DEPLOY_FOLDER_H

#include "deploy/deployment.h"

#define DEPLOYED_SCRIPT "job_submit.lua"
#define DEPLOYED_STEPS "steps.md"

/* Whole, or not at all. */
int deployment_write(const Deployment *deployment, const char *path, bool force, Error *error);
/* What the script does, in a few sentences on one line. */
void deployment_add_summary(Text *out, const Deployment *deployment);
/* NULL when memory ran out. */
cJSON *deployment_json(const Deployment *deployment);

#endif
