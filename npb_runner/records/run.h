/* One launch or imported run: a line of runs.jsonl. docs/calibration.md lists the keys. */
#ifndef FRAGSIM_NPB_RUNNER_RECORDS_RUN_H
#define FRAGSIM_NPB_RUNNER_RECORDS_RUN_H

#include "base/io/json.h"

#define RUNS_FILE "runs.jsonl"
#define LOGS_FOLDER "logs"
#define SAMPLES_FOLDER "samples"

#define KIND_TIMED "timed"
#define KIND_SHARED "shared" /* beside a partner */
#define KIND_WARM_UP "warm-up"
#define KIND_CEILINGS "ceilings"

#define SOURCE_BUILT_IN "built-in"
#define SOURCE_NPB "npb"
#define SOURCE_COMMAND "command"

typedef enum {
    RUN_OK,
    RUN_FAILED,
    RUN_UNVERIFIED,
    RUN_TIMED_OUT,
    RUN_MISPLACED,
    RUN_TOO_SHORT,
    RUN_UNPAIRED /* nothing went wrong, but its partner was not there throughout */
} RunStatus;

/* What was run, and where. The texts are never NULL. */
typedef struct {
    const char *app, *class, *source, *launcher, *placement;
    int32_t ranks, cores_per_node, nodes;
    int32_t threads; /* of each rank; a record names them only if they are several */
} RunKey;

/* A record that names the run, for the rest to be added to; NULL when memory ran out. */
cJSON *run_create(size_t number, const char *kind, const RunKey *key, int64_t repeat);
/* The reason is NULL for RUN_OK. It replaces an earlier conclusion. */
bool run_conclude(cJSON *run, RunStatus status, const char *reason);

/* It borrows from the record. */
RunKey run_key(const cJSON *run);
/* Names the program on the other halves. False when memory ran out. */
bool run_name_partner(cJSON *run, const RunKey *partner);
/* Its app, class and ranks; the texts are empty if it had none. */
RunKey run_partner(const cJSON *run);
/* Orders by app, class and ranks. */
int run_program_compare(const RunKey *a, const RunKey *b);
/* Orders by app, class, ranks, placement and nodes. */
int run_key_compare(const RunKey *a, const RunKey *b);
/* True if they differ at most in nodes. */
bool run_keys_share_curve(const RunKey *a, const RunKey *b);
/* True if it is of this kind, and went well. */
bool run_is_good(const cJSON *run, const char *kind);

/* True if something went wrong with it. */
bool run_has_failed(const cJSON *run);

/* Adds a line of runs.jsonl to the array `runs`; a JournalReader. */
int runs_add_line(void *runs, Span line, Error *error);

#endif
