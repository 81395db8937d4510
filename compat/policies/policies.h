/* What a policy or an order includes that is written with the released names of compat/. */
#ifndef FRAGSIM_COMPAT_POLICIES_POLICIES_H
#define FRAGSIM_COMPAT_POLICIES_POLICIES_H

#include "policies/registry.h"
#include "sim/policy.h"

/* Each policy now serves sites itself. */
#define site_fcfs policy_fcfs
#define site_easy policy_easy
#define site_first_fit policy_first_fit
#define site_conservative policy_conservative

#endif
