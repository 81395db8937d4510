#include "monitor/stats/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NOTABLE_SHARE 0.01 /* of the largest core time */
#define COLUMN(member, kind, label) FIELD(RankedGroup, member, kind, label)

const Field ranked_group_fields[] = {
    COLUMN(group, FIELD_TEXT, "Group"),
    COLUMN(rank, FIELD_REAL, "Rank"),
    COLUMN(score, FIELD_REAL, "Score"),
    COLUMN(memory_stall_share, FIELD_SHARE, "Memory stalls"),
    COLUMN(memory_gb_s, FIELD_REAL, "GB/s a core"),
    COLUMN(core_hours, FIELD_REAL, "Core hours"),
    COLUMN(occupancy, FIELD_SHARE, "Occupancy"),
    COLUMN(gpu_utilization, FIELD_SHARE, "GPU use"),
    COLUMN(samples, FIELD_COUNT, "Samples"),
    COLUMN(core_hours_at_stake, FIELD_REAL, "At stake"),
    {0},
};

bool ranking_uses(const MetricCatalog *metrics, size_t metric)
{
    return metric == METRIC_CPU_SECONDS || metric == METRIC_OCCUPANCY ||
           metric == METRIC_GPU_UTILIZATION || metric == catalog_find(metrics, STALLS_METRIC) ||
           metric == catalog_find(metrics, BANDWIDTH_METRIC);
}

static RankedGroup row_of(const SampleSummary *summary, size_t group)
{
    const MetricCatalog *metrics = sample_summary_metrics(summary);
    Distribution cpu = sample_summary_distribution(summary, group, METRIC_CPU_SECONDS);
    return (RankedGroup){
        .group = sample_summary_group(summary, group),
        .memory_stall_share =
            sample_summary_distribution(summary, group, catalog_find(metrics, STALLS_METRIC)).mean,
        .memory_gb_s =
            sample_summary_distribution(summary, group, catalog_find(metrics, BANDWIDTH_METRIC))
                .mean,
        .core_hours = cpu.mean * (double)cpu.count / 3600,
        .occupancy = sample_summary_distribution(summary, group, METRIC_OCCUPANCY).mean,
        .gpu_utilization = sample_summary_distribution(summary, group, METRIC_GPU_UTILIZATION).mean,
        .samples = sample_summary_group_size(summary, group)};
}

static double share_of(double value, double highest)
{
    return value > highest ? 1 : value == 0 ? 0 : value / highest;
}

/* Some processors count only one of the two. */
static double score_of(const RankedGroup *row, double most_stalls, double most_bandwidth)
{
    double stalls = share_of(row->memory_stall_share, most_stalls);
    double bandwidth = share_of(row->memory_gb_s, most_bandwidth);
    return isnan(stalls) || isnan(bandwidth) ? fmax(stalls, bandwidth) : (stalls + bandwidth) / 2;
}

/* The higher first, and NAN last. */
static int compare_falling(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : COMPARE(b, a);
}

static int by_worth(const void *first, const void *second)
{
    const RankedGroup *a = first;
    const RankedGroup *b = second;
    int order = compare_falling(a->core_hours_at_stake, b->core_hours_at_stake);
    if (!order)
        order = compare_falling(a->score, b->score);
    if (!order)
        order = compare_falling(a->core_hours, b->core_hours);
    return order ? order : strverscmp(a->group, b->group);
}

/* A brief copy can stall more than any solver, and must not set the scale. */
void ranking_score(RankedGroup *rows, size_t count)
{
    double most_hours = 0;
    double most_stalls = 0;
    double most_bandwidth = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(rows[i].memory_stall_share) || !isnan(rows[i].memory_gb_s))
            most_hours = fmax(most_hours, rows[i].core_hours);
    for (size_t i = 0; i < count; i++) {
        if (rows[i].core_hours < NOTABLE_SHARE * most_hours)
            continue;
        most_stalls = fmax(most_stalls, rows[i].memory_stall_share);
        most_bandwidth = fmax(most_bandwidth, rows[i].memory_gb_s);
    }
    for (size_t i = 0; i < count; i++) {
        rows[i].score = score_of(&rows[i], most_stalls, most_bandwidth);
        rows[i].core_hours_at_stake = rows[i].score * rows[i].core_hours;
    }
}

RankedGroup *ranking_create(const SampleSummary *summary)
{
    size_t count = sample_summary_facts(summary)->groups;
    RankedGroup *rows = calloc(count + 1, sizeof *rows);
    if (!rows)
        return NULL;
    for (size_t i = 0; i < count; i++)
        rows[i] = row_of(summary, i);
    ranking_score(rows, count);
    qsort(rows, count, sizeof *rows, by_worth);
    for (size_t i = 0; i < count; i++)
        rows[i].rank = isnan(rows[i].score) ? NAN : (double)i + 1;
    return rows;
}
