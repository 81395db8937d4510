#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os/clock.h"

#define REDRAW_SECONDS 0.1

Progress progress_begin(void)
{
    return (Progress){.visible = isatty(STDERR_FILENO), .began = seconds_now()};
}

void progress_show(void *progress, size_t done, size_t total)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    Progress *bar = progress;
    double now = bar->visible ? seconds_now() : 0;
    if (now - bar->drawn < REDRAW_SECONDS || now - bar->began < bar->delay)
        return;
    double share = (double)done / (double)total;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%", width, (int)(share * width), full, floor(100 * share));
    if (done) {
        long left = lround((now - bar->began) * (1 - share) / share);
        fprintf(stderr, "  ETA %ld:%02ld", left / 60, left % 60);
    }
    fputs("\033[K", stderr);
    bar->drawn = now;
}

void progress_end(const Progress *progress)
{
    if (progress->drawn > 0)
        fputs("\r\033[K", stderr);
}
