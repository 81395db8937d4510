/* What a log says of when its jobs may start. It names other jobs by their ids, so it is noted as
 * the log is read, and becomes the workload's holds once the jobs are in their final order. */
#ifndef FRAGSIM_WORKLOADS_ELIGIBILITY_NOTES_H
#define FRAGSIM_WORKLOADS_ELIGIBILITY_NOTES_H

#include "workloads/workload.h"

/* As a reader has it; all zero for a job that is eligible at once. */
typedef struct {
    Time delay;        /* from its submit time to its eligible time */
    Span after;        /* as in the job table's column */
    bool is_singleton; /* it comes after its user's last such job of the same name */
    Span array;        /* what the tasks of its array share; by default its id up to a _ */
    int32_t throttle;
} RecordHold;

typedef struct {
    const char *file;
    size_t line;
    Time delay;
    size_t after_at, after_size; /* in `texts` */
    uint32_t series, array;      /* in `series` and `arrays`, or NAME_NONE */
    int32_t throttle;
    bool has_unknown_partition; /* an error, unless a filter leaves the job out */
} JobNote;

/* Start from {0}. */
typedef struct {
    JobNote *notes;
    size_t count, capacity;
    Text texts, key;
    Names series, arrays;
} JobNotes;

void job_notes_free(JobNotes *notes);

/* Adds a note, whose number is then `notes->count`. The caller fills in its place in the log. */
JobNote *job_notes_add(JobNotes *notes, const RecordHold *hold, Span id, Span user, Span name);

/* NULL if it has none. */
static inline JobNote *job_note(const JobNotes *notes, const Workload *workload, size_t job)
{
    uint32_t number = workload_detail(workload, job).note;
    return number ? &notes->notes[number - 1] : NULL;
}

#endif
