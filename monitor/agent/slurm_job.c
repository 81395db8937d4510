#include "monitor/agent/slurm_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "monitor/kernel_file.h"

#define SLUID_DIGITS "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
#define STEP_FOLDER "/step_"
#define STEP_DAEMON_TITLE "slurmstepd: ["

enum { SLUID_SIZE = 14, ENVIRONMENT_LIMIT = 1 << 20 };

static bool take_number(JobId *job, const char *digits, char end)
{
    size_t size = strspn(digits, "0123456789");
    if (!size || size >= sizeof job->text || (digits[size] != end && digits[size] != '\n'))
        return false;
    snprintf(job->text, sizeof job->text, "%.*s", (int)size, digits);
    return true;
}

/* From 26.05 on, a job's cgroup is named by its SLUID: .../s5K1KKYAYG5D00/step_0/user/task_0. */
static const char *find_sluid(const char *path)
{
    for (; path && (path = strstr(path, "/s")); path++)
        if (strspn(path + 2, SLUID_DIGITS) == SLUID_SIZE - 1 &&
            strncmp(path + 1 + SLUID_SIZE, STEP_FOLDER, strlen(STEP_FOLDER)) == 0)
            return path + 1;
    return NULL;
}

/* A SLUID does not hold the number. But the step's daemon lives in the cgroup `slurm` beside the
 * user's, and calls itself "slurmstepd: [3385.0]". All may read both. */
static bool ask_step_daemon(JobId *job, const char *root, const char *groups, const char *sluid)
{
    KernelText members;
    KernelText title;
    const char *step = sluid + SLUID_SIZE + 1;
    const char *line = memrchr(groups, '\n', (size_t)(sluid - groups));
    const char *path = strchr(line ? line : groups, '/');
    kernel_file_read_once(kernel_file_open(root, "sys/fs/cgroup%.*s/slurm/cgroup.procs",
                                           (int)(step + strcspn(step, "/\n") - path), path),
                          &members);
    char *at = members.text;
    for (long pid; (pid = strtol(at, &at, 10)) > 0;) {
        kernel_file_read_once(kernel_file_open(root, "proc/%ld/cmdline", pid), &title);
        if (strncmp(title.text, STEP_DAEMON_TITLE, strlen(STEP_DAEMON_TITLE)) == 0 &&
            take_number(job, title.text + strlen(STEP_DAEMON_TITLE), '.'))
            return true;
    }
    return false;
}

static bool ask_environment(JobId *job, const ProcessReader *reader)
{
    Text environment = {0};
    bool found = false;
    kernel_file_add_once(kernel_file_open(reader->root, "proc/%d/environ", reader->pid),
                         &environment, ENVIRONMENT_LIMIT);
    for (Span rest = text_span(&environment); rest.size && !found;) {
        Span variable = span_take_until(&rest, '\0');
        found = span_take(&variable, "SLURM_JOB_ID=") && take_number(job, variable.at, '\0');
    }
    text_free(&environment);
    return found;
}

/* All may read a cgroup, and no job can leave its own. The environment serves where Slurm does
 * not use cgroups. */
JobId slurm_job_of(const ProcessReader *reader)
{
    JobId job = {""};
    KernelText groups;
    kernel_file_read_once(kernel_file_open(reader->root, "proc/%d/cgroup", reader->pid), &groups);
    const char *slurm = strstr(groups.text, "slurm");
    const char *numbered = slurm ? strstr(slurm, "/job_") : NULL;
    const char *sluid = find_sluid(slurm);
    bool found = (numbered && take_number(&job, numbered + strlen("/job_"), '/')) ||
                 (sluid && ask_step_daemon(&job, reader->root, groups.text, sluid)) ||
                 ask_environment(&job, reader);
    if (!found && sluid)
        snprintf(job.text, sizeof job.text, "%.*s", SLUID_SIZE, sluid);
    return job;
}
