#include "study/advice/model.h"

#include <math.h>

#include "analysis/recorded.h"
#include "study/fit/search.h"
#include "workloads/assignment.h"

/* So few jobs at one instant are a scrap of a log, which the checks call too short. */
enum { LEAST_BATCH = 30 };
/* So many of a replay's options say how the site works; its size, the seed and the mode follow. */
#define SITE_OPTIONS REPLAY_OPTION(cores_per_node)

void advised_site_free(AdvisedSite *site)
{
    verdict_free(&site->verdict);
    fit_free(&site->fit);
}

static int take_fitted_options(AdvisedSite *site, const Fitted *fitted, Error *error)
{
    if (site->settings.cluster)
        return FAIL(error, "the fitted folder gives the machine, so leave out --cluster");
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        if (fitted->gives[i] && i >= SITE_OPTIONS)
            return FAIL_AT(error, fitted->options.text, 0,
                           "sets %s, which advise does not take from a folder; remove that line",
                           option_key(replay_options[i].name).text);
        if (fitted->gives[i])
            replay_setting_put(&site->settings, i, replay_setting(&fitted->settings, i));
    }
    return 0;
}

static int read_files(AdvisedSite *site, SourceSettings *files, bool digests, Error *error)
{
    Sources *sources = site->sources;
    ReplaySettings *settings = &site->settings;
    Workload *log = &sources->workload;
    files->needs_users = log->keeps_waits = log->keeps_extras = true;
    log->given_cores_per_node = (int32_t)settings->cores_per_node;
    return fitted_open(&sources->fitted, &files->logs, error) < 0 ||
                   (sources->fitted && take_fitted_options(site, sources->fitted, error) < 0) ||
                   site_files_add(&sources->site, FILE_CLUSTER, &settings->cluster,
                                  settings->cluster, error) < 0 ||
                   site_files_add(&sources->site, FILE_EVENTS, &settings->events, settings->events,
                                  error) < 0 ||
                   site_files_add(&sources->site, FILE_TRUE_PROFILE, &settings->true_profile,
                                  settings->true_profile, error) < 0 ||
                   site_files_add_set(&sources->site, &settings->set, NULL, 0, error) < 0 ||
                   site_files_add_moves(&sources->site, &settings->move_partition, error) < 0
               ? -1
               : sources_read(sources, files, digests, error);
}

static int check_curves(const Sources *sources, Error *error)
{
    Assignment assignment;
    bool any = false;
    int status = assignment_init(&assignment, &sources->workload, &sources->profile, 100, 1, error);
    for (size_t job = 0; status == 0 && !any && job < sources->workload.count; job++)
        any = assignment_app(&assignment, job) != NAME_NONE;
    assignment_free(&assignment);
    if (status < 0 || any || sources->pairs.case_count)
        return status;
    return FAIL(error,
                "no job follows a curve of the profile, so none could get extra nodes; give an "
                "--app-map whose rules match the jobs and name the profile's apps, such as %s",
                span_excerpt(span_of(sources->profile.apps.spellings[0])).text);
}

static int check_log(const Sources *sources, const char *name, Error *error)
{
    if (sources->workload.count >= LEAST_BATCH && workload_is_batch(&sources->workload))
        return FAIL_AT(error, name, 0,
                       "all its jobs are submitted at once, so it has no later part on which to "
                       "judge a setting; for a batch use 'fragsim run' or 'fragsim sweep'");
    return check_curves(sources, error);
}

static Machine machine_of(const Cluster *cluster)
{
    return (Machine){cluster->nodes, cluster->cores_per_node, SIZE_FROM_CLUSTER};
}

static int find_machine(AdvisedSite *site, Error *error)
{
    Sources *sources = site->sources;
    ReplaySettings *settings = &site->settings;
    const Cluster *given = site_files_cluster(&sources->site, settings->cluster, settings->set);
    site->is_fitted_here = !sources->fitted && workload_records_waits(&sources->workload);
    if (site->is_fitted_here) {
        if (fit_infer(&site->fit, sources, (GivenSize){settings->nodes, settings->cores_per_node},
                      error) < 0)
            return -1;
        site->machine = machine_of(site->fit.cluster);
        return 0;
    }
    if (!given)
        return machine_for(&site->machine, &sources->workload, settings->nodes,
                           settings->cores_per_node ? settings->cores_per_node
                                                    : sources_cores_per_node(sources),
                           error);
    site->machine = machine_of(given);
    if (!sources->fitted || !sources->fitted->gives[REPLAY_OPTION(policy)])
        settings->policy = replay_default_policy(given);
    if (settings->nodes && settings->nodes != given->nodes)
        return FAIL(error, "the fitted site has %d nodes; for another size, fit the log again",
                    given->nodes);
    return fitted_check_size(given, 0, settings->cores_per_node, error);
}

static int check_node_size(const AdvisedSite *site, const char *name, Error *error)
{
    const PairTable *pairs = &site->sources->pairs;
    if (site->machine.cores_per_node > 1)
        return pairs->case_count
                   ? pair_table_check_nodes(pairs, site->machine.cores_per_node, error)
                   : 0;
    if (site->settings.cores_per_node || site->settings.cluster)
        return FAIL(error,
                    "at 1 core a node every rank already has a node to itself, so extra nodes "
                    "gain nothing; %s the machine's real cores per node",
                    site->sources->fitted ? "fit the log again with" : "give");
    return FAIL_AT(error, name, 0,
                   "does not show that a node has more than one core, and the answer depends on "
                   "how many it has; give --cores-per-node, or --cluster");
}

int advised_site_read(AdvisedSite *site, Sources *sources, SourceSettings *files,
                      ReplaySettings settings, bool digests, Error *error)
{
    const char *name = input_name(files->logs.items[0]);
    site->sources = sources;
    site->settings = settings;
    return read_files(site, files, digests, error) < 0 || check_log(sources, name, error) < 0 ||
                   find_machine(site, error) < 0
               ? -1
               : check_node_size(site, name, error);
}

/* The fit's site and downtime stand in for any files of their kinds. */
static void take_fit(AdvisedSite *site)
{
    Fit *fit = &site->fit;
    site->cluster = *fit_cluster(fit, &fit->best);
    site->files = site->sources->site;
    site->files.names[FILE_CLUSTER] = site->files.names[FILE_EVENTS] = (Words){0};
    site->files.clusters = &site->cluster;
    site->files.events = &fit->events;
    site->inputs.files = &site->files;
    site->inputs.workload = &fit->workload;
    for (size_t i = 0; i < SITE_OPTIONS; i++)
        replay_setting_put(&site->settings, i, replay_setting(&fit->replay.settings, i));
    site->trust =
        model_trust(site->verdict.trust, site->verdict.recorded_wait, site->verdict.simulated_wait);
}

int advised_site_fit(AdvisedSite *site, Ticker ticker, Error *error)
{
    const Fitted *fitted = site->sources->fitted;
    site->inputs = sources_inputs(site->sources);
    site->settings.nodes = site->machine.nodes;
    site->settings.cores_per_node = site->machine.cores_per_node;
    site->trust =
        fitted ? model_trust_of(fitted) : (ModelTrust){.why_not = "the log records no waits"};
    if (!site->is_fitted_here)
        return 0;
    site->fit.ticker = ticker;
    if (fit_search(&site->fit, error) < 0 || verdict_reach(&site->verdict, &site->fit, error) < 0)
        return -1;
    take_fit(site);
    return 0;
}
