/* The output of `scontrol show config`. */
#include <string.h>

#include "base/time/time_text.h"
#include "resources/cluster/slurm/site.h"
#include "workloads/formats/format.h"

/* Settings that move jobs' starts and that the model lacks, with the values that turn them off. */
static const struct {
    const char *key, *usual;
} unmodelled[] = {
    {"PreemptMode", "OFF"},
    {"PreemptType", "preempt/none"},
    {"PriorityFlags", "FAIR_TREE"},
    {"PriorityWeightAssoc", "0"},
    {"PriorityWeightTRES", ""},
    {"PriorityUsageResetPeriod", "NONE"},
    {"PrioritySiteFactorPlugin", "site_factor/none"},
    {"TopologyPlugin", "topology/none,topology/default,topology/flat"},
    {"OverTimeLimit", "0 min"},
    {"CompleteWait", "0 sec"},
    {"SuspendProgram", ""},
    {"BurstBufferType", "burst_buffer/none"},
    {"MCSPlugin", "mcs/none"},
    {"FederationParameters", ""},
};

/* SchedulerParameters that only bound slurmctld's own effort or act at submission. */
static const char harmless[] =
    "bf_continue,bf_yield_interval,bf_yield_sleep,bf_yield_rpc_cnt,bf_max_time,bf_node_space_size,"
    "max_rpc_cnt,max_sched_time,sched_min_interval,build_queue_timeout,max_script_size,"
    "max_submit_line_size,max_array_tasks,enable_user_top,kill_invalid_depend,salloc_wait_nodes,"
    "sbatch_wait_nodes,nohold_on_prolog_fail";

static Span setting(const SlurmSite *site, const char *key)
{
    const Printed *line = printouts_setting(&site->printouts, key);
    return line ? printed_value(line, key) : span_of("");
}

static int read_priority(SlurmSite *site)
{
    PriorityWeights *own = &site->cluster->priority;
    const struct {
        const char *key;
        int64_t *value;
        bool is_time;
    } values[] = {{"PriorityWeightAge", &own->age, false},
                  {"PriorityWeightFairShare", &own->fairshare, false},
                  {"PriorityWeightJobSize", &own->size, false},
                  {"PriorityWeightPartition", &own->partition, false},
                  {"PriorityWeightQOS", &own->qos, false},
                  {"PriorityMaxAge", &own->max_age, true},
                  {"PriorityDecayHalfLife", &own->half_life, true},
                  {"PriorityCalcPeriod", &own->period, true}};
    /* priority/basic is first come, first served, which is what weights of 0 give. */
    if (span_is(setting(site, "PriorityType"), "priority/basic"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if ((values[i].is_time ? slurm_read_time : slurm_read_number)(
                site, printouts_setting(&site->printouts, values[i].key), values[i].key,
                values[i].value) < 0)
            return -1;
    own->max_age = MAX(own->max_age, SECOND);
    own->period = MAX(own->period, SECOND);
    own->favor_small = span_is(setting(site, "PriorityFavorSmall"), "yes");
    return 0;
}

/* False if the model has no such parameter, or no place for its value. */
static bool set_parameter(SchedulerParameters *own, Span key, int64_t value)
{
    const struct {
        const char *key;
        int64_t *value, unit, least;
    } known[] = {{"sched_interval", &own->sched_interval, SECOND, 1},
                 {"batch_sched_delay", &own->batch_sched_delay, SECOND, 0},
                 {"default_queue_depth", &own->default_queue_depth, 1, 1},
                 {"partition_job_depth", &own->partition_job_depth, 1, 0},
                 {"bf_interval", &own->bf_interval, SECOND, 1},
                 {"bf_window", &own->bf_window, MINUTE, 1},
                 {"bf_resolution", &own->bf_resolution, SECOND, 1},
                 {"bf_max_job_test", &own->bf_max_job_test, 1, 1},
                 {"bf_max_job_user", &own->bf_max_job_user, 1, 0},
                 {"bf_max_job_part", &own->bf_max_job_part, 1, 0},
                 {"bf_max_job_start", &own->bf_max_job_start, 1, 0}};
    if (span_is(key, "bf_interval") && value == -1) {
        own->backfill = false;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (span_is(key, known[i].key) && value >= known[i].least && value <= 1000000000) {
            *known[i].value = value * known[i].unit;
            return true;
        }
    return false;
}

static void read_scheduler(SlurmSite *site)
{
    SchedulerParameters *own = &site->cluster->scheduler;
    own->backfill = !span_is(setting(site, "SchedulerType"), "sched/builtin");
    for (Span rest = setting(site, "SchedulerParameters"); rest.size;) {
        Span text = span_take_item(&rest);
        Span key = span_take_until(&text, '=');
        int64_t value;
        if (key.size && !slurm_list_has(span_of(harmless), span_excerpt(key).text) &&
            (number_parse_integer(text, &value) != NUMBER_OK || !set_parameter(own, key, value)))
            slurm_ignore(site, "", key, text);
    }
}

/* `name:count`, or a name alone for one. */
static void read_licences(SlurmSite *site)
{
    for (Span rest = setting(site, "Licenses"); rest.size;) {
        Span text = span_take_item(&rest);
        Span name = span_take_until(&text, ':');
        int64_t count = 1;
        Error unused;
        bool has_count = !text.size || (number_parse_integer(text, &count) == NUMBER_OK &&
                                        count >= 0 && count <= 1000000000);
        Licence *licence = has_count ? cluster_add_licence(site->cluster, name, &unused) : NULL;
        if (licence)
            licence->count = count;
        else
            slurm_ignore(site, "licence", name, text);
    }
}

static void read_selection(SlurmSite *site)
{
    Span enforced = setting(site, "AccountingStorageEnforce");
    Span parameters = setting(site, "SelectTypeParameters");
    site->enforces_limits = slurm_list_has(enforced, "limits") ||
                            slurm_list_has(enforced, "safe") || slurm_list_has(enforced, "all");
    site->shares_cores = !span_is(setting(site, "SelectType"), "select/linear");
    site->counts_memory = memmem(parameters.at, parameters.size, "MEMORY", strlen("MEMORY"));
    while (parameters.size) {
        Span item = span_take_item(&parameters);
        if (span_is(item, "CR_LLN") || span_take(&(Span){item.at, item.size}, "CR_SOCKET"))
            slurm_ignore(site, "", span_of("SelectTypeParameters"), item);
    }
}

int slurm_read_config(SlurmSite *site)
{
    site->cluster->has_priority = true;
    site->cluster->scheduler.batch_sched_delay =
        3 * SECOND; /* Slurm's default, unlike the file's */
    if (!site->printouts.of[PRINTED_SETTING].count)
        return 0;
    if (setting(site, "ClusterName").size)
        site->cluster->name = span_excerpt(setting(site, "ClusterName"));
    for (size_t i = 0; i < COUNT_OF(unmodelled); i++)
        slurm_ignore_unless(site, "", printouts_setting(&site->printouts, unmodelled[i].key),
                            unmodelled[i].key, unmodelled[i].usual);
    read_scheduler(site);
    read_selection(site);
    read_licences(site);
    return read_priority(site);
}
