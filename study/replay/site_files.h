/* The cluster files, events files, true profiles and true pairs that replays name, each read once.
 */
#ifndef FRAGSIM_STUDY_REPLAY_SITE_FILES_H
#define FRAGSIM_STUDY_REPLAY_SITE_FILES_H

#include "base/folders/folder.h"
#include "base/words.h"
#include "profiles/pair_table.h"
#include "profiles/profile.h"
#include "resources/cluster/cluster.h"
#include "resources/events/events.h"
#include "workloads/formats/format.h"

typedef enum {
    FILE_CLUSTER,
    FILE_EVENTS,
    FILE_TRUE_PROFILE,
    FILE_TRUE_PAIRS,
    SITE_FILE_KINDS
} SiteFileKind;

/* Start from {0}. */
typedef struct {
    Words names[SITE_FILE_KINDS], paths[SITE_FILE_KINDS];
    Names sets, moves; /* the values of --set and --move-partition */
    Words set_origins; /* beside `sets`: FILE:LINE, or "" */
    Cluster *clusters; /* each as it was read, and then all of them under each of the sets */
    Events *events;
    Profile *true_profiles;
    PairTable *true_pairs;
    Names licences, node_licences, partitions; /* of all the clusters */
} SiteFiles;

/* Lists a file unless its name is NULL, and replaces that by one which equal names share. */
int site_files_add(SiteFiles *files, SiteFileKind kind, const char **name, const char *path,
                   Error *error);
/* The same for the value of --set, which a line of a file may have given, and of --move-partition.
 */
int site_files_add_set(SiteFiles *files, const char **set, const char *file, size_t line,
                       Error *error);
int site_files_add_moves(SiteFiles *files, const char **moves, Error *error);
void site_files_free(SiteFiles *files);

/* Before the workload, which is told what to keep for them; and after it, whose clock events are
 * on. */
int site_files_read_clusters(SiteFiles *files, Workload *workload, Error *error);
int site_files_read_events(SiteFiles *files, const Workload *workload, const ReadSettings *settings,
                           Error *error);
/* What they lack of the believed profile joins its warnings, and it counts as emulated if one of
 * them is. `select` picks their rows too, where it can. */
int site_files_read_true_profiles(SiteFiles *files, Profile *believed, StringList select,
                                  Error *error);

/* The same for pair tables. */
int site_files_read_true_pairs(SiteFiles *files, PairTable *believed, Error *error);

/* NULL for a NULL name. `set` may be NULL. */
const Cluster *site_files_cluster(const SiteFiles *files, const char *name, const char *set);
const Events *site_files_events(const SiteFiles *files, const char *name);
const Profile *site_files_true_profile(const SiteFiles *files, const char *name);
const PairTable *site_files_true_pairs(const SiteFiles *files, const char *name);

/* True if writing there would replace one of them. */
bool site_files_include(const SiteFiles *files, const char *path);
/* Adds them to the manifest's inputs. False when memory ran out. */
bool site_files_describe(const SiteFiles *files, cJSON *manifest);
void site_files_protect(const SiteFiles *files, Folder *folder);

#endif
