#include "resources/cluster/slurm/folder.h"

#include <string.h>

#include "base/time/time_text.h"
#include "workloads/formats/format.h"
#include "workloads/formats/sacct/values.h"

void slurm_ignore(SlurmSite *site, const char *owner, Span key, Span value)
{
    Text text = {0};
    text_format(&text, "%s%s%s%s%s", owner, *owner ? " " : "", span_excerpt(key).text,
                value.size ? "=" : "", span_excerpt(value).text);
    site->lacks_memory |= text.failed || names_add(&site->ignored, text_span(&text)) == NAME_NONE;
    text_free(&text);
}

bool slurm_list_has(Span list, const char *item)
{
    while (list.size)
        if (span_is(span_take_item(&list), item))
            return true;
    return false;
}

void slurm_ignore_unless(SlurmSite *site, const char *owner, const Printed *record, const char *key,
                         const char *usual)
{
    Span value = record ? span_trim(printed_value(record, key)) : span_of("");
    if (value.size && !slurm_list_has(span_of(usual), span_excerpt(value).text))
        slurm_ignore(site, owner, span_of(key), value);
}

static Span stated(const Printed *record, const char *key)
{
    Span value = record ? span_trim(printed_value(record, key)) : span_of("");
    return span_is(value, "UNLIMITED") ? span_of("") : value;
}

int slurm_read_number(SlurmSite *site, const Printed *record, const char *key, int64_t *number)
{
    Span text = stated(record, key);
    if (!text.size ||
        (number_parse_integer(text, number) == NUMBER_OK && *number >= 0 && *number <= UINT32_MAX))
        return 0;
    fail_field(text, key, "a whole number from 0 to 4,294,967,295", site->error);
    return FAIL_IN_PRINTED(site, record);
}

int slurm_read_time(SlurmSite *site, const Printed *record, const char *key, Time *time)
{
    Span text = stated(record, key);
    if (!text.size ||
        (slurm_read_duration(text, key, MINUTE, time, site->error) == 0 &&
         (*time >= 0 || fail_field(text, key, "a time such as 1-12:30:00", site->error) == 0)))
        return 0;
    return FAIL_IN_PRINTED(site, record);
}

static void warn_of_gaps(const SlurmSite *site)
{
    static const char *const commands[PRINTED_KINDS] = {
        [PRINTED_SETTING] = "scontrol show config",
        [PRINTED_PARTITION] = "scontrol -a -o show partition",
        [PRINTED_QOS] = "sacctmgr -P show qos",
        [PRINTED_ASSOCIATION] = "sacctmgr -P show assoc tree"};
    Text *out = &site->cluster->warnings;
    size_t lacking = 0;
    for (size_t kind = 0; kind < PRINTED_KINDS; kind++) {
        if (!commands[kind] || site->printouts.of[kind].count)
            continue;
        if (!lacking++)
            text_format(out, "%s: defaults stand in for the missing output of ",
                        site->cluster->path);
        text_format(out, "%s'%s'", lacking > 1 ? ", " : "", commands[kind]);
    }
    text_add(out, lacking ? "\n" : "");
    if (site->ignored.count)
        text_format(out, "%s: the model ignores these settings in use: ", site->cluster->path);
    for (size_t i = 0; i < site->ignored.count; i++)
        text_format(out, "%s%s", site->ignored.spellings[i],
                    i + 1 < site->ignored.count ? "; " : "\n");
}

static int read_site(SlurmSite *site, const char *folder)
{
    Cluster *cluster = site->cluster;
    if (printouts_read(&site->printouts, folder, &cluster->files, &cluster->digest, site->error) <
        0)
        return -1;
    if (!site->printouts.of[PRINTED_NODE].count)
        return FAIL_AT(site->error, folder, 0,
                       "no file in the folder lists Slurm's nodes; save the output of "
                       "'scontrol -a -o show node' there, or give a cluster file");
    if (slurm_read_config(site) < 0 || slurm_read_qos(site) < 0 ||
        slurm_read_associations(site) < 0 || slurm_read_partitions(site) < 0 ||
        slurm_read_nodes(site) < 0)
        return -1;
    if (site->printouts.of[PRINTED_RESERVATION].count)
        slurm_ignore(site, "", span_of("reservations"), span_of(""));
    warn_of_gaps(site);
    if (site->lacks_memory || cluster->warnings.failed)
        return FAIL_MEMORY(site->error);
    return cluster_finish(cluster, site->error) < 0 ? FAIL_HERE(site->error, folder, 0) : 0;
}

int cluster_read_slurm(Cluster *cluster, const char *folder, Error *error)
{
    SlurmSite site = {cluster, .enforces_limits = true, true, true, error};
    int status = read_site(&site, folder);
    printouts_free(&site.printouts);
    names_free(&site.ignored);
    return status;
}
