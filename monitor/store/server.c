#include "monitor/store/server.h"

#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/version.h"

enum {
    CONNECT_SECONDS = 5,
    POST_SECONDS = 30,
    SILENCE_SECONDS = 300, /* in an answer to a query */
    ANSWER_LINE_LIMIT = 16 << 20,
    COMPLAINT_KEPT = 8192,
    COMPLAINT_SHOWN = 300
};

#define PROBE "# fragsim asks whether anything is taken here\n"

struct Server {
    ServerUrl url;
    const char *token;
    CURL *request;
    CURLM *transfers;
    struct curl_slist *headers;
    long status;
    Text body; /* the start of a complaint, or the unfinished line of an answer */
    AnswerReader reader;
    void *context;
    Error *reader_error;
    bool reader_failed;
    bool is_probing; /* the post in flight is PROBE */
    Error doubted;   /* the refusal that it is to explain */
};

static bool is_success(const Server *server)
{
    return server->status / 100 == 2;
}

static bool end_line(Server *server)
{
    server->reader_failed =
        text_check(&server->body, server->reader_error) < 0 ||
        (server->body.size &&
         server->reader(server->context, text_span(&server->body), server->reader_error) < 0);
    text_clear(&server->body);
    return !server->reader_failed;
}

static bool take_answer(Server *server, Span bytes)
{
    while (bytes.size) {
        bool ends_line = memchr(bytes.at, '\n', bytes.size);
        text_add_span(&server->body, span_take_until(&bytes, '\n'));
        if (server->body.size > ANSWER_LINE_LIMIT) {
            (void)FAIL_AT(server->reader_error, server->url.base.text, 0,
                          "a line of the answer is longer than %d MiB", ANSWER_LINE_LIMIT >> 20);
            server->reader_failed = true;
        }
        if (server->reader_failed || (ends_line && !end_line(server)))
            return false;
    }
    return true;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    Server *server = context;
    Span all = {bytes, size * count};
    curl_easy_getinfo(server->request, CURLINFO_RESPONSE_CODE, &server->status);
    if (server->reader && is_success(server))
        return take_answer(server, all) ? all.size : 0;
    if (server->body.size < COMPLAINT_KEPT)
        text_add_span(&server->body, all);
    return all.size;
}

/* Some proxies quote the request's headers, so what is said of authentication is never shown. */
static void append_complaint(const Server *server, Error *error)
{
    const char *said = text_string(&server->body);
    const char *colon = server->token ? strchr(server->token, ':') : NULL;
    const char *secret = colon ? colon + 1 : server->token;
    Text shown = {0};
    if (server->status == 401 || server->status == 403)
        error_append(error, "; %s " TOKEN_VARIABLE ", a token or USER:PASSWORD",
                     server->token ? "check" : "set");
    else if (!secret || (!strstr(said, secret) && !strcasestr(said, "authorization")))
        text_add_printable(&shown, (Span){said, MIN(strcspn(said, "\r\n"), COMPLAINT_SHOWN)});
    error_append(error, "%s%s", shown.size ? ": " : "", text_string(&shown));
    if (strstr(said, "database not found"))
        error_append(error, "; create it with CREATE DATABASE, or name another with ?db=");
    text_free(&shown);
}

static int judge(Server *server, CURLcode code, Error *error)
{
    curl_easy_getinfo(server->request, CURLINFO_RESPONSE_CODE, &server->status);
    if (code != CURLE_OK)
        return FAIL_AT(error, server->url.base.text, 0, "%s", curl_easy_strerror(code));
    if (is_success(server))
        return 0;
    (void)FAIL_AT(error, server->url.base.text, 0, "the server answered %ld", server->status);
    append_complaint(server, error);
    return -1;
}

int server_post_begin(Server *server, Span lines, Error *error)
{
    text_clear(&server->body);
    server->reader = NULL;
    server->is_probing = false;
    curl_easy_setopt(server->request, CURLOPT_TIMEOUT, (long)POST_SECONDS);
    curl_easy_setopt(server->request, CURLOPT_POSTFIELDSIZE, (long)lines.size);
    curl_easy_setopt(server->request, CURLOPT_POSTFIELDS, lines.at);
    if (curl_easy_setopt(server->request, CURLOPT_URL, server->url.write.text) != CURLE_OK ||
        curl_multi_add_handle(server->transfers, server->request) != CURLM_OK)
        return FAIL_MEMORY(error);
    return 0;
}

/* The words are those of InfluxDB 1 and 2, of VictoriaMetrics, and of InfluxDB 3. */
static bool blames_lines(const char *said)
{
    return strstr(said, "unable to parse") || strstr(said, "cannot unmarshal") ||
           strstr(said, "line protocol pars") || strstr(said, "\"line_number\"");
}

size_t server_blamed_line(const Server *server)
{
    const char *key = "\"line_number\":";
    const char *found = strstr(text_string(&server->body), key);
    return found ? strtoul(found + strlen(key), NULL, 10) : 0;
}

/* A 400 alone does not blame the lines: VictoriaMetrics gives it for a wrong path, and an HTTPS
 * port for plain HTTP. Those would refuse a mere comment too, so one is sent to find out. */
static PostStatus weigh_refusal(Server *server, Error *error)
{
    const char *said = text_string(&server->body);
    if (server->status == 413)
        return POST_REFUSED;
    if (server->status != 400 && server->status != 422)
        return POST_FAILED;
    if (strstr(said, "partial write"))
        return POST_PARTLY_TAKEN;
    if (blames_lines(said))
        return POST_REFUSED;
    server->doubted = *error;
    server->is_probing = server_post_begin(server, span_of(PROBE), error) == 0;
    return server->is_probing ? POST_PENDING : POST_FAILED;
}

static PostStatus end_transfer(Server *server, CURLcode code, Error *error)
{
    bool taken = judge(server, code, error) == 0;
    curl_multi_remove_handle(server->transfers, server->request);
    if (server->is_probing) {
        *error = server->doubted;
        return taken ? POST_REFUSED : POST_FAILED;
    }
    if (taken)
        return POST_TAKEN;
    return code == CURLE_OK || server->status == 413 ? weigh_refusal(server, error) : POST_FAILED;
}

PostStatus server_post_continue(Server *server, double seconds, int wake, Error *error)
{
    struct curl_waitfd waker = {wake, CURL_WAIT_POLLIN, 0};
    for (double deadline = seconds_now() + seconds;;) {
        int count;
        curl_multi_perform(server->transfers, &count);
        const CURLMsg *ended = curl_multi_info_read(server->transfers, &count);
        PostStatus status = ended ? end_transfer(server, ended->data.result, error) : POST_PENDING;
        if (status != POST_PENDING)
            return status;
        double left = fmin(deadline - seconds_now(), POST_SECONDS);
        if (left <= 0 || waker.revents)
            return POST_PENDING;
        curl_multi_poll(server->transfers, &waker, wake >= 0, (int)ceil(1000 * left), NULL);
    }
}

static void add_target(Text *url, const Server *server, const char *target,
                       const char *const *parameters)
{
    text_format(url, "%s%s", server->url.base.text, target);
    for (size_t i = 0; parameters[i]; i += 2) {
        char *value = curl_easy_escape(server->request, parameters[i + 1], 0);
        text_format(url, "%c%s=%s", i ? '&' : '?', parameters[i], value ? value : "");
        url->failed |= !value;
        curl_free(value);
    }
}

int server_get(Server *server, const char *target, const char *const *parameters,
               AnswerReader reader, void *context, Error *error)
{
    Text url = {0};
    add_target(&url, server, target, parameters);
    CURLcode code = url.failed ? CURLE_OUT_OF_MEMORY
                               : curl_easy_setopt(server->request, CURLOPT_URL, text_string(&url));
    text_free(&url);
    text_clear(&server->body);
    server->reader = reader;
    server->context = context;
    server->reader_error = error;
    server->reader_failed = false;
    curl_easy_setopt(server->request, CURLOPT_HTTPGET, 1L);
    if (code == CURLE_OK)
        code = curl_easy_perform(server->request);
    return server->reader_failed || judge(server, code, error) < 0 || !end_line(server) ? -1 : 0;
}

long server_last_status(const Server *server)
{
    return server->status;
}

const ServerUrl *server_url(const Server *server)
{
    return &server->url;
}

void server_add_database(Text *out, const Server *server)
{
    const char *named = server->url.database.text;
    char *plain = curl_easy_unescape(server->request, *named ? named : DEFAULT_DATABASE, 0, NULL);
    text_add(out, plain ? plain : "");
    out->failed |= !plain;
    curl_free(plain);
}

static bool add_header(Server *server, const char *start, const char *rest)
{
    Text line = {0};
    text_format(&line, "%s%s", start, rest);
    struct curl_slist *longer =
        line.failed ? NULL : curl_slist_append(server->headers, text_string(&line));
    text_free(&line);
    if (longer)
        server->headers = longer;
    return longer;
}

static int authenticate(Server *server, Error *error)
{
    if (!server->token)
        return 0;
    for (const char *at = server->token; *at; at++)
        if ((unsigned char)*at < ' ')
            return FAIL(error, TOKEN_VARIABLE " holds a control character; expected one line");
    bool is_set =
        strchr(server->token, ':')
            ? curl_easy_setopt(server->request, CURLOPT_USERPWD, server->token) == CURLE_OK
            : add_header(server, "Authorization: Token ", server->token);
    return is_set ? 0 : FAIL_MEMORY(error);
}

/* Redirections are not followed, so the token goes to the named host alone. */
static int prepare(Server *server, Error *error)
{
    server->request = curl_easy_init();
    server->transfers = curl_multi_init();
    if (!server->request || !server->transfers || !add_header(server, "Expect:", "") ||
        !add_header(server, "Content-Type: ", "text/plain; charset=utf-8"))
        return FAIL_MEMORY(error);
    curl_easy_setopt(server->request, CURLOPT_HTTPHEADER, server->headers);
    curl_easy_setopt(server->request, CURLOPT_USERAGENT, "fragsim/" FRAGSIM_VERSION);
    curl_easy_setopt(server->request, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(server->request, CURLOPT_WRITEDATA, server);
    curl_easy_setopt(server->request, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(server->request, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(server->request, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_SECONDS);
    return authenticate(server, error);
}

Server *server_create(const ServerUrl *url, const char *token, Error *error)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        error_write(error, "libcurl cannot start");
        return NULL;
    }
    Server *server = calloc(1, sizeof *server);
    if (server) {
        server->url = *url;
        server->token = token && *token ? token : NULL;
    }
    if ((server ? prepare(server, error) : FAIL_MEMORY(error)) == 0)
        return server;
    server_destroy(server);
    return NULL;
}

void server_destroy(Server *server)
{
    if (!server)
        return;
    curl_easy_cleanup(server->request);
    curl_multi_cleanup(server->transfers);
    curl_slist_free_all(server->headers);
    text_free(&server->body);
    free(server);
    curl_global_cleanup();
}
