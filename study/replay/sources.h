/* The files that a command or a study reads, and their record in a manifest. */
#ifndef FRAGSIM_STUDY_REPLAY_SOURCES_H
#define FRAGSIM_STUDY_REPLAY_SOURCES_H

#include "base/folders/folder.h"
#include "profiles/pairs.h"
#include "study/replay/fitted.h"
#include "study/replay/plugins.h"
#include "study/replay/replay.h"
#include "workloads/read.h"

typedef struct {
    StringList logs; /* read as one; none if the workload is generated */
    ReadSettings read;
    bool needs_users;
    ProfileSettings profile;
    PairSettings pairs;
    Plugins plugins; /* borrowed */
} SourceSettings;

/* Start from {0}. */
typedef struct {
    Workload workload;
    Profile profile;
    PairTable pairs; /* without cases, unless the settings name a file */
    ReadFiles files;
    SiteFiles site; /* list these before reading */
    Fitted *fitted; /* NULL unless the workload is a fitted folder; it may be opened beforehand */
    bool vectors;
} Sources;

/* Digests of logs take time, and only a result folder needs them. Call sources_free whether or
 * not it fails. */
int sources_read(Sources *sources, SourceSettings *settings, bool digests, Error *error);
void sources_free(Sources *sources);
ReplayInputs sources_inputs(const Sources *sources);
/* Where the user gives none: as the log's node counts show, else the pair table's, else 1. */
int32_t sources_cores_per_node(const Sources *sources);

/* Adds what a report must say of the profile and of the pair table. */
bool sources_add_traits(const Sources *sources, cJSON *manifest);
/* Adds that, the inputs and the options that read them. */
bool sources_describe(const Sources *sources, const SourceSettings *settings, cJSON *manifest);
/* Keeps the folder from replacing any of the files. */
void sources_protect(const Sources *sources, const SourceSettings *settings, Folder *folder);
/* Adds curves.csv, the profile's coefficients, and pairs.csv if there is a pair table. One that
 * does not state its node size gets the machine's. */
int sources_write_speeds(const Sources *sources, Machine machine, Folder *folder, Error *error);

#endif
