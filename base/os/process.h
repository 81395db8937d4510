/* Child processes, started without a shell. */
#ifndef FRAGSIM_BASE_OS_PROCESS_H
#define FRAGSIM_BASE_OS_PROCESS_H

#include "base/os/path.h"
#include "base/text.h"

/* Finds a program on PATH and gives its absolute name. */
bool process_find(const char *name, Path *program);

/* The same for one of fragsim's own files: it looks beside the running program. */
bool process_find_companion(const char *name, Path *file);

/* Between fork and exec: undoes the blocking of signals. */
void process_allow_signals(void);

/* Runs a program in `folder` with its standard output on `output`, and waits for it. If it fails,
 * the error holds what it said on standard error. */
int process_run(const char *const *arguments, const char *folder, int output, Error *error);
/* The same in this folder, for a program that may be on PATH; what it prints is added to `out`. */
int process_capture(const char *const *arguments, Text *out, Error *error);
/* Adds all that has been written to a file that is open for reading too. */
void process_read_output(int output, Text *out);

#endif
