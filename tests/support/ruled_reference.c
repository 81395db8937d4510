/* The rules of docs/partitions.md, by plain scans over all the jobs at every second. */
#include "policies/registry.h"
#include "tests/support/ruled_sites.h"

typedef enum { AWAY, READY, PENDING, RESERVED, RUNNING, DONE } Stage;

/* Cores are kept in bins: one for each node, or one for each group. */
typedef struct {
    int32_t from, partition, cores[RULED_NODES];
} Spot;

typedef struct {
    const RuledJob *job;
    Stage stage;
    unsigned admitted;
    int32_t turn, tier;
    int32_t counted; /* the partition in which it counts toward its limits, or -1 */
    Spot spot;
} Entry;

typedef struct {
    const RuledSite *site;
    RuledResult *results;
    Entry entries[RULED_JOBS], *queue[RULED_JOBS], *end;
    int32_t now, turns, changes, bins, capacity[RULED_NODES], groups[RULED_NODES];
    bool has_ended; /* some job, since the last pass */
} Model;

#define EACH_ENTRY(entry, model) \
    for (Entry * (entry) = (model)->entries; (entry) < (model)->end; (entry)++)

static bool has_spot(const Entry *entry)
{
    return entry->stage == RESERVED || entry->stage == RUNNING;
}

static int32_t spot_end(const Entry *entry)
{
    return entry->spot.from + entry->job->estimate;
}

static void lower_to(Model *model, int32_t time, int32_t *least)
{
    for (int32_t bin = 0; bin < model->bins; bin++) {
        int32_t left = model->capacity[bin];
        EACH_ENTRY (entry, model)
            if (has_spot(entry) && entry->spot.from <= time && time < spot_end(entry))
                left -= entry->spot.cores[bin];
        least[bin] = MIN(least[bin], left);
    }
}

/* By tier, and then in the file's order; -1 of none. */
static int32_t first_of(const RuledSite *site, unsigned partitions)
{
    int32_t first = -1;
    for (int32_t i = 0; i < site->partition_count; i++)
        if (partitions >> i & 1 &&
            (first < 0 || site->partitions[i].tier > site->partitions[first].tier))
            first = i;
    return first;
}

static bool fits_at(Model *model, const RuledJob *job, unsigned partitions, int32_t time,
                    Spot *spot)
{
    int32_t least[RULED_NODES];
    memcpy(least, model->capacity, sizeof least);
    lower_to(model, time, least);
    EACH_ENTRY (entry, model)
        if (entry->stage == RESERVED && entry->spot.from > time &&
            entry->spot.from < time + job->estimate)
            lower_to(model, entry->spot.from, least);
    for (int32_t in; (in = first_of(model->site, partitions)) >= 0; partitions &= ~(1U << in)) {
        const RuledPartition *partition = &model->site->partitions[in];
        int32_t lacking = ruled_cores(model->site, job, in);
        int32_t unit = partition->shares_nodes ? 1 : RULED_CORES;
        *spot = (Spot){time, in, {0}};
        for (int32_t bin = 0; bin < model->bins; bin++)
            if (partition->groups >> model->groups[bin] & 1)
                lacking -= spot->cores[bin] = MIN(lacking, least[bin] / unit * unit);
        if (!lacking)
            return true;
    }
    return false;
}

static Spot earliest(Model *model, const RuledJob *job, unsigned partitions)
{
    Spot spot;
    for (int32_t time = model->now; !fits_at(model, job, partitions, time, &spot);) {
        int32_t next = INT32_MAX;
        EACH_ENTRY (entry, model)
            if (has_spot(entry) && spot_end(entry) > time)
                next = MIN(next, spot_end(entry));
        REQUIRE((time = next) < INT32_MAX);
    }
    return spot;
}

/* The partitions in which a pending job is at no limit. */
static unsigned open_to(Model *model, const Entry *own)
{
    RuledStay stays[RULED_JOBS];
    size_t count = 0;
    unsigned open = 0;
    if (own->stage != PENDING)
        return 0;
    EACH_ENTRY (entry, model)
        if (entry->counted >= 0)
            stays[count++] = (RuledStay){
                entry->job, ruled_cores(model->site, entry->job, entry->counted), entry->counted};
    for (int32_t in = 0; in < model->site->partition_count; in++) {
        stays[count] = (RuledStay){own->job, ruled_cores(model->site, own->job, in), in};
        open |= (unsigned)ruled_limits_hold(model->site, stays, count + 1) << in;
    }
    return open & own->admitted;
}

static void start(Model *model, Entry *entry)
{
    RuledResult *result = &model->results[entry - model->entries];
    entry->stage = RUNNING;
    result->start = model->now;
    result->partition = entry->counted = entry->spot.partition;
    model->changes++;
}

static bool try_start(Model *model, Entry *entry, unsigned partitions)
{
    bool fits = partitions && fits_at(model, entry->job, partitions, model->now, &entry->spot);
    if (fits)
        start(model, entry);
    return fits;
}

static void pass_first_fit(Model *model)
{
    for (int32_t i = 0; i < model->site->job_count; i++)
        try_start(model, model->queue[i], open_to(model, model->queue[i]));
}

static void pass_fcfs(Model *model)
{
    const RuledSite *site = model->site;
    unsigned closed = 0;
    for (int32_t i = 0; i < site->job_count; i++) {
        unsigned open = open_to(model, model->queue[i]) & ~closed;
        if (try_start(model, model->queue[i], open))
            continue;
        for (int32_t own = 0; own < site->partition_count; own++)
            for (int32_t other = 0; open >> own & 1 && other < site->partition_count; other++)
                if (site->partitions[own].groups & site->partitions[other].groups)
                    closed |= 1U << other;
    }
}

static void pass_easy(Model *model)
{
    int32_t reserved[RULED_PARTITIONS] = {0};
    unsigned full = 0;
    for (int32_t i = 0; i < model->site->job_count; i++) {
        Entry *entry = model->queue[i];
        unsigned open = open_to(model, entry);
        if (!(open & ~full) || try_start(model, entry, open))
            continue;
        entry->spot = earliest(model, entry->job, open);
        entry->stage = RESERVED;
        for (int32_t in = 0; in < RULED_PARTITIONS; in++)
            if (entry->admitted >> in & 1 && ++reserved[in] == model->site->settings.reservations)
                full |= 1U << in;
    }
    pass_first_fit(model);
    EACH_ENTRY (entry, model)
        entry->stage = entry->stage == RESERVED ? PENDING : entry->stage;
}

/* It keeps its choice of partitions only if it would count for the same in each. */
static void promise(Model *model, Entry *entry, unsigned open)
{
    const RuledSite *site = model->site;
    int32_t first = entry->counted = first_of(site, open);
    REQUIRE(first >= 0);
    for (int32_t in = 0; in < site->partition_count; in++)
        if (entry->admitted >> in & 1 && in != first &&
            (site->partitions[in].jobs_per_user || site->partitions[first].jobs_per_user ||
             (site->qos[entry->job->qos].cores_per_account &&
              ruled_cores(site, entry->job, in) != ruled_cores(site, entry->job, first))))
            entry->admitted = 1U << first;
    entry->spot = earliest(model, entry->job, entry->admitted);
    entry->stage = RESERVED;
}

static void pass_conservative(Model *model)
{
    for (int32_t i = 0; model->has_ended && i < model->site->job_count; i++) {
        Entry *entry = model->queue[i];
        if (entry->stage != RESERVED)
            continue;
        entry->stage = PENDING;
        Spot spot = earliest(model, entry->job, entry->admitted);
        entry->spot = spot.from < entry->spot.from ? spot : entry->spot;
        entry->stage = RESERVED;
    }
    for (int32_t i = 0; i < model->site->job_count; i++)
        if (open_to(model, model->queue[i]))
            promise(model, model->queue[i], open_to(model, model->queue[i]));
    EACH_ENTRY (entry, model)
        if (entry->stage == RESERVED && entry->spot.from == model->now)
            start(model, entry);
}

static bool is_ready(const Model *model, const RuledJob *job)
{
    int32_t known = 0;
    int32_t met = 0;
    for (const RuledDependency *after = job->after; after < job->after + job->after_count;
         after++) {
        const Entry *other = &model->entries[after->job];
        known += other->admitted != 0;
        met += other->admitted && other->stage >= RUNNING &&
               other->spot.from + (after->on_start ? 0 : other->job->runtime) + after->lag <=
                   model->now;
    }
    return model->now >= job->submit + job->delay && (met == known || (job->needs_any && met));
}

static bool has_its_turn(Model *model, const Entry *own)
{
    int32_t ahead = 0;
    EACH_ENTRY (entry, model)
        ahead += entry->job->array == own->job->array && entry->stage != AWAY &&
                 entry->stage != DONE && entry->turn < own->turn;
    return own->job->array < 0 || ahead < model->site->throttles[own->job->array];
}

/* True if there is something for a pass to answer. */
static bool take_events(Model *model)
{
    bool has_news = false;
    model->has_ended = false;
    EACH_ENTRY (entry, model) {
        if (entry->stage == RUNNING && entry->spot.from + entry->job->runtime == model->now) {
            entry->stage = DONE;
            entry->counted = -1;
            model->has_ended = true;
        }
        has_news |= entry->stage == RESERVED && entry->spot.from == model->now;
    }
    EACH_ENTRY (entry, model)
        if (entry->stage == AWAY && is_ready(model, entry->job)) {
            entry->stage = READY;
            entry->turn = model->turns++;
        }
    EACH_ENTRY (entry, model)
        if (entry->stage == READY && has_its_turn(model, entry)) {
            entry->stage = PENDING;
            model->results[entry - model->entries].eligible = model->now;
            has_news = true;
        }
    return has_news || model->has_ended;
}

static void make_passes(Model *model)
{
    const Policy *policy = policy_at((size_t)model->site->settings.policy);
    do {
        model->changes = 0;
        if (policy == &policy_conservative)
            pass_conservative(model);
        else if (policy == &policy_easy)
            pass_easy(model);
        else
            (policy == &policy_fcfs ? pass_fcfs : pass_first_fit)(model);
    } while (model->changes && policy != &policy_conservative);
}

static bool goes_first(const Model *model, const Entry *a, const Entry *b)
{
    if (a->tier != b->tier)
        return a->tier > b->tier;
    return model->site->settings.order && a->job->estimate < b->job->estimate;
}

/* Where every job may take any core, which ones it has does not matter. */
static bool has_bins_by_node(const RuledSite *site)
{
    bool differ = site->group_count > 1;
    for (int32_t i = 0; i < site->partition_count; i++)
        differ |= !site->partitions[i].shares_nodes;
    return site->shares_nodes && differ;
}

static void set_up(Model *model, const RuledSite *site)
{
    bool by_node = has_bins_by_node(site);
    for (int32_t group = 0; group < site->group_count; group++)
        for (int32_t i = 0; i < (by_node ? site->counts[group] : 1); i++) {
            model->groups[model->bins] = group;
            model->capacity[model->bins++] = RULED_CORES * (by_node ? 1 : site->counts[group]);
        }
    for (int32_t i = 0, at; i < site->job_count; i++) {
        Entry *entry = &model->entries[i];
        unsigned admitted = ruled_admitted(site, &site->jobs[i]);
        *entry = (Entry){&site->jobs[i], admitted ? AWAY : DONE, admitted, .counted = -1};
        entry->tier = admitted ? site->partitions[first_of(site, admitted)].tier : 0;
        model->results[i].start = -1;
        for (at = i; at && goes_first(model, entry, model->queue[at - 1]); at--)
            model->queue[at] = model->queue[at - 1];
        model->queue[at] = entry;
    }
    model->end = model->entries + site->job_count;
}

void ruled_reference(const RuledSite *site, RuledResult *results)
{
    Model model = {site, .results = results};
    set_up(&model, site);
    for (const Entry *first = model.entries; first < model.end; model.now++) {
        while (take_events(&model))
            make_passes(&model);
        while (first < model.end && first->stage == DONE)
            first++;
    }
}
