#include "study/replay/run_folder.h"

#include "base/os/path.h"
#include "study/replay/breakdown_output.h"
#include "study/replay/slowed.h"

Excerpt workload_name(const SourceSettings *settings)
{
    return span_excerpt(path_stem(settings->logs.items[0]));
}

cJSON *run_manifest(const Sources *sources, const SourceSettings *source_settings,
                    ReplaySettings settings, Machine machine)
{
    cJSON *manifest = manifest_create("run", span_of(workload_name(source_settings).text));
    settings.nodes = machine.nodes;
    return json_if_whole(manifest,
                         options_add_json(manifest_options(manifest), replay_options, &settings) &&
                             manifest_note_defaults(manifest, replay_options) &&
                             sources_describe(sources, source_settings, manifest));
}

static int write_site_tables(Folder *folder, const Pair *pair, Error *error)
{
    const SiteRecord *record = &pair->replay.record;
    Output *output = folder_add(folder, "indicators.csv", error);
    if (!output)
        return -1;
    pair_add_indicators(output_text(output), pair);
    if (record->attempt_count && (!(output = folder_add(folder, "attempts.csv", error)) ||
                                  attempts_csv_write(output, pair, error) < 0))
        return -1;
    if (!record->down_count)
        return 0;
    return (output = folder_add(folder, "outages.csv", error))
               ? outages_csv_write(output, record, error)
               : -1;
}

/* Where no one file says what the site was. */
static int write_cluster(Folder *folder, const Sources *sources, const ReplaySettings *settings,
                         Error *error)
{
    const Cluster *cluster = site_files_cluster(&sources->site, settings->cluster, settings->set);
    if (!cluster || !(settings->set || cluster->files.count))
        return 0;
    Output *output = folder_add(folder, "cluster.yaml", error);
    if (!output)
        return -1;
    cluster_add_yaml(output_text(output), cluster);
    return 0;
}

static int write_recorded(Folder *folder, const RecordedWaits *waits, Error *error)
{
    Output *groups = folder_add(folder, "recorded.csv", error);
    Output *quantiles = groups ? folder_add(folder, "waits.csv", error) : NULL;
    if (!quantiles)
        return -1;
    recorded_add_csv(output_text(groups), waits);
    recorded_add_quantiles(output_text(quantiles), waits);
    return 0;
}

static int write_what_if(Folder *folder, const Pair *pair, Error *error)
{
    Output *output = folder_add(folder, WHAT_IF_FILE, error);
    if (output)
        pair_add_what_if(output_text(output), pair);
    return output ? 0 : -1;
}

static int write_match(Folder *folder, const Pair *pair, Error *error)
{
    Output *output = folder_add(folder, "match.csv", error);
    if (output)
        pair_add_match(output_text(output), pair);
    return output ? 0 : -1;
}

static int write_slowed(Folder *folder, const Schedule *schedule, Error *error)
{
    SlowedTally tally = {0};
    int status = slowed_add_schedule(&tally, schedule, TIME_NONE, error) < 0
                     ? -1
                     : slowed_write(folder, &tally, 1, error);
    slowed_free(&tally);
    return status;
}

int run_fill_folder(Folder *folder, const Pair *pair, const Sources *sources, const char *name,
                    Error *error)
{
    Output *json = folder_add(folder, "summary.json", error);
    Output *csv = json ? folder_add(folder, "summary.csv", error) : NULL;
    Output *jobs = csv ? folder_add(folder, "jobs.csv", error) : NULL;
    Output *breakdown = jobs ? folder_add(folder, "breakdown.csv", error) : NULL;
    if (!breakdown)
        return -1;
    if (pair->fitted && write_what_if(folder, pair, error) < 0)
        return -1;
    breakdown_add_csv(output_text(breakdown), &pair->replay, pair_off(pair));
    json_add_and_delete(output_text(json), pair_json(pair));
    pair_add_csv(output_text(csv), pair);
    if (schedule_csv_write(jobs, pair, sources_inputs(sources), name, error) < 0 ||
        pair_write_pictures(pair, folder, error) < 0 ||
        write_slowed(folder, &pair->replay.schedule, error) < 0 ||
        write_site_tables(folder, pair, error) < 0 ||
        write_cluster(folder, sources, &pair->replay.settings, error) < 0 ||
        (pair->stands_for_log && write_match(folder, pair, error) < 0) ||
        (pair->compares_recorded && write_recorded(folder, &pair->recorded, error) < 0) ||
        (pair_off(pair) && sources_write_speeds(sources, pair->machine, folder, error) < 0))
        return -1;
    return folder_commit(folder, error);
}
