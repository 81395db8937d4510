#include "study/replay/what_if.h"

#include <math.h>
#include <string.h>

static const Field fields[] = {
    FIELD(WhatIf, fitted_wait, FIELD_REAL, NULL),   FIELD(WhatIf, plain_wait, FIELD_REAL, NULL),
    FIELD(WhatIf, fitted_change, FIELD_REAL, NULL), FIELD(WhatIf, plain_change, FIELD_REAL, NULL),
    FIELD(WhatIf, trust, FIELD_TEXT, NULL),         {0},
};

int what_if_replay_plain(double *wait, const Fitted *fitted, ReplayInputs inputs,
                         ReplaySettings settings, Machine machine, Error *error)
{
    Workload unheld = *inputs.workload;
    Replay replay = {0};
    unheld.holds = (Holds){0};
    inputs.workload = &unheld;
    if (settings.events && strcmp(settings.events, fitted->events.text) == 0)
        settings.events = NULL;
    int status = replay_run(&replay, inputs, settings, machine, error);
    *wait = replay.metrics.jobs ? (double)replay.metrics.mean_wait / SECOND : NAN;
    replay_free(&replay);
    return status;
}

/* Waits are stored to the microsecond, and what differs by less has not changed. */
static double change_of(double wait, double before)
{
    if (fabs(wait - before) < 0.5 / SECOND)
        return 0;
    return before > 0 ? wait / before - 1 : NAN;
}

WhatIf what_if_of(const Fitted *fitted, double jobs, double fitted_wait, double plain_wait)
{
    bool has_same_jobs = jobs == fitted->jobs;
    return (WhatIf){
        fitted_wait, plain_wait, has_same_jobs ? change_of(fitted_wait, fitted->fitted_wait) : NAN,
        has_same_jobs ? change_of(plain_wait, fitted->plain_wait) : NAN, fitted->trust.text};
}

cJSON *what_if_json(const WhatIf *what_if)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(json, fields_add_json(json, fields, what_if));
}

void what_if_add_keys(Text *out)
{
    replay_settings_add_keys(out);
    fields_add_keys(out, fields, "");
    fields_end_row(out);
}

void what_if_add_row(Text *out, const WhatIf *what_if, const ReplaySettings *settings)
{
    replay_settings_add_cells(out, settings);
    fields_add_cells(out, fields, what_if);
    fields_end_row(out);
}
