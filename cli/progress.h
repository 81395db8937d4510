/* A progress bar with an ETA on standard error, if that is a terminal. */
#ifndef FRAGSIM_CLI_PROGRESS_H
#define FRAGSIM_CLI_PROGRESS_H

#include "base/types.h"

typedef struct {
    bool visible;
    double delay;        /* before which it does not show */
    double began, drawn; /* in seconds; `drawn` is 0 until it is */
} Progress;

Progress progress_begin(void);
/* `progress` is a Progress. */
void progress_show(void *progress, size_t done, size_t total);
/* Erases the bar. */
void progress_end(const Progress *progress);

#endif
