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
