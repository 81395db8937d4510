#include "workloads/job_cases.h"

#include <stdlib.h>

#include "workloads/draws.h"

enum { MEMO_SIZE = 1024 };

/* Jobs repeat few programs and sizes, so most look-ups were made before. */
typedef struct {
    uint32_t program, of_case;
    int32_t ranks;
} Memo;

static uint32_t sharing_case(const PairTable *table, const char *program, int32_t ranks)
{
    uint32_t found = pair_table_find(table, span_of(program), ranks);
    return found != CASE_NONE && table->cases[found].best_speed > 0 ? found : CASE_NONE;
}

uint32_t *job_cases_find(const Workload *workload, const PairTable *table, int64_t seed,
                         Error *error)
{
    const Names *programs = workload->names_apps ? &workload->apps : &table->programs;
    uint32_t *cases = calloc(workload->count + 1, sizeof *cases);
    Memo memos[MEMO_SIZE] = {0};
    if (!cases) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    for (size_t job = 0; job < workload->count; job++) {
        int32_t ranks = workload->jobs[job].cores;
        uint32_t program = workload->names_apps
                               ? workload_detail(workload, job).app
                               : draw_below(seed, DRAW_APP, job, (uint32_t)programs->count);
        Memo *memo = &memos[(program * 97 + (uint32_t)ranks % 1021) % MEMO_SIZE];
        if (program != NAME_NONE && (memo->program != program || memo->ranks != ranks))
            *memo =
                (Memo){program, sharing_case(table, programs->spellings[program], ranks), ranks};
        cases[job] = program == NAME_NONE ? CASE_NONE : memo->of_case;
    }
    return cases;
}
