/* A file that appears whole or not at all. */
#ifndef FRAGSIM_BASE_IO_OUTPUT_H
#define FRAGSIM_BASE_IO_OUTPUT_H

#include "base/text.h"

typedef struct Output Output;

/* "-" is standard output. That, pipes and devices are written as the text comes. */
Output *output_create(const char *path, Error *error);
/* One whose text only gathers, for the caller to read. It is neither flushed nor committed. */
Output *output_in_memory(Error *error);
/* Nothing is left of a file that was not committed. */
void output_destroy(Output *output);

/* Add the content here. */
Text *output_text(Output *output);
/* Writes out what has gathered, if it is much; call it between the rows of a long file. */
int output_drain(Output *output, Error *error);
/* Writes out all that has gathered. */
int output_flush(Output *output, Error *error);
/* Flushes, and gives the file its name. It replaces only the file that output_create found: one
 * that another process has put there since stays, and is an error unless it is the same. */
int output_commit(Output *output, Error *error);
const char *output_name(const Output *output);
/* Those written out since the first call; counting them is not free. */
void output_count_lines(Output *output);
size_t output_lines(const Output *output);

int output_write_file(const char *path, const Text *content, Error *error);

#endif
