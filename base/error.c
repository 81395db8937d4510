#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_write(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void error_append(Error *error, const char *format, ...)
{
    size_t used = strlen(error->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text + used, sizeof error->text - used, format, arguments);
    va_end(arguments);
}

void error_prepend(Error *error, const char *file, size_t line)
{
    Error reason = *error;
    if (line)
        error_write(error, "%s:%zu: %s", file, line, reason.text);
    else
        error_write(error, "%s: %s", file, reason.text);
}

void error_from_errno(Error *error, const char *path, const char *action)
{
    error_write(error, "%s: cannot %s: %s", path, action, strerror(errno));
}

int fail_field(Span text, const char *name, const char *expected, Error *error)
{
    return FAIL(error, "%s is '%s'; expected %s", name, span_excerpt(text).text, expected);
}
