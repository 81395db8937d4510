/* One machine or several, and their indicators together. */
#ifndef FRAGSIM_STUDY_OPERATION_FLEET_H
#define FRAGSIM_STUDY_OPERATION_FLEET_H

#include "study/operation/operation.h"

enum { MOST_MACHINES = 64 };

/* Start from {0}. */
typedef struct {
    Operation machines[MOST_MACHINES];
    size_t count;
    bool is_fleet;   /* it came from a fleet file, and has these: */
    Operation total; /* without bins */
    double weights[MOST_MACHINES];
} Fleet;

/* Measures each machine of a fleet file, with the settings that the file does not replace. Call
 * fleet_free whether or not it fails. */
int fleet_measure(Fleet *fleet, const char *path, const OperationSettings *settings,
                  OperationNotes *notes, Error *error);
void fleet_free(Fleet *fleet);

/* The machines, and then the total of a fleet; NULL after the last. */
const Operation *fleet_column(const Fleet *fleet, size_t index);

cJSON *fleet_json(const Fleet *fleet);
void fleet_add_csv(Text *out, const Fleet *fleet);
void fleet_add_apps_csv(Text *out, const Fleet *fleet);
void fleet_add_timeline(Text *out, const Fleet *fleet);
void fleet_add_table(Text *out, const Fleet *fleet);

#endif
