/* A plug-in's functions as the policy, the order and the mode that the engine knows. */
#ifndef FRAGSIM_POLICIES_PLUGIN_ADAPTERS_H
#define FRAGSIM_POLICIES_PLUGIN_ADAPTERS_H

#include "include/fragsim/plugin.h"
#include "policies/fragment/mode.h"

/* Each finds the plug-in by its own address, so none may be copied out. */
typedef struct {
    Policy policy;
    Order order;
    Mode mode;
    const FragsimPlugin *plugin;
} Adapters;

Adapters adapters_for(const FragsimPlugin *plugin);

#endif
