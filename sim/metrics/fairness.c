#include "sim/metrics/fairness.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double slowdown, jobs;
} UserSums;

/* The entry after the users' takes the jobs with none. */
static void add_up_by_user(UserSums *sums, const Schedule *schedule)
{
    const JobDetail *details = schedule->workload->details;
    size_t users = schedule->workload->users.count;
    for (size_t i = 0, count = schedule->count; i < count; i++) {
        const Request *request = &schedule->requests[i];
        UserSums *own = &sums[MIN(details[request->job].user, users)];
        own->slowdown += bounded_slowdown(schedule->starts[i] - request->submit,
                                          schedule->runtimes[i], SLOWDOWN_BOUND);
        own->jobs++;
    }
}

static Fairness fairness_of(const UserSums *sums, size_t count)
{
    double users = 0;
    double sum = 0;
    double squares = 0;
    double highest = NAN;
    for (const UserSums *user = sums; user < sums + count; user++)
        if (user->jobs > 0) {
            double mean = user->slowdown / user->jobs;
            users++;
            sum += mean;
            squares += mean * mean;
            highest = fmax(highest, mean);
        }
    return (Fairness){users > 0 ? sum * sum / (users * squares) : NAN, highest};
}

bool fairness_find(Fairness *fairness, const Schedule *schedule)
{
    size_t users = schedule->workload->users.count;
    *fairness = (Fairness){NAN, NAN};
    if (!users || !schedule->workload->details)
        return true;
    UserSums *sums = calloc(users + 1, sizeof *sums);
    if (!sums)
        return false;
    add_up_by_user(sums, schedule);
    *fairness = fairness_of(sums, users);
    free(sums);
    return true;
}
