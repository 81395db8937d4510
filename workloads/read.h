/* Reads workload files, whatever their format. */
#ifndef FRAGSIM_WORKLOADS_READ_H
#define FRAGSIM_WORKLOADS_READ_H

#include "base/words.h"
#include "workloads/formats/format.h"

extern const Option read_options[];
/* Those of them that say how to read sacct's output, and which part of it. */
extern const Option dump_options[];

/* Refuses options that cannot be read or do not go together. */
int read_settings_check(const ReadSettings *settings, Error *error);

/* NULL for UTC; the caller destroys it. */
int read_settings_zone(const ReadSettings *settings, Zone **zone, Error *error);

/* The files that were read, the app map last, and each one's digest. Start from {0}. */
typedef struct {
    Words paths;
    Digest *digests; /* set `wants_digests` to get them; they take time */
    bool wants_digests;
} ReadFiles;

void read_files_free(ReadFiles *files);

/* Reads files, and the files in folders, as one log, and finishes it; having no usable job is an
 * error. Call workload_free and read_files_free whether or not it fails. */
int workload_read(Workload *workload, const StringList *paths, const ReadSettings *settings,
                  ReadFiles *files, Error *error);

/* Adds the jobs of one open input, whose format it recognises unless the settings name one. */
int workload_read_input(const Reading *reading, Error *error);

#endif
