/* A simulation's options. They are kept as they were given, names and values in turn, and made into
 * settings whenever those are needed, so that no failure leaves them half changed. */
#ifndef FRAGSIM_LIBRARY_OPTIONS_H
#define FRAGSIM_LIBRARY_OPTIONS_H

#include "study/replay/run_settings.h"

/* Start from {0}. */
typedef struct {
    RunSettings run;
    Words texts; /* which it borrows */
} OwnSettings;

/* Call own_settings_free whether or not it fails. */
int own_settings_init(OwnSettings *settings, const Words *given, Error *error);
void own_settings_free(OwnSettings *settings);

/* Adds an option to the given ones if its name and its value are sound. */
int given_options_add(Words *given, const char *name, const char *value, Error *error);
/* Whether the option with this name has a say in what is read. */
bool option_shapes_reading(const char *name, const Workload *workload);
/* Gives the settings the files, as they are known since they were read under other settings. */
void settings_take_files(RunSettings *settings, const RunSettings *as_read);

#endif
