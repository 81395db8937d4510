/* Chooses the launcher that the options ask for, and holds its nodes. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCHERS_SITE_H
#define FRAGSIM_NPB_RUNNER_LAUNCHERS_SITE_H

#include "npb_runner/launchers/launcher.h"

int site_check_settings(const CalibrationSettings *settings, Error *error);

/* Call site_close whether or not it fails. */
int site_survey(Site *site, const CalibrationSettings *settings, Error *error);
/* Adds the lines of a launch's hostfile. */
void site_add_hosts(const Site *site, Layout layout, Text *lines);
/* What Slurm would be asked for, to be sure of this much time. */
SlurmRequest site_request(const Site *site, int32_t nodes, Time longest);
/* Fails if the nodes have been taken from us. */
int site_check(const Site *site, Error *error);
void site_close(Site *site);

#endif
