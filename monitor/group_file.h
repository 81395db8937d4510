/* Groups of counter events with the formulas of their metrics, from YAML (docs/counters.md).
 * Whether this machine has the events is not asked here. */
#ifndef FRAGSIM_MONITOR_GROUP_FILE_H
#define FRAGSIM_MONITOR_GROUP_FILE_H

#include "base/formula.h"
#include "base/io/yaml_tree.h"
#include "base/names.h"
#include "base/options/option.h"

enum { GROUP_EVENT_LIMIT = 32, GROUP_METRIC_LIMIT = 32, GROUP_CHOICE_LIMIT = 8 };

/* Where there are several names or formulas, the first that works on the machine is used. */
typedef struct {
    const char *variable;
    const char *names[GROUP_CHOICE_LIMIT]; /* libpfm4's */
    size_t name_count;
} GroupEvent;

typedef struct {
    const char *name, *label;
    /* Their variables are the group's events in order, and then `seconds`. */
    Formula *formulas[GROUP_CHOICE_LIMIT];
    size_t formula_count;
} GroupMetric;

typedef struct {
    YamlTree *tree; /* holds the strings */
    GroupEvent events[GROUP_EVENT_LIMIT];
    GroupMetric metrics[GROUP_METRIC_LIMIT];
    size_t event_count, metric_count;
} CounterGroup;

typedef struct {
    CounterGroup *items;
    size_t count;
} CounterGroups;

/* The built-in groups and then those in `files`. No metric may have a name in `taken`, and each
 * adds its own. Call counter_groups_free whether or not it fails. */
int counter_groups_read(CounterGroups *groups, const StringList *files, Names *taken, Error *error);
void counter_groups_free(CounterGroups *groups);

#endif
