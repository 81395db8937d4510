/* One machine or several, and their indicators together. */
#ifndef FRAGSIM_STUDY_OPERATION_FLEET_H
#define FRAGSIM_STUDY_OPERATION_FLEET_H

#include "study/operation/operation.h"

enum { MOST_MACHINES = 64 };

/* Start from {0}. */
typedef struct {
    Operation machines[MOST_MACHINES];
    size_t count;
    bool is_park;    /* it came from a park file, and has these: */
    Operation total; /* without bins */
    double weights[MOST_MACHINES];
} Park;

/* Measures each machine of a park file, with the settings that the file does not replace. Call
 * park_free whether or not it fails. */
int park_measure(Park *park, const char *path, const OperationSettings *settings,
                 OperationNotes *notes, Error *error);
void park_free(Park *park);

/* The machines, and then the total of a park; NULL after the last. */
const Operation *park_column(const Park *park, size_t index);

cJSON *park_json(const Park *park);
void park_add_csv(Text *out, const Park *park);
void park_add_timeline(Text *out, const Park *park);
void park_add_table(Text *out, const Park *park);

#endif
