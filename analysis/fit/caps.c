#include "analysis/fit/caps.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/time/time_text.h"

/* A real scheduler may take this long to see that a job has ended. */
#define MOST_REACTION (2 * MINUTE)
enum { LEAST_WITNESSES = 5 };

void user_caps_free(UserCaps *caps)
{
    for (size_t i = 0; caps->owners && i < caps->owner_count; i++)
        for (size_t kind = 0; kind < LIMIT_KINDS; kind++)
            steps_free(&caps->owners[i].held[kind]);
    names_free(&caps->qos_names);
    cluster_free(&caps->cluster);
    free(caps->of_qos);
    free(caps->owners);
    free(caps->owner_of);
    *caps = (UserCaps){0};
}

/* Whole nodes are capped as nodes, and shared ones as cores. */
static int64_t amount_of(const Recording *recording, size_t job, LimitKind kind)
{
    const RecordedJob *stay = &recording->stays[job];
    const RecordedPlace *place = &recording->places[stay->place];
    const JobExtra *extra = workload_extra(recording->workload, job);
    switch (kind) {
    case LIMIT_JOBS:
        return 1;
    case LIMIT_NODES:
        return nodes_needed(recording->workload->jobs[job].cores, MAX(place->node_size, 1));
    case LIMIT_CORES:
        return stay->cores;
    default:
        return extra && recording->cluster->gpus ? extra->sizes.gpus : 0;
    }
}

static uint32_t name_qos(UserCaps *caps, size_t job)
{
    const Cluster *cluster = caps->recording->cluster;
    const char *name = workload_tag(caps->recording->workload, job, TAG_QOS);
    if (!*name)
        name = cluster->qos_names.count ? cluster->qos_names.spellings[cluster->default_qos]
                                        : "normal";
    return names_add(&caps->qos_names, span_of(name));
}

static bool add_to_owner(UserCaps *caps, size_t job, Names *pairs, size_t *capacity)
{
    const RecordedJob *stay = &caps->recording->stays[job];
    uint32_t user = workload_detail(caps->recording->workload, job).user;
    uint32_t qos = name_qos(caps, job);
    char pair[24];
    caps->owner_of[job] = NAME_NONE;
    if (qos == NAME_NONE || user == NAME_NONE)
        return qos != NAME_NONE;
    (void)snprintf(pair, sizeof pair, "%x %x", user, qos);
    uint32_t owner = caps->owner_of[job] = names_add(pairs, span_of(pair));
    if (owner == NAME_NONE || !ARRAY_RESERVE(caps->owners, *capacity, pairs->count))
        return false;
    if (owner == caps->owner_count)
        caps->owners[caps->owner_count++] = (Owner){.qos = qos};
    for (LimitKind kind = 0; kind < LIMIT_KINDS; kind++)
        if (amount_of(caps->recording, job, kind))
            steps_add(&caps->owners[owner].held[kind], stay->start, stay->end,
                      amount_of(caps->recording, job, kind));
    return true;
}

static bool find_owners(UserCaps *caps)
{
    size_t count = caps->recording->workload->count;
    Names pairs = {0};
    size_t capacity = 0;
    bool whole = (caps->owner_of = malloc(count * sizeof(uint32_t)));
    for (size_t job = 0; whole && job < count; job++)
        whole = add_to_owner(caps, job, &pairs, &capacity);
    names_free(&pairs);
    for (size_t i = 0; whole && i < caps->owner_count * LIMIT_KINDS; i++)
        whole = steps_finish(&caps->owners[i / LIMIT_KINDS].held[i % LIMIT_KINDS]);
    return whole;
}

static Time released_by(const UserCaps *caps, size_t job, LimitKind kind, int64_t most)
{
    const RecordedJob *stay = &caps->recording->stays[job];
    int64_t amount = amount_of(caps->recording, job, kind);
    return amount && most != NO_LIMIT
               ? steps_last_above(&caps->owners[caps->owner_of[job]].held[kind], most - amount,
                                  stay->eligible, stay->start)
               : stay->eligible;
}

/* It started as its user fell below the cap, though there had been nodes for it before. */
static bool is_witness(const UserCaps *caps, size_t job, LimitKind kind, int64_t most)
{
    const RecordedJob *stay = &caps->recording->stays[job];
    Time released = released_by(caps, job, kind, most);
    return amount_of(caps->recording, job, kind) <= most && released > stay->eligible &&
           stay->start - released <= MIN(MOST_REACTION, released - stay->eligible) &&
           recording_had_capacity(caps->recording, job,
                                  MAX(stay->eligible, released - MOST_REACTION), released);
}

/* Jobs that follow each other start as their user's end at any level. At a cap they crowd, so it
 * must have at least a third of the witnesses that a cap lower by a quarter would have. */
static UserCap find_cap(const UserCaps *caps, uint32_t qos, LimitKind kind)
{
    UserCap cap = {0};
    int64_t lower_witnesses = 0;
    for (const Owner *owner = caps->owners; owner < caps->owners + caps->owner_count; owner++) {
        int64_t peak =
            owner->qos == qos ? steps_peak(&owner->held[kind], TIME_NONE, TIME_NEVER) : 0;
        cap.most = MAX(cap.most, peak);
    }
    for (size_t job = 0; cap.most && job < caps->recording->workload->count; job++) {
        if (!stay_is_unexplained(&caps->recording->stays[job]) ||
            caps->owner_of[job] == NAME_NONE || caps->owners[caps->owner_of[job]].qos != qos)
            continue;
        /* What an earlier kind explains is no evidence for this one. */
        if (caps->recording->stays[job].start - user_caps_released(caps, job) <= MOST_REACTION &&
            user_caps_released(caps, job) >= released_by(caps, job, kind, cap.most))
            continue;
        cap.witnesses += is_witness(caps, job, kind, cap.most);
        lower_witnesses += is_witness(caps, job, kind, cap.most * 3 / 4);
    }
    return cap.witnesses >= LEAST_WITNESSES && 3 * cap.witnesses >= lower_witnesses
               ? cap
               : (UserCap){NO_LIMIT, 0};
}

static bool shares_any_nodes(const Recording *recording)
{
    for (size_t i = 0; i < recording->place_count; i++)
        if (recording->places[i].shares_nodes)
            return true;
    return false;
}

int user_caps_infer(UserCaps *caps, const Recording *recording, Error *error)
{
    const LimitKind kinds[] = {LIMIT_JOBS, shares_any_nodes(recording) ? LIMIT_CORES : LIMIT_NODES,
                               LIMIT_GPUS};
    *caps = (UserCaps){.recording = recording};
    if (!find_owners(caps) || !(caps->of_qos = calloc(caps->qos_names.count, sizeof *caps->of_qos)))
        return FAIL_MEMORY(error);
    for (uint32_t qos = 0; qos < caps->qos_names.count; qos++) {
        for (size_t kind = 0; kind < LIMIT_KINDS; kind++)
            caps->of_qos[qos][kind].most = NO_LIMIT;
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            caps->of_qos[qos][kinds[i]] = find_cap(caps, qos, kinds[i]);
    }
    return 0;
}

Time user_caps_released(const UserCaps *caps, size_t job)
{
    Time last = caps->recording->stays[job].eligible;
    for (LimitKind kind = 0; caps->owner_of[job] != NAME_NONE && kind < LIMIT_KINDS; kind++) {
        Time released = released_by(caps, job, kind,
                                    caps->of_qos[caps->owners[caps->owner_of[job]].qos][kind].most);
        last = MAX(last, released);
    }
    return last;
}

size_t user_caps_count(const UserCaps *caps)
{
    size_t count = 0;
    for (size_t i = 0; i < caps->qos_names.count * LIMIT_KINDS; i++)
        count += caps->of_qos[i / LIMIT_KINDS][i % LIMIT_KINDS].most != NO_LIMIT;
    return count;
}

/* Every QOS is listed, so that the jobs that name none keep theirs. */
int user_caps_apply(UserCaps *caps, Error *error)
{
    const Cluster *cluster = caps->recording->cluster;
    Cluster *capped = &caps->cluster;
    size_t count = user_caps_count(caps) ? caps->qos_names.count : 0;
    if (cluster_copy(capped, cluster, error) < 0)
        return -1;
    for (size_t i = 0; i < count; i++) {
        Span name = span_of(caps->qos_names.spellings[i]);
        uint32_t known = names_find(&capped->qos_names, name);
        Qos *qos = known == NAME_NONE ? cluster_add_qos(capped, name, error) : &capped->qos[known];
        if (!qos)
            return -1;
        for (size_t kind = 0; kind < LIMIT_KINDS; kind++)
            if (qos->limits.most[PER_USER][kind] == NO_LIMIT)
                qos->limits.most[PER_USER][kind] = caps->of_qos[i][kind].most;
    }
    if (cluster->qos_names.count)
        capped->default_qos = cluster->default_qos;
    return 0;
}

void user_caps_describe(Text *out, const UserCaps *caps)
{
    static const char *const units[LIMIT_KINDS] = {"job", "node", "core", "GPU"};
    const char *separator = "";
    for (size_t i = 0; i < caps->qos_names.count * LIMIT_KINDS; i++) {
        UserCap cap = caps->of_qos[i / LIMIT_KINDS][i % LIMIT_KINDS];
        if (cap.most == NO_LIMIT)
            continue;
        text_format(out, "%s%lld %s%s a user", separator, (long long)cap.most,
                    units[i % LIMIT_KINDS], plural(cap.most));
        if (caps->qos_names.count > 1)
            text_format(out, " under the QOS %s",
                        span_excerpt(span_of(caps->qos_names.spellings[i / LIMIT_KINDS])).text);
        text_format(out, " (%lld jobs waited at it)", (long long)cap.witnesses);
        separator = ", ";
    }
}
