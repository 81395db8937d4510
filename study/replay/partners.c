#include "study/replay/partners.h"

#include <stdlib.h>

#include "base/io/csv.h"
#include "policies/fragment/coscheduling.h"
#include "workloads/job_cases.h"

enum { MOST_PARTNERS_TOLD = 8 };

static int by_job_and_start(const void *first, const void *second)
{
    const Meeting *a = first;
    const Meeting *b = second;
    if (a->jobs[0] != b->jobs[0])
        return COMPARE(a->jobs[0], b->jobs[0]);
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->jobs[1], b->jobs[1]);
}

/* Two jobs on several pools have met once on each. Gives the number that is left. */
static size_t join_pools(Meeting *meetings, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept && by_job_and_start(&meetings[kept - 1], &meetings[i]) == 0)
            meetings[kept - 1].nodes += meetings[i].nodes;
        else
            meetings[kept++] = meetings[i];
    return kept;
}

int partners_init(Partners *partners, const Schedule *schedule, Error *error)
{
    const Meetings *all = &schedule->meetings;
    *partners = (Partners){schedule, calloc(schedule->count + 1, sizeof(size_t)),
                           calloc(2 * all->count + 1, sizeof(Meeting))};
    if (!partners->first || !partners->meetings)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < 2 * all->count; i++) {
        partners->meetings[i] = all->items[i / 2];
        partners->meetings[i].jobs[0] = all->items[i / 2].jobs[i % 2];
        partners->meetings[i].jobs[1] = all->items[i / 2].jobs[1 - i % 2];
    }
    qsort(partners->meetings, 2 * all->count, sizeof(Meeting), by_job_and_start);
    size_t count = join_pools(partners->meetings, 2 * all->count);
    for (size_t request = 0, at = 0; request <= schedule->count; request++) {
        while (at < count && partners->meetings[at].jobs[0] < request)
            at++;
        partners->first[request] = at;
    }
    return 0;
}

void partners_free(Partners *partners)
{
    free(partners->first);
    free(partners->meetings);
    *partners = (Partners){0};
}

static const char *id_of(const Schedule *schedule, RequestId request, IdBuffer *buffer)
{
    return workload_id_text(schedule->workload, schedule_job(schedule, request)->id, buffer);
}

void partners_add_cells(Text *out, const Partners *partners, RequestId request)
{
    const Schedule *schedule = partners->schedule;
    Text ids = {0};
    IdBuffer buffer;
    text_format(out, ",%d,%.6g,", schedule->requests[request].halved,
                1 / (1 + schedule_slowdown(schedule, request)));
    for (size_t i = partners->first[request]; i < partners->first[request + 1]; i++)
        text_format(&ids, "%s%s", ids.size ? " " : "",
                    id_of(schedule, partners->meetings[i].jobs[1], &buffer));
    if (ids.size)
        csv_add_text(out, text_string(&ids));
    out->failed |= ids.failed;
    text_add_char(out, '\n');
    text_free(&ids);
}

static void add_case(Text *out, const Coscheduling *own, uint32_t kind)
{
    const PairTable *table = own->table;
    const char *program = table->programs.spellings[table->cases[own->facts[kind].of_case].program];
    text_format(out, "%s with %d rank%s", span_excerpt(span_of(program)).text,
                own->facts[kind].ranks, plural(own->facts[kind].ranks));
}

static void add_meeting(Text *out, const Coscheduling *own, const Meeting *meeting)
{
    const Schedule *schedule = own->widening->schedule;
    uint32_t kind = own->kind_of[schedule->requests[meeting->jobs[0]].job];
    uint32_t other = own->kind_of[schedule->requests[meeting->jobs[1]].job];
    const KindFacts *facts = own->facts;
    IdBuffer buffer;
    text_add(out, "\nFrom ");
    text_add_time(out, meeting->from);
    text_add(out, " s to ");
    text_add_time(out, meeting->until);
    text_format(out, " s it shared %d node%s with job %s (", meeting->nodes, plural(meeting->nodes),
                span_excerpt(span_of(id_of(schedule, meeting->jobs[1], &buffer))).text);
    add_case(out, own, other);
    text_format(out, "), beside which its speed is %.3f%s.",
                own->speeds.speed(own->speeds.context, kind, other),
                job_pair_is_transferred(own->table, facts[kind].of_case, facts[kind].ranks,
                                        facts[other].of_case, facts[other].ranks)
                    ? ", transferred"
                    : "");
}

static void add_meetings(Text *out, const Coscheduling *own, RequestId request)
{
    Partners partners;
    Error unused;
    if (partners_init(&partners, own->widening->schedule, &unused) < 0) {
        out->failed = true;
    } else {
        size_t count = partners.first[request + 1] - partners.first[request];
        for (size_t i = 0; i < MIN(count, MOST_PARTNERS_TOLD); i++)
            add_meeting(out, own, &partners.meetings[partners.first[request] + i]);
        if (count > MOST_PARTNERS_TOLD)
            text_format(out, "\nIt had %zu more partner%s.", count - MOST_PARTNERS_TOLD,
                        plural((int64_t)(count - MOST_PARTNERS_TOLD)));
        if (!count)
            text_add(out, " It had no partner.");
    }
    partners_free(&partners);
}

static void add_outcome(Text *out, const HalvedJob *job)
{
    text_add(out, "\nOn halves it took ");
    text_add_time(out, job->ran);
    text_add(out, " s for what takes ");
    text_add_time(out, job->work);
    text_add(out, " s compact, with a limit of ");
    text_add_time(out, job->limit);
    text_add(out,
             job->killed_at ? " s. So it was killed; the results count all of that time." : " s.");
}

static const char *why_compact(const Widening *widening, size_t job)
{
    if (workload_has_gpus(widening->schedule->workload, job))
        return "It has GPUs, so it never runs on halves.";
    if (!widening->assignment->picked[job])
        return "It is not among the jobs that may be fragmented.";
    return "It ran compact: the table has no partner for its program, or on halves it would not "
           "fit its nodes or limits.";
}

void partners_explain(Text *out, const Widening *widening, RequestId request)
{
    const Coscheduling *own = widening->state;
    const Schedule *schedule = widening->schedule;
    uint32_t kind = own->kind_of[schedule->requests[request].job];
    if (kind == NO_KIND) {
        text_add(out, why_compact(widening, schedule->requests[request].job));
        return;
    }
    text_add(out,
             assignment_is_random(widening->assignment) ? "It was dealt the program " : "It is ");
    add_case(out, own, kind);
    text_format(out, ", whose speed alone on halves is %.3f.",
                own->speeds.speed(own->speeds.context, kind, NO_KIND));
    if (!schedule_ran_on_halves(schedule, request)) {
        text_add(out, " It ran compact.");
        return;
    }
    add_meetings(out, own, request);
    add_outcome(out, &schedule->halved[request]);
}
