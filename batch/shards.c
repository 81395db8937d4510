#include "batch/shards.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/io/output.h"
#include "base/os/path.h"
#include "batch/slurm_jobs.h"

typedef struct {
    char text[32];
} WorkTag;

/* After the folder's checksum comes the number of parts; the merge has 0. */
static WorkTag tag_of(const char *folder, int64_t count)
{
    WorkTag tag;
    snprintf(tag.text, sizeof tag.text, "%08lx%lld",
             crc32(0, (const Bytef *)folder, (uInt)strlen(folder)), (long long)count);
    return tag;
}

int shards_look(const char *folder, ShardQueue *queue, Error *error)
{
    WorkTag tag = tag_of(folder, 0);
    BatchJobs *jobs = &queue->parts;
    size_t kept = 0;
    jobs->count = 0;
    queue->count = queue->merge = 0;
    if (batch_slurm.list_own(true, jobs, error) < 0)
        return -1;
    for (size_t i = 0; i < jobs->count; i++) {
        const BatchJob *job = &jobs->items[i];
        if (job->state > BATCH_RUNNING || strncmp(job->tag, tag.text, BATCH_TAG_LENGTH) != 0)
            continue;
        int64_t count = batch_count_of(span_of(job->tag + BATCH_TAG_LENGTH), 0);
        if (count) {
            queue->count = count;
            jobs->items[kept++] = *job;
        } else {
            queue->merge = job->id.number;
        }
    }
    jobs->count = kept;
    return 0;
}

static bool shards_are_queued(const ShardQueue *queue, int64_t index)
{
    for (size_t i = 0; i < queue->parts.count; i++)
        if (queue->parts.items[i].id.index == index)
            return true;
    return false;
}

static void add_script(Text *script, const ShardPlan *plan, bool merges)
{
    WorkTag tag = tag_of(plan->folder, merges ? 0 : plan->count);
    Text name = {0};
    text_format(&name, "%s-%s", span_excerpt(span_of(plan->name)).text, merges ? "merge" : "shard");
    text_add(script, "#!/bin/sh\n");
    batch_slurm.add_directives(script, &(BatchRequest){text_string(&name), tag.text, "/dev/null",
                                                       plan->partition, plan->account, .nodes = 1,
                                                       .ranks = 1, .threads = plan->threads,
                                                       .limit = plan->limit});
    text_add(script, "exec ");
    words_add_quoted(script, merges ? &plan->merge_command : &plan->part_command);
    if (!merges)
        text_format(script, " \"$((SLURM_ARRAY_TASK_ID + 1))/%lld\"", (long long)plan->count);
    text_add_char(script, '\n');
    text_free(&name);
}

/* The log is an argument, where a path needs no quotes; only a % has a meaning in it. */
static int submit(const ShardPlan *plan, bool merges, const Text *option, int64_t *number,
                  Error *error)
{
    const char *kind = merges ? "merge" : "shards";
    Path path;
    Text script = {0};
    Text log = {0};
    Words options = {0};
    add_script(&script, plan, merges);
    for (const char *at = plan->folder; *at; at++)
        text_add_span(&log, *at == '%' ? span_of("%%") : (Span){at, 1});
    words_format(&options, "--output=%s/%s.log", text_string(&log), kind);
    if (option->size)
        words_add(&options, text_string(option));
    options.failed |= log.failed || option->failed;
    bool done = words_check(&options, error) == 0 &&
                path_format(&path, error, "%s/%s.sh", plan->folder, kind) == 0 &&
                output_write_file(path.text, &script, error) == 0 &&
                batch_submit(&batch_slurm, &options, path.text, number, error) == 0;
    words_free(&options);
    text_free(&log);
    text_free(&script);
    return done ? 0 : -1;
}

static int submit_parts(const ShardPlan *plan, const bool *unfinished, const ShardQueue *queue,
                        ShardSubmission *done, Error *error)
{
    Text array = {0};
    for (int64_t i = 0; i < plan->count; i++)
        if (unfinished[i] && !shards_are_queued(queue, i))
            text_format(&array, "%s%lld", done->parts++ ? "," : "--array=", (long long)i);
    int status = done->parts ? submit(plan, false, &array, &done->array, error) : 0;
    text_free(&array);
    return status;
}

/* It runs however the parts end, so that it never waits for ever, and says which are missing. */
static int submit_merge(const ShardPlan *plan, const ShardQueue *queue, ShardSubmission *done,
                        Error *error)
{
    Text after = {0};
    for (size_t i = 0; i <= queue->parts.count; i++) {
        int64_t number = i < queue->parts.count ? queue->parts.items[i].id.number : done->array;
        if (number && (!i || number != queue->parts.items[i - 1].id.number))
            text_format(&after, "%s:%lld", after.size ? "" : "--dependency=afterany",
                        (long long)number);
    }
    int status = submit(plan, true, &after, &done->merge, error);
    text_free(&after);
    return status;
}

int shards_submit(const ShardPlan *plan, const bool *unfinished, const ShardQueue *queue,
                  ShardSubmission *done, Error *error)
{
    Words early = {0};
    *done = (ShardSubmission){.merge = queue->merge};
    if (submit_parts(plan, unfinished, queue, done, error) < 0)
        return -1;
    if (queue->merge && !done->parts)
        return 0;
    if (queue->merge)
        words_format(&early, "%lld", (long long)queue->merge);
    int status = batch_cancel(&batch_slurm, &early, error);
    words_free(&early);
    return status < 0 ? -1 : submit_merge(plan, queue, done, error);
}
