#include "workloads/formats/batsim/batsim.h"

#include <stdlib.h>

#include "base/memory.h"
#include "workloads/formats/json/fields.h"

void batsim_free(Batsim *batsim)
{
    batsim_profiles_free(&batsim->profiles);
    free(batsim->uses);
}

static int read_fragment(const cJSON *value, FragmentMark *mark, Error *error)
{
    Span text = json_span(value);
    if (span_is(text, "1") || span_is(text, "true"))
        *mark = FRAGMENT_YES;
    else if (span_is(text, "0") || span_is(text, "false"))
        *mark = FRAGMENT_NO;
    else if (value)
        return fail_field(text, "fragment", "0 or 1", error);
    return 0;
}

int batsim_parse_job(const cJSON *record, Record *job, Span *profile, Error *error)
{
    static const char *const needed[] = {"id", "subtime", "res", "profile"};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!json_member(record, needed[i]))
            return FAIL(error, "the job has no \"%s\"; Batsim's have id, subtime, res and profile",
                        needed[i]);
    job->id = json_word(record, json_member(record, "original_id") ? "original_id" : "id");
    job->tags[TAG_USER] = json_word(record, "user");
    job->tags[TAG_NAME] = *profile = json_span(json_member(record, "profile"));
    if (cJSON_IsString(json_member(record, "app")))
        job->app = json_word(record, "app");
    if (json_seconds(json_member(record, "subtime"), "subtime", &job->submit, error) < 0 ||
        json_seconds(json_member(record, "walltime"), "walltime", &job->estimate, error) < 0 ||
        read_cores_field(json_span(json_member(record, "res")), "res", &job->cores, error) < 0)
        return -1;
    return read_fragment(json_member(record, "fragment"), &job->fragment, error);
}

int batsim_add_job(Batsim *batsim, const Record *job, Span profile, Error *error)
{
    const Reading *reading = batsim->reading;
    Workload *workload = reading->workload;
    size_t before = workload->count;
    workload->names_apps |= job->app.at != NULL;
    workload->marks_fragments |= job->fragment != FRAGMENT_BY_SHARE;
    if (reading_add(reading, job, error) < 0)
        return -1;
    if (workload->count == before)
        return 0;
    uint32_t number = batsim_profiles_number(&batsim->profiles, profile, reading->input->line);
    if (number == NAME_NONE || !ARRAY_RESERVE(batsim->uses, batsim->capacity, batsim->count + 1))
        return FAIL_MEMORY(error);
    batsim->uses[batsim->count++] = number;
    return 0;
}

static int report_untimed(const Reading *reading, size_t untimed, size_t count, Error *error)
{
    static const char reason[] =
        "give amounts of work, whose time depends on Batsim's platform; only delay profiles and "
        "sequences of them hold run times";
    Text *warnings = &reading->workload->warnings;
    if (untimed == count)
        return FAIL_AT(error, reading->input->name, reading->input->line,
                       "the file holds no run times: its jobs' profiles %s", reason);
    text_format(warnings, "%s: %zu job%s skipped for having no run time: the profiles %s\n",
                reading->input->name, untimed, untimed == 1 ? " is" : "s are", reason);
    return text_check(warnings, error);
}

int batsim_finish(Batsim *batsim, Error *error)
{
    const Reading *reading = batsim->reading;
    Workload *workload = reading->workload;
    size_t first = workload->count - batsim->count;
    size_t kept = first;
    size_t untimed = 0;
    for (size_t i = 0; i < batsim->count; i++) {
        Time time;
        if (batsim_profiles_time(&batsim->profiles, batsim->uses[i], reading->input->name, &time,
                                 error) < 0) {
            if (reading_bad_line(reading, error) < 0)
                return -1;
            continue;
        }
        untimed += time == TIME_NONE;
        workload->jobs[first + i].runtime = MAX(time, 0);
        workload_move(workload, kept++, first + i);
    }
    workload->count = kept;
    return untimed ? report_untimed(reading, untimed, kept - first, error) : 0;
}
