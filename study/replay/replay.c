#include "study/replay/replay.h"

#include <math.h>
#include <stdlib.h>

#include "policies/registry.h"
#include "resources/admissible.h"
#include "sim/metrics/energy.h"
#include "sim/simulation.h"
#include "study/replay/formulas.h"
#include "study/replay/indicators.h"

enum { MOST_REJECTIONS_NAMED = 5 };

struct Replaying {
    Replay *replay;
    ReplayInputs inputs;
    Rules rules;
    Formulas formulas; /* which the rules may borrow */
    Cluster cluster;
    NodeGroup group; /* which the cluster may borrow */
    Site site;
    bool has_site;
    const Mode *mode; /* NULL unless it is at work */
    Assignment assignment;
    Widening widening;
    Observer observers[2];
    size_t observer_count;
};

const char *metric_name(size_t metric)
{
    static const char *const names[METRIC_COUNT + 1] = {"makespan", "turnaround", "wait",
                                                        "bounded_slowdown"};
    return names[metric];
}

static int assign(Assignment *assignment, ReplayInputs inputs, const ReplaySettings *settings,
                  Error *error)
{
    return assignment_init(assignment, inputs.workload, inputs.profile, settings->share,
                           settings->seed, error);
}

/* NULL where the schedule's machine is all that there is. */
static const Site *site_of(const Replaying *work)
{
    return work->replay->schedule.on_site ? &work->site : NULL;
}

SimSetup replaying_setup(Replaying *work)
{
    Replay *replay = work->replay;
    return (SimSetup){&replay->schedule,
                      &work->rules,
                      site_of(work),
                      &replay->record,
                      work->inputs.wants_nodes,
                      work->observers,
                      work->observer_count,
                      .ticker = work->inputs.ticker,
                      .speeds = work->widening.speeds};
}

Widening *replaying_widening(Replaying *work)
{
    return work->mode ? &work->widening : NULL;
}

static int assign_on_site(Assignment *assignment, const Replaying *work, Error *error)
{
    if (assign(assignment, work->inputs, &work->replay->settings, error) < 0)
        return -1;
    for (size_t job = 0; work->has_site && job < assignment->workload->count; job++)
        assignment->picked[job] = assignment->picked[job] && site_may_spread(&work->site, job);
    return 0;
}

static Widening widening_for(Replaying *work)
{
    ReplaySettings settings = work->replay->settings;
    Explanation *explanation = work->inputs.explanation;
    settings.nodes = work->cluster.cores / settings.cores_per_node;
    Widening widening = {&work->replay->schedule,
                         &work->rules,
                         site_of(work),
                         &work->assignment,
                         replay_mode_settings(&settings),
                         .explained = explanation ? explanation->request : NO_REQUEST,
                         .why = explanation ? &explanation->width_reason : NULL,
                         .pairs = work->inputs.pairs};
    widening.settings.width_formula = work->formulas.width;
    widening.settings.truth.profile =
        site_files_true_profile(work->inputs.files, settings.true_profile);
    widening.settings.truth.pairs = site_files_true_pairs(work->inputs.files, settings.true_pairs);
    widening.settings.rule.most_nodes *= schedule_node_size(widening.schedule);
    return widening;
}

static const Mode *mode_for(const Replaying *work)
{
    if (work->inputs.mode)
        return work->inputs.mode;
    const Mode *mode = mode_at((size_t)work->replay->settings.fragment);
    return work->formulas.width ? mode->by_formula : mode;
}

static int prepare_mode(Replaying *work, Error *error)
{
    Widening *widening = &work->widening;
    const Mode *mode = work->mode = mode_for(work);
    *widening = widening_for(work);
    widening->mode = mode;
    if (mode->arriving || mode->passed || mode->met)
        work->observers[work->observer_count++] =
            (Observer){mode->arriving, mode->passed, widening, mode->met};
    if (assign_on_site(&work->assignment, work, error) < 0 ||
        (!mode_halves(mode) && widening_init(widening, error) < 0) ||
        (mode->prepare && mode->prepare(widening, error) < 0))
        return -1;
    work->rules.halving = widening->halving;
    work->rules.ranges = widening->ranges;
    return 0;
}

static void note_widths(Replaying *work)
{
    const Widening *widening = &work->widening;
    if (work->inputs.explanation)
        (mode_halves(work->mode) ? explanation_note_halves
                                 : explanation_note_widths)(work->inputs.explanation, widening);
    work->replay->final_rule = widening->final_rule;
    work->replay->final_rule.most_nodes /= schedule_node_size(widening->schedule);
}

static void dismiss_mode(Replaying *work)
{
    if (!work->mode)
        return;
    if (work->widening.state)
        work->mode->destroy(work->widening.state);
    widening_free(&work->widening);
    assignment_free(&work->assignment);
    work->mode = NULL;
}

/* Afterwards the run times hold checkpoints and what was lost, too. */
static void note_plain_areas(Replaying *work)
{
    Schedule *schedule = &work->replay->schedule;
    bool runtimes_change =
        work->rules.checkpoints.interval || (work->has_site && site_has_outages(&work->site));
    for (size_t i = 0; runtimes_change && i < schedule->count; i++)
        schedule->least_area = schedule->base_area +=
            (Wide)schedule->runtimes[i] * schedule->requests[i].nodes;
}

static void name_rejections(Text *out, const Site *site, const Workload *workload)
{
    IdBuffer buffer;
    for (size_t job = 0, named = 0; job < workload->count && named < MOST_REJECTIONS_NAMED; job++) {
        if (!site->rejected[job])
            continue;
        text_format(
            out, "job %s ",
            span_excerpt(span_of(workload_id_text(workload, workload->jobs[job].id, &buffer)))
                .text);
        site_add_rejection(out, site, job);
        text_add_char(out, '\n');
        named++;
    }
}

static int fill_schedule(Replaying *work, Machine machine, Error *error)
{
    Replay *replay = work->replay;
    const ReplaySettings *settings = &replay->settings;
    const Workload *workload = work->inputs.workload;
    Intake intake = replay_intake(settings);
    intake.running = work->inputs.running;
    /* Which nodes are shared cannot be worked out afterwards, so it takes a site's map. */
    bool needs_map = replay_coschedules(settings) && work->inputs.wants_nodes;
    if ((work->has_site = replay_has_site(settings) || needs_map)) {
        const Events *events = site_files_events(work->inputs.files, settings->events);
        if (site_init(&work->site, replay_site_model(settings, &work->cluster, events), workload,
                      error) < 0)
            return -1;
        if (!site_find_rejected(&work->site))
            return FAIL_MEMORY(error);
        machine = work->site.machine;
        intake.rejected = work->site.rejected;
        if (settings->cluster)
            name_rejections(&replay->rejections, &work->site, workload);
    }
    if (schedule_init(&replay->schedule, workload, machine, intake, error) < 0 ||
        schedule_keep_partitions(&replay->schedule, &work->cluster.partition_names, error) < 0)
        return -1;
    replay->schedule.intake.rejected = NULL;
    if (work->has_site && work->site.model.shares_nodes)
        replay->schedule.shared_node = site_node_size(&work->site);
    replay->schedule.on_site = work->has_site && (!site_is_plain(&work->site) ||
                                                  settings->checkpoint_interval || needs_map);
    return 0;
}

/* The energy, and the results by partition, account and user. */
static int find_costs(Replay *replay, const Cluster *cluster, bool wants_breakdown, Error *error)
{
    const Schedule *schedule = &replay->schedule;
    bool has_energy = schedule->count && energy_is_known(cluster);
    Energy energy = {.kwh = NAN};
    if (has_energy && wants_breakdown &&
        !(energy.of_request = calloc(schedule->count, sizeof *energy.of_request)))
        return FAIL_MEMORY(error);
    int status =
        has_energy ? energy_measure(&energy, cluster, schedule, &replay->record, error) : 0;
    replay->metrics.energy_kwh = energy.kwh;
    if (status == 0 && wants_breakdown)
        status = breakdown_compute(&replay->breakdown, schedule, &replay->record, energy.of_request,
                                   error);
    free(energy.of_request);
    return status;
}

static int prepare(Replaying *work, Machine machine, Error *error)
{
    Replay *replay = work->replay;
    Explanation *explanation = work->inputs.explanation;
    if (fill_schedule(work, machine, error) < 0 ||
        (explanation && explanation_find_job(explanation, &replay->schedule,
                                             work->has_site ? &work->site : NULL, error) < 0))
        return -1;
    if (!replay_fragments(&replay->settings))
        note_plain_areas(work);
    else if (prepare_mode(work, error) < 0)
        return -1;
    if (explanation)
        work->observers[work->observer_count++] = explanation_observer(explanation);
    return 0;
}

int replaying_conclude(Replaying *work, Error *error)
{
    Replay *replay = work->replay;
    ReplayInputs inputs = work->inputs;
    if (work->mode)
        note_widths(work);
    dismiss_mode(work);
    if (metrics_compute(&replay->metrics, &replay->schedule,
                        (ReplaySite){site_of(work), &replay->record}, inputs.as_fragmented,
                        error) < 0 ||
        find_costs(replay, &work->cluster, inputs.wants_breakdown, error) < 0)
        return -1;
    Replayed replayed = {&replay->settings, &replay->schedule, &replay->record, &work->cluster};
    return replay_has_site(&replay->settings) || inputs.wants_indicators
               ? replay_find_indicators(&replay->indicators, &replay->metrics, replayed, error)
               : 0;
}

Cluster replay_cluster(const Replay *replay, ReplayInputs inputs, NodeGroup *group)
{
    const ReplaySettings *settings = &replay->settings;
    const Cluster *cluster = site_files_cluster(inputs.files, settings->cluster, settings->set);
    if (cluster && cluster->is_resizable)
        return cluster_resized(cluster, group, (int32_t)settings->nodes);
    return cluster ? *cluster
                   : cluster_uniform(group, (int32_t)settings->nodes,
                                     (int32_t)settings->cores_per_node);
}

static int change_jobs(Replaying *work, Error *error)
{
    Replay *replay = work->replay;
    const ReplaySettings *settings = &replay->settings;
    const char *moves = settings->cluster ? settings->move_partition : NULL;
    if (!settings->max_time && !moves)
        return 0;
    replay->changed = changed_jobs_create(work->inputs.workload, settings->max_time, moves,
                                          &work->cluster, error);
    if (!replay->changed)
        return -1;
    work->inputs.workload = changed_jobs_workload(replay->changed);
    return 0;
}

Replaying *replaying_create(Replay *replay, ReplayInputs inputs, ReplaySettings settings,
                            Machine machine, Error *error)
{
    Replaying *work = calloc(1, sizeof *work);
    if (!work) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    settings.nodes = machine.nodes;
    settings.cores_per_node = machine.cores_per_node;
    replay_settings_settle(&settings,
                           site_files_cluster(inputs.files, settings.cluster, settings.set));
    replay_settings_fix_limit(&settings);
    if (settings.objective == OBJECTIVE_AUTO &&
        replay_option_matters(&settings, REPLAY_OPTION(objective)))
        settings.objective =
            workload_is_batch(inputs.workload) ? OBJECTIVE_MAKESPAN : OBJECTIVE_TURNAROUND;
    replay->settings = settings;
    work->replay = replay;
    work->inputs = inputs;
    work->cluster = replay_cluster(replay, inputs, &work->group);
    work->rules = replay_rules(&settings, inputs.vectors);
    work->rules.cluster = &work->cluster;
    if (inputs.policy)
        work->rules.policy = inputs.policy;
    work->inputs.wants_nodes |=
        energy_is_known(&work->cluster) || (inputs.explanation && replay_coschedules(&settings));
    if (formulas_init(&work->formulas, &settings, &work->rules, error) == 0 &&
        change_jobs(work, error) == 0 && prepare(work, machine, error) == 0)
        return work;
    replaying_destroy(work);
    return NULL;
}

void replaying_destroy(Replaying *work)
{
    if (!work)
        return;
    dismiss_mode(work);
    site_free(&work->site);
    formulas_free(&work->formulas);
    free(work);
}

int replay_run(Replay *replay, ReplayInputs inputs, ReplaySettings settings, Machine machine,
               Error *error)
{
    Replaying *work = replaying_create(replay, inputs, settings, machine, error);
    if (!work)
        return -1;
    SimSetup setup = replaying_setup(work);
    int status = simulation_run(&setup, error) < 0 ? -1 : replaying_conclude(work, error);
    replaying_destroy(work);
    return status;
}

void replay_free(Replay *replay)
{
    schedule_free(&replay->schedule);
    changed_jobs_destroy(replay->changed);
    replay->changed = NULL;
    site_record_free(&replay->record);
    text_free(&replay->rejections);
}

Time replay_kill_time(const Replay *replay, size_t request)
{
    Checkpoints checkpoints = {replay->settings.checkpoint_interval,
                               replay->settings.checkpoint_cost};
    if (replay->schedule.halved)
        return replay->schedule.halved[request].killed_at;
    WidenedJob job = replay->schedule.widened[request];
    return schedule_finish(&replay->schedule, request) -
           (Time)(checkpoints_stretch(checkpoints, job.work) -
                  checkpoints_stretch(checkpoints, job.limit));
}

static const char *why_none_widened(const Assignment *assignment, bool chooses)
{
    bool any_picked = false;
    bool any_app = false;
    for (size_t job = 0; job < assignment->workload->count; job++) {
        any_picked |= assignment->picked[job];
        uint32_t app = assignment->picked[job] ? assignment_app(assignment, job) : NAME_NONE;
        any_app |= app != NAME_NONE;
        if (app != NAME_NONE &&
            profile_has_curve(assignment->profile, app,
                              workload_ranks(assignment->workload, job).threads))
            return chooses ? "the mode found none worth widening here; 'always' widens every job "
                             "that saves node time on extra nodes"
                           : "no job saves node time, or as much as --min-efficiency asks, at "
                             "any width that its curve, its ranks and the machine allow";
    }
    if (any_app)
        return "no curve of the jobs' apps has their threads a rank";
    if (any_picked)
        return "the profile has none of the apps that the jobs name";
    if (assignment->workload->requests.gpus)
        return "jobs with GPUs are never widened, and no other job is picked";
    return assignment->workload->marks_fragments ? "the fragment column marks no job"
                                                 : "the share picks no job";
}

const char *replay_why_unfragmented(ReplayInputs inputs, const ReplaySettings *settings)
{
    Assignment assignment;
    Error unused;
    if (settings->cores_per_node > 1 && replay_coschedules(settings))
        return "no job ran on halves: that takes a program with a partner in the table, no GPUs, "
               "about twice its nodes in the machine, and a pairing that sees a gain";
    if (settings->cores_per_node == 1)
        return "at 1 core a node every rank already has a node to itself; give the machine's real "
               "cores per node";
    const char *why =
        assign(&assignment, inputs, settings, &unused) < 0
            ? "the reason is unknown, for lack of memory"
            : why_none_widened(&assignment,
                               !(mode_at((size_t)settings->fragment)->options & TAKES_WIDTH));
    assignment_free(&assignment);
    return why;
}
