/* The clock of a replay on a site. At each instant come all ends, then the outages, then all
 * arrivals, then one pass. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/running.h"
#include "site/state.h"

static void admit_jobs(Site *site, Watchers watchers)
{
    Sim *sim = site->sim;
    for (RequestId request = sim_take_arrivals(sim, watchers); request < sim->arrived; request++) {
        Time limit = sim->histories ? schedule_base_request(sim->schedule, request).estimate
                                    : sim->requests[request].estimate;
        site->progress[request] = (Progress){0};
        if (checkpoints_stretch(site->model.checkpoints, limit) > 2 * (Wide)TIME_LIMIT) {
            sim->failure =
                "with its checkpoints a job would take more than the limit of 2 x 10^11 s";
            return;
        }
        site_enqueue(site, request);
    }
}

static void take_instant(Site *site, Time now, Watchers watchers)
{
    Sim *sim = site->sim;
    size_t launched = site->record->attempt_count;
    if (site->waiting)
        site->record->idle_with_queue += (Wide)(now - sim->now) * site->outlook.free[LEVEL_CORES];
    sim->now = site->outlook.now = now;
    sim->ended_now = 0;
    site->fitting = NO_REQUEST;
    site_end_due_jobs(site);
    if (outages_next(site->outages) == now)
        outages_take_instant(site);
    if (sim_next_arrival(sim) == now)
        admit_jobs(site, watchers);
    if (!site->waiting || sim->failure || site->claims.failed)
        return;
    sim_make_pass(sim, watchers);
    site->newcomer_count = 0;
    site_launch(site, launched);
}

static void run_events(Site *site, Watchers watchers)
{
    Sim *sim = site->sim;
    while (site->finished < sim->schedule->count && !sim->failure) {
        const Time times[] = {sim_next_arrival(sim), sim->wake, ends_next(&sim->ends),
                              outages_next(site->outages)};
        Time now = MIN(MIN(times[0], times[1]), MIN(times[2], times[3]));
        if (now > CLOCK_LIMIT)
            sim->failure = now == TIME_NEVER ? JOBS_LEFT_WAITING : CLOCK_OVERFLOW;
        else
            take_instant(site, now, watchers);
        if (site->claims.failed)
            sim->failure = "out of memory";
    }
}

/* False when memory ran out. */
static bool equip(Site *site)
{
    size_t count = site->sim->schedule->count;
    SiteRecord *record = site->record;
    site->era = 1;
    site->fitting = NO_REQUEST;
    site->sim->free_nodes = (int32_t)(site->model.cluster->cores / site->machine.cores_per_node);
    return (site->sim->done = site->done = calloc(count, sizeof(bool))) &&
           (site->progress = BULK_NEW(Progress, count)) &&
           (site->found = claims_take(&site->claims)) &&
           BULK_RESERVE(record->attempts, record->attempt_room, count + count / 8) &&
           BULK_RESERVE(record->pieces, record->piece_room, 2 * count) &&
           outlook_init(&site->outlook, &site->pools) &&
           lanes_init(&site->lanes, &site->pools, count) &&
           nodes_init(&site->nodes, &site->pools) && outages_begin(site);
}

static void put_away(Site *site)
{
    outages_destroy(site->outages);
    nodes_free(&site->nodes);
    lanes_free(&site->lanes);
    outlook_free(&site->outlook);
    bulk_free(site->progress);
    free(site->newcomers);
    free(site->done);
}

int site_run(Site *site, Schedule *schedule, const Rules *rules, const Watcher *watchers,
             size_t watcher_count, SiteRecord *record, Error *error)
{
    Queue queue;
    Sim sim;
    Rules own = *rules;
    if (!schedule->count)
        return 0;
    if (!(own.policy = rules->policy->on_site))
        return FAIL(error,
                    "the policy %s counts only nodes, so it cannot serve node groups, licences, "
                    "shared nodes, downtime or checkpoints",
                    rules->policy->name);
    site->sim = &sim;
    site->record = record;
    if (sim_open(&sim, &queue, schedule, &own, false) && equip(site)) {
        queue.settings.lanes = site->lanes.of_request;
        sim.site = site;
        sim.amend_start = site_amend_start;
        run_events(site, (Watchers){watchers, watcher_count});
    } else {
        sim.failure = "out of memory";
    }
    put_away(site);
    site->sim = NULL;
    return sim_close(&sim, error);
}
