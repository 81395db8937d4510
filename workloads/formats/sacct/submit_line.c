/* Slurm joins the command's words with blanks and quotes none, so the script's own arguments look
 * like sbatch's. An option therefore counts only if its value is one that sbatch would take. */
#include "workloads/formats/sacct/submit_line.h"

#include <string.h>

#include "base/time/time_text.h"

enum { SHORTEST_LONG_OPTION = 3 }; /* letters that tell dependency and array from the others */

/* The value of `-d X`, `-dX`, `--dependency X`, `--depend=X` and the like; else empty. */
static Span value_of(Span word, Span rest, const char *name)
{
    if (word.size < 2 || word.at[0] != '-')
        return span_of("");
    if (word.at[1] == *name)
        return word.size > 2 ? span_after(word, 2) : span_take_until(&rest, ' ');
    Span value = span_after(word, 2);
    Span typed = span_take_until(&value, '=');
    if (word.at[1] != '-' || typed.size < SHORTEST_LONG_OPTION || typed.size > strlen(name) ||
        memcmp(typed.at, name, typed.size) != 0)
        return span_of("");
    return value.size ? value : span_take_until(&rest, ' ');
}

/* `17`, `16_3` or `16_*`, and then perhaps `+MINUTES`. For aftercorr, `task` is the job's own. */
static bool add_job(Text *out, Span text, Span task)
{
    int minutes = 0;
    int unused;
    Span id = text;
    if (!take_digits(&text, 1, 9, &unused))
        return false;
    id.size -= text.size;
    text_add_span(out, id);
    if (!span_take(&text, "_*") && span_take(&text, "_")) {
        task = text;
        if (!take_digits(&text, 1, 9, &unused))
            return false;
        task.size -= text.size;
    }
    if (task.size)
        text_format(out, "_%.*s", (int)task.size, task.at);
    if (span_take(&text, "+") && !take_digits(&text, 1, 9, &minutes))
        return false;
    if (minutes)
        text_format(out, "@%dm", minutes);
    return !text.size;
}

static bool add_condition(Text *out, Span jobs, char separator, Record *job)
{
    Span kind = span_take_until(&jobs, ':');
    Span task = job->id;
    span_take_until(&task, '_');
    if (span_is(kind, "singleton"))
        return job->hold.is_singleton = true;
    bool is_known = span_is(kind, "after") || span_is(kind, "afterany") ||
                    span_is(kind, "afterok") || span_is(kind, "afternotok") ||
                    span_is(kind, "aftercorr") || span_is(kind, "afterburstbuffer");
    while (is_known && jobs.size) {
        text_add(out, span_is(kind, "after") ? "start:" : "");
        is_known = add_job(out, span_take_until(&jobs, ':'),
                           span_is(kind, "aftercorr") ? task : span_of(""));
        text_add_char(out, separator);
    }
    return is_known;
}

/* `may_be_bare` allows the old form, ids alone, which a script's `-d 3` is too like. */
static bool read_dependencies(Text *out, Span list, bool may_be_bare, Record *job)
{
    char separator = memchr(list.at, '?', list.size) ? '?' : ',';
    bool is_sound = true;
    text_clear(out);
    while (is_sound && list.size) {
        Span item = span_take_until(&list, separator);
        if (may_be_bare && item.size && is_digit(*item.at)) {
            is_sound = add_job(out, item, span_of(""));
            text_add_char(out, separator);
        } else
            is_sound = add_condition(out, item, separator, job);
    }
    job->hold.after = is_sound ? text_span(out) : span_of("");
    return is_sound;
}

/* `1-8%2` */
static int32_t throttle_in(Span tasks)
{
    int throttle;
    bool has_tasks = is_digit(*tasks.at);
    span_take_until(&tasks, '%');
    return has_tasks && take_digits(&tasks, 1, 9, &throttle) && !tasks.size ? throttle : 0;
}

int sacct_read_submit_line(Span line, Text *buffer, Record *job, Error *error)
{
    bool is_task = memchr(job->id.at, '_', job->id.size);
    bool has_dependencies = false;
    line = span_trim(line);
    span_take_until(&line, ' ');
    while (line.size) {
        Span word = span_take_until(&line, ' ');
        if (span_is(word, "sbatch")) /* what follows is for a job that this one submits */
            break;
        Span list = value_of(word, line, "dependency");
        Span tasks = value_of(word, line, "array");
        if (list.size && !has_dependencies)
            has_dependencies = read_dependencies(buffer, list, word.at[1] == '-', job);
        if (tasks.size && is_task && !job->hold.throttle)
            job->hold.throttle = throttle_in(tasks);
    }
    return text_check(buffer, error);
}

/* Whether the next word is this option's value. Few of sbatch's and srun's options take none. */
static bool awaits_value(Span option)
{
    static const char *const flags[] = {
        "contiguous", "exact",      "exclusive",     "hold",     "label", "no-kill", "no-requeue",
        "overcommit", "overlap",    "oversubscribe", "parsable", "pty",   "quiet",   "requeue",
        "spread-job", "unbuffered", "use-min-nodes", "verbose",  "wait"};
    if (!span_take(&option, "--"))
        return option.size == 2 && !strchr("HklOQsuvW", option.at[1]);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (span_is(option, flags[i]))
            return false;
    return !memchr(option.at, '=', option.size);
}

/* Sets the count if the word is the option in its short or its whole long form. */
static void take_count(Span word, Span rest, char letter, const char *name, int32_t *count)
{
    int number;
    if (word.size >= 2 && word.at[1] == letter)
        word = span_after(word, 2);
    else if (!span_take(&word, name) || (word.size && !span_take(&word, "=")))
        return;
    if (!word.size)
        word = span_take_until(&rest, ' ');
    if (take_digits(&word, 1, 9, &number) && !word.size)
        *count = number;
}

/* A program's own `-c 4` has a value that sbatch would take, so this reads only up to its name. */
Ranks sacct_ranks_asked(Span line)
{
    Ranks asked = {0};
    line = span_trim(line);
    span_take_until(&line, ' ');
    while (line.size && *line.at == '-') {
        Span word = span_take_until(&line, ' ');
        if (span_take(&(Span){word.at, word.size}, "--wrap"))
            break;
        take_count(word, line, 'n', "--ntasks", &asked.count);
        take_count(word, line, 'c', "--cpus-per-task", &asked.threads);
        if (awaits_value(word))
            span_take_until(&line, ' ');
    }
    return asked;
}
