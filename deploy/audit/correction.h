/* The profile, put right by what the jobs really gained. */
#ifndef FRAGSIM_DEPLOY_AUDIT_CORRECTION_H
#define FRAGSIM_DEPLOY_AUDIT_CORRECTION_H

#include "deploy/audit/audit.h"

/* Of an audit that has a profile. Each curve keeps its widths and its time on N nodes. */
int audit_add_profile(Text *out, const Audit *audit, Error *error);

#endif
