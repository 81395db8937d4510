/* A gzip file that grows by whole members, and is mended if a crash cut the last one short. */
#ifndef FRAGSIM_MONITOR_STORE_GZIP_LOG_H
#define FRAGSIM_MONITOR_STORE_GZIP_LOG_H

#include <sys/types.h>

#include "base/os/path.h"

typedef struct {
    Path path;
    int file;   /* -1 if it is closed */
    off_t size; /* of its whole members */
} GzipLog;

typedef enum {
    GZIP_LOG_FAILED = -1,
    GZIP_LOG_OPEN,
    GZIP_LOG_FOREIGN /* it has another header, damage before its end, or another writer */
} GzipLogStatus;

/* Opens the log's path, for its owner alone. A new file gets the header. */
GzipLogStatus gzip_log_open(GzipLog *log, const Text *header, Error *error);
/* Whether it is open, and its path still leads to it. */
bool gzip_log_is_in_place(const GzipLog *log);
void gzip_log_close(GzipLog *log);
/* On failure the file is as it was. */
int gzip_log_append(GzipLog *log, const Text *text, Error *error);

#endif
