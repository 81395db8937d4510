/* The names with which policies and orders were first written, over sched/pass.h. They are
 * released, and so stay; new code takes the names on the right. */
#ifndef FRAGSIM_COMPAT_SIM_POLICY_H
#define FRAGSIM_COMPAT_SIM_POLICY_H

#include "sched/pass.h"
#include "sim/schedule.h" /* before the macros, which would change it */

typedef Scheduler Sim;
typedef Shadow Reservation;
typedef PendingReason Hold;
typedef Priority Standing;

#define leeway slack
#define hold pending_reason
#define schedule table
#define schedule_most_running(jobs) ((jobs)->count)
#define stands_before goes_before
#define sim_start scheduler_start
#define sim_start_request scheduler_start_request
#define sim_earliest_start scheduler_earliest_start
#define sim_standing scheduler_priority
#define start_from_head scheduler_start_from_head
/* The member of Sim that told whose earliest start is known. It served only as a hint. */
#define reserved_for arrived

static inline double sim_usage(Sim *sim, uint32_t user)
{
    return usage_now(&sim->usages, user);
}

static inline Time leeway_beside_head(Sim *sim, int32_t nodes)
{
    RequestId head = queue_head(sim->queue).request;
    if (head == NO_REQUEST)
        return scheduler_slack(sim, nodes);
    Shadow shadow = scheduler_earliest_start(sim, head);
    Time beside = nodes <= shadow.spare ? TIME_NEVER : shadow.shadow - sim->now;
    return MIN(checkpoints_work_within(sim->rules->checkpoints, beside),
               scheduler_slack(sim, nodes));
}

static inline Hold hold_behind_head(Sim *sim, RequestId request)
{
    (void)request;
    return (Hold){queue_head(sim->queue).request, TIME_NONE};
}

#endif
