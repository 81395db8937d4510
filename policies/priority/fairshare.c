/* Fair share: the user with the least recent usage first. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    return jobs->user == SEVERAL_USERS ? usage_floor(&scheduler->usages, jobs->lightest_user)
                                       : usage_now(&scheduler->usages, jobs->user);
}

const Order order_fairshare = {"fairshare", rank, .by_user = true, .bounds = true};
