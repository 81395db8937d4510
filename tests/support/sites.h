/* Seeded random clusters, jobs and events, as files that the commands would read. */
#ifndef FRAGSIM_TESTS_SUPPORT_SITES_H
#define FRAGSIM_TESTS_SUPPORT_SITES_H

#include "study/replay/sources.h"
#include "tests/support/cases.h"

enum { TEST_GROUPS = 3, TEST_LICENCES = 2, TEST_LOCKED = 2 };

typedef struct {
    int32_t count, cores, gpus, memory_gib;
    int32_t locked[TEST_LOCKED]; /* on a node; `x` takes 1, and `y` 2 for a job of over 4 cores */
} TestGroup;

typedef struct {
    TestGroup groups[TEST_GROUPS];
    int32_t nodes,
        licences[TEST_LICENCES]; /* `a` takes 1 a job; `b` takes 1 for each 4 cores begun */
    Sources sources;
    ReplaySettings settings; /* with the cluster and the events */
} TestSite;

/* Without `failures`, all its events are maintenance. Free it with sources_free. */
void random_site(TestSite *site, Random *random, bool failures);

/* Reads the texts of a cluster, its events and its jobs, and frees them. */
void read_site(TestSite *site, Text *texts);

/* Adds a cluster or events file to those that are yet to be read. The caller unlinks it. */
Path add_site_file(SiteFiles *files, SiteFileKind kind, const Text *content, const char **name);

const TestGroup *group_of_node(const TestSite *site, int32_t node);
int32_t licences_needed(const TestSite *site, size_t job, size_t licence);
int32_t locked_needed(const TestSite *site, size_t job, size_t licence);
JobSizes sizes_of(const TestSite *site, size_t job);

/* Each request's start under FCFS, first fit, EASY or conservative in arrival order, on whole nodes
 * with maintenance, by plain scans. The caller frees them. */
Time *site_reference_starts(const TestSite *site, const Schedule *schedule);

#endif
