/* usage: load busy THREADS | half | idle COUNT | wakers COUNT MILLISECONDS | churn
 * Processes whose use of the CPU is known, for the agent to watch. They end when killed. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"

static void rest(double seconds)
{
    struct timespec time = timespec_of(seconds);
    nanosleep(&time, NULL);
}

static void spin(double cpu_seconds)
{
    for (double end = clock_seconds(CLOCK_THREAD_CPUTIME_ID) + cpu_seconds;
         clock_seconds(CLOCK_THREAD_CPUTIME_ID) < end;)
        continue;
}

static void *stay_busy(void *unused)
{
    spin(1e9);
    return unused;
}

/* It rests only while it is ahead, so it catches up after others have had the CPU. */
static void stay_half_idle(void)
{
    for (double began = seconds_now();; spin(0.005)) {
        double ahead = 2 * clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - (seconds_now() - began);
        if (ahead > 0)
            rest(ahead);
    }
}

/* It is one of the `count` itself. */
static void sleep_in_many(long count, double period)
{
    for (; count > 1 && fork() > 0; count--)
        continue;
    if (count > 1)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (;;)
        rest(period);
}

static void start_and_end_children(void)
{
    for (;;) {
        if (fork() == 0) {
            rest(0.004);
            _exit(0);
        }
        wait(NULL);
    }
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    long count = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    if (strcmp(mode, "busy") == 0) {
        for (pthread_t thread; count > 1; count--)
            pthread_create(&thread, NULL, stay_busy, NULL);
        stay_busy(NULL);
    } else if (strcmp(mode, "half") == 0) {
        stay_half_idle();
    } else if (strcmp(mode, "idle") == 0) {
        sleep_in_many(count, 1e6);
    } else if (strcmp(mode, "wakers") == 0 && argc > 3) {
        sleep_in_many(count, strtod(argv[3], NULL) / 1000);
    } else if (strcmp(mode, "churn") == 0) {
        start_and_end_children();
    }
    fputs("usage: load busy THREADS | half | idle COUNT | wakers COUNT MILLISECONDS | churn\n",
          stderr);
    return 2;
}
