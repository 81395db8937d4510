#include "policies/fragment/coscheduling.h"

#include <stdlib.h>

#include "base/interner.h"
#include "base/memory.h"
#include "policies/fragment/pairing/adaptive.h"
#include "resources/admissible.h"
#include "workloads/job_cases.h"

static void destroy(void *state)
{
    Coscheduling *own = state;
    matchmaker_destroy(own->matchmaker);
    free(own->kind_of);
    free(own->kinds);
    free(own->facts);
    free(own);
}

/* A curve of other ranks or other nodes says less than the table's own best pair. */
static double speed_alone(const Coscheduling *own, const PairTable *table, uint32_t of_case,
                          int32_t ranks, int32_t nodes)
{
    const PairCase *found = &table->cases[of_case];
    const Profile *profile = own->widening->assignment->profile;
    uint32_t app = names_find(&profile->apps, span_of(table->programs.spellings[found->program]));
    if (app == NAME_NONE)
        app = names_find(&profile->apps, span_of(table->apps.spellings[found->app]));
    if (app == NAME_NONE)
        return found->best_speed;
    JobCurve curve =
        job_curve(profile, app, (Ranks){ranks, 1}, own->widening->schedule->machine.cores_per_node);
    return curve.measured && nodes <= curve.most_nodes ? job_curve_speedup(&curve, nodes)
                                                       : found->best_speed;
}

/* False when memory ran out. */
static bool add_kind(Coscheduling *own, uint32_t of_case, int32_t ranks)
{
    int32_t cores_per_node = own->widening->schedule->machine.cores_per_node;
    size_t kind = own->halving.kind_count;
    if (!ARRAY_RESERVE(own->kinds, own->kind_capacity, kind + 1) ||
        !ARRAY_RESERVE(own->facts, own->facts_capacity, kind + 1))
        return false;
    int32_t nodes = nodes_needed(ranks, cores_per_node / 2);
    own->kinds[kind] = (JobKind){nodes_needed(ranks, cores_per_node), nodes, 1, (uint32_t)kind};
    const PairTable *truth = own->widening->settings.truth.pairs;
    uint32_t twin = truth ? truth_find_case(truth, own->table, of_case) : of_case;
    double true_alone =
        twin == CASE_NONE ? 0 : speed_alone(own, truth ? truth : own->table, twin, ranks, nodes);
    own->facts[kind] =
        (KindFacts){of_case, ranks, speed_alone(own, own->table, of_case, ranks, nodes), twin,
                    true_alone > 0 ? true_alone : 1};
    own->halving.kind_count++;
    return true;
}

static bool may_be_halved(const Widening *widening, size_t job)
{
    const Schedule *schedule = widening->schedule;
    int32_t half = schedule->machine.cores_per_node / 2;
    /* Pairs are measured with one thread a rank. */
    if (!half || !widening->assignment->picked[job] ||
        workload_ranks(schedule->workload, job).threads > 1)
        return false;
    int32_t nodes = nodes_needed(schedule->workload->jobs[job].cores, half);
    return nodes <= MIN(widening->settings.rule.most_nodes, schedule->machine.nodes) &&
           (!widening->site || site_may_halve(widening->site, job, nodes));
}

/* Turns each job's case into its kind. False when memory ran out. */
static bool find_kinds(Coscheduling *own)
{
    const Schedule *schedule = own->widening->schedule;
    Interner known = {.key_size = 2 * sizeof(uint32_t)};
    bool has_memory = true;
    size_t job = 0;
    for (size_t i = 0; has_memory && i < schedule->count; i++, job++) {
        for (; job < schedule->requests[i].job; job++)
            own->kind_of[job] = NO_KIND;
        const uint32_t key[] = {own->kind_of[job], (uint32_t)schedule_job(schedule, i)->cores};
        own->kind_of[job] = NO_KIND;
        if (key[0] == CASE_NONE || i < schedule->adopted || !may_be_halved(own->widening, job))
            continue;
        uint32_t kind = own->kind_of[job] = interner_add(&known, key);
        has_memory = kind != INTERNER_FAILED &&
                     (kind < own->halving.kind_count || add_kind(own, key[0], (int32_t)key[1]));
    }
    for (; job < schedule->workload->count; job++)
        own->kind_of[job] = NO_KIND;
    interner_free(&known);
    return has_memory;
}

static bool is_in_table(void *context, uint32_t kind, uint32_t other)
{
    return coscheduling_speed(context, kind, other) > 0;
}

static double speed_in_table(void *context, uint32_t kind, uint32_t partner)
{
    return coscheduling_speed(context, kind, partner);
}

static double speed_in_truth(void *context, uint32_t kind, uint32_t partner)
{
    const Coscheduling *own = context;
    const Truth *truth = &own->widening->settings.truth;
    const KindFacts *facts = own->facts;
    return truth_scaled(partner == NO_KIND
                            ? facts[kind].true_alone
                            : truth_pair_speed(truth->pairs ? truth->pairs : own->table,
                                               facts[kind].true_case, facts[partner].true_case),
                        truth->scale);
}

static bool have_same_partners(const PairTable *table, uint32_t a, uint32_t b)
{
    for (uint32_t partner = 0; a != b && partner < table->case_count; partner++)
        if ((pair_speed(table, a, partner) > 0) != (pair_speed(table, b, partner) > 0))
            return false;
    return true;
}

/* No partner may kill a job, so its limit grows by the most that any of the table slows it. */
static void allow_for_every_partner(Coscheduling *own)
{
    const PairTable *table = own->table;
    uint32_t unlike[PAIR_CASE_LIMIT];
    size_t count = 0;
    for (uint32_t kind = 0; kind < own->halving.kind_count; kind++) {
        uint32_t of_case = own->facts[kind].of_case;
        double slowest = MIN(own->facts[kind].alone, 1);
        for (uint32_t partner = 0; partner < table->case_count; partner++)
            if (pair_speed(table, of_case, partner) > 0)
                slowest = MIN(slowest, pair_speed(table, of_case, partner));
        size_t at = 0;
        while (at < count && !have_same_partners(table, of_case, own->facts[unlike[at]].of_case))
            at++;
        if (at == count)
            unlike[count++] = kind;
        own->kinds[kind].like = unlike[at];
        own->kinds[kind].stretch = 1 / slowest;
    }
}

static int prepare_first(Coscheduling *own, Error *error)
{
    Schedule *schedule = own->widening->schedule;
    (void)error;
    allow_for_every_partner(own);
    for (Request *job = schedule->requests; job < schedule->requests + schedule->count; job++)
        if (own->kind_of[job->job] != NO_KIND)
            *job = halving_request(&own->kinds[own->kind_of[job->job]], *job);
    return 0;
}

static void note_transfer(void *context, RequestId request, RequestId partner)
{
    const Coscheduling *own = ((const Widening *)context)->state;
    Schedule *schedule = own->widening->schedule;
    const KindFacts *a = &own->facts[own->kind_of[schedule->requests[request].job]];
    const KindFacts *b = &own->facts[own->kind_of[schedule->requests[partner].job]];
    schedule->halved[request].is_transferred |=
        job_pair_is_transferred(own->table, a->of_case, a->ranks, b->of_case, b->ranks);
}

/* Beside the best partner that it could have here, or none. */
static double top_speed(const Coscheduling *own, uint32_t kind, const uint32_t *by_case)
{
    double top = own->speeds.speed(own->speeds.context, kind, NO_KIND);
    for (size_t partner = 0; partner < own->table->case_count; partner++)
        if (by_case[partner] != NO_KIND && coscheduling_speed(own, kind, by_case[partner]) > 0)
            top = MAX(top, own->speeds.speed(own->speeds.context, kind, by_case[partner]));
    return top;
}

/* The limits on halves, and the areas. False when memory ran out. */
static bool fill_schedule(const Coscheduling *own)
{
    Schedule *schedule = own->widening->schedule;
    uint32_t by_case[PAIR_CASE_LIMIT];
    double *tops = calloc(own->halving.kind_count + 1, sizeof *tops);
    for (size_t i = 0; i < own->table->case_count; i++)
        by_case[i] = NO_KIND;
    for (uint32_t kind = 0; kind < own->halving.kind_count; kind++)
        by_case[own->facts[kind].of_case] = kind;
    for (uint32_t kind = 0; tops && kind < own->halving.kind_count; kind++)
        tops[kind] = top_speed(own, kind, by_case);
    for (size_t i = 0; tops && i < schedule->count; i++) {
        uint32_t kind = own->kind_of[schedule->requests[i].job];
        Wide area = (Wide)schedule->runtimes[i] * schedule_base_nodes(schedule, i);
        schedule->base_area += area;
        if (kind != NO_KIND) {
            Time least = time_shortened(schedule->runtimes[i], tops[kind]);
            area = MIN(area, (Wide)least * own->kinds[kind].nodes / 2);
            schedule->halved[i].is_transferred =
                own->facts[kind].ranks != own->table->cases[own->facts[kind].of_case].ranks;
            schedule->halved[i].limit =
                halving_limit(&own->kinds[kind], schedule_base_limit(schedule, i));
        }
        schedule->least_area += MAX(area, 1);
    }
    bool has_memory = tops;
    free(tops);
    return has_memory;
}

static int check_inputs(const Widening *widening, Error *error)
{
    if (!widening->pairs)
        return FAIL(error, "co-scheduling needs a table of measured pairs; give --pairs FILE");
    if (widening->site && widening->site->layout.some_share)
        return FAIL(error, "co-scheduling gives out halves of whole nodes, so it does not go with "
                           "a partition that shares nodes by the core");
    int32_t cores_per_node = widening->schedule->machine.cores_per_node;
    const PairTable *truth = widening->settings.truth.pairs;
    if (truth && pair_table_check_nodes(truth, cores_per_node, error) < 0)
        return -1;
    return pair_table_check_nodes(widening->pairs, cores_per_node, error);
}

static int prepare_pairing(Coscheduling *own, Error *error)
{
    if (own->widening->settings.pairing == PAIRING_FIRST)
        return prepare_first(own, error);
    return (own->matchmaker = matchmaker_create(own)) ? 0 : FAIL_MEMORY(error);
}

static int prepare(Widening *widening, Error *error)
{
    Schedule *schedule = widening->schedule;
    if (check_inputs(widening, error) < 0)
        return -1;
    Coscheduling *own = widening->state = malloc(sizeof *own);
    if (!own)
        return FAIL_MEMORY(error);
    *own = (Coscheduling){widening, widening->pairs,
                          .halving = {.context = own, .may_share = is_in_table},
                          .speeds = {speed_in_truth, speed_in_table, .context = own}};
    if (!(own->kind_of =
              job_cases_find(schedule->workload, own->table, widening->assignment->seed, error)))
        return -1;
    if (!find_kinds(own) || !(schedule->halved = calloc(schedule->count + 1, sizeof(HalvedJob))))
        return FAIL_MEMORY(error);
    own->halving.kind_of = own->kind_of;
    own->halving.kinds = own->kinds;
    widening->halving = &own->halving;
    widening->speeds = &own->speeds;
    if (prepare_pairing(own, error) < 0)
        return -1;
    return fill_schedule(own) ? 0 : FAIL_MEMORY(error);
}

static void arriving(void *widening, Simulation *simulation, RequestId first)
{
    const Coscheduling *own = ((const Widening *)widening)->state;
    if (own->matchmaker)
        matchmaker_arriving(own->matchmaker, simulation, first);
}

static void passed(void *widening, Simulation *simulation)
{
    const Coscheduling *own = ((const Widening *)widening)->state;
    if (own->matchmaker)
        matchmaker_passed(own->matchmaker, simulation);
}

const Mode mode_coschedule = {
    "coschedule",       .arriving = arriving, .passed = passed,        .prepare = prepare,
    .destroy = destroy, .met = note_transfer, .options = TAKES_PAIRING};
