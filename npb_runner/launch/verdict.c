#include "npb_runner/launch/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/time/duration.h"
#include "npb_runner/launch/complaint.h"
#include "npb_runner/records/npb_output.h"

/* Each judge gives RUN_OK, or the reason in `why`. */
typedef struct {
    const Plan *plan;
    const Ending *ending;
    const RankRecords *ranks;
    cJSON *run;
    Error why;
    bool whole; /* memory has not run out */
} Trial;

#define REJECT(trial, status, ...) (error_write(&(trial)->why, __VA_ARGS__), (RunStatus)(status))

#define OTHER_MPI "was it built with another MPI than the launcher's? See --mpirun"

static RunStatus reject_exit(Trial *trial)
{
    Complaint said = complaint_find(text_span(&trial->ending->output));
    error_write(&trial->why, "it ended with status %d", trial->ending->code);
    if (said.line.size)
        error_append(&trial->why, "%s: %.*s", said.is_cause ? "" : " after printing",
                     (int)said.line.size, said.line.at);
    return RUN_FAILED;
}

static RunStatus judge_ending(Trial *trial)
{
    const Ending *ending = trial->ending;
    if (ending->timed_out)
        return REJECT(trial, RUN_TIMED_OUT, "it was ended at the --timeout of %g s",
                      (double)trial->plan->settings->timeout / SECOND);
    if (ending->code)
        return reject_exit(trial);
    if (!rank_records_are_whole(trial->ranks))
        return REJECT(trial, RUN_FAILED,
                      "a rank left no record; every node must see the --out folder");
    if (rank_records_ran_apart(trial->ranks))
        return REJECT(trial, RUN_FAILED, "each rank ran as a program of its own; " OTHER_MPI);
    return rank_records_check_places(trial->ranks, &trial->why) < 0 ? RUN_MISPLACED : RUN_OK;
}

static RunStatus judge_summary(Trial *trial, const NpbSummary *summary)
{
    RunKey key = run_key(trial->run);
    trial->whole &= npb_summary_describe(summary, trial->run);
    RunStatus status = npb_summary_judge(summary, &trial->why);
    if (status != RUN_OK ||
        (strcmp(summary->benchmark->name, key.app) == 0 &&
         strcmp(summary->class.text, key.class) == 0 && summary->ranks == key.ranks))
        return status;
    return REJECT(trial, RUN_UNVERIFIED, "it ran %s class %s on %.0f rank%s; " OTHER_MPI,
                  summary->benchmark->name, summary->class.text, summary->ranks,
                  plural((int64_t)summary->ranks));
}

static RunStatus judge_benchmark(Trial *trial)
{
    NpbSummaries summaries = {0};
    trial->whole &=
        npb_summaries_find(&summaries, text_span(&trial->ending->output), &trial->why) == 0;
    RunStatus status = summaries.count
                           ? judge_summary(trial, summaries.items)
                           : REJECT(trial, RUN_FAILED, "it printed no benchmark summary");
    free(summaries.items);
    return status;
}

/* The last match counts: programs print their total at the end. */
static RunStatus judge_pattern(Trial *trial)
{
    const Text *output = &trial->ending->output;
    regmatch_t groups[2] = {{0, (regoff_t)MIN(output->size, INT32_MAX)}};
    regoff_t end = groups[0].rm_eo;
    Span found = {0};
    Time time;
    while (groups[0].rm_so < end &&
           regexec(&trial->plan->time_pattern, output->data, 2, groups, REG_STARTEND) == 0) {
        if (groups[1].rm_so >= 0)
            found =
                (Span){output->data + groups[1].rm_so, (size_t)(groups[1].rm_eo - groups[1].rm_so)};
        groups[0] = (regmatch_t){MAX(groups[0].rm_eo, groups[0].rm_so + 1), end};
    }
    if (!found.at)
        return REJECT(trial, RUN_FAILED, "--time-pattern matches nothing in its output");
    if (duration_parse(span_trim(found), &time) != NUMBER_OK || time < 0)
        return REJECT(trial, RUN_FAILED, "--time-pattern found '%s'; expected seconds",
                      span_excerpt(found).text);
    trial->whole &= json_put_real(trial->run, "seconds", (double)time / SECOND);
    return time ? RUN_OK
                : REJECT(trial, RUN_TOO_SHORT, "it printed a time of 0, too short to calibrate");
}

static bool add_ceiling(cJSON *ceilings, Span line)
{
    Excerpt name = span_excerpt(span_take_until(&line, ' '));
    double rate;
    double capacity;
    if (number_parse_real(span_take_until(&line, ' '), &rate) != NUMBER_OK ||
        number_parse_real(line, &capacity) != NUMBER_OK)
        return true;
    cJSON *ceiling = cJSON_AddObjectToObject(ceilings, name.text);
    return json_put_real(ceiling, "rate", rate) && json_put_real(ceiling, "capacity", capacity);
}

static RunStatus judge_ceilings(Trial *trial)
{
    cJSON *ceilings = cJSON_AddObjectToObject(trial->run, "ceilings");
    for (Span rest = text_span(&trial->ending->output); rest.size;) {
        Span line = span_trim(span_take_until(&rest, '\n'));
        if (span_take(&line, "ceiling "))
            trial->whole &= add_ceiling(ceilings, line);
    }
    return cJSON_HasObjectItem(ceilings, "memory") && cJSON_HasObjectItem(ceilings, "vector")
               ? RUN_OK
               : REJECT(trial, RUN_FAILED, "it printed no ceilings");
}

static RunStatus judge_output(Trial *trial)
{
    if (strcmp(json_text(trial->run, "kind"), KIND_CEILINGS) == 0)
        return judge_ceilings(trial);
    if (strcmp(json_text(trial->run, "source"), SOURCE_COMMAND) != 0)
        return judge_benchmark(trial);
    if (trial->plan->has_pattern)
        return judge_pattern(trial);
    trial->whole &= json_put_real(trial->run, "seconds",
                                  round(rank_records_seconds(trial->ranks) * SECOND) / SECOND);
    return RUN_OK;
}

static bool put_null_if_missing(cJSON *run, const char *key)
{
    return cJSON_HasObjectItem(run, key) || cJSON_AddNullToObject(run, key);
}

int judge_launch(const Plan *plan, const Ending *ending, const RankRecords *ranks, cJSON *run,
                 Error *error)
{
    Trial trial = {plan, ending, ranks, run, .whole = true};
    RunStatus status = judge_output(&trial);
    /* A kernel that does not verify may also exit with 1; its own words say more. */
    if (status != RUN_UNVERIFIED || ending->timed_out) {
        RunStatus ended = judge_ending(&trial);
        status = ended == RUN_OK ? status : ended;
    }
    if (status != RUN_OK)
        cJSON_DeleteItemFromObject(run, "seconds");
    return trial.whole && put_null_if_missing(run, "seconds") &&
                   put_null_if_missing(run, "verified") &&
                   json_put_real(run, "wall_seconds", round(ending->seconds * SECOND) / SECOND) &&
                   json_put_real(run, "exit_status",
                                 ending->timed_out ? (double)NAN : ending->code) &&
                   run_conclude(run, status, status == RUN_OK ? NULL : trial.why.text)
               ? 0
               : FAIL_MEMORY(error);
}
