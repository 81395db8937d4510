#include "workloads/eligibility/after.h"

#include <stdlib.h>
#include <string.h>

#include "base/time/duration.h"

/* An array that waits for another would take the product of their sizes. Tasks start in order, so
 * the last ones stand for all. */
enum { MOST_TASKS_AWAITED = 128 };

typedef struct {
    const JobIndex *index;
    Workload *workload;
    size_t job;
    Time eligible;
} Search;

static void chains_free(JobChains *chains)
{
    names_free(&chains->names);
    free(chains->last);
    free(chains->previous);
}

void job_index_free(JobIndex *index)
{
    chains_free(&index->by_id);
    chains_free(&index->by_array);
}

/* `16` for the task `16_3`, or for the part `16+1` of a heterogeneous job; else empty. */
static Span array_of(Span id)
{
    size_t digits = 0;
    while (digits < id.size && is_digit(id.at[digits]))
        digits++;
    bool is_part = digits < id.size && (id.at[digits] == '_' || id.at[digits] == '+');
    return (Span){id.at, is_part ? digits : 0};
}

static bool fill_chains(JobChains *chains, const Workload *workload, bool by_array)
{
    chains->names.tells_case_apart = true;
    chains->last = malloc(workload->count * sizeof *chains->last);
    chains->previous = malloc(workload->count * sizeof *chains->previous);
    if (!chains->last || !chains->previous)
        return false;
    memset(chains->last, 0xFF, workload->count * sizeof *chains->last);
    for (uint32_t job = 0; job < workload->count; job++) {
        IdBuffer buffer;
        Span id = span_of(workload_id_text(workload, workload->jobs[job].id, &buffer));
        Span key = by_array ? array_of(id) : id;
        if (!key.size)
            continue;
        uint32_t name = names_add(&chains->names, key);
        if (name == NAME_NONE)
            return false;
        chains->previous[job] = chains->last[name];
        chains->last[name] = job;
    }
    return true;
}

static uint32_t last_named(const JobChains *chains, Span name)
{
    uint32_t found = names_find(&chains->names, name);
    return found == NAME_NONE ? NO_PREDECESSOR : chains->last[found];
}

static bool is_id(const Search *search, Span text)
{
    return last_named(&search->index->by_id, text) != NO_PREDECESSOR;
}

/* Ids repeat where a job was requeued, and where the batch system's count began again. */
static uint32_t choose_run(const Search *search, uint32_t run)
{
    const uint32_t *previous = search->index->by_id.previous;
    while (previous[run] != NO_PREDECESSOR &&
           (run == search->job || search->workload->jobs[run].submit > search->eligible))
        run = previous[run];
    return run;
}

static int add_named(const Search *search, Span id, Dependency dependency, Error *error)
{
    Holds *holds = &search->workload->holds;
    const JobChains *arrays = &search->index->by_array;
    uint32_t run = last_named(&search->index->by_id, id);
    if (run != NO_PREDECESSOR) {
        dependency.job = choose_run(search, run);
        return holds_add_dependency(holds, search->job, dependency, error);
    }
    dependency.job = last_named(arrays, id);
    search->workload->left_out.dependencies += dependency.job == NO_PREDECESSOR;
    size_t most = holds->jobs[search->job].needs_any ? 1 : MOST_TASKS_AWAITED;
    for (; dependency.job != NO_PREDECESSOR && most--;
         dependency.job = arrays->previous[dependency.job])
        if (holds_add_dependency(holds, search->job, dependency, error) < 0)
            return -1;
    return 0;
}

static Span take_word(Span *text, const char *separators)
{
    while (text->size && strchr(separators, *text->at))
        *text = span_after(*text, 1);
    Span word = {text->at, 0};
    while (word.size < text->size && !strchr(separators, word.at[word.size]))
        word.size++;
    *text = span_after(*text, word.size);
    return word;
}

/* An id may itself hold any of the signs, so it is looked for at each step. */
static int add_item(const Search *search, Span item, Error *error)
{
    Dependency dependency = {0};
    if (!is_id(search, item) && span_take(&item, "start:"))
        dependency.kind = AFTER_START;
    const char *sign = is_id(search, item) ? NULL : memrchr(item.at, '@', item.size);
    if (sign) {
        Span lag = span_after(item, (size_t)(sign + 1 - item.at));
        if (duration_parse(lag, &dependency.lag) != NUMBER_OK || dependency.lag < 0)
            return FAIL(error, "after has '%s'; expected an id, and after an @ a time, as in 17@30",
                        span_excerpt(item).text);
        item.size -= lag.size + 1;
    }
    if (is_id(search, item))
        return add_named(search, item, dependency, error);
    for (Span id; (id = take_word(&item, "+:")).size;)
        if (add_named(search, id, dependency, error) < 0)
            return -1;
    return 0;
}

int after_resolve(JobIndex *index, Workload *workload, size_t job, Span text, Time eligible,
                  Error *error)
{
    Search search = {index, workload, job, eligible};
    if (!index->by_id.last && (!fill_chains(&index->by_id, workload, false) ||
                               !fill_chains(&index->by_array, workload, true)))
        return FAIL_MEMORY(error);
    if (is_id(&search, text))
        return add_item(&search, text, error);
    workload->holds.jobs[job].needs_any = memchr(text.at, '?', text.size);
    for (Span item; (item = take_word(&text, " \t,;?")).size;)
        if (add_item(&search, item, error) < 0)
            return -1;
    return 0;
}

void after_add_text(Text *out, const Workload *workload, size_t job)
{
    JobHold hold = workload_hold(workload, job);
    for (size_t i = 0; i < hold.dependency_count; i++) {
        const Dependency *dependency = &workload->holds.dependencies[hold.first_dependency + i];
        IdBuffer buffer;
        if (i)
            text_add_char(out, hold.needs_any ? '?' : ' ');
        text_add(out, dependency->kind == AFTER_START ? "start:" : "");
        text_add(out, workload_id_text(workload, workload->jobs[dependency->job].id, &buffer));
        if (dependency->lag) {
            text_add_char(out, '@');
            text_add_time(out, dependency->lag);
        }
    }
}
