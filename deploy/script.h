/* job_submit.lua, with a deployment's settings in it. */
#ifndef FRAGSIM_DEPLOY_SCRIPT_H
#define FRAGSIM_DEPLOY_SCRIPT_H

#include "deploy/deployment.h"

void deployment_add_script(Text *out, const Deployment *deployment);

#endif
