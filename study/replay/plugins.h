/* The plug-ins of one command. */
#ifndef FRAGSIM_STUDY_REPLAY_PLUGINS_H
#define FRAGSIM_STUDY_REPLAY_PLUGINS_H

#include "base/options/added_choices.h"

typedef struct Plugin Plugin;

/* Start from {0}. It must outlive all settings that name one of its choices. */
typedef struct {
    StringList paths; /* borrowed */
    Plugin *first;
    const AddedChoice *choices;
} Plugins;

/* Runs the file's code, so its path may come from nowhere but the command line. */
int plugins_load(Plugins *plugins, const char *path, Error *error);
void plugins_free(Plugins *plugins);

/* Adds each file to a manifest's inputs. False when memory ran out. */
bool plugins_describe(const Plugins *plugins, cJSON *manifest);

#endif
