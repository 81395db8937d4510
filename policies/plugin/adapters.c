#include "policies/plugin/adapters.h"

#include <stdlib.h>

#include "policies/plugin/decision.h"

#define PLUGIN_OF(pointer, member) \
    (((const Adapters *)(const void *)((const char *)(pointer)-offsetof(Adapters, member)))->plugin)

/* A plug-in's policy or mode in one replay. */
typedef struct {
    const FragsimPlugin *plugin;
    FragsimDecision decision;
    Error failure;
    max_align_t state[];
} Instance;

static Instance *instance_create(const FragsimPlugin *plugin, Widening *widening)
{
    Instance *instance = calloc(1, sizeof *instance + plugin->state_size);
    if (instance) {
        instance->plugin = plugin;
        instance->decision.widening = widening;
        instance->decision.is_strict = true;
    }
    return instance;
}

static void destroy(void *state)
{
    Instance *instance = state;
    if (instance->plugin->release)
        instance->plugin->release(instance->state);
    decision_free(&instance->decision);
    free(instance);
}

static void fail(Instance *instance, Scheduler *scheduler)
{
    const char *wrong = instance->decision.error.text;
    Text time = {0};
    text_add_time(&time, scheduler->now);
    error_write(&instance->failure, "plug-in %s, at %s s: %s", instance->plugin->name,
                text_string(&time), *wrong ? wrong : "it gave a negative answer");
    text_free(&time);
    scheduler->failure = instance->failure.text;
}

/* Fails the replay if the plug-in made a wrong call, or gave up. */
static inline void conclude(Instance *instance, Scheduler *scheduler, bool gave_up)
{
    decision_close(&instance->decision);
    if (!scheduler->failure && (*instance->decision.error.text || gave_up))
        fail(instance, scheduler);
}

static int prepare(Widening *widening, Error *error)
{
    widening->state = instance_create(PLUGIN_OF(widening->mode, mode), widening);
    return widening->state ? 0 : FAIL_MEMORY(error);
}

static void arriving(void *context, Simulation *simulation, RequestId first)
{
    Widening *widening = context;
    Instance *instance = widening->state;
    FragsimDecision *decision = &instance->decision;
    for (; first < simulation->arrived && !simulation->scheduler.failure; first++) {
        if (!widening_candidates(widening, first))
            continue;
        decision_open_to_look(decision, simulation);
        int64_t nodes = instance->plugin->width(decision, first, instance->state);
        if (nodes > 0 && !*decision->error.text)
            decision_widen_arrival(decision, first, nodes);
        conclude(instance, &simulation->scheduler, nodes < 0);
        if (first == widening->explained)
            text_format(widening->why, "The plug-in %s chose its width.", instance->plugin->name);
    }
}

/* Only a plug-in's mode leaves the widths open: the others keep their own account of them. */
static Widening *open_widths(const SimSetup *setup)
{
    for (size_t i = 0; i < setup->observer_count; i++)
        if (setup->observers[i].arriving == arriving)
            return setup->observers[i].context;
    return NULL;
}

static void *create(const Scheduler *scheduler)
{
    return instance_create(PLUGIN_OF(scheduler->policy, policy),
                           open_widths(&simulation_of((Scheduler *)scheduler)->setup));
}

static void pass(Scheduler *scheduler)
{
    Instance *instance = scheduler->state;
    decision_open(&instance->decision, scheduler);
    conclude(instance, scheduler,
             instance->plugin->decide(&instance->decision, instance->state) < 0);
}

/* The job's own reservation, or else the first. */
static PendingReason pending_reason(Scheduler *scheduler, RequestId request)
{
    const Bookings *reservations = &((const Instance *)scheduler->state)->decision.reservations;
    PendingReason reason = {NO_REQUEST, TIME_NONE};
    for (size_t i = 0; i < reservations->count; i++)
        if (!i || reservations->items[i].request == request)
            reason = (PendingReason){reservations->items[i].request, reservations->items[i].from};
    return reason;
}

static double score(const Order *order, Scheduler *scheduler, RequestId request)
{
    FragsimJob job = decision_describe(simulation_of(scheduler), request);
    return PLUGIN_OF(order, order)->rank(&job, scheduler->now);
}

Adapters adapters_for(const FragsimPlugin *plugin)
{
    bool several = plugin->flags & FRAGSIM_RESERVES_SEVERAL;
    return (Adapters){
        {plugin->name, pass, .pending_reason = pending_reason, .create = create, .destroy = destroy,
         .reserves = several ? RESERVES_SEVERAL : RESERVES_ONE, .replans = true,
         .shortcut = several ? SHORTCUT_NONE : SHORTCUT_LEAN},
        {plugin->name, .score = score, .is_fixed = plugin->flags & FRAGSIM_FIXED_RANK},
        {plugin->name, prepare, arriving, .destroy = destroy},
        plugin};
}
