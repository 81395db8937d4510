#include "sched/admission.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static bool bars(const Admission *admission, const Check *check)
{
    return admission->used[check->tally] > check->most_used;
}

static PartitionSet open_among(const Admission *admission, const Cohort *cohort, PartitionSet set)
{
    for (size_t i = cohort->first_check; i < cohort->first_check + cohort->check_count; i++)
        if (bars(admission, &admission->checks[i]))
            partition_set_remove(&set, admission->checks[i].partition);
    return set;
}

static bool shows(const void *context, uint32_t section)
{
    const Admission *admission = context;
    const Cohort *cohort = &admission->cohorts[section];
    return !partition_set_is_empty(open_among(
        admission, cohort, partition_set_without(cohort->partitions, &admission->hidden)));
}

/* Whether only one user's jobs count toward it. */
static bool is_personal(const Cap *cap)
{
    return cap->scope == PER_USER || cap->owner == OWNER_MEMBER;
}

static bool may_pool(const void *context, uint32_t section)
{
    const Admission *admission = context;
    const Cohort *cohort = &admission->cohorts[section];
    for (size_t i = cohort->first_check; i < cohort->first_check + cohort->check_count; i++)
        if (is_personal(admission->checks[i].cap) && bars(admission, &admission->checks[i]))
            return false;
    return true;
}

/* A cohort's key is a chain of links: one for whose its jobs are, and one for each partition. */
typedef struct {
    int64_t values[3];
    uint32_t before, partition;
} Link;

Admission *admission_create(const Site *site, const JobTable *table, bool by_user)
{
    Admission *admission = malloc(sizeof *admission);
    if (!admission)
        return NULL;
    *admission = (Admission){site,
                             table,
                             by_user,
                             calloc(site->affiliations.terms.tallies.count + 1, sizeof(int64_t)),
                             calloc(site->affiliations.terms.tallies.count + 1, sizeof(uint32_t)),
                             BULK_NEW(Ticket, table->count + 1),
                             BULK_NEW(uint32_t, table->count + 1),
                             .keys = {.key_size = sizeof(Link)}};
    admission->sections = (Sections){.of_request = admission->cohort_of,
                                     .shows = shows,
                                     .may_pool = may_pool,
                                     .context = admission};
    if (admission->used && admission->last_check && admission->tickets && admission->cohort_of)
        return admission;
    admission_destroy(admission);
    return NULL;
}

void admission_destroy(Admission *admission)
{
    if (!admission)
        return;
    free(admission->used);
    free(admission->last_check);
    bulk_free(admission->tickets);
    bulk_free(admission->cohort_of);
    interner_free(&admission->keys);
    free(admission->cohorts);
    free(admission->checks);
    free(admission->sections.items);
    sections_free(&admission->sections);
    free(admission);
}

static Charge charge_in(const Admission *admission, const Request *request, size_t partition)
{
    const Site *site = admission->site;
    Demand demand = demand_of_request(&site->demands, request, site->machine.cores_per_node);
    return site_charge(site, request->job, &demand, partition);
}

static Caps caps_in(const Admission *admission, RequestId request, size_t partition)
{
    return caps_of(&admission->site->affiliations, admission->table->requests[request].job,
                   partition);
}

PartitionSet admission_partitions(const Admission *admission, RequestId request)
{
    const Site *site = admission->site;
    const Request *job = &admission->table->requests[request];
    Demand demand = demand_of_request(&site->demands, job, site->machine.cores_per_node);
    return site_partitions(site, job->job, &demand);
}

/* INTERNER_FAILED when memory ran out. */
static uint32_t add_link(Admission *admission, Link link)
{
    size_t count = admission->keys.count;
    if (!ARRAY_RESERVE(admission->cohorts, admission->cohort_capacity, count + 1) ||
        !ARRAY_RESERVE(admission->sections.items, admission->section_capacity, count + 1))
        return INTERNER_FAILED;
    admission->cohorts[count].partitions = NO_PARTITIONS;
    return interner_add(&admission->keys, &link);
}

/* What counts toward no tally is left out of the key, so that cohorts are few. */
static uint32_t find_cohort(Admission *admission, RequestId request, const PartitionSet *partitions,
                            uint8_t class_id)
{
    const Request *job = &admission->table->requests[request];
    const Affiliations *affiliations = &admission->site->affiliations;
    unsigned tallied = affiliation_of(affiliations, job->job)->tallied;
    uint32_t number = add_link(
        admission,
        (Link){{tallied ? affiliations->of_job[job->job] : NAME_NONE,
                admission->by_user ? job_table_user(admission->table, request) : 0, class_id},
               0,
               NO_PARTITION});
    EACH_PARTITION (partition, partitions) {
        Link link = {.before = number, .partition = (uint32_t)partition};
        Charge charge =
            tallied >> LIMIT_NODES ? charge_in(admission, job, partition) : (Charge){{0}};
        for (size_t measure = LIMIT_NODES; measure < LIMIT_KINDS; measure++)
            link.values[measure - LIMIT_NODES] = tallied >> measure & 1 ? charge.of[measure] : 0;
        number = number == INTERNER_FAILED ? number : add_link(admission, link);
    }
    return number;
}

static uint64_t bit_of(const Cap *cap)
{
    return UINT64_C(1) << cap->tally % 64;
}

static bool add_checks(Admission *admission, RequestId request, size_t partition)
{
    uint32_t number = admission->cohort_of[request];
    Caps caps = caps_in(admission, request, partition);
    Charge charge = charge_in(admission, &admission->table->requests[request], partition);
    if (!ARRAY_RESERVE(admission->checks, admission->check_capacity,
                       admission->check_count + caps.count))
        return false;
    for (size_t i = 0; i < caps.count; i++) {
        const Cap *cap = &caps.items[i];
        if (cap->scope == PER_JOB || cap->most == NO_LIMIT)
            continue;
        admission->checks[admission->check_count++] =
            (Check){cap,    cap->most - charge.of[cap->measure], cap->tally, (uint32_t)partition,
                    number, admission->last_check[cap->tally]};
        if (is_personal(cap))
            admission->last_check[cap->tally] = (uint32_t)admission->check_count;
        admission->sections.items[number].signature |= bit_of(cap);
    }
    return true;
}

/* A pool's key has a link for its class, one for each partition, and one for each common check. */
static uint32_t find_pool(Admission *admission, const Cohort *cohort, uint8_t class_id)
{
    uint32_t number = add_link(admission, (Link){{-1, 0, class_id}, 0, NO_PARTITION});
    EACH_PARTITION (partition, &cohort->partitions)
        if (number != INTERNER_FAILED)
            number = add_link(admission, (Link){{0}, number, (uint32_t)partition});
    for (size_t i = 0; i < cohort->check_count && number != INTERNER_FAILED; i++) {
        const Check *check = &admission->checks[cohort->first_check + i];
        if (!is_personal(check->cap))
            number = add_link(
                admission, (Link){{check->tally, check->most_used, -1}, number, check->partition});
    }
    return number;
}

/* It is the cohort without its user's own limits. False when memory ran out. */
static bool add_pool(Admission *admission, uint32_t member)
{
    const Cohort cohort = admission->cohorts[member];
    const Section like = admission->sections.items[member];
    uint32_t number = find_pool(admission, &cohort, like.class_id);
    if (number == INTERNER_FAILED || !ARRAY_RESERVE(admission->checks, admission->check_capacity,
                                                    admission->check_count + cohort.check_count))
        return false;
    admission->sections.items[member].pool = number;
    Cohort *pool = &admission->cohorts[number];
    Section *section = &admission->sections.items[number];
    if (!partition_set_is_empty(pool->partitions))
        return true;
    *pool = (Cohort){cohort.partitions, admission->check_count, 0};
    *section = (Section){like.tier, .class_id = like.class_id};
    for (size_t i = cohort.first_check; i < cohort.first_check + cohort.check_count; i++)
        if (!is_personal(admission->checks[i].cap)) {
            admission->checks[admission->check_count++] = admission->checks[i];
            section->signature |= bit_of(admission->checks[i].cap);
            pool->check_count++;
        }
    return true;
}

bool admission_enter(Admission *admission, RequestId request, PartitionSet partitions,
                     uint8_t class_id)
{
    const Layout *layout = &admission->site->layout;
    uint32_t number = find_cohort(admission, request, &partitions, class_id);
    admission->tickets[request] = (Ticket){.only = NO_PARTITION};
    if ((admission->cohort_of[request] = number) == INTERNER_FAILED)
        return false;
    Cohort *cohort = &admission->cohorts[number];
    Section *section = &admission->sections.items[number];
    if (!partition_set_is_empty(cohort->partitions))
        return true;
    *cohort = (Cohort){partitions, admission->check_count, 0};
    *section =
        (Section){layout->extents[layout_first(layout, &partitions)].tier, .class_id = class_id};
    EACH_PARTITION (partition, &partitions)
        if (!add_checks(admission, request, partition))
            return false;
    cohort->check_count = admission->check_count - cohort->first_check;
    return add_pool(admission, number);
}

static const Cohort *cohort_of(const Admission *admission, RequestId request)
{
    return &admission->cohorts[admission->cohort_of[request]];
}

PartitionSet admission_choices(const Admission *admission, RequestId request)
{
    size_t only = admission->tickets[request].only;
    return only == NO_PARTITION ? cohort_of(admission, request)->partitions
                                : partition_set_of(only);
}

PartitionSet admission_open(const Admission *admission, RequestId request)
{
    PartitionSet choices = admission_choices(admission, request);
    return admission->tickets[request].counts
               ? choices
               : open_among(admission, cohort_of(admission, request), choices);
}

const Cap *admission_limit(const Admission *admission, RequestId request, size_t partition)
{
    const Cohort *cohort = cohort_of(admission, request);
    for (size_t i = 0; !admission->tickets[request].counts && i < cohort->check_count; i++) {
        const Check *check = &admission->checks[cohort->first_check + i];
        if (check->partition == partition && bars(admission, check))
            return check->cap;
    }
    return NULL;
}

/* A review does not see the sections for which a pool stands in. */
static void unpool_barred(Admission *admission, uint32_t tally)
{
    for (uint32_t at = admission->last_check[tally]; at; at = admission->checks[at - 1].earlier) {
        const Check *check = &admission->checks[at - 1];
        if (bars(admission, check) && admission->sections.items[check->cohort].is_pooled)
            sections_unpool(&admission->sections, check->cohort);
    }
}

static uint64_t count(Admission *admission, RequestId request, int64_t sign)
{
    Ticket *ticket = &admission->tickets[request];
    Caps caps = caps_in(admission, request, ticket->partition);
    uint64_t changed = 0;
    for (size_t i = 0; i < caps.count; i++)
        if (caps.items[i].scope != PER_JOB) {
            admission->used[caps.items[i].tally] += sign * ticket->charge.of[caps.items[i].measure];
            changed |= bit_of(&caps.items[i]);
            if (sign > 0 && admission->sections.pools)
                unpool_barred(admission, caps.items[i].tally);
        }
    ticket->counts = sign > 0;
    return changed;
}

uint64_t admission_refund(Admission *admission, RequestId request)
{
    return admission->tickets[request].counts ? count(admission, request, -1) : 0;
}

uint64_t admission_charge(Admission *admission, RequestId request, size_t partition)
{
    Ticket *ticket = &admission->tickets[request];
    admission_refund(admission, request);
    ticket->partition = (uint16_t)partition;
    ticket->charge = charge_in(admission, &admission->table->requests[request], partition);
    uint64_t changed = count(admission, request, 1);
    admission->charges += changed != 0;
    return changed;
}

/* Whether each tally that a job would add to in one partition gets as much in another. */
static bool counts_within(const Admission *admission, RequestId request, size_t one, size_t other)
{
    const Request *job = &admission->table->requests[request];
    const Charge charges[] = {charge_in(admission, job, one), charge_in(admission, job, other)};
    Caps own = caps_in(admission, request, one);
    Caps others = caps_in(admission, request, other);
    for (size_t i = 0; i < own.count; i++) {
        const Cap *cap = &own.items[i];
        bool is_matched = cap->scope == PER_JOB;
        for (size_t j = 0; j < others.count; j++)
            is_matched |= others.items[j].scope != PER_JOB && others.items[j].tally == cap->tally &&
                          others.items[j].most == cap->most &&
                          charges[0].of[cap->measure] == charges[1].of[cap->measure];
        if (!is_matched)
            return false;
    }
    return true;
}

uint64_t admission_promise(Admission *admission, RequestId request)
{
    PartitionSet open = admission_open(admission, request);
    size_t first = layout_first(&admission->site->layout, &open);
    EACH_PARTITION (partition, &cohort_of(admission, request)->partitions)
        if (partition != first && !(counts_within(admission, request, first, partition) &&
                                    counts_within(admission, request, partition, first)))
            admission->tickets[request].only = (uint16_t)first;
    return admission_charge(admission, request, first);
}

bool admission_may_widen(const Admission *admission, RequestId request, int32_t nodes)
{
    const Ticket *ticket = &admission->tickets[request];
    Request wider = admission->table->requests[request];
    wider.nodes = nodes;
    wider.curve = CURVE_MEASURED; /* any that says that it is spread */
    Charge charge = charge_in(admission, &wider, ticket->partition);
    Caps caps = caps_in(admission, request, ticket->partition);
    for (size_t i = 0; i < caps.count; i++) {
        const Cap *cap = &caps.items[i];
        int64_t others = cap->scope == PER_JOB
                             ? 0
                             : admission->used[cap->tally] - ticket->charge.of[cap->measure];
        if (others + charge.of[cap->measure] > cap->most)
            return false;
    }
    return true;
}
