#include "study/replay/indicators.h"

static void add_stay(Ledger *ledger, const Schedule *schedule, RequestId request, Stay stay)
{
    const JobExtra *extra = workload_extra(schedule->workload, schedule->requests[request].job);
    stay.sizes = extra ? &extra->sizes : NULL;
    stay.is_serial = stay.cores <= ledger->cluster->cores_per_node &&
                     schedule_job(schedule, request)->cores == 1;
    ledger_add(ledger, &stay);
}

static int find_indicators(Indicators *indicators, Time makespan, Replayed replay, Error *error)
{
    const Schedule *schedule = replay.schedule;
    const SiteRecord *record = replay.record;
    const ReplaySettings *settings = replay.settings;
    Time first = schedule->count ? schedule->requests[0].submit : 0;
    const Time edges[] = {first, first + (schedule->count ? makespan : 0)};
    Ledger ledger;
    if (ledger_open(&ledger, replay.cluster, edges, 1, error) < 0)
        return -1;
    for (size_t i = 0; i < record->attempt_count; i++) {
        const Attempt *attempt = &record->attempts[i];
        add_stay(&ledger, schedule, attempt->request,
                 (Stay){attempt->start, attempt->end, .cores = attempt->cores});
    }
    /* Sums of reals depend on their order, and that of attempts is by start. */
    bool by_start = schedule->on_site || schedule->halved;
    for (size_t turn = 0, count = record->attempt_count ? 0 : schedule->count; turn < count;
         turn++) {
        RequestId i = by_start ? schedule->start_order[turn] : (RequestId)turn;
        add_stay(&ledger, schedule, i,
                 (Stay){schedule->starts[i], schedule_finish(schedule, i),
                        .cores = schedule_cores(schedule, i)});
    }
    return ledger_close(&ledger, settings->events || settings->mtbf ? &record->events : NULL,
                        settings->checkpoint_interval, indicators, error);
}

int replay_find_indicators(Indicators *indicators, Metrics *metrics, Replayed replay, Error *error)
{
    if (find_indicators(indicators, metrics->makespan, replay, error) < 0)
        return -1;
    metrics->failures = indicators->failures;
    metrics->availability = indicators->availability;
    metrics->unproductive_loss = indicators->unproductive_loss;
    indicators->lost_work = metrics->lost_work;
    indicators->checkpoint_time = metrics->checkpoint_time;
    return 0;
}
