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

/* A site can only work back from what a widened job took, by the K_s that it believes. Of a
 * job on halves it takes the time that it saw. */
static Time seen_at_base(const Schedule *schedule, RequestId ended)
{
    Time runtime = schedule_base_job(schedule, ended).runtime;
    if (schedule_ran_on_halves(schedule, ended))
        return runtime - schedule->halved[ended].work + schedule->halved[ended].ran;
    if (schedule->requests[ended].curve == CURVE_NONE)
        return runtime;
    double speedup = schedule->speedups[ended];
    Time ran = MIN(schedule->widened[ended].work, schedule->widened[ended].limit);
    return ran == time_shortened(runtime, speedup) ? runtime : time_shortened(ran, 1 / speedup);
}

void history_predict(const History *histories, Schedule *schedule, RequestId request)
{
    uint32_t user = schedule_user(schedule, request);
    if (user == NAME_NONE || histories[user].count < 2)
        return;
    const History *history = &histories[user];
    Time sum = seen_at_base(schedule, history->last[0]) + seen_at_base(schedule, history->last[1]);
    Time prediction = time_shortened(time_mean(sum, 2), schedule->speedups[request]);
    schedule->requests[request].estimate = MIN(schedule->requests[request].estimate, prediction);
}

Time history_corrected(Correction rule, Time outlived, size_t earlier, Time limit)
{
    /* Over the first prediction, as Gaussier et al. have Tsafrir's. */
    static const Time minutes[] = {0, 1, 5, 15, 30, 60, 120, 300, 600, 1200, 3000, 6000};
    if (rule == CORRECTION_DOUBLING)
        return MIN(2 * outlived, limit);
    if (rule == CORRECTION_INCREMENTS && earlier + 1 < COUNT_OF(minutes))
        return MIN(outlived + (minutes[earlier + 1] - minutes[earlier]) * 60 * SECOND, limit);
    return limit;
}

void history_fall_back(Schedule *schedule, RequestId request)
{
    schedule->requests[request].estimate = schedule_longest_stay(schedule, request);
}
