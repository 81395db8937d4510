#include "base/os/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/process.h"

#define GRACE_SECONDS 10.0

static sigset_t held_signals(void)
{
    sigset_t signals;
    struct sigaction hangup;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaddset(&signals, SIGHUP);
    return signals;
}

void interrupts_hold(void)
{
    sigset_t signals = held_signals();
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, no child could be waited for */
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

void interrupts_release(void)
{
    sigset_t signals = held_signals();
    if (!interrupted())
        sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

bool interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
           sigismember(&pending, SIGHUP);
}

static void drop_variables(const char *prefix)
{
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, prefix, strlen(prefix)) != 0)
            *kept++ = *variable;
    *kept = NULL;
}

static void change_environment(const Words *changes)
{
    for (size_t i = 0; changes && i < changes->count; i++) {
        char *equals = strchr(changes->items[i], '=');
        if (equals) {
            *equals = '\0';
            setenv(changes->items[i], equals + 1, false);
        } else {
            drop_variables(changes->items[i]);
        }
    }
}

/* A launcher's helper may outlive it, and must not keep a pipe or a lock of our caller's open. */
static void close_inherited(void)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; descriptor++)
        close(descriptor);
}

static void become(const ChildPlan *plan, const char *program, pid_t parent)
{
    int input = plan->input < 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC) : plan->input;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, plan->stop_signal);
    process_allow_signals();
    change_environment(plan->environment);
    if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(plan->output, STDOUT_FILENO) >= 0 && dup2(plan->output, STDERR_FILENO) >= 0) {
        close_inherited();
        execv(program, plan->command->items);
    }
    _exit(127);
}

pid_t child_start(const ChildPlan *plan, Error *error)
{
    Path program;
    pid_t parent = getpid();
    if (words_check(plan->command, error) < 0 ||
        (plan->environment && words_check(plan->environment, error) < 0))
        return -1;
    if (!process_find(plan->command->items[0], &program))
        return FAIL(error, "%s is not on PATH", plan->command->items[0]);
    pid_t child = fork();
    if (child == 0)
        become(plan, program.text, parent);
    if (child < 0)
        return FAIL_SYSTEM(error, program.text, "start");
    setpgid(child, child); /* whichever of us comes first */
    return child;
}

static bool is_zombie(pid_t child)
{
    siginfo_t about = {0};
    return waitid(P_PID, (id_t)child, &about, WEXITED | WNOHANG | WNOWAIT) < 0 || about.si_pid;
}

static bool await(pid_t child, double seconds, const sigset_t *signals)
{
    for (double deadline = seconds_now() + seconds; !is_zombie(child);) {
        double left = deadline - seconds_now();
        if (left <= 0)
            return false;
        struct timespec timeout = timespec_of(left);
        int caught = sigtimedwait(signals, NULL, &timeout);
        if (caught > 0 && caught != SIGCHLD) {
            raise(caught); /* it stays pending, for interrupted() */
            return false;
        }
    }
    return true;
}

bool child_has_ended(pid_t child, double seconds)
{
    sigset_t signals = held_signals();
    return await(child, seconds, &signals);
}

bool child_wait(pid_t child, double seconds, int *status)
{
    return child_has_ended(child, seconds) && waitpid(child, status, 0) == child;
}

void children_await(double seconds)
{
    sigset_t signals = held_signals();
    struct timespec timeout = timespec_of(seconds);
    int caught = sigtimedwait(&signals, NULL, &timeout);
    if (caught > 0 && caught != SIGCHLD)
        raise(caught);
}

void child_stop(pid_t child, int stop_signal)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    kill(-child, stop_signal);
    await(child, GRACE_SECONDS, &signals);
    kill(-child, SIGKILL); /* the zombie keeps the group's number from being used again */
    waitpid(child, NULL, 0);
}
