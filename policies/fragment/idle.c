/* The mode `idle`: jobs are picked at N nodes, and those that start in a pass share the nodes that
 * are still free, most seconds saved for each added node first. */
#include <math.h>
#include <stdlib.h>

#include "policies/fragment/width_formula.h"
#include "sched/pass.h"
#include "sim/execution.h"

typedef struct {
    SimJob base;
    const Candidates *candidates;
    size_t turn, choice;
    double bound; /* no step of its saves more; it only falls, as the free nodes go */
} Starter;

typedef struct {
    size_t choice; /* 0 if there is none */
    double saving;
} Step;

typedef struct {
    Starter *heap;
    SimJob *realised; /* by turn in the pass, for the jobs that it widened */
} Idle;

static int prepare(Widening *widening, Error *error)
{
    size_t most = schedule_most_running(widening->schedule) + 1;
    Idle *idle = widening->state = malloc(sizeof *idle);
    if (idle)
        *idle = (Idle){calloc(most, sizeof(Starter)), calloc(most, sizeof(SimJob))};
    return idle && idle->heap && idle->realised ? 0 : FAIL_MEMORY(error);
}

static void destroy(void *state)
{
    Idle *idle = state;
    free(idle->heap);
    free(idle->realised);
    free(idle);
}

/* The estimate that a job is believed to have at a width decides if it may take it. Sets `bound`.
 */
static Step best_step(const Widening *widening, Simulation *simulation, Starter *job)
{
    const Width *widths = job->candidates->widths;
    Width own = widths[job->choice];
    double estimate = (double)job->base.request.estimate;
    Step best = {0};
    job->bound = 0;
    for (size_t choice = job->choice + 1;
         choice < job->candidates->count &&
         widths[choice].nodes - own.nodes <= simulation->scheduler.free_nodes;
         choice++) {
        int32_t added = widths[choice].nodes - own.nodes;
        double saving = (estimate / own.speedup - estimate / widths[choice].speedup) / added;
        if (saving <= best.saving ||
            !candidates_allows(job->candidates, choice, widening->settings.rule))
            continue;
        job->bound = MAX(job->bound, saving);
        if (scheduler_may_widen(&simulation->scheduler, widening->schedule->start_order[job->turn],
                                widths[choice].nodes,
                                job_at_choice(job->base, job->candidates, choice).request.estimate))
            best = (Step){choice, saving};
    }
    return best;
}

static Priority priority_of(const Starter *job, double saving)
{
    return (Priority){-saving, (RequestId)job->turn};
}

static bool has_higher_bound(const Starter *a, const Starter *b)
{
    return goes_before(priority_of(a, a->bound), priority_of(b, b->bound));
}

/* The starters form a heap by bound, so that a batch of thousands takes no quadratic time. */
static void rise(Starter *heap, size_t hole, Starter job)
{
    for (; hole && has_higher_bound(&job, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = job;
}

/* Leaves the first just behind the heap, which is then one smaller. */
static Starter *pop(Starter *heap, size_t *count)
{
    Starter first = heap[0];
    size_t hole = 0;
    --*count;
    for (size_t child = 1; child < *count; hole = child, child = 2 * child + 1) {
        child += child + 1 < *count && has_higher_bound(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
    }
    rise(heap, hole, heap[*count]);
    heap[*count] = first;
    return &heap[*count];
}

static size_t list_starters(const Widening *widening, const Simulation *simulation, Starter *heap)
{
    size_t count = 0;
    for (size_t turn = simulation->started_before;
         simulation->scheduler.free_nodes && turn < simulation->started; turn++) {
        RequestId request = widening->schedule->start_order[turn];
        const Candidates *candidates = widening_candidates(widening, request);
        if (candidates && candidates->count > 1)
            heap[count++] = (Starter){schedule_get(simulation->schedule, request), candidates, turn,
                                      0, INFINITY};
    }
    return count;
}

/* Gives the number of starters that may still step; 0 if none could. */
static size_t take_best_step(Widening *widening, Simulation *simulation, Starter *heap,
                             size_t count)
{
    size_t left = count;
    Starter *best = NULL;
    Step step = {0};
    while (left &&
           (!best || goes_before(priority_of(heap, heap->bound), priority_of(best, step.saving)))) {
        Starter *job = pop(heap, &left);
        Step its = best_step(widening, simulation, job);
        if (its.choice &&
            (!best || goes_before(priority_of(job, its.saving), priority_of(best, step.saving)))) {
            best = job;
            step = its;
        }
    }
    if (!best)
        return 0;
    best->choice = step.choice;
    best->bound = INFINITY;
    RequestId request = widening->schedule->start_order[best->turn];
    ((Idle *)widening->state)->realised[best->turn - simulation->started_before] =
        widening_realise(widening, request, best->base, best->choice);
    execution_widen(simulation, request, job_at_choice(best->base, best->candidates, best->choice));
    for (size_t i = left; i < count; i++)
        if (heap[i].bound > 0)
            rise(heap, left++, heap[i]);
    return left;
}

/* Only now, so that no choice of the pass knows how long a job really runs. */
static void book_true_times(const Idle *idle, Simulation *simulation)
{
    const Schedule *schedule = simulation->schedule;
    for (size_t turn = simulation->started_before;
         turn < simulation->started && !simulation->scheduler.failure; turn++) {
        RequestId request = schedule->start_order[turn];
        if (schedule->requests[request].curve != CURVE_NONE)
            execution_retime(simulation, request,
                             idle->realised[turn - simulation->started_before]);
    }
}

static void explain(const Widening *widening, const Simulation *simulation, int32_t left_over)
{
    for (size_t turn = simulation->started_before; turn < simulation->started; turn++) {
        if (widening->schedule->start_order[turn] != widening->explained)
            continue;
        text_format(widening->why, "The pass that started it left %d %s%s free", left_over,
                    schedule_unit(widening->schedule), plural(left_over));
        if (left_over)
            text_format(widening->why,
                        " and gave %d of them to the jobs that it started, most seconds saved a "
                        "node first. A width had to have E > %g and delay no reservation",
                        left_over - simulation->scheduler.free_nodes,
                        widening->settings.rule.least_efficiency);
        text_add_char(widening->why, '.');
    }
}

static void passed(void *context, Simulation *simulation)
{
    Widening *widening = context;
    const Idle *idle = widening->state;
    size_t count = list_starters(widening, simulation, idle->heap);
    int32_t left_over = simulation->scheduler.free_nodes;
    while (count && simulation->scheduler.free_nodes && !simulation->scheduler.failure)
        count = take_best_step(widening, simulation, idle->heap, count);
    book_true_times(idle, simulation);
    if (widening->explained != NO_REQUEST)
        explain(widening, simulation, left_over);
}

/* The jobs choose in the order in which they started. */
static void passed_by_formula(void *context, Simulation *simulation)
{
    Widening *widening = context;
    const Idle *idle = widening->state;
    const Scheduler *scheduler = &simulation->scheduler;
    for (size_t turn = simulation->started_before;
         turn < simulation->started && !scheduler->failure; turn++) {
        RequestId request = widening->schedule->start_order[turn];
        SimJob base = schedule_get(simulation->schedule, request);
        size_t choice = width_formula_choose(widening, simulation, request, scheduler->waiting);
        if (!choice)
            continue;
        idle->realised[turn - simulation->started_before] =
            widening_realise(widening, request, base, choice);
        execution_widen(simulation, request,
                        job_at_choice(base, widening_candidates(widening, request), choice));
    }
    book_true_times(idle, simulation);
}

static const Mode by_formula = {"idle", prepare, .passed = passed_by_formula, .destroy = destroy};

const Mode mode_idle = {"idle",
                        prepare,
                        .passed = passed,
                        .destroy = destroy,
                        .options = TAKES_MIN_EFFICIENCY,
                        .by_formula = &by_formula};
