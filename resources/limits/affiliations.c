#include "resources/limits/affiliations.h"

#include <stdlib.h>

#include "base/memory.h"

/* The user is in the workload's users, and the others in its tags. */
typedef struct {
    uint32_t user, user_tag, account, qos, partitions;
} Tags;

static Tags tags_of(const Workload *workload, size_t job)
{
    const JobExtra *extra = workload_extra(workload, job);
    uint32_t user = workload_detail(workload, job).user;
    if (!extra)
        return (Tags){user, NAME_NONE, NAME_NONE, NAME_NONE, NAME_NONE};
    return (Tags){user, user == NAME_NONE ? extra->tags[TAG_USER] : NAME_NONE,
                  extra->tags[TAG_ACCOUNT], extra->tags[TAG_QOS], extra->tags[TAG_PARTITION]};
}

static Span text_of(const Names *names, uint32_t name)
{
    return span_of(name == NAME_NONE ? "" : names->spellings[name]);
}

static int find_partitions(PartitionSet *set, const Cluster *cluster, Span list, Error *error)
{
    if (!cluster->partition_names.count) {
        *set = partition_set_of(0);
        return 0;
    }
    while (list.size) {
        Span name = span_take_item(&list);
        uint32_t partition = names_find(&cluster->partition_names, name);
        if (partition != NAME_NONE)
            partition_set_add(set, partition);
        else if (name.size)
            return FAIL_AT(error, cluster->path, 0,
                           "has no partition '%s', which a job names; list it under 'partitions'",
                           span_excerpt(name).text);
    }
    if (partition_set_is_empty(*set))
        partition_set_add(set, cluster->default_partition);
    return 0;
}

/* A job that names no account is in its user's first. */
static void find_account(Affiliation *own, const Cluster *cluster, Span user, Span account)
{
    uint32_t listed = names_find(&cluster->user_names, user);
    own->account = names_find(&cluster->account_names, account);
    own->member = NAME_NONE;
    for (uint32_t i = 0; listed != NAME_NONE && i < cluster->member_count; i++)
        if (cluster->members[i].user == listed &&
            (!account.size || cluster->members[i].account == own->account)) {
            own->member = i;
            own->account = cluster->members[i].account;
            return;
        }
}

static uint32_t find_qos(const Affiliation *own, const Cluster *cluster, Span name)
{
    if (name.size || !cluster->qos_names.count)
        return names_find(&cluster->qos_names, name);
    uint32_t usual =
        own->member == NAME_NONE ? NAME_NONE : cluster->members[own->member].default_qos;
    return usual == NAME_NONE ? cluster->default_qos : usual;
}

/* Numbers a second list of names behind a first. */
static uint32_t either(uint32_t first, size_t first_count, uint32_t second)
{
    return first != NAME_NONE || second == NAME_NONE ? first : (uint32_t)first_count + second;
}

static int add(Affiliations *affiliations, const Cluster *cluster, const Workload *workload,
               Tags tags, Error *error)
{
    Affiliation own = {.user_key = either(tags.user, workload->users.count, tags.user_tag)};
    Span user = tags.user == NAME_NONE ? text_of(&workload->tags, tags.user_tag)
                                       : text_of(&workload->users, tags.user);
    if (find_partitions(&own.named, cluster, text_of(&workload->tags, tags.partitions), error) < 0)
        return -1;
    find_account(&own, cluster, user, text_of(&workload->tags, tags.account));
    own.account_key = either(own.account, cluster->account_names.count, tags.account);
    own.qos = find_qos(&own, cluster, text_of(&workload->tags, tags.qos));
    if (!terms_add(&affiliations->terms, cluster, &own) ||
        !ARRAY_RESERVE(affiliations->items, affiliations->capacity, affiliations->count + 1))
        return FAIL_MEMORY(error);
    affiliations->items[affiliations->count++] = own;
    return 0;
}

int affiliations_init(Affiliations *affiliations, const Cluster *cluster, const Workload *workload,
                      Error *error)
{
    Interner known = {.key_size = sizeof(Tags)};
    int status = 0;
    *affiliations = (Affiliations){.terms = terms_table_empty()};
    if (!cluster_has_rules(cluster))
        return 0;
    if (!(affiliations->of_job = BULK_NEW(uint32_t, workload->count + 1)))
        return FAIL_MEMORY(error);
    for (size_t job = 0; status == 0 && job < workload->count; job++) {
        Tags tags = tags_of(workload, job);
        uint32_t number = affiliations->of_job[job] = interner_add(&known, &tags);
        if (number == INTERNER_FAILED)
            status = FAIL_MEMORY(error);
        else if (number == affiliations->count)
            status = add(affiliations, cluster, workload, tags, error);
    }
    interner_free(&known);
    return status;
}

void affiliations_free(Affiliations *affiliations)
{
    free(affiliations->items);
    bulk_free(affiliations->of_job);
    terms_table_free(&affiliations->terms);
    *affiliations = (Affiliations){0};
}
