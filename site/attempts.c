/* A job's way through the machine: it queues, runs, and ends or is struck. */
#include "base/memory.h"
#include "sim/running.h"
#include "site/state.h"

/* A job that is struck so often in a row before it can save anything is given up. */
enum { MOST_FUTILE_ATTEMPTS = 1000 };

void site_enqueue(Site *site, RequestId request)
{
    Sim *sim = site->sim;
    Demand demand = demand_of(&site->demands, sim->requests[request].job);
    site->claims.failed |=
        !lanes_assign(&site->lanes, request, &demand, sim->requests[request].nodes);
    site->waiting++;
    sim->schedule->starts[request] = TIME_NONE;
    site->longest = MAX(site->longest, site_stretched(site, sim->requests[request].estimate));
    if (!sim->rules->policy->has_own_queue)
        site->claims.failed |= !queue_push(sim->queue, request);
    else if (ARRAY_RESERVE(site->newcomers, site->newcomer_room, site->newcomer_count + 1))
        site->newcomers[site->newcomer_count++] = request;
    else
        site->claims.failed = true;
}

/* A job's first End is at its estimate if it will outlive that. */
static void expect_end(Site *site, size_t index)
{
    const Attempt *attempt = &site->record->attempts[index];
    const Claim *claim = site->progress[attempt->request].claim;
    ends_push(&site->sim->ends, (End){MIN(attempt->end, claim->until), .turn = (uint32_t)index});
}

void site_launch(Site *site, size_t first)
{
    Sim *sim = site->sim;
    for (size_t i = first; i < site->record->attempt_count && !site->claims.failed; i++) {
        Attempt *attempt = &site->record->attempts[i];
        const Request *job = &sim->requests[attempt->request];
        attempt->end = sim->now + site_stretched(site, job->runtime);
        site->claims.failed = !nodes_give_out(&site->nodes, site->progress[attempt->request].claim,
                                              attempt, site->record);
        expect_end(site, i);
        running_charge_user(sim, attempt->request, job->nodes);
    }
}

static void finish(Site *site, RequestId request)
{
    Sim *sim = site->sim;
    Request *job = &sim->schedule->requests[request];
    job->runtime = MAX(site->progress[request].held, 1);
    job->estimate += site->progress[request].saved;
    sim->schedule->starts[request] = sim->now - job->runtime;
    site->finished++;
    site->done[request] = true;
    running_remember(sim, request);
}

/* Gives the time spent on whole checkpoints. */
static Time roll_back(Site *site, Attempt *attempt)
{
    Checkpoints checkpoints = site->model.checkpoints;
    Schedule *schedule = site->sim->schedule;
    Request *job = &schedule->requests[attempt->request];
    Progress *progress = &site->progress[attempt->request];
    int64_t made = checkpoints_made(checkpoints, attempt->end - attempt->start);
    Time saved = made * checkpoints.interval;
    if (site->sim->histories && !progress->saved)
        history_fall_back(schedule, attempt->request);
    attempt->lost = attempt->end - attempt->start - saved - made * checkpoints.cost;
    job->runtime -= saved;
    job->estimate -= saved;
    progress->saved += saved;
    progress->futile = saved ? 0 : (uint16_t)(progress->futile + 1);
    if (progress->futile < MOST_FUTILE_ATTEMPTS) {
        site_enqueue(site, attempt->request);
    } else {
        site->record->abandoned++;
        finish(site, attempt->request);
    }
    return made * checkpoints.cost;
}

static void end_attempt(Site *site, Attempt *attempt)
{
    Sim *sim = site->sim;
    Progress *progress = &site->progress[attempt->request];
    const Request *job = &sim->requests[attempt->request];
    Time saving = attempt->end - attempt->start - job->runtime;
    site_release(site, progress->claim);
    claims_return(&site->claims, progress->claim);
    site->claims.failed |= !nodes_take_back(
        &site->nodes, site->record->pieces + attempt->first_piece, attempt->piece_count);
    running_charge_user(sim, attempt->request, -job->nodes);
    progress->held += attempt->end - attempt->start;
    sim->ended_now++;
    if (attempt->struck)
        saving = roll_back(site, attempt);
    else
        finish(site, attempt->request);
    site->record->checkpoint_time += (Wide)saving * attempt->cores;
}

static void outlive_prediction(Site *site, size_t index)
{
    const Attempt *attempt = &site->record->attempts[index];
    Claim *claim = site->progress[attempt->request].claim;
    site_release(site, claim);
    history_fall_back(site->sim->schedule, attempt->request);
    claim->until =
        attempt->start + site_stretched(site, site->sim->requests[attempt->request].estimate);
    site_hold(site, claim);
    expect_end(site, index);
}

void site_end_due_jobs(Site *site)
{
    Sim *sim = site->sim;
    while (ends_next(&sim->ends) == sim->now) {
        size_t index = ends_pop(&sim->ends).turn;
        if (site->record->attempts[index].end > sim->now)
            outlive_prediction(site, index);
        else
            end_attempt(site, &site->record->attempts[index]);
    }
}

size_t site_strike(Site *site, bool (*picks)(const Site *, const Attempt *, void *), void *context)
{
    Ends *ends = &site->sim->ends;
    size_t count = 0;
    for (size_t seat = 0; seat < ends->width; seat++) {
        if (ends->until[seat] == TIME_NEVER ||
            !picks(site, &site->record->attempts[ends->turn[seat]], context))
            continue;
        Attempt *attempt = &site->record->attempts[ends->turn[seat]];
        attempt->struck = true;
        attempt->end = ends->at[seat] = site->sim->now;
        count++;
    }
    if (count) {
        ends_reseat(ends, ends->width);
        site_end_due_jobs(site);
    }
    return count;
}
