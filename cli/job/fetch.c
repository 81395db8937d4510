/* fragsim job fetch */
#include <string.h>

#include "cli/job/job.h"
#include "cli/terminal.h"
#include "jobs/home.h"

typedef struct {
    JobSettings job;
    const char *out;
} Settings;

static const Option options[] = {
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR",
     .help = "where they go (default: results/ and the NAME)"},
    {0},
};

/* rsync leaves out what comes before a `/./`, and so a single job's files land right in the folder.
 */
static int list_files(Text *list, const cJSON *files, bool is_table, Error *error)
{
    JSON_EACH (file, files) {
        Span rest = span_of(cJSON_IsString(file) ? file->valuestring : "");
        if (!path_stays_inside(rest.at))
            return FAIL(error, "the cluster names a file '%s' outside the job's folder",
                        span_excerpt(rest).text);
        text_add(list, "./"); /* or a name that starts with # would be a comment */
        text_add_span(list, span_take_until(&rest, '/'));
        text_format(list, "%s%s", is_table ? "/" : "/./", rest.at);
        text_add_char(list, '\0');
    }
    return text_check(list, error);
}

static int print_fetched(const Settings *settings, const Runs *runs, int64_t count, Error *error)
{
    Text out = {0};
    if (settings->job.json) {
        cJSON *json = cJSON_CreateObject();
        bool whole = json_put_text(json, "folder", settings->out) &&
                     json_put_real(json, "files", (double)count) &&
                     json_put(json, "jobs", runs_json(runs, false));
        json_add_and_delete(&out, json_if_whole(json, whole));
    } else {
        text_format(&out, "Fetched %lld new or changed file%s into %s.\n", (long long)count,
                    plural(count), settings->out);
    }
    return print_and_free(&out, error);
}

static int fetch(Link *link, const Settings *settings, const char *name, const cJSON *answer,
                 const Runs *runs, Error *error)
{
    Text list = {0};
    bool is_table = runs->count != 1 || strcmp(runs->items->name, name) != 0;
    size_t unfinished = runs_count_unfinished(runs);
    int64_t count = list_files(&list, cJSON_GetObjectItem(answer, "files"), is_table, error);
    if (count == 0 && list.size)
        count = path_make_folders(settings->out, error) < 0
                    ? -1
                    : link_download(link, json_text(answer, "folder"), settings->out, &list, error);
    if (count >= 0 && unfinished)
        warn("%zu of the jobs had not ended; fetch again when they have", unfinished);
    else if (count >= 0 && !list.size)
        warn("the job's folder has none of the files that its class calls results");
    text_free(&list);
    return count < 0 ? -1 : print_fetched(settings, runs, count, error);
}

static int work(Link *link, void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    const char *name = operands->items[0];
    Runs runs = {0};
    Path out;
    if (check_job_name("the job's name", name, error) < 0 ||
        path_format(&out, error, "results/%s", name) < 0)
        return -1;
    settings.out = settings.out ? settings.out : out.text;
    cJSON *answer = job_ask(link, "results", "name", name, &runs, error);
    int status = answer ? fetch(link, &settings, name, answer, &runs, error) : -1;
    cJSON_Delete(answer);
    runs_free(&runs);
    return status;
}

static ExitCode run_command(void *settings, const StringList *operands, Error *error)
{
    return job_perform(work, settings, operands, error);
}

const Command command_job_fetch = {
    .name = "job fetch",
    .operands = "NAME",
    .most_operands = 1,
    .summary = "Bring a job's results back",
    .details = "It copies the files that the class names as results, or else the job's whole "
               "folder; only changed files travel again. A table gets a folder for each job.",
    .examples = "  fragsim job fetch wing --classes examples/classes.yaml --out wing\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0}, {job_json_option, 0}, {link_options, 0}},
    .run = run_command,
};
