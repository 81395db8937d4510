#include <string.h>
#include <unistd.h>

#include "base/align.h"
#include "cli/job/job.h"
#include "cli/pause.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "policies/registry.h"

#define CLEAR_SCREEN "\033[H\033[2J"

enum { MOST_FAILED_LOOKS = 10 };

const Option job_json_option[] = {
    {"json", OPTION_FLAG, offsetof(JobSettings, json), .help = "print the result as JSON"},
    {0},
};

#define AT(member) offsetof(SubmissionSettings, member)

const Option job_override_options[] = {
    {"time", OPTION_DURATION, AT(time), "TIME",
     "the limit without extra nodes (default: the class's)", .least = 1},
    {"fragment", OPTION_TEXT, AT(fragment), "MODE",
     .help = "off, always, range, idle or adaptive (default: the class's)"},
    {"partition", OPTION_TEXT, AT(partition), "NAME",
     .help = "or PBS queue (default: the class's)"},
    {"account", OPTION_TEXT, AT(account), "NAME", .help = "who pays (default: the class's)"},
    {0},
};

int job_check_overrides(const SubmissionSettings *submission, Error *error)
{
    if (submission->fragment && strcmp(submission->fragment, mode_coschedule.name) == 0)
        return FAIL(error, "--fragment coschedule is only for replays; a real job takes off, "
                           "always, range, idle or adaptive");
    return submission->fragment &&
                   name_lookup(mode_name, submission->fragment, "--fragment", error) < 0
               ? -1
               : 0;
}

void job_show_warnings(Link *link)
{
    for (Span rest = text_span(&link->warnings); rest.size;) {
        Text line = {0};
        text_add_printable(&line, span_take_until(&rest, '\n'));
        warn("%s", text_string(&line));
        text_free(&line);
    }
    text_clear(&link->warnings);
}

ExitCode job_perform(JobWork work, void *settings, const StringList *operands, Error *error)
{
    LinkSettings given = ((const JobSettings *)settings)->link;
    Link link;
    if (!given.host && (given.ssh || given.remote_program)) {
        error_write(error, "--%s has a meaning only with --host",
                    given.ssh ? "ssh" : "remote-program");
        return EXIT_WRONG_CALL;
    }
    int status = link_open(&link, given, error) < 0 ? -1 : work(&link, settings, operands, error);
    job_show_warnings(&link);
    link_close(&link);
    return exit_code_of(status);
}

cJSON *job_ask(Link *link, const char *verb, const char *key, const char *value, Runs *runs,
               Error *error)
{
    cJSON *request = link_request(link, verb, key, value);
    cJSON *answer = link_ask(link, request, error);
    cJSON_Delete(request);
    if (!answer)
        return NULL;
    runs_free(runs);
    return json_if_whole(answer,
                         runs_from_json(runs, cJSON_GetObjectItem(answer, "runs"), error) == 0);
}

int job_look(Link *link, const char *key, const char *value, Runs *runs, Error *error)
{
    cJSON *answer = job_ask(link, "status", key, value, runs, error);
    int status = answer ? 0 : -1;
    cJSON_Delete(answer);
    return status;
}

static int show_change(const Runs *runs, Text *shown, Error *error)
{
    Text table = {0};
    Text out = {0};
    job_add_table(&table, runs);
    if (strcmp(text_string(&table), text_string(shown)) != 0)
        text_format(&out, "%s%s", isatty(STDOUT_FILENO) ? CLEAR_SCREEN : (shown->size ? "\n" : ""),
                    text_string(&table));
    text_free(shown);
    *shown = table;
    return print_and_free(&out, error);
}

int job_wait(Link *link, Waiting waiting, Runs *runs, Error *error)
{
    Progress progress = progress_begin();
    Pause pause = {0};
    Text shown = {0};
    int failures = 0;
    int status;
    while ((status = waiting.shows_changes ? show_change(runs, &shown, error) : 0) == 0 &&
           runs_count_unfinished(runs) &&
           !(waiting.patience > 0 && pause.waited > waiting.patience)) {
        if (!waiting.shows_changes)
            progress_show(&progress, runs->count - runs_count_unfinished(runs), runs->count);
        if (pause_take(&pause) < 0)
            status = FAIL(error, "interrupted; the jobs go on, and the same command finds them");
        else if (job_look(link, waiting.key, waiting.value, runs, error) == 0)
            failures = 0;
        else if (++failures == MOST_FAILED_LOOKS || strstr(error->text, "Permission denied"))
            status = -1;
        else
            warn("%s; trying again", error->text);
        if (status < 0)
            break;
    }
    progress_end(&progress);
    text_free(&shown);
    return status;
}

static void add_width(Text *rows, const Run *run)
{
    text_format(rows, "%lld", (long long)run->nodes);
    if (run->start == TIME_NONE && run->most_nodes > run->nodes)
        text_format(rows, " to %lld", (long long)run->most_nodes);
    else if (run->nodes > run->base_nodes && run->base_nodes > 0)
        text_format(rows, " (%lld+%lld)", (long long)run->base_nodes,
                    (long long)(run->nodes - run->base_nodes));
}

static void add_cells(Text *rows, const Run *run)
{
    text_format(rows, "%s\t%s\t%s\t%s\t", span_excerpt(span_of(run->name)).text,
                span_excerpt(span_of(run->class)).text,
                span_excerpt(span_of(run->job_id ? run->job_id : "-")).text,
                span_excerpt(span_of(run->state)).text);
    if (run->threads > 1 && run_ranks(run).count > 1)
        text_format(rows, "%dx%d\t", run_ranks(run).count, run_ranks(run).threads);
    else
        text_format(rows, "%lld\t", (long long)run->np);
    add_width(rows, run);
    text_add_char(rows, '\t');
    if (run->runtime == TIME_NONE)
        text_add_char(rows, '-');
    else
        text_add_duration(rows, (double)run->runtime / SECOND);
    text_add_char(rows, '\t');
    if (run->step == COUNT_NONE)
        text_add_char(rows, '-');
    else
        text_add_integer(rows, run->step);
    if (run->step != COUNT_NONE && run->steps != COUNT_NONE)
        text_format(rows, " of %lld", (long long)run->steps);
    text_add_char(rows, '\n');
}

static void add_note(Text *out, const Run *run)
{
    const char *words[] = {run->reason, run->error, run->result};
    const char *lead = "  ";
    if (run->exit_code > 0) {
        text_format(out, "  exit code %lld", (long long)run->exit_code);
        lead = "; ";
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i]) {
            text_add(out, lead);
            text_add_printable(out, span_of(words[i]));
            lead = "; ";
        }
}

/* A note may be long, so it follows the columns that are lined up. */
void job_add_table(Text *out, const Runs *runs)
{
    Text rows = {0};
    Text aligned = {0};
    text_add(&rows, "Name\tClass\tJob\tState\tnp\tNodes\tRun time\tStep\n");
    EACH_RUN (run, runs)
        add_cells(&rows, run);
    align_columns(&aligned, &rows);
    Span rest = text_span(&aligned);
    text_add_span(out, span_take_until(&rest, '\n'));
    text_add(out, "  Note\n");
    EACH_RUN (run, runs) {
        text_add_span(out, span_take_until(&rest, '\n'));
        add_note(out, run);
        text_add_char(out, '\n');
    }
    out->failed |= aligned.failed;
    text_free(&rows);
    text_free(&aligned);
}

int job_print(const Runs *runs, bool json, Error *error)
{
    Text out = {0};
    if (json)
        json_add_and_delete(&out, runs_json(runs, false));
    else if (runs->count)
        job_add_table(&out, runs);
    else
        text_add(&out, "No jobs.\n");
    return print_and_free(&out, error);
}
