/* HTTP to one server, through libcurl. No error holds the token. */
#ifndef FRAGSIM_MONITOR_STORE_SERVER_H
#define FRAGSIM_MONITOR_STORE_SERVER_H

#include "monitor/store/server_url.h"

typedef struct Server Server;

/* A token of the form USER:PASSWORD is sent as basic authentication, and any other as
 * `Authorization: Token`. It may be NULL, and must outlive the server. */
Server *server_create(const ServerUrl *url, const char *token, Error *error);
void server_destroy(Server *server);
const ServerUrl *server_url(const Server *server);

typedef enum {
    POST_PENDING,
    POST_TAKEN,
    POST_PARTLY_TAKEN, /* some lines are bad, and would be so again; the others were kept */
    POST_REFUSED,      /* some lines are bad, or they are too many; none need have been kept */
    POST_FAILED        /* to be sent again later */
} PostStatus;

/* The lines must last until the post ends. */
int server_post_begin(Server *server, Span lines, Error *error);
/* Works on the post for at most this long, or until `wake` can be read; that may be -1. For the
 * last three results the error says why. */
PostStatus server_post_continue(Server *server, double seconds, int wake, Error *error);
/* After POST_REFUSED: the line that the server blames, from 1, or 0. */
size_t server_blamed_line(const Server *server);

/* Gets each line of an answer, terminated. */
typedef int (*AnswerReader)(void *context, Span line, Error *error);

/* `target` follows the base URL; `parameters` are names and values in turn, up to NULL. */
int server_get(Server *server, const char *target, const char *const *parameters,
               AnswerReader reader, void *context, Error *error);
/* The HTTP status of the last answer; 0 if none came. */
long server_last_status(const Server *server);
/* Adds the name of the database, without a URL's escapes. */
void server_add_database(Text *out, const Server *server);

#endif
