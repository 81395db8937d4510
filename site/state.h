/* A site's state during a replay, which only this folder's files see. */
#ifndef FRAGSIM_SITE_STATE_H
#define FRAGSIM_SITE_STATE_H

#include "site/downtime.h"
#include "site/lanes.h"
#include "site/nodes.h"
#include "site/policy.h"
#include "site/site.h"

/* Until a job ends, its request holds the work and the estimate that are left. */
typedef struct {
    Time saved;       /* work, in checkpoints */
    Time held;        /* in earlier attempts */
    Claim *claim;     /* while it runs */
    uint32_t refused; /* the era in which it last did not fit */
    uint16_t futile;  /* attempts in a row that saved nothing */
    bool has_started;
} Progress;

typedef struct Outages Outages;

struct Site {
    SiteModel model;
    Demands demands;
    Claims claims;
    Pools pools;
    Machine machine;
    bool *rejected;
    /* During site_run: */
    Sim *sim;
    SiteRecord *record;
    Outlook outlook;
    Lanes lanes;
    Nodes nodes;
    Outages *outages;   /* NULL if there can be none */
    Progress *progress; /* by request */
    bool *done;
    size_t waiting, finished;
    RequestId *newcomers;
    size_t newcomer_count, newcomer_room;
    Time longest; /* of the estimates so far, with checkpoints */
    SiteNews news;
    uint32_t era; /* within one, what is free only shrinks */
    /* The last job that was found to fit now, while `found` still holds its place: */
    RequestId fitting;
    Claim *found, *scratch;
};

static inline Time site_stretched(const Site *site, Time work)
{
    return (Time)checkpoints_stretch(site->model.checkpoints, work);
}

/* site/requests.c. Every change to the outlook goes through these, or is followed by the last. */
void site_hold(Site *site, const Claim *claim);
void site_release(Site *site, const Claim *claim);
void site_open_era(Site *site);
void site_amend_start(Sim *sim, size_t turn, Request request);

/* site/attempts.c */
void site_enqueue(Site *site, RequestId request);
/* Gives nodes and ends to the attempts from this one on. */
void site_launch(Site *site, size_t first);
/* Takes the jobs that end now, and those that are struck. */
void site_end_due_jobs(Site *site);
/* Ends the running jobs that a test picks, and gives their number. */
size_t site_strike(Site *site, bool (*picks)(const Site *, const Attempt *, void *), void *context);

/* site/outages.c. The first gives false when memory ran out. */
bool outages_begin(Site *site);
void outages_destroy(Outages *outages);
Time outages_next(const Outages *outages);
void outages_take_instant(Site *site);

#endif
