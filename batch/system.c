#include "batch/system.h"

#include <stdio.h>
#include <string.h>

#include "base/io/input.h"
#include "base/memory.h"
#include "base/number.h"
#include "batch/command.h"

enum { IDS_A_CALL = 500, SCRIPT_LIMIT = 64 << 20 };

int64_t batch_count_of(Span text, int64_t otherwise)
{
    int64_t count;
    size_t digits = 0;
    while (digits < text.size && is_digit(text.at[digits]))
        digits++;
    return number_parse_integer((Span){text.at, digits}, &count) == NUMBER_OK ? count : otherwise;
}

int64_t batch_quota_nodes(const BatchQuota *quota, int64_t cpus, Time limit)
{
    int64_t minutes = (limit + BATCH_MINUTE - 1) / BATCH_MINUTE;
    int64_t nodes = MIN(quota->nodes, quota->cpus / cpus);
    return minutes ? MIN(nodes, MIN(quota->node_minutes, quota->cpu_minutes / cpus) / minutes)
                   : nodes;
}

int batch_submit(const BatchSystem *system, const Words *options, const char *script,
                 int64_t *number, Error *error)
{
    Exchange exchange = {.is_shielded = true};
    Words command = {0};
    Text text = {0};
    if (system->repeat_directives && input_read_file(script, &text, SCRIPT_LIMIT, error) < 0) {
        text_free(&text);
        return -1;
    }
    words_add_all(&command, system->submitter);
    if (system->repeat_directives)
        system->repeat_directives(&command, text_span(&text));
    text_free(&text);
    words_add_all(&command, options ? words_list(options) : NULL);
    words_add(&command, script);
    int status = batch_run_words(&exchange, &command, error);
    /* A site's filter may print lines of its own first. */
    *number = 0;
    for (Span rest = text_span(&exchange.output); rest.size;)
        *number = batch_count_of(span_take_until(&rest, '\n'), *number);
    if (status == 0 && !*number)
        status = FAIL(error, "%s printed '%s'; expected a job id", system->submitter[0],
                      span_excerpt(text_span(&exchange.output)).text);
    exchange_free(&exchange);
    return status;
}

int batch_cancel(const BatchSystem *system, const Words *ids, Error *error)
{
    int status = words_check(ids, error);
    for (size_t first = 0; first < ids->count; first += IDS_A_CALL) {
        Exchange exchange = {0};
        Words command = {0};
        words_add(&command, system->canceller);
        for (size_t i = first; i < MIN(first + IDS_A_CALL, ids->count); i++)
            words_add(&command, ids->items[i]);
        if (batch_run_words(&exchange, &command, error) < 0)
            status = -1;
        exchange_free(&exchange);
    }
    return status;
}

BatchIdText batch_id_text(const BatchSystem *system, BatchId id)
{
    BatchIdText out;
    if (id.index == BATCH_NO_INDEX)
        snprintf(out.text, sizeof out.text, "%lld", (long long)id.number);
    else
        snprintf(out.text, sizeof out.text, "%lld%s%lld%s", (long long)id.number,
                 system->index_marks[0], (long long)id.index, system->index_marks[1]);
    return out;
}

bool batch_id_parse(Span text, BatchId *id)
{
    *id = (BatchId){batch_count_of(text, 0), BATCH_NO_INDEX};
    while (text.size && is_digit(*text.at))
        text = span_after(text, 1);
    bool is_task = span_take(&text, "_") || span_take(&text, "[");
    if (is_task)
        id->index = batch_count_of(text, BATCH_NO_INDEX);
    return id->number && (!is_task || id->index != BATCH_NO_INDEX);
}

BatchJob *batch_jobs_add(BatchJobs *jobs, BatchId id)
{
    if (!ARRAY_RESERVE(jobs->items, jobs->capacity, jobs->count + 1))
        return NULL;
    jobs->items[jobs->count] = (BatchJob){id, .nodes = 1, .limit = TIME_NEVER};
    return &jobs->items[jobs->count++];
}

void batch_copy_text(char *to, size_t capacity, Span text)
{
    snprintf(to, capacity, "%.*s", (int)MIN(text.size, capacity), text.at);
}
