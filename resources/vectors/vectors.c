#include "resources/vectors/vectors.h"

#include <stdlib.h>
#include <string.h>

static bool has_calendars(const Vectors *vectors)
{
    return vectors->settings.ahead == AHEAD_EVERY_JOB;
}

Vectors *vectors_create(VectorSettings settings)
{
    Vectors *vectors = malloc(sizeof *vectors);
    if (!vectors)
        return NULL;
    if (settings.ahead == AHEAD_ONE ? settings.pools->grain == GRAIN_EACH_NODE
                                    : !calendars_can_serve(settings.pools))
        settings.ahead = AHEAD_SOME;
    *vectors = (Vectors){settings, .era = 1, .fitting = NO_REQUEST,
                         .refused = calloc(settings.request_count + 1, sizeof(uint32_t))};
    if (vectors->refused &&
        (!settings.pools->layout ||
         (vectors->partitions = calloc(settings.request_count + 1, sizeof(PartitionSet)))) &&
        allotter_init(&vectors->allotter, settings.pools) &&
        availability_init(&vectors->availability, &vectors->allotter) &&
        classes_init(&vectors->classes, settings.pools, settings.request_count) &&
        (!has_calendars(vectors) ||
         calendars_init(&vectors->calendars, &vectors->allotter, settings.most_bookings)) &&
        (vectors->found = allocations_take(&vectors->allotter.allocations)) &&
        (vectors->scratch = allocations_take(&vectors->allotter.allocations)))
        return vectors;
    vectors_destroy(vectors);
    return NULL;
}

void vectors_destroy(Vectors *vectors)
{
    if (!vectors)
        return;
    calendars_free(&vectors->calendars);
    classes_free(&vectors->classes);
    availability_free(&vectors->availability);
    allotter_free(&vectors->allotter);
    free(vectors->refused);
    free(vectors->partitions);
    free(vectors);
}

/* Whenever something becomes free. */
static void open_era(Vectors *vectors)
{
    vectors->fitting = NO_REQUEST;
    if (++vectors->era)
        return;
    memset(vectors->refused, 0, vectors->settings.request_count * sizeof *vectors->refused);
    vectors->era = 1;
}

void vectors_advance(Vectors *vectors, Time now)
{
    vectors->availability.now = now;
    vectors->fitting = NO_REQUEST;
    if (has_calendars(vectors))
        calendars_advance(&vectors->calendars, now);
    else if (floating_resume(&vectors->floating, &vectors->availability))
        open_era(vectors);
}

/* Flat, since a call of demand_of would copy the whole demand for each job that is tried. */
__attribute__((flatten)) static inline Demand demand_for(const Vectors *vectors, RequestId request)
{
    const VectorSettings *settings = &vectors->settings;
    Demand demand = demand_of_request(settings->demands, &settings->requests[request],
                                      settings->cores_per_node);
    if (settings->requests[request].halved)
        demand.cores = (int64_t)settings->requests[request].nodes * settings->cores_per_node;
    demand.partitions = vectors->partitions ? &vectors->partitions[request] : NULL;
    return demand;
}

/* What was found for the job in other partitions no longer holds. */
void vectors_confine(Vectors *vectors, RequestId request, const PartitionSet *partitions)
{
    if (!vectors->partitions || partition_sets_are_equal(&vectors->partitions[request], partitions))
        return;
    vectors->partitions[request] = *partitions;
    vectors->refused[request] = 0;
    if (vectors->fitting == request)
        vectors->fitting = NO_REQUEST;
}

int32_t vectors_cores_asked(const Vectors *vectors, RequestId request)
{
    int64_t cores = demand_for(vectors, request).cores;
    return (int32_t)MIN(cores, INT32_MAX);
}

void vectors_admit(Vectors *vectors, RequestId request, Time length)
{
    vectors->longest = MAX(vectors->longest, length);
    if (!vectors->settings.demands->floating.first && !vectors->partitions &&
        vectors->settings.pools->grain != GRAIN_EACH_NODE)
        return;
    Demand demand = demand_for(vectors, request);
    vectors->allotter.allocations.failed |= !classes_assign(
        &vectors->classes, request, &demand, vectors->settings.requests[request].nodes);
}

/* These two fill `scratch`. */
static bool fill_for_now(Vectors *vectors, const Demand *demand, Time length)
{
    Time now = vectors->availability.now;
    if (!has_calendars(vectors))
        return availability_fit_now(&vectors->availability, demand, length, vectors->scratch);
    return calendars_find(&vectors->calendars, demand, (Window){length, .before = now + 1},
                          vectors->scratch) == now;
}

static Time fill_earliest(Vectors *vectors, const Demand *demand, Window window)
{
    return has_calendars(vectors)
               ? calendars_find(&vectors->calendars, demand, window, vectors->scratch)
               : availability_find(&vectors->availability, demand, window.length, window.before,
                                   vectors->scratch);
}

static void swap(Allocation **a, Allocation **b)
{
    Allocation *was_a = *a;
    *a = *b;
    *b = was_a;
}

bool vectors_fit_now(Vectors *vectors, RequestId request, Time length)
{
    if (vectors->fitting == request || vectors->refused[request] == vectors->era)
        return vectors->fitting == request;
    Demand demand = demand_for(vectors, request);
    if (!fill_for_now(vectors, &demand, length)) {
        vectors->refused[request] = vectors->era;
        return false;
    }
    swap(&vectors->scratch, &vectors->found);
    vectors->fitting = request;
    return true;
}

/* Gives a booking one of the working allocations, and puts an empty one in its place. */
static bool hand_over(Vectors *vectors, Allocation **filled, Booking *booking)
{
    if (!(booking->allocation = allocations_take(&vectors->allotter.allocations)))
        return false;
    swap(filled, &booking->allocation);
    vectors->fitting = NO_REQUEST;
    return true;
}

bool vectors_place_now(Vectors *vectors, Booking *booking)
{
    return vectors_fit_now(vectors, booking->request, booking->until - booking->from) &&
           hand_over(vectors, &vectors->found, booking);
}

bool vectors_place_spread(Vectors *vectors, Booking *booking)
{
    Demand demand = demand_for(vectors, booking->request);
    demand.cores = (int64_t)booking->nodes * vectors->settings.cores_per_node;
    return fill_for_now(vectors, &demand, booking->until - booking->from) &&
           hand_over(vectors, &vectors->scratch, booking);
}

void vectors_hold(Vectors *vectors, const Booking *booking)
{
    vectors->fitting = NO_REQUEST;
    if (!has_calendars(vectors)) {
        availability_hold(&vectors->availability, booking);
        return;
    }
    allocation_apply(booking->allocation, vectors->availability.free, -1);
    calendars_book(&vectors->calendars, booking, 1);
}

void vectors_release(Vectors *vectors, const Booking *booking)
{
    open_era(vectors);
    if (!has_calendars(vectors)) {
        availability_release(&vectors->availability, booking);
        return;
    }
    allocation_apply(booking->allocation, vectors->availability.free, 1);
    calendars_book(&vectors->calendars, booking, -1);
}

/* True if a job got its place among shared nodes. */
static bool is_amid_sharers(const Booking *booking)
{
    return booking->allocation->claim != CLAIM_OTHER;
}

/* Fills `scratch` with the whole nodes to which a job that has just started could move. */
static bool fill_for_spreading(Vectors *vectors, const Booking *booking, int32_t nodes, Time length)
{
    Demand demand = demand_for(vectors, booking->request);
    PartitionSet own =
        vectors->partitions ? partition_set_of(booking->allocation->partition) : NO_PARTITIONS;
    demand.cores = (int64_t)nodes * vectors->settings.cores_per_node;
    demand.is_spread = true;
    demand.partitions = vectors->partitions ? &own : NULL;
    availability_release(&vectors->availability, booking);
    bool fits = fill_for_now(vectors, &demand, length);
    availability_hold(&vectors->availability, booking);
    return fits;
}

static NodeLicences locked_for(const Vectors *vectors, RequestId request)
{
    return demands_locked(vectors->settings.demands, vectors->settings.requests[request].job);
}

/* Fills `scratch` with what a job on whole nodes lacks to have so many. It keeps its own, which may
 * be larger than usual, and cover some of the more already. */
static bool fill_for_widening(Vectors *vectors, const Booking *booking, int32_t nodes, Time length)
{
    int64_t unit = vectors->settings.cores_per_node;
    Demand more = {.cores = MIN((nodes - booking->nodes) * unit,
                                nodes * unit - allocation_cores(booking->allocation)),
                   .locked = locked_for(vectors, booking->request)};
    PartitionSet own =
        vectors->partitions ? partition_set_of(booking->allocation->partition) : NO_PARTITIONS;
    more.partitions = vectors->partitions ? &own : NULL;
    allocation_clear(vectors->scratch);
    return more.cores <= 0 || fill_for_now(vectors, &more, length);
}

bool vectors_may_spread(Vectors *vectors, const Booking *booking, int32_t nodes, Time length)
{
    if (is_amid_sharers(booking))
        return fill_for_spreading(vectors, booking, nodes, length);
    return !locked_for(vectors, booking->request).count ||
           fill_for_widening(vectors, booking, nodes, length);
}

int64_t vectors_idle_cores(const Vectors *vectors)
{
    const Pools *pools = vectors->settings.pools;
    const int64_t *own = vectors->availability.free + pools->first_counter;
    int64_t cores = 0;
    if (pools->grain != GRAIN_EACH_NODE)
        return vectors_free_cores(vectors);
    for (const Pool *pool = pools->pools; pool < pools->pools + pools->count; pool++)
        cores += own_cores_from(own, pool->nodes, pool->cores);
    return cores;
}

/* Others may be on the nodes that the job has, so it is placed anew. */
static bool spread(Vectors *vectors, Booking *booking, int32_t nodes, Time until)
{
    if (!fill_for_spreading(vectors, booking, nodes, until - vectors->availability.now))
        return false;
    vectors_release(vectors, booking);
    swap(&vectors->scratch, &booking->allocation);
    booking->nodes = nodes;
    booking->until = until;
    vectors_hold(vectors, booking);
    return true;
}

bool vectors_widen(Vectors *vectors, Booking *booking, int32_t nodes, Time until)
{
    if (nodes != booking->nodes && is_amid_sharers(booking))
        return spread(vectors, booking, nodes, until);
    if (!fill_for_widening(vectors, booking, nodes, until - vectors->availability.now))
        return false;
    vectors_release(vectors, booking);
    allocation_merge(&vectors->allotter.allocations, booking->allocation, vectors->scratch);
    booking->nodes = nodes;
    booking->until = until;
    vectors_hold(vectors, booking);
    return true;
}

Time vectors_reserve(Vectors *vectors, Booking *booking, Time hint)
{
    Demand demand = demand_for(vectors, booking->request);
    Time length = booking->until - booking->from;
    bool is_alone = vectors->settings.ahead == AHEAD_ONE;
    if (booking->nodes > vectors->settings.requests[booking->request].nodes) { /* for a range */
        demand.cores = (int64_t)booking->nodes * vectors->settings.cores_per_node;
        demand.is_spread = true;
    }
    floating_prepare(&vectors->floating, &vectors->availability, &demand);
    Time from = is_alone
                    ? availability_reserve_alone(&vectors->availability, &demand, vectors->scratch)
                    : fill_earliest(vectors, &demand, (Window){length, hint, CLOCK_LIMIT, NULL});
    if (from >= CLOCK_LIMIT || !hand_over(vectors, &vectors->scratch, booking))
        return TIME_NEVER;
    booking->from = from;
    booking->until = from + length;
    if (!is_alone)
        vectors_book(vectors, booking);
    return from;
}

void vectors_book(Vectors *vectors, const Booking *booking)
{
    vectors->calendars.can_be_overdrawn |= booking->request == NO_REQUEST;
    vectors->fitting = NO_REQUEST;
    if (vectors->settings.pools->floats)
        floating_note(&vectors->floating, booking, 1);
    if (has_calendars(vectors))
        calendars_book(&vectors->calendars, booking, 1);
    else
        availability_book(&vectors->availability, booking);
}

void vectors_cancel(Vectors *vectors, const Booking *booking)
{
    open_era(vectors);
    if (vectors->settings.pools->floats)
        floating_note(&vectors->floating, booking, -1);
    if (has_calendars(vectors))
        calendars_book(&vectors->calendars, booking, -1);
    else if (vectors->settings.ahead == AHEAD_ONE)
        availability_cancel_alone(&vectors->availability);
    else
        availability_cancel(&vectors->availability, booking);
}

void vectors_begin(Vectors *vectors, const Booking *booking)
{
    if (has_calendars(vectors)) {
        allocation_apply(booking->allocation, vectors->availability.free, -1);
        return;
    }
    vectors_cancel(vectors, booking);
    if (vectors->settings.pools->floats && booking->allocation->claim == CLAIM_FLOATING_CORES) {
        Demand demand = demand_for(vectors, booking->request);
        vectors->allotter.allocations.failed |=
            !allot_named_cores(&vectors->allotter, &demand, NO_PARTITION,
                               vectors->availability.free, booking->allocation);
    }
    vectors_hold(vectors, booking);
}

bool vectors_move_up(Vectors *vectors, Booking *booking, Time hint)
{
    Demand demand = demand_for(vectors, booking->request);
    Time length = booking->until - booking->from;
    floating_prepare(&vectors->floating, &vectors->availability, &demand);
    if (!has_calendars(vectors))
        availability_cancel(&vectors->availability, booking);
    Time from = fill_earliest(vectors, &demand, (Window){length, hint, booking->from, booking});
    if (from != TIME_NEVER) {
        if (has_calendars(vectors))
            calendars_move(&vectors->calendars, booking, from, vectors->scratch);
        swap(&vectors->scratch, &booking->allocation);
        booking->from = from;
        booking->until = from + length;
        open_era(vectors);
    }
    if (!has_calendars(vectors))
        availability_book(&vectors->availability, booking);
    return from != TIME_NEVER;
}

/* With calendars no falls are known, and the gaps are only the looser for it. */
size_t vectors_gaps(Vectors *vectors, size_t class_id)
{
    Availability *availability = &vectors->availability;
    Time horizon = availability->now + vectors->longest;
    if (!has_calendars(vectors) && availability->falls.known_until < horizon)
        availability_find_falls(availability, horizon);
    if (class_id == ALL_CLASSES)
        return classes_gaps_of_all(availability, vectors->settings.cores_per_node, vectors->gaps);
    return classes_gaps(&vectors->classes, class_id, availability, vectors->settings.cores_per_node,
                        vectors->gaps);
}

Time vectors_slack(Vectors *vectors, int32_t nodes)
{
    Demand more = {.cores = (int64_t)nodes * vectors->settings.cores_per_node,
                   .floats = vectors->settings.pools->floats};
    if (vectors->partitions && !partition_set_is_empty(vectors->slack_partition))
        more.partitions = &vectors->slack_partition;
    return has_calendars(vectors)
               ? calendars_slack(&vectors->calendars, &more, vectors->availability.now,
                                 vectors->scratch)
               : availability_slack(&vectors->availability, &more, vectors->scratch);
}

Time vectors_earliest(Vectors *vectors, RequestId request, Time length, int32_t *spare)
{
    Demand demand = demand_for(vectors, request);
    demand.floats = floating_suits(&vectors->floating, vectors->settings.pools, &demand);
    Time from = fill_earliest(vectors, &demand, (Window){length, .before = CLOCK_LIMIT});
    *spare = 0;
    if (from == TIME_NEVER)
        return CLOCK_LIMIT;
    int64_t cores =
        has_calendars(vectors)
            ? calendar_trough(vectors->calendars.of_counter[COUNTER_CORES], from, from + 1, 0).nodes
            : availability_cores_at(&vectors->availability, from);
    *spare = (int32_t)(MAX(cores - allocation_cores(vectors->scratch), 0) /
                       vectors->settings.cores_per_node);
    return from;
}

const char *vectors_obstacle(Vectors *vectors, RequestId request)
{
    const int64_t *levels = vectors->availability.free;
    Demand demand = demand_for(vectors, request);
    if (demand.partitions && demand.cores <= levels[COUNTER_CORES] &&
        !allot(&vectors->allotter,
               &(Demand){demand.cores, .ranks = demand.ranks, .partitions = demand.partitions},
               levels, vectors->scratch))
        return "too few nodes were free in its partition (Resources)";
    if (demand.cores > levels[COUNTER_CORES] ||
        allot(&vectors->allotter, &demand, levels, vectors->scratch))
        return NULL;
    for (size_t i = 0; i < demand.licence_count; i++)
        if (levels[demand.licences[i].counter] < demand.licences[i].amount)
            return "enough nodes were free, but too few of a licence that it needs";
    demand.locked.count = 0;
    if (allot(&vectors->allotter, &demand, levels, vectors->scratch))
        return "enough nodes were free, but too few with a node-locked licence that it needs";
    if (demand.is_spread && vectors->settings.pools->grain == GRAIN_EACH_NODE)
        return "enough cores were free, but too few whole nodes";
    if (demand.threads && !demand.gpus && !demand.memory)
        return "enough cores were free, but not with each rank's threads on one node";
    return "enough nodes were free, but not with the GPUs or the memory that it needs";
}
