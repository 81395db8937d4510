/* Small files of /proc and /sys, kept open and read again from the start. Numbers are doubles, so
 * that NAN carries a failed read through to the metric. */
#ifndef FRAGSIM_MONITOR_KERNEL_FILE_H
#define FRAGSIM_MONITOR_KERNEL_FILE_H

#include "base/text.h"

#define MIB 1048576.0

typedef struct {
    char text[4096];
} KernelText;

/* A descriptor, or -1 with errno. The path has no leading slash; a NULL root is the real one. */
int kernel_file_open(const char *root, const char *format, ...) PRINTF_LIKE(2, 3);
/* These two take -1 as a file that is not there. */
void kernel_file_close(int file);
/* As much as fits. On failure the text is empty. */
bool kernel_file_read(int file, KernelText *content);
/* Reads a file and closes it. */
bool kernel_file_read_once(int file, KernelText *content);
/* The same for a file that may be long or hold NULs. It adds about as much as the limit. */
void kernel_file_add_once(int file, Text *out, size_t limit);

/* Takes the next number; NAN if there is none. */
double kernel_take_number(const char **at);
/* The number after the first `key`, which may be ""; NAN if there is none. */
double kernel_number_after(const KernelText *content, const char *key);

#endif
