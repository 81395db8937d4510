#include "resources/limits/terms.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    uint32_t owner, index, scope, measure, user, account;
} TallyKey;

typedef struct {
    LimitOwner kind;
    uint32_t index;
    const char *name;
    const Limits *limits;
} Owner;

/* The caps of an affiliation in one partition, while they are gathered from the top down. */
typedef struct {
    TermsTable *table;
    Affiliation *affiliation;
    bool is_taken[LIMIT_SCOPES][MEASURES]; /* by an owner that comes first */
    bool failed;
} Gathering;

TermsTable terms_table_empty(void)
{
    return (TermsTable){.tallies = {.key_size = sizeof(TallyKey)}};
}

void terms_table_free(TermsTable *table)
{
    free(table->terms);
    free(table->caps);
    interner_free(&table->tallies);
}

static int64_t limit_of(const Limits *limits, size_t scope, size_t measure)
{
    if (measure < LIMIT_KINDS)
        return limits->most[scope][measure];
    return scope == PER_JOB && limits->max_time != TIME_NEVER ? limits->max_time : NO_LIMIT;
}

static bool is_association(Owner owner)
{
    return owner.kind == OWNER_ACCOUNT || owner.kind == OWNER_MEMBER;
}

/* False if the job is not among those that the limit counts. */
static bool find_tally(Gathering *gathering, Owner owner, Cap *cap)
{
    Affiliation *own = gathering->affiliation;
    bool by_user = cap->scope == PER_USER;
    bool by_account = cap->scope == PER_ACCOUNT || (by_user && is_association(owner));
    TallyKey key = {owner.kind,
                    owner.index,
                    cap->scope,
                    cap->measure,
                    by_user ? own->user_key : 0,
                    by_account ? own->account_key : 0};
    if (key.user == NAME_NONE || key.account == NAME_NONE)
        return false;
    cap->tally = interner_add(&gathering->table->tallies, &key);
    gathering->failed |= cap->tally == INTERNER_FAILED;
    own->tallied |= 1U << cap->measure;
    return true;
}

static void add_cap(Gathering *gathering, Owner owner, Cap cap)
{
    TermsTable *table = gathering->table;
    bool *is_taken = &gathering->is_taken[cap.scope][cap.measure];
    if (cap.scope != PER_JOB && !find_tally(gathering, owner, &cap))
        return;
    if (*is_taken)
        cap.most = NO_LIMIT;
    *is_taken |= owner.kind != OWNER_PARTITION &&
                 (!is_association(owner) || cap.scope == PER_JOB || cap.scope == PER_USER);
    if (ARRAY_RESERVE(table->caps, table->cap_capacity, table->cap_count + 1))
        table->caps[table->cap_count++] = cap;
    else
        gathering->failed = true;
}

static void add_owner(Gathering *gathering, Owner owner)
{
    for (size_t scope = 0; scope < LIMIT_SCOPES; scope++)
        for (size_t measure = 0; measure < MEASURES; measure++) {
            int64_t most = limit_of(owner.limits, scope, measure);
            if (most != NO_LIMIT)
                add_cap(gathering, owner,
                        (Cap){most, owner.name, 0, (uint8_t)owner.kind, (uint8_t)scope,
                              (uint8_t)measure});
        }
}

static void add_qos(Gathering *gathering, const Cluster *cluster, uint32_t qos)
{
    if (qos != NAME_NONE)
        add_owner(gathering, (Owner){OWNER_QOS, qos, cluster->qos_names.spellings[qos],
                                     &cluster->qos[qos].limits});
}

static void gather(Gathering *gathering, const Cluster *cluster, uint32_t partition)
{
    const Affiliation *own = gathering->affiliation;
    uint32_t partition_qos = NAME_NONE;
    if (cluster->partition_names.count) {
        partition_qos = cluster->partitions[partition].qos;
        add_owner(gathering,
                  (Owner){OWNER_PARTITION, partition, cluster->partition_names.spellings[partition],
                          &cluster->partitions[partition].limits});
    }
    add_qos(gathering, cluster, partition_qos);
    if (own->qos != partition_qos)
        add_qos(gathering, cluster, own->qos);
    if (own->member != NAME_NONE) {
        const Member *member = &cluster->members[own->member];
        add_owner(gathering, (Owner){OWNER_MEMBER, own->member,
                                     cluster->user_names.spellings[member->user], &member->limits});
    }
    for (uint32_t at = own->account; at != NAME_NONE; at = cluster->accounts[at].parent)
        add_owner(gathering, (Owner){OWNER_ACCOUNT, at, cluster->account_names.spellings[at],
                                     &cluster->accounts[at].limits});
}

bool terms_add(TermsTable *table, const Cluster *cluster, Affiliation *affiliation)
{
    affiliation->first_terms = table->count;
    EACH_PARTITION (partition, &affiliation->named) {
        Gathering gathering = {table, affiliation, .failed = false};
        size_t first = table->cap_count;
        gather(&gathering, cluster, (uint32_t)partition);
        if (gathering.failed || !ARRAY_RESERVE(table->terms, table->capacity, table->count + 1))
            return false;
        table->terms[table->count++] = (Terms){partition, first, table->cap_count - first};
    }
    return true;
}
