/* Released names; see sim/policy.h beside this. */
#ifndef FRAGSIM_COMPAT_SIM_CALENDAR_H
#define FRAGSIM_COMPAT_SIM_CALENDAR_H

#include "resources/counts/calendar.h"

#define calendar_free calendar_release
#define calendar_leeway calendar_slack

#endif
