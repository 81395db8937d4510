#include "sim/history.h"

static bool ended_later(const Schedule *schedule, RequestId a, RequestId b)
{
    Time lead = schedule_finish(schedule, a) - schedule_finish(schedule, b);
    return lead ? lead > 0 : a > b;
}

void history_add(History *histories, const Schedule *schedule, RequestId ended)
{
    if (schedule_user(schedule, ended) == NAME_NONE)
        return;
    History *history = &histories[schedule_user(schedule, ended)];
    RequestId *last = history->last;
    if (!history->count || ended_later(schedule, ended, last[0])) {
        last[1] = last[0];
        last[0] = ended;
    } else if (history->count == 1 || ended_later(schedule, ended, last[1])) {
        last[1] = ended;
    }
    history->count = MIN(history->count + 1, 2);
}

void history_predict(const History *histories, Schedule *schedule, RequestId request)
{
    uint32_t user = schedule_user(schedule, request);
    if (user == NAME_NONE || histories[user].count < 2)
        return;
    const History *history = &histories[user];
    Time sum = schedule_base_job(schedule, history->last[0]).runtime +
               schedule_base_job(schedule, history->last[1]).runtime;
    Time prediction = time_shortened(time_mean(sum, 2), schedule->speedups[request]);
    schedule->requests[request].estimate = MIN(schedule->requests[request].estimate, prediction);
}

void history_fall_back(Schedule *schedule, RequestId request)
{
    Request *job = &schedule->requests[request];
    job->estimate = job->curve == CURVE_NONE ? schedule_base_limit(schedule, request)
                                             : widened_longest(schedule->widened[request]);
}
