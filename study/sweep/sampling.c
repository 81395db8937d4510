#include "study/sweep/sampling.h"

#include "study/replay/replay.h"
#include "workloads/models/resample.h"

static const char *window_method_name(size_t index)
{
    return (const char *const[]){"warm", "cold", NULL}[index];
}

static const char *resample_name(size_t index)
{
    return (const char *const[]){"none", "users", NULL}[index];
}

const Option study_options[] = {
    {"repeats", OPTION_INTEGER, offsetof(StudySettings, repeats), "N",
     "runs in each cell, each with its own seed", .preset = "1", .least = 1, .most = RUN_LIMIT},
    {"metric", OPTION_CHOICE, offsetof(StudySettings, metric), "NAME",
     "what is compared (default: makespan for a batch, else turnaround)", .choices = metric_name},
    {"window", OPTION_DURATION, offsetof(StudySettings, window), "TIME",
     "compare a log's periods of this length", .least = 1},
    {"window-method", OPTION_CHOICE, offsetof(StudySettings, window_method), "NAME",
     "whether a window starts from the whole replay's queue, or empty", .preset = "warm",
     .choices = window_method_name},
    {"resample", OPTION_CHOICE, offsetof(StudySettings, resample), "NAME",
     "draw each repeat's log from the weeks of its users", .preset = "none",
     .choices = resample_name},
    {0},
};

const char *sampling_name(Sampling sampling)
{
    return (const char *const[]){"repeats", "resampled", "warm", "cold"}[sampling];
}

/* Only a window that runs alone has a makespan to compare. */
Sampling sampling_of(const StudySettings *settings)
{
    if (!settings->window)
        return settings->resample == RESAMPLE_USERS ? SAMPLING_RESAMPLED : SAMPLING_REPEATS;
    return settings->window_method == WINDOWS_COLD || settings->metric == METRIC_MAKESPAN
               ? SAMPLING_COLD
               : SAMPLING_WARM;
}

/* 0 if the study does not give it. */
static size_t line_of(const Study *study, const char *key)
{
    const Node *node = node_member(yaml_tree_root(study->tree), key);
    return node ? node->line : 0;
}

static int check_windows(const Study *study, bool is_batch, Error *error)
{
    const StudySettings *settings = &study->settings;
    size_t method = line_of(study, "window_method");
    if (settings->window && (study->generator.model || is_batch))
        return FAIL_AT(error, study->path, line_of(study, "window"),
                       "a window cuts a log whose jobs arrive over time; use 'repeats' here");
    if (method && !settings->window)
        return FAIL_AT(error, study->path, method,
                       "'window_method' has a meaning only with 'window'");
    if (method && settings->window_method == WINDOWS_WARM && settings->metric == METRIC_MAKESPAN)
        return FAIL_AT(error, study->path, method,
                       "only cold windows have a makespan to compare; choose another metric");
    return 0;
}

int sampling_check(const Study *study, bool is_batch, Error *error)
{
    size_t line = line_of(study, "resample");
    if (check_windows(study, is_batch, error) < 0)
        return -1;
    if (study->settings.resample == RESAMPLE_NONE)
        return 0;
    if (study->generator.model)
        return FAIL_AT(error, study->path, line, "'resample' has a meaning only with 'trace:'");
    if (study->settings.window)
        return FAIL_AT(error, study->path, line,
                       "the resampled logs are compared whole; leave out 'window'");
    return resample_check(&study->sources.workload, error) < 0 ? FAIL_HERE(error, study->path, line)
                                                               : 0;
}
