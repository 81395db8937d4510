#include "monitor/kernel_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/span.h"

int kernel_file_open(const char *root, const char *format, ...)
{
    char name[PATH_MAX];
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    if (snprintf(path, sizeof path, "%s/%s", root ? root : "", name) < (int)sizeof path)
        return open(path, O_RDONLY | O_CLOEXEC);
    errno = ENAMETOOLONG;
    return -1;
}

void kernel_file_close(int file)
{
    if (file >= 0)
        close(file);
}

bool kernel_file_read(int file, KernelText *content)
{
    ssize_t size = file < 0 ? -1 : pread(file, content->text, sizeof content->text - 1, 0);
    content->text[MAX(size, 0)] = '\0';
    return size > 0;
}

bool kernel_file_read_once(int file, KernelText *content)
{
    bool read = kernel_file_read(file, content);
    kernel_file_close(file);
    return read;
}

/* Nearly every number is whole, and strtod would take longer than the kernel does to write it. */
static bool take_whole_number(const char **at, double *number)
{
    enum { MOST_DIGITS = 18 };
    const char *first = *at + (**at == ' ');
    const char *end = first;
    int64_t whole = 0;
    for (; is_digit(*end) && end - first < MOST_DIGITS; end++)
        whole = 10 * whole + (*end - '0');
    if (end == first || (*end != ' ' && *end != '\n'))
        return false;
    *at = end;
    *number = (double)whole;
    return true;
}

void kernel_file_add_once(int file, Text *out, size_t limit)
{
    char chunk[4096];
    for (ssize_t got;
         file >= 0 && out->size < limit && (got = read(file, chunk, sizeof chunk)) > 0;)
        text_add_span(out, (Span){chunk, (size_t)got});
    kernel_file_close(file);
}

double kernel_take_number(const char **at)
{
    char *end;
    double whole;
    if (take_whole_number(at, &whole))
        return whole;
    double number = strtod(*at, &end);
    if (end == *at)
        return NAN;
    *at = end;
    return number;
}

double kernel_number_after(const KernelText *content, const char *key)
{
    const char *at = strstr(content->text, key);
    if (!at)
        return NAN;
    at += strlen(key);
    return kernel_take_number(&at);
}
