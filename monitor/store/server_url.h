/* The address of a VictoriaMetrics or an InfluxDB, as `monitor --push` and `stats` both take it. */
#ifndef FRAGSIM_MONITOR_STORE_SERVER_URL_H
#define FRAGSIM_MONITOR_STORE_SERVER_URL_H

#include "base/os/path.h"

#define TOKEN_VARIABLE "FRAGSIM_TOKEN"
#define DEFAULT_DATABASE "fragsim"

typedef struct {
    Path write;    /* where lines are posted */
    Path base;     /* to which the paths of queries are added; messages name this */
    Path database; /* as the URL spells it; empty if it names none */
} ServerUrl;

bool is_server_url(const char *text);
/* Refuses a URL that holds a password, and no error repeats one. */
int server_url_parse(ServerUrl *url, const char *text, Error *error);

#endif
