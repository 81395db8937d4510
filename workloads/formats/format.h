/* What a workload format is. To add one, write a file like swf.c and list it in read.c. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_FORMAT_H
#define FRAGSIM_WORKLOADS_FORMATS_FORMAT_H

#include "base/io/input.h"
#include "base/number.h"
#include "base/options/option.h"
#include "base/time/zone.h"
#include "profiles/app_map.h"
#include "workloads/eligibility/notes.h"
#include "workloads/workload.h"

/* Which of a log's holds apply. SWF's are guesses of the log's editors, so they must be asked for.
 */
typedef enum { ELIGIBLE_RECORDED, ELIGIBLE_IGNORE, ELIGIBLE_ALL } EligibleRule;

typedef struct Record Record;

/* Sees each job that --partition leaves, usable or not. Its failure makes the line a bad one, and
 * its error leaves file and line to the caller. */
typedef struct {
    int (*see)(void *context, const Record *record, Error *error);
    void *context;
} RecordWatcher;

typedef struct {
    int64_t format; /* 0 to recognise it from the content */
    bool skip_bad_lines;
    const char *columns, *delimiter, *timezone;
    StringList column_map;
    int64_t threads_per_core;
    const char *from, *to;
    StringList partitions;
    int64_t head; /* 0 for all */
    bool drop_duplicates;
    const char *app_map;
    int64_t eligible;
    RecordWatcher watcher; /* or none */
    const char *text;      /* if not NULL, the content of the one path, which then is only a name */
} ReadSettings;

/* One file on its way into a workload. */
typedef struct {
    Input *input;
    const char *path;
    Workload *workload;
    const ReadSettings *settings;
    const Zone *zone; /* for wall-clock times; NULL for UTC */
    AppMap *app_map;  /* or NULL */
    size_t job_limit;
    bool vectors;    /* the vector paths may run */
    bool needs_tags; /* other than the user's; if not, a reader need not find them */
    JobNotes *notes; /* or NULL, and then no job is held */
    bool shows_tags; /* of this file, for the workload's `shows_site_tags` */
} Reading;

/* If not, a reader need not find a job's hold. */
static inline bool reading_wants_holds(const Reading *reading)
{
    return reading->notes && reading->settings->eligible != ELIGIBLE_IGNORE;
}

/* For a file that has eligible times: what a job waited for shows in its user's recorded ends. */
static inline void reading_expect_delays(const Reading *reading)
{
    reading->workload->keeps_users = reading->workload->keeps_waits = true;
}

typedef struct {
    const char *name;
    /* From the file's first block of text, which starts with a line that is not blank. */
    bool (*recognises)(Span start);
    /* Adds every job, usable or not, by reading_add. */
    int (*read)(const Reading *reading, Error *error);
} Format;

extern const Format format_swf, format_job_table, format_sacct, format_pbs, format_json;

/* One job as a file has it. Start from RECORD_EMPTY; what the file does not say stays so. The texts
 * need last only for the call of reading_add. */
struct Record {
    Span id;
    Span raw_id;                    /* Slurm's JobIDRaw */
    Time submit, runtime, estimate; /* the last two are 0 if unknown */
    Time wait;
    int32_t cores;
    /* Then `cores` may be threads, which --threads-per-core divides, and names are Unix's, in which
     * letter case counts. */
    bool is_from_batch_system;
    bool has_unix_names;    /* though it comes from elsewhere */
    bool takes_whole_nodes; /* the file has no core counts, so they follow from `sizes.nodes` */
    FragmentMark fragment;
    TimeoutMark timeout;
    Span app;
    Span tags[JOB_TAG_COUNT];
    JobSizes sizes;
    Ranks asked; /* each is 0 if the file does not say */
    RecordHold hold;
    Span state, admin_comment; /* Slurm's; only a watcher sees them */
};

#define RECORD_EMPTY ((Record){.id = {"", 0}, .wait = TIME_NONE})

/* Adds the job unless a filter leaves it out. Errors give the input's line. */
int reading_add(const Reading *reading, const Record *record, Error *error);

/* The start, or TIME_NONE for the epoch, which some systems record for a job that never started. A
 * run time that counts from there is cleared. */
Time record_start(Record *record, Time start);

/* Once its other times are set. `eligible` may be TIME_NONE. */
void record_set_eligible(Record *record, Time eligible);

/* For a line whose error is set: counts it and gives 0 if such lines are to be skipped, else -1. */
int reading_bad_line(const Reading *reading, Error *error);

/* The field readers' errors name the field, and leave file and line to the caller. */
typedef struct {
    NumberStatus (*parse)(Span text, Time *time);
    const char *expected;
} TimeSyntax;

int read_time_field(Span text, const char *name, const TimeSyntax *syntax, Time *time,
                    Error *error);
/* A fraction of a core counts as a whole one; none or less gives 0. */
int read_cores_field(Span text, const char *name, int32_t *cores, Error *error);
/* Seconds since 1970 or a date, which is in the reading's zone unless it names an offset.
 * `earliest` is as in zone_instant. */
int read_instant_field(const Reading *reading, Span text, const char *name, Time earliest,
                       Time *time, Error *error);

#endif
