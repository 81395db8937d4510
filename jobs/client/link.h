/* The way to the cluster's server: a call in this process, or the user's own ssh. */
#ifndef FRAGSIM_JOBS_CLIENT_LINK_H
#define FRAGSIM_JOBS_CLIENT_LINK_H

#include "base/options/option.h"
#include "base/words.h"

/* Each may be NULL. */
typedef struct {
    const char *classes, *host, *ssh, *remote_program;
} LinkSettings;

extern const Option link_options[];

typedef struct {
    LinkSettings settings;
    Words ssh;     /* the command, without the host */
    Text classes;  /* the file's text, if it is here and the cluster is not */
    Text warnings; /* from the answers, one a line; for the caller to show and clear */
} Link;

/* It fills in the defaults. Call link_close whether or not it fails. */
int link_open(Link *link, LinkSettings settings, Error *error);
void link_close(Link *link);

/* A request of jobs/server/server.h, with a name if that is not NULL; NULL when memory ran out. */
cJSON *link_request(const Link *link, const char *verb, const char *key, const char *name);
/* Adds the profiles of the class of this name, if its file travels. */
int link_add_profiles(const Link *link, cJSON *request, const char *name, Error *error);
/* Gives the answer, or NULL. If the connection is lost it asks again, which is always safe. */
cJSON *link_ask(Link *link, const cJSON *request, Error *error);

/* These copy a folder with rsync, and give the number of files that travelled, or -1. */

/* A file that the cluster's folder `basis` has already is linked from there. */
int64_t link_upload(const Link *link, const char *from, const char *to, const char *basis,
                    Error *error);
/* `files`, if not NULL, has the names to take, each ended by a zero. */
int64_t link_download(const Link *link, const char *from, const char *to, const Text *files,
                      Error *error);

#endif
