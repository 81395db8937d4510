#include "jobs/client/link.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/os/exchange.h"
#include "base/os/path.h"
#include "jobs/classes/class_profile.h"
#include "jobs/classes/macros.h"
#include "jobs/server/server.h"

#define AT(member) offsetof(LinkSettings, member)
#define RETRY_SECONDS 1.0

enum {
    TRIES = 3,
    NO_PROGRAM = 127,
    SSH_FAILED = 255,
    RSYNC_STREAM_BROKE = 12,
    RSYNC_VANISHED = 24
};

const Option link_options[] = {
    {"classes", OPTION_TEXT, AT(classes), "FILE",
     .help = "the class file (default: $FRAGSIM_CLASSES, else classes.yaml); with --host, the "
             "cluster's unless it is here"},
    {"host", OPTION_TEXT, AT(host), "USER@HOST",
     .help = "work on this cluster, over ssh and rsync"},
    {"ssh", OPTION_TEXT, AT(ssh), "COMMAND",
     .help = "with --host: ssh and its options, parted by blanks (default: ssh)"},
    {"remote-program", OPTION_TEXT, AT(remote_program), "PATH",
     .help = "with --host: fragsim there (default: on its PATH, else where it is here)"},
    {0},
};

int link_open(Link *link, LinkSettings settings, Error *error)
{
    const char *usual = getenv("FRAGSIM_CLASSES");
    const char *host = settings.host;
    if (!settings.classes)
        settings.classes = usual && *usual ? usual : "classes.yaml";
    *link = (Link){.settings = settings};
    if (host && (!is_plain(host) || *host == '-' || strpbrk(host, "/:")))
        return FAIL(error,
                    "--host is '%s'; expected USER@HOST or a name that ssh knows; a port goes "
                    "in --ssh 'ssh -p PORT'",
                    span_excerpt(span_of(host)).text);
    for (Span rest = span_of(settings.ssh ? settings.ssh : "ssh"); rest.size;) {
        Span word = span_take_until(&rest, ' ');
        if (word.size)
            words_format(&link->ssh, "%.*s", (int)word.size, word.at);
    }
    /* Standard input can be read only once. */
    bool travels = strcmp(settings.classes, "-") == 0 || (host && path_exists(settings.classes));
    if (travels && input_read_file(settings.classes, &link->classes, CLASS_FILE_LIMIT, error) < 0)
        return -1;
    text_add(&link->classes, travels ? "\n" : "");
    return words_check(&link->ssh, error);
}

void link_close(Link *link)
{
    words_free(&link->ssh);
    text_free(&link->classes);
    text_free(&link->warnings);
}

cJSON *link_request(const Link *link, const char *verb, const char *key, const char *name)
{
    cJSON *request = cJSON_CreateObject();
    const char *classes = link->settings.classes;
    bool travels = link->classes.size;
    return json_if_whole(
        request,
        json_put_real(request, "version", PROTOCOL_VERSION) &&
            cJSON_AddStringToObject(request, "verb", verb) &&
            cJSON_AddStringToObject(request, "classes", travels ? path_base(classes) : classes) &&
            (!travels || cJSON_AddStringToObject(request, "classes_text", link->classes.data)) &&
            (!name || cJSON_AddStringToObject(request, key, name)));
}

int link_add_profiles(const Link *link, cJSON *request, const char *name, Error *error)
{
    ClassFile file;
    if (!link->classes.size)
        return 0;
    cJSON *texts = cJSON_AddObjectToObject(request, "profiles");
    const JobClass *class = class_file_parse(&file, input_name(link->settings.classes),
                                             text_span(&link->classes), error) < 0
                                ? NULL
                                : class_file_find(&file, name, error);
    int status = class ? class_profile_pack(texts, &file, class, error) : -1;
    class_file_free(&file);
    return status;
}

/* The user's login shell, whichever it is, sees only `sh`. The request is data in a here-document,
 * whose end it cannot be, since it is one line of JSON; and it is read whole before anything runs.
 */
static void add_remote_script(Text *script, const Link *link, const Text *request)
{
    const char *program = link->settings.remote_program;
    Path self;
    Path beside;
    Error unused;
    text_add(script, "{\nfragsim=");
    if (program) {
        text_add(script, strncmp(program, "~/", 2) == 0 ? "$HOME/" : "");
        add_shell_word(script, program + (strncmp(program, "~/", 2) == 0 ? 2 : 0));
    } else if (realpath("/proc/self/exe", self.text) &&
               path_beside(&beside, self.text, "fragsim", &unused) == 0) {
        text_add(script, "$(command -v fragsim) || fragsim=");
        add_shell_word(script, beside.text);
    }
    text_format(script, "\nexec \"$fragsim\" job serve <<'END'\n%sEND\n}\n", text_string(request));
}

static bool may_try_again(int try)
{
    struct timespec pause = timespec_of(RETRY_SECONDS * try);
    return try < TRIES && !interrupted() && nanosleep(&pause, NULL) == 0;
}

/* To ask again for a key or a password that was refused could lock the account. */
static bool was_refused(const Exchange *exchange)
{
    const char *said = text_string(&exchange->messages);
    return strstr(said, "Permission denied") || strstr(said, "verification failed") ||
           strstr(said, "authentication failures");
}

static int ask_over_ssh(const Link *link, const Text *request, Text *answer, Error *error)
{
    Text script = {0};
    Exchange ssh = {.input = &script};
    int status;
    int try = 0;
    add_remote_script(&script, link, request);
    do {
        Words command = {0};
        words_add_all(&command, words_list(&link->ssh));
        WORDS_ADD(&command, "-T", link->settings.host, "sh");
        status = exchange_run_words(&ssh, &command, error);
    } while (ssh.code == SSH_FAILED && !was_refused(&ssh) && may_try_again(++try));
    if (ssh.code == NO_PROGRAM)
        error_append(error, "; say where fragsim is on the cluster with --remote-program");
    if (ssh.code == SSH_FAILED && !was_refused(&ssh))
        error_append(error, "; the same command is safe to give again: no job is submitted twice");
    text_add_span(answer, text_span(&ssh.output));
    exchange_free(&ssh);
    text_free(&script);
    return status < 0 ? FAIL_HERE(error, link->settings.host, 0) : 0;
}

static int check_answer(const Link *link, const cJSON *answer, Error *error)
{
    const char *host = link->settings.host;
    double version = json_number(answer, "version");
    if (!(version >= 1))
        error_write(error, "gave no answer that fragsim can read");
    else if (version > PROTOCOL_VERSION)
        error_write(
            error, "its format version %g is newer than the %d that this fragsim reads; upgrade it",
            version, PROTOCOL_VERSION);
    else if (*json_text(answer, "error"))
        error_write(error, "%s", json_text(answer, "error"));
    else
        return 0;
    return host ? FAIL_HERE(error, host, 0) : -1;
}

cJSON *link_ask(Link *link, const cJSON *request, Error *error)
{
    Text question = {0};
    Text reply = {0};
    json_add_line(&question, request);
    int status = text_check(&question, error);
    if (status == 0 && link->settings.host)
        status = ask_over_ssh(link, &question, &reply, error);
    else if (status == 0)
        server_answer(text_string(&question), &reply);
    const char *mark = strstr(text_string(&reply), ANSWER_MARK);
    cJSON *answer = mark ? cJSON_Parse(mark + strlen(ANSWER_MARK)) : NULL;
    bool is_good =
        status == 0 && text_check(&reply, error) == 0 && check_answer(link, answer, error) == 0;
    /* A wait asks again and again, and hears the same each time. */
    if (is_good && !strstr(text_string(&link->warnings), json_text(answer, "warnings")))
        text_add(&link->warnings, json_text(answer, "warnings"));
    text_free(&question);
    text_free(&reply);
    return json_if_whole(answer, is_good);
}

static void add_end(Words *command, const char *host, const char *folder)
{
    if (host)
        words_format(command, "%s:%s/", host, folder);
    else
        words_format(command, "%s%s/", *folder == '/' ? "" : "./", folder);
}

typedef struct {
    const char *from, *to;
    const char *basis; /* NULL for a download */
    const Text *files;
} Copy;

/* Contents decide what has changed: an optimiser rewrites a file within a second, at one size. */
static void add_rsync(Words *command, const Link *link, const Copy *copy)
{
    bool is_upload = copy->basis;
    const char *host = link->settings.host;
    WORDS_ADD(command, "rsync", "--recursive", "--checksum", "--times", "--executability",
              "--omit-dir-times", "--protect-args", "--out-format=%i");
    if (is_upload)
        words_add(command, "--copy-links");
    else
        WORDS_ADD(command, "--links", "--safe-links");
    if (is_upload && strcmp(copy->basis, copy->to) != 0)
        words_format(command, "--link-dest=%s", copy->basis);
    if (copy->files)
        WORDS_ADD(command, "--from0", "--files-from=-");
    if (host)
        words_format(command, "--rsh=%s", link->settings.ssh ? link->settings.ssh : "ssh");
    add_end(command, is_upload ? NULL : host, copy->from);
    add_end(command, is_upload ? host : NULL, copy->to);
}

static int64_t run_rsync(const Link *link, const Copy *copy, Error *error)
{
    Exchange rsync = {.input = copy->files};
    int64_t count = 0;
    int status;
    int try = 0;
    do {
        Words command = {0};
        add_rsync(&command, link, copy);
        status = exchange_run_words(&rsync, &command, error);
        for (Span rest = text_span(&rsync.output); rest.size;) {
            Span change = span_take_until(&rest, '\n');
            count += span_take(&change, "<f") || span_take(&change, ">f");
        }
    } while (link->settings.host &&
             (rsync.code == SSH_FAILED || rsync.code == RSYNC_STREAM_BROKE) &&
             !was_refused(&rsync) && may_try_again(++try));
    exchange_free(&rsync);
    /* A job that still runs may remove a file as it is fetched. */
    return status == 0 || (!copy->basis && rsync.code == RSYNC_VANISHED) ? count : -1;
}

int64_t link_upload(const Link *link, const char *from, const char *to, const char *basis,
                    Error *error)
{
    return run_rsync(link, &(Copy){from, to, .basis = basis}, error);
}

int64_t link_download(const Link *link, const char *from, const char *to, const Text *files,
                      Error *error)
{
    return run_rsync(link, &(Copy){from, to, .files = files}, error);
}
