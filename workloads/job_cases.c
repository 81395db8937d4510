#include "workloads/job_cases.h"

#include <stdlib.h>

#include "workloads/draws.h"

enum { MEMO_SIZE = 1024, MOST_PROGRAMS_NAMED = 5 };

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

void job_cases_add_warnings(const Workload *workload, const PairTable *table, Text *warnings)
{
    size_t lacking = 0;
    for (size_t app = 0; app < workload->apps.count; app++) {
        Span name = span_of(workload->apps.spellings[app]);
        if (pair_table_find(table, name, 1) != CASE_NONE || lacking++ >= MOST_PROGRAMS_NAMED)
            continue;
        if (lacking == 1)
            text_format(warnings, "%s has no partner for ", table->file);
        text_format(warnings, "%s'%s'", lacking > 1 ? ", " : "", span_excerpt(name).text);
    }
    if (lacking > MOST_PROGRAMS_NAMED)
        text_format(warnings, " and %zu more", lacking - MOST_PROGRAMS_NAMED);
    if (lacking)
        text_format(warnings, ", so %s jobs never share a node\n", lacking > 1 ? "their" : "its");
}
