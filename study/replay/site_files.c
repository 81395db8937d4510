#include "study/replay/site_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/folders/manifest.h"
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

void site_files_free(SiteFiles *files)
{
    for (size_t i = 0; files->clusters && i < files->paths[FILE_CLUSTER].count; i++)
        cluster_free(&files->clusters[i]);
    for (size_t i = 0; files->events && i < files->paths[FILE_EVENTS].count; i++)
        events_free(&files->events[i]);
    for (size_t kind = 0; kind < SITE_FILE_KINDS; kind++) {
        words_free(&files->names[kind]);
        words_free(&files->paths[kind]);
    }
    free(files->clusters);
    free(files->events);
    names_free(&files->licences);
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

int site_files_read_clusters(SiteFiles *files, Workload *workload, Error *error)
{
    const Words *paths = &files->paths[FILE_CLUSTER];
    workload->keeps_waits |= files->paths[FILE_EVENTS].count > 0;
    if (!paths->count)
        return 0;
    if (!(files->clusters = calloc(paths->count, sizeof(Cluster))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < paths->count; i++) {
        Cluster *cluster = &files->clusters[i];
        if (cluster_read(cluster, paths->items[i], error) < 0)
            return -1;
        text_add_span(&workload->warnings, text_span(&cluster->warnings));
        workload->keeps_site_tags |= cluster_has_rules(cluster);
        if (!add_names(&files->licences, &cluster->licence_names) ||
            !add_names(&files->partitions, &cluster->partition_names))
            return FAIL_MEMORY(error);
    }
    if (!workload->given_cores_per_node)
        workload->given_cores_per_node = files->clusters->cores_per_node;
    workload->keeps_sizes = true;
    workload->licences = &files->licences;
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

const Cluster *site_files_cluster(const SiteFiles *files, const char *name)
{
    return name ? &files->clusters[place_of(&files->names[FILE_CLUSTER], name)] : NULL;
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
    return whole;
}

void site_files_protect(const SiteFiles *files, Folder *folder)
{
    for (const Words *paths = files->paths; paths < files->paths + SITE_FILE_KINDS; paths++)
        folder_protect(folder, &(StringList){(const char **)paths->items, paths->count, 0});
}
