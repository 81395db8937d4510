#include "study/replay/run_settings.h"

#include "analysis/recorded.h"

const Option run_options[] = {
    {"explain", OPTION_TEXT, offsetof(RunSettings, explain), "JOB",
     .help = "say why the job with this id started when it did, and at that width"},
    {"compare-recorded", OPTION_FLAG, offsetof(RunSettings, compare_recorded),
     .help = "compare the simulated waits with those that the log recorded"},
    {"fairness", OPTION_FLAG, offsetof(RunSettings, fairness),
     .help = "say how evenly the users are served"},
    {0},
};

void run_note_given(RunSettings *settings, const char *name)
{
    for (size_t option = 0; option < REPLAY_OPTION_COUNT; option++)
        if (name == replay_options[option].name) {
            settings->is_given[option] = true;
            settings->picks_policy |= replay_option_picks_policy(option);
        }
}

void run_take_fitted(RunSettings *settings, const Fitted *fitted)
{
    for (size_t i = 0; fitted && i < REPLAY_OPTION_COUNT; i++) {
        if (!fitted->gives[i] || settings->is_given[i] ||
            !replay_option_matters(&settings->replay, i))
            continue;
        replay_setting_put(&settings->replay, i, replay_setting(&fitted->settings, i));
        settings->picks_policy |= replay_option_picks_policy(i);
    }
}

int run_check_options(const RunSettings *settings, Error *error)
{
    ReplaySettings preset = replay_settings_preset();
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (replay_option_check(&settings->replay, &preset, i, true, error) < 0)
            return -1;
    if (settings->is_given[REPLAY_OPTION(cluster)] && settings->replay.cluster &&
        (settings->replay.nodes || settings->replay.cores_per_node))
        return FAIL(error, "the cluster file gives the machine, so leave out --%s",
                    settings->replay.nodes ? "nodes" : "cores-per-node");
    return 0;
}

int run_read(RunSettings *settings, Sources *sources, bool digests, Error *error)
{
    ReplaySettings *replay = &settings->replay;
    SiteFiles *site = &sources->site;
    sources->workload.given_cores_per_node = (int32_t)replay->cores_per_node;
    if (site_files_add(site, FILE_CLUSTER, &replay->cluster, replay->cluster, error) < 0 ||
        site_files_add(site, FILE_EVENTS, &replay->events, replay->events, error) < 0 ||
        site_files_add(site, FILE_TRUE_PROFILE, &replay->true_profile, replay->true_profile,
                       error) < 0 ||
        site_files_add(site, FILE_TRUE_PAIRS, &replay->true_pairs, replay->true_pairs, error) < 0 ||
        site_files_add_set(site, &replay->set, NULL, 0, error) < 0 ||
        site_files_add_moves(site, &replay->move_partition, error) < 0)
        return -1;
    return sources_read(sources, &settings->sources, digests, error);
}

int run_check_workload(const RunSettings *settings, const Workload *workload, Error *error)
{
    const ReplaySettings *replay = &settings->replay;
    if (settings->compare_recorded && !workload_records_waits(workload))
        return FAIL_AT(
            error, input_name(settings->sources.logs.items[0]), 0,
            "records no waits to compare with (SWF's field 3, a start time, or a wait column)");
    if (replay_check_workload(replay, workload_is_batch(workload), workload->users.count, error) <
        0)
        return FAIL_HERE(error, input_name(settings->sources.logs.items[0]), 0);
    return 0;
}

int run_find_machine(RunSettings *settings, const Sources *sources, Machine *machine, Error *error)
{
    ReplaySettings *replay = &settings->replay;
    const Workload *workload = &sources->workload;
    const Cluster *cluster = site_files_cluster(&sources->site, replay->cluster, replay->set);
    if (!settings->picks_policy)
        replay->policy = replay_default_policy(cluster);
    if (!replay->cores_per_node)
        replay->cores_per_node =
            cluster ? cluster->cores_per_node : sources_cores_per_node(sources);
    if (!cluster)
        return machine_for(machine, workload, replay->nodes, replay->cores_per_node, error);
    *machine = replay->nodes
                   ? (Machine){(int32_t)replay->nodes, cluster->cores_per_node, SIZE_FROM_OPTION}
                   : (Machine){cluster->nodes, cluster->cores_per_node, SIZE_FROM_CLUSTER};
    return fitted_check_size(cluster, replay->nodes, replay->cores_per_node, error);
}
