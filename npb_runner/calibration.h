/* A calibration from its options to its result folder. */
#ifndef FRAGSIM_NPB_RUNNER_CALIBRATION_H
#define FRAGSIM_NPB_RUNNER_CALIBRATION_H

#include "base/folders/folder.h"
#include "npb_runner/launch/campaign.h"
#include "npb_runner/results/pair_results.h"

/* Start from {0} with the campaign's listener set, and end with calibration_free. */
typedef struct {
    Plan plan;
    Site site;
    Companions companions;
    Text emulated_node;
    Campaign campaign;
    Folder *folder;
    Results results;
    PairResults pairs; /* with --pairs; the results are then the compact runs */
} Calibration;

/* In the first release, --kernels all was the three that are now the default. If the folder holds
 * only those, this takes the default, so that the same command goes on there, and returns true. */
bool calibration_keep_kernels(CalibrationSettings *settings, const char *path);
/* All that can be refused from the options alone. */
int calibration_check(Calibration *calibration, const CalibrationSettings *settings, Error *error);
/* Adds each launch and the node-hours, as text or to a JSON object, and changes nothing. */
int calibration_foresee(Calibration *calibration, const char *path, Text *out, cJSON *json,
                        Error *error);
/* Launches or imports, and writes the tables. */
int calibration_run(Calibration *calibration, const char *path, bool force, Error *error);
void calibration_free(Calibration *calibration);

#endif
