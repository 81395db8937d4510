/* Deploying what `advise` found, and nothing else. */
#ifndef FRAGSIM_DEPLOY_ADVISED_H
#define FRAGSIM_DEPLOY_ADVISED_H

#include "deploy/deployment.h"

/* Takes the rule, the machine and the files from the folder, if its verdict allows the settings. */
int deployment_take_advice(Deployment *deployment, const char *folder, Error *error);

#endif
