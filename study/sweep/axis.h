/* The values that one of a replay's options takes in a sweep. */
#ifndef FRAGSIM_STUDY_SWEEP_AXIS_H
#define FRAGSIM_STUDY_SWEEP_AXIS_H

#include "base/io/yaml_tree.h"
#include "base/options/added_choices.h"
#include "base/words.h"
#include "study/replay/settings.h"

#define RUN_LIMIT 100000000

typedef struct {
    const Option *option;
    const AddedChoice *added; /* by plug-ins, for any option */
    uint64_t *values;         /* the bytes of the option's member in ReplaySettings */
    size_t count, capacity;
    Words texts; /* those of its values that the file does not spell out */
    size_t line; /* of its key; 0 for a default */
} Axis;

void axis_free(Axis *axis);
/* Adds the value that the option has in some settings. False when memory ran out. */
bool axis_add(Axis *axis, const ReplaySettings *settings);
/* Reads a value, a range, or a list of either. A repeated value counts once. More than `most`
 * values are an error that names RUN_LIMIT. */
int axis_read(Axis *axis, const Node *node, const char *file, size_t most, Error *error);
/* How many values axis_read would give, without the time that making millions of them takes. In a
 * long list, repeated values count each time. A fault counts as one value, and is axis_read's to
 * report. */
size_t axis_count(const Option *option, const Node *node);
void axis_apply(const Axis *axis, size_t index, ReplaySettings *settings);
/* Its member in the settings, if its values name files; else NULL. */
const char **axis_file(const Axis *axis, ReplaySettings *settings);
/* Replaces each formula by the copy that equal ones share. False when memory ran out. */
bool axis_share_formulas(Axis *axis, Names *formulas);
cJSON *axis_json(const Axis *axis);

int fail_too_many_runs(const char *file, size_t line, Error *error);

#endif
