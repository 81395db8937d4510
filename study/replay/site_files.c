#include "study/replay/site_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/folders/manifest.h"
#include "base/os/path.h"
#include "policies/fragment/truth.h"
#include "profiles/pairs.h"
#include "resources/events/read.h"
#include "study/replay/changed_jobs.h"
#include "workloads/peak.h"
#include "workloads/read.h"

static size_t place_of(const Words *names, const char *name)
{
    size_t at = 0;
    while (at < names->count && strcmp(names->items[at], name) != 0)
        at++;
    return at;
}

int site_files_add(SiteFiles *files, SiteFileKind kind, const char **name, const char *path,
                   Error *error)
{
    if (!*name)
        return 0;
    size_t at = place_of(&files->names[kind], *name);
    if (at == files->names[kind].count) {
        words_add(&files->names[kind], *name);
        words_add(&files->paths[kind], path);
    }
    if (words_check(&files->names[kind], error) < 0 || words_check(&files->paths[kind], error) < 0)
        return -1;
    *name = files->names[kind].items[at];
    return 0;
}

static int share_text(Names *texts, const char **text, Error *error)
{
    texts->tells_case_apart = true;
    uint32_t at = names_add(texts, span_of(*text));
    if (at == NAME_NONE)
        return FAIL_MEMORY(error);
    *text = texts->spellings[at];
    return 0;
}

int site_files_add_set(SiteFiles *files, const char **set, const char *file, size_t line,
                       Error *error)
{
    if (*set && share_text(&files->sets, set, error) < 0)
        return -1;
    bool is_new = files->set_origins.count < files->sets.count;
    if (is_new && file)
        words_format(&files->set_origins, "%s:%zu", file, line);
    else if (is_new)
        words_add(&files->set_origins, "");
    return words_check(&files->set_origins, error);
}

int site_files_add_moves(SiteFiles *files, const char **moves, Error *error)
{
    if (!*moves)
        return 0;
    Span rest = span_of(*moves);
    for (Span from, to; moves_take(&rest, &from, &to);)
        if (!from.size || !to.size)
            return FAIL(error, "the move '%s' is not FROM=TO, such as debug=batch",
                        span_excerpt(span_of(*moves)).text);
    return share_text(&files->moves, moves, error);
}

static size_t cluster_count(const SiteFiles *files)
{
    return files->paths[FILE_CLUSTER].count * (1 + files->sets.count);
}

void site_files_free(SiteFiles *files)
{
    for (size_t i = 0; files->clusters && i < cluster_count(files); i++)
        cluster_free(&files->clusters[i]);
    for (size_t i = 0; files->events && i < files->paths[FILE_EVENTS].count; i++)
        events_free(&files->events[i]);
    for (size_t i = 0; files->true_profiles && i < files->paths[FILE_TRUE_PROFILE].count; i++)
        profile_free(&files->true_profiles[i]);
    for (size_t i = 0; files->true_pairs && i < files->paths[FILE_TRUE_PAIRS].count; i++)
        pair_table_free(&files->true_pairs[i]);
    for (size_t kind = 0; kind < SITE_FILE_KINDS; kind++) {
        words_free(&files->names[kind]);
        words_free(&files->paths[kind]);
    }
    free(files->clusters);
    free(files->events);
    free(files->true_profiles);
    free(files->true_pairs);
    names_free(&files->sets);
    names_free(&files->moves);
    words_free(&files->set_origins);
    names_free(&files->licences);
    names_free(&files->node_licences);
    names_free(&files->partitions);
    *files = (SiteFiles){0};
}

static bool add_names(Names *all, const Names *more)
{
    for (size_t i = 0; i < more->count; i++)
        if (names_add(all, span_of(more->spellings[i])) == NAME_NONE)
            return false;
    return true;
}

static int make_cluster(SiteFiles *files, size_t index, Error *error)
{
    const Words *paths = &files->paths[FILE_CLUSTER];
    Cluster *cluster = &files->clusters[index];
    if (index < paths->count)
        return cluster_read(cluster, paths->items[index], error);
    size_t set = index / paths->count - 1;
    const char *origin = files->set_origins.items[set];
    if (cluster_copy(cluster, &files->clusters[index % paths->count], error) == 0 &&
        cluster_change(cluster, files->sets.spellings[set], error) == 0)
        return 0;
    return *origin ? FAIL_HERE(error, origin, 0) : -1;
}

/* The log may name a partition that is gone, if its jobs move. */
static bool add_partitions_left(SiteFiles *files)
{
    for (size_t i = 0; files->partitions.count && i < files->moves.count; i++) {
        Span rest = span_of(files->moves.spellings[i]);
        for (Span from, to; moves_take(&rest, &from, &to);)
            if (names_add(&files->partitions, from) == NAME_NONE)
                return false;
    }
    return true;
}

static bool add_node_licences(Names *names, const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->licence_names.count; i++)
        if (cluster->licences[i].is_node_locked &&
            names_add(names, span_of(cluster->licence_names.spellings[i])) == NAME_NONE)
            return false;
    return true;
}

int site_files_read_clusters(SiteFiles *files, Workload *workload, Error *error)
{
    const Words *paths = &files->paths[FILE_CLUSTER];
    workload->keeps_waits |= files->paths[FILE_EVENTS].count > 0;
    if (!paths->count)
        return 0;
    if (!(files->clusters = calloc(cluster_count(files), sizeof(Cluster))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < cluster_count(files); i++) {
        Cluster *cluster = &files->clusters[i];
        if (make_cluster(files, i, error) < 0)
            return -1;
        text_add_span(&workload->warnings, text_span(&cluster->warnings));
        workload->keeps_site_tags |= cluster_has_rules(cluster);
        if (!add_names(&files->licences, &cluster->licence_names) ||
            !add_node_licences(&files->node_licences, cluster) ||
            !add_names(&files->partitions, &cluster->partition_names))
            return FAIL_MEMORY(error);
    }
    if (!add_partitions_left(files))
        return FAIL_MEMORY(error);
    if (!workload->given_cores_per_node)
        workload->given_cores_per_node = files->clusters->cores_per_node;
    workload->keeps_sizes = true;
    workload->licences = &files->licences;
    workload->node_licences = files->node_licences.count ? &files->node_licences : NULL;
    workload->partitions = files->partitions.count ? &files->partitions : NULL;
    return 0;
}

int site_files_read_events(SiteFiles *files, const Workload *workload, const ReadSettings *settings,
                           Error *error)
{
    const Words *paths = &files->paths[FILE_EVENTS];
    Zone *zone;
    if (!paths->count)
        return 0;
    if (!(files->events = calloc(paths->count, sizeof(Events))))
        return FAIL_MEMORY(error);
    int status = read_settings_zone(settings, &zone, error);
    for (size_t i = 0; status == 0 && i < paths->count; i++)
        status = events_read(&files->events[i], paths->items[i], (LogClock){zone, workload->epoch},
                             workload_last_recorded_end(workload), error);
    zone_destroy(zone);
    return status;
}

/* The selection is meant for the believed profile, so a true one need not have such rows. */
static int read_true_profile(Profile *truth, const char *path, StringList select, Error *error)
{
    ProfileSettings whole = {.sources = {&path, 1, 0}};
    if (select.count && profile_read(truth, &(ProfileSettings){whole.sources, select}, error) == 0)
        return 0;
    profile_free(truth);
    return profile_read(truth, &whole, error);
}

int site_files_read_true_profiles(SiteFiles *files, Profile *believed, StringList select,
                                  Error *error)
{
    const Words *paths = &files->paths[FILE_TRUE_PROFILE];
    if (paths->count && !(files->true_profiles = calloc(paths->count, sizeof(Profile))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        Profile *truth = &files->true_profiles[i];
        if (read_true_profile(truth, path, select, error) < 0)
            return -1;
        believed->emulated |= truth->emulated;
        truth_add_warnings(&believed->warnings, truth, path, believed);
    }
    return 0;
}

int site_files_read_true_pairs(SiteFiles *files, PairTable *believed, Error *error)
{
    const Words *paths = &files->paths[FILE_TRUE_PAIRS];
    if (paths->count && !(files->true_pairs = calloc(paths->count, sizeof(PairTable))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < paths->count; i++) {
        PairTable *truth = &files->true_pairs[i];
        if (pair_table_read(truth, paths->items[i], error) < 0)
            return -1;
        believed->emulated |= truth->emulated;
        truth_add_pair_warning(&believed->warnings, truth, believed);
    }
    return 0;
}

const PairTable *site_files_true_pairs(const SiteFiles *files, const char *name)
{
    return name ? &files->true_pairs[place_of(&files->names[FILE_TRUE_PAIRS], name)] : NULL;
}

const Profile *site_files_true_profile(const SiteFiles *files, const char *name)
{
    return name ? &files->true_profiles[place_of(&files->names[FILE_TRUE_PROFILE], name)] : NULL;
}

const Cluster *site_files_cluster(const SiteFiles *files, const char *name, const char *set)
{
    if (!name)
        return NULL;
    const Words *names = &files->names[FILE_CLUSTER];
    size_t row = set ? 1 + (size_t)names_find(&files->sets, span_of(set)) : 0;
    return &files->clusters[row * names->count + place_of(names, name)];
}

const Events *site_files_events(const SiteFiles *files, const char *name)
{
    return name ? &files->events[place_of(&files->names[FILE_EVENTS], name)] : NULL;
}

bool site_files_describe(const SiteFiles *files, cJSON *manifest)
{
    const Words *paths = files->paths;
    bool whole = true;
    for (size_t i = 0; whole && i < paths[FILE_CLUSTER].count; i++)
        whole = manifest_add_input(manifest, "cluster", paths[FILE_CLUSTER].items[i],
                                   files->clusters[i].digest);
    for (size_t i = 0; whole && i < paths[FILE_EVENTS].count; i++)
        whole = manifest_add_input(manifest, "events", paths[FILE_EVENTS].items[i],
                                   files->events[i].digest);
    for (size_t i = 0; whole && i < paths[FILE_TRUE_PROFILE].count; i++)
        whole = manifest_add_input(manifest, "true_profile", paths[FILE_TRUE_PROFILE].items[i],
                                   files->true_profiles[i].digests[0]);
    for (size_t i = 0; whole && i < paths[FILE_TRUE_PAIRS].count; i++)
        whole = manifest_add_input(manifest, "true_pairs", paths[FILE_TRUE_PAIRS].items[i],
                                   files->true_pairs[i].digest);
    return whole;
}

/* The lists of what was read: each kind of file, and then what each cluster's folder held. */
static const Words *list_read(const SiteFiles *files, size_t index)
{
    if (index < SITE_FILE_KINDS)
        return &files->paths[index];
    index -= SITE_FILE_KINDS;
    return files->clusters && index < files->paths[FILE_CLUSTER].count
               ? &files->clusters[index].files
               : NULL;
}

bool site_files_include(const SiteFiles *files, const char *path)
{
    const Words *paths;
    for (size_t i = 0; (paths = list_read(files, i)); i++)
        if (path_is_among(path, words_list(paths), paths->count))
            return true;
    return false;
}

void site_files_protect(const SiteFiles *files, Folder *folder)
{
    const Words *paths;
    for (size_t i = 0; (paths = list_read(files, i)); i++)
        folder_protect(folder, &(StringList){(const char **)paths->items, paths->count, 0});
}
