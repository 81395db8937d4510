/* Writing to a file descriptor. */
#ifndef FRAGSIM_BASE_OS_WRITE_H
#define FRAGSIM_BASE_OS_WRITE_H

#include "base/text.h"

/* Writes to a file that is open already; errors call it `name`. */
int write_all(int fd, const char *name, const Text *text, Error *error);

#endif
