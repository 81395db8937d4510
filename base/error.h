/* Failure is -1 or NULL, with the reason in the caller's Error. */
#ifndef FRAGSIM_BASE_ERROR_H
#define FRAGSIM_BASE_ERROR_H

#include "base/span.h"

typedef struct {
    char text[1024];
} Error;

void error_write(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_prepend(Error *error, const char *file, size_t line);

/* Sets the reason and gives -1, for `return FAIL(error, ...)`. Macros, so that the static
 * analyser sees the -1. */
#define FAIL(error, ...) (error_write(error, __VA_ARGS__), -1)
/* Puts "FILE:LINE: " (with line 0, "FILE: ") before the reason already set. */
#define FAIL_HERE(error, file, line) (error_prepend(error, file, line), -1)
#define FAIL_AT(error, file, line, ...) \
    (error_write(error, __VA_ARGS__), FAIL_HERE(error, file, line))
#define FAIL_MEMORY(error) FAIL(error, "out of memory")

/* Adds to the reason. */
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sets "PATH: cannot ACTION: " and errno's text. */
void error_from_errno(Error *error, const char *path, const char *action);
#define FAIL_SYSTEM(error, path, action) (error_from_errno(error, path, action), -1)

/* For a value that cannot be read. It leaves file and line to the caller. */
int fail_field(Span text, const char *name, const char *expected, Error *error);

#endif
