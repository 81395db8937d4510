/* The file in which the Alea simulator keeps the clusters that go with an SWF log. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SWF_ALEA_H
#define FRAGSIM_WORKLOADS_FORMATS_SWF_ALEA_H

#include "base/error.h"
#include "base/text.h"

/* Gives the cores that LOG.machines lists, or 0 if there is no such file. One that lists none is
 * warned of. */
int alea_read_machines(const char *log, int64_t *processors, Text *warnings, Error *error);

#endif
