#include "workloads/formats/swf/write.h"

#include <stdlib.h>

#include "base/number.h"

/* SWF has only numbers. A tag whose values are not all numbers is numbered from 1 as they appear.
 */
typedef struct {
    uint32_t *numbers; /* by name; NULL if the names are numbers */
    uint32_t count;
} Numbering;

static const Tag written[] = {TAG_USER, TAG_ACCOUNT, TAG_EXECUTABLE, TAG_QOS, TAG_PARTITION};

static bool is_numbered(const Workload *workload, Tag tag)
{
    int64_t value;
    for (size_t i = 0; i < workload->count; i++) {
        Span name = span_of(workload_tag(workload, i, tag));
        if (name.size && (number_parse_integer(name, &value) != NUMBER_OK || value < 0))
            return false;
    }
    return true;
}

static void add_tag(Text *out, const Workload *workload, size_t job, Tag tag, Numbering *numbering)
{
    const char *name = workload_tag(workload, job, tag);
    text_add_char(out, ' ');
    if (!*name || !numbering->numbers) {
        text_add(out, *name ? name : "-1");
        return;
    }
    uint32_t *number = &numbering->numbers[workload_extra(workload, job)->tags[tag]];
    text_add_integer(out, *number = *number ? *number : ++numbering->count);
}

static void add_time(Text *out, Time time)
{
    text_add_char(out, ' ');
    text_add_time(out, time == TIME_NONE ? -SECOND : time);
}

static void add_job(Text *out, const Workload *workload, size_t i, bool keeps_ids,
                    Numbering *numberings)
{
    const Job *job = &workload->jobs[i];
    text_add_integer(out, keeps_ids ? (int64_t)job->id : (int64_t)i + 1);
    add_time(out, job->submit);
    add_time(out, workload_detail(workload, i).wait);
    add_time(out, job->runtime);
    text_format(out, " %d -1 -1 %d", job->cores, job->cores);
    add_time(out, job->estimate);
    text_add(out, " -1 -1");
    for (size_t tag = 0; tag < COUNT_OF(written); tag++)
        add_tag(out, workload, i, written[tag], &numberings[tag]);
    text_add(out, " -1 -1\n");
}

/* Gives whether the ids can stay. */
static bool survey(const Workload *workload, Text *losses)
{
    bool has_fractions = false;
    bool keeps_ids = true;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->count; job++) {
        has_fractions |= job->submit % SECOND || job->runtime % SECOND || job->estimate % SECOND;
        keeps_ids &= !(job->id & JOB_ID_TEXT);
    }
    if (!keeps_ids)
        text_add(losses, "SWF has only numbers for ids, so the jobs are numbered from 1\n");
    if (has_fractions)
        text_add(losses, "some times have fractions of a second; they are kept, but other readers "
                         "of SWF may expect whole ones\n");
    if (workload->names_apps || workload->marks_fragments)
        text_add(losses, "SWF holds neither apps nor fragment marks; a .csv or .json file would\n");
    return keeps_ids;
}

int swf_write(const Workload *workload, int64_t processors, Output *output, Text *losses,
              Error *error)
{
    Numbering numberings[COUNT_OF(written)] = {{0}};
    Text *out = output_text(output);
    bool keeps_ids = survey(workload, losses);
    int status = 0;
    for (size_t tag = 0; tag < COUNT_OF(written); tag++)
        if (!is_numbered(workload, written[tag]) &&
            !(numberings[tag].numbers = calloc(workload->tags.count, sizeof(uint32_t))))
            status = FAIL_MEMORY(error);
    text_format(out,
                "; Version: 2.2\n; Conversion: fragsim\n; MaxJobs: %zu\n; MaxRecords: %zu\n; "
                "MaxProcs: %lld\n",
                workload->count, workload->count, (long long)processors);
    for (size_t i = 0; status == 0 && i < workload->count; i++) {
        add_job(out, workload, i, keeps_ids, numberings);
        status = output_drain(output, error);
    }
    for (size_t tag = 0; tag < COUNT_OF(written); tag++)
        free(numberings[tag].numbers);
    return status;
}
