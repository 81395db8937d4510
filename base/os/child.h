/* Children that run for long, and must end when we do. For a program with one thread. */
#ifndef FRAGSIM_BASE_OS_CHILD_H
#define FRAGSIM_BASE_OS_CHILD_H

#include <signal.h>
#include <sys/types.h>

#include "base/words.h"

/* Holds back Ctrl-C, SIGTERM and SIGHUP, so that the caller can tidy up when interrupted() says
 * that one came. Needed for all that follows. */
void interrupts_hold(void);
/* Lets them through again, unless one has come. */
void interrupts_release(void);
bool interrupted(void);

typedef struct {
    const Words *command;     /* its first word is looked for on PATH */
    const Words *environment; /* NAME=VALUE sets a default; a bare PREFIX drops such names */
    int input;                /* -1 for none */
    int output;               /* for its messages too */
    int stop_signal;          /* what asks it to end */
} ChildPlan;

/* The child leads a process group, and gets its stop signal even if we are killed. */
pid_t child_start(const ChildPlan *plan, Error *error);
/* Waits for at most this long, or until an interrupt. A child that has ended is left a zombie. */
bool child_has_ended(pid_t child, double seconds);
/* The same, but it collects the child and gives waitpid's status. */
bool child_wait(pid_t child, double seconds, int *status);
/* Waits for at most this long, until some child may have ended, or until an interrupt. */
void children_await(double seconds);
/* Asks the child's group to end, makes it after some seconds, and waits for the child. */
void child_stop(pid_t child, int stop_signal);

#endif
