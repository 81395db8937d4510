#include "base/os/write.h"

#include <errno.h>
#include <unistd.h>

int write_all(int fd, const char *name, const Text *text, Error *error)
{
    if (text_check(text, error) < 0)
        return -1;
    for (Span rest = text_span(text); rest.size;) {
        ssize_t written = write(fd, rest.at, rest.size);
        if (written < 0 && errno != EINTR)
            return FAIL_SYSTEM(error, name, "write");
        rest = span_after(rest, (size_t)MAX(written, 0));
    }
    return 0;
}
