#include "cli/pause.h"

#include "base/os/child.h"
#include "base/os/clock.h"

#define SLICE_SECONDS 0.1
#define LEAST_SECONDS 0.5
#define MOST_SECONDS 30.0
#define SHARE_OF_WAIT 0.1

int pause_take(Pause *pause)
{
    struct timespec slice = timespec_of(SLICE_SECONDS);
    double seconds = MIN(LEAST_SECONDS + SHARE_OF_WAIT * pause->waited, MOST_SECONDS);
    double end = seconds_now() + seconds;
    pause->waited += seconds;
    interrupts_hold();
    while (!interrupted() && seconds_now() < end)
        nanosleep(&slice, NULL);
    interrupts_release();
    return interrupted() ? -1 : 0;
}
