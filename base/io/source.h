/* The bytes of a file, standard input or a string, unpacked if they are gzip. */
#ifndef FRAGSIM_BASE_IO_SOURCE_H
#define FRAGSIM_BASE_IO_SOURCE_H

#include <sys/types.h>

#include "base/error.h"
#include "base/span.h"

typedef struct Source Source;

/* "-" is standard input. Errors do not name the file: the caller knows the line too. */
Source *source_open(const char *path, Error *error);
/* The same in little memory: gzip is never unpacked in one piece. */
Source *source_open_streamed(const char *path, Error *error);
/* The text must outlive the source. */
Source *source_from_text(Span text, Error *error);
void source_close(Source *source);

/* Reads up to `capacity` bytes: their count, 0 at the end, or -1. */
ssize_t source_read(Source *source, char *buffer, size_t capacity, Error *error);

#endif
