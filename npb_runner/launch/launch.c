#include "npb_runner/launch/launch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io/output.h"
#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/os/process.h"
#include "npb_runner/launchers/rank_call.h"
#include "npb_runner/records/rank_samples.h"

#define WORK_FOLDER ".ranks"

typedef struct {
    Path work, hostfile;
    Path log, samples; /* within the result folder */
    Path log_path, samples_path;
} Files;

static int name_files(const Launchpad *pad, const Launch *launch, Files *files, Error *error)
{
    const char *folder = pad->folder.text;
    /* Each launch has a new folder, so that no node's cache of an old one can mislead. */
    return path_format(&files->work, error, "%s/" WORK_FOLDER "-%zu", folder, launch->number) < 0 ||
                   path_format(&files->hostfile, error, "%s/hosts", files->work.text) < 0 ||
                   path_format(&files->log, error, LOGS_FOLDER "/%04zu.log", launch->number) < 0 ||
                   path_format(&files->samples, error, SAMPLES_FOLDER "/%04zu.csv",
                               launch->number) < 0 ||
                   path_format(&files->log_path, error, "%s/%s", folder, files->log.text) < 0 ||
                   path_format(&files->samples_path, error, "%s/%s", folder, files->samples.text) <
                       0
               ? -1
               : 0;
}

static void add_rank_program(const Launchpad *pad, Words *command)
{
    const StringList *counters = &pad->plan->settings->counters;
    words_add(command, pad->companions->rank.text);
    if (pad->site->launcher->emulates)
        words_format(command, "emulated=%d", pad->plan->widest);
    for (size_t i = 0; i < counters->count; i++)
        words_format(command, "counters=%s", counters->items[i]);
}

int launch_probe(const Launchpad *pad, Text *node, Error *error)
{
    Words command = {0};
    add_rank_program(pad, &command);
    int status =
        words_check(&command, error) < 0 ? -1 : process_capture(words_list(&command), node, error);
    const char *own_words = status < 0 ? strstr(error->text, "status 1: ") : NULL;
    if (own_words)
        memmove(error->text, strchr(own_words, ':') + 2, strlen(strchr(own_words, ':') + 2) + 1);
    words_free(&command);
    return status;
}

static void add_half(const Launchpad *pad, const Launch *launch, Words *command, Words *environment)
{
    const char *temporary = getenv("TMPDIR");
    words_format(command, "half=%d", launch->half);
    if (launch->first && pad->site->launcher->emulates)
        words_format(command, "first=%d", launch->first);
    /* Open MPI's mpiruns on one machine would make and remove one folder, and trip each other.
     * Under this base it adds the host's name, which hosts that share a TMPDIR need. */
    if (pad->site->launcher != &launcher_slurm)
        words_format(environment, "OMPI_MCA_orte_tmpdir_base=%s/fragsim-mpi.%u.%d.%d",
                     temporary && *temporary ? temporary : "/tmp", getuid(), launch->half,
                     launch->first);
}

int launch_command(const Launchpad *pad, const Launch *launch, Words *command, Words *environment,
                   Error *error)
{
    const CalibrationSettings *settings = pad->plan->settings;
    Files files;
    if (name_files(pad, launch, &files, error) < 0)
        return -1;
    pad->site->launcher->add_words(pad->site, launch->key.ranks, files.hostfile.text, command,
                                   environment);
    for (size_t i = 0; i < settings->launch_options.count; i++)
        words_add(command, settings->launch_options.items[i]);
    add_rank_program(pad, command);
    words_format(command, "ranks=%d", launch->key.ranks);
    if (settings->threads_per_rank)
        words_format(command, "threads=%d", launch->key.threads);
    words_format(command, "nodes=%d", launch->key.nodes);
    words_format(command, "placement=%s", launch->key.placement);
    if (launch->half)
        add_half(pad, launch, command, environment);
    words_format(command, "folder=%s", files.work.text);
    if (pad->site->launcher == &launcher_slurm)
        words_add(command, "slurm=true");
    else
        words_format(command, "number=%s", pad->site->mpi->rank_variable);
    if (settings->interval)
        words_format(command, "interval=%.6f", (double)settings->interval / SECOND);
    if (*pad->companions->timer.text)
        words_format(command, "timer=%s", pad->companions->timer.text);
    words_add(command, "--");
    words_add_all(command, words_list(launch->program));
    return words_check(command, error);
}

static Layout layout_of(const Launch *launch)
{
    return (Layout){launch->key.ranks, launch->key.nodes, launch->key.placement};
}

/* The site without the nodes before the launch's first. It borrows. */
static Site site_of(const Launchpad *pad, const Launch *launch)
{
    Site site = *pad->site;
    if (site.hosts.count) {
        site.hosts.items += launch->first;
        site.hosts.count -= (size_t)launch->first;
    }
    return site;
}

static int prepare_work(const Launchpad *pad, const Launch *launch, const Files *files,
                        Error *error)
{
    Text lines = {0};
    Site site = site_of(pad, launch);
    path_remove(files->work.text);
    if (path_make_folders(files->work.text, error) < 0)
        return -1;
    site_add_hosts(&site, layout_of(launch), &lines);
    int status = output_write_file(files->hostfile.text, &lines, error);
    text_free(&lines);
    return status;
}

static int execute(Flight *flight, ChildPlan child, const char *log, Error *error)
{
    child.output = flight->log = open(log, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (child.output < 0)
        return FAIL_SYSTEM(error, log, "write");
    flight->launcher = child_start(&child, error);
    flight->began = seconds_now();
    return flight->launcher > 0 ? 0 : -1;
}

static bool describe_call(cJSON *run, const Words *command, const Files *files)
{
    char now[32];
    struct tm parts;
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    cJSON *words = cJSON_AddArrayToObject(run, "command");
    for (size_t i = 0; i < command->count; i++)
        if (!json_put_text(words, NULL, command->items[i]))
            return false;
    return json_put_text(run, "started", now) && json_put_text(run, "log", files->log.text);
}

static int gather(const Launchpad *pad, const Launch *launch, const Files *files,
                  const Ending *ending, cJSON *run, Error *error)
{
    Site site = site_of(pad, launch);
    RankRecords ranks = {.layout = layout_of(launch),
                         .emulated = site.launcher->emulates,
                         .names = site.launcher == &launcher_slurm ? &site.hosts : NULL};
    int status = rank_records_read(&ranks, files->work.text, error);
    if (status == 0)
        status = judge_launch(pad->plan, ending, &ranks, run, error);
    if (status == 0)
        status = rank_records_describe(&ranks, run, error);
    if (status == 0 && rank_records_are_whole(&ranks))
        status = json_put_text(run, "samples", files->samples.text)
                     ? rank_samples_merge(&ranks, files->samples_path.text, run, error)
                     : FAIL_MEMORY(error);
    rank_records_free(&ranks);
    return status;
}

int launch_start(const Launchpad *pad, const Launch *launch, Flight *flight, Error *error)
{
    Files files;
    Words command = {0};
    Words environment = {0};
    *flight =
        (Flight){*launch, .log = -1,
                 .run = run_create(launch->number, launch->kind, &launch->key, launch->repeat)};
    bool done = name_files(pad, launch, &files, error) == 0 &&
                launch_command(pad, launch, &command, &environment, error) == 0 &&
                (describe_call(flight->run, &command, &files) || FAIL_MEMORY(error) == 0) &&
                prepare_work(pad, launch, &files, error) == 0 &&
                execute(flight, (ChildPlan){&command, &environment, -1, -1, SIGTERM},
                        files.log_path.text, error) == 0;
    words_free(&command);
    words_free(&environment);
    if (!done)
        launch_abandon(pad, flight);
    return done ? 0 : -1;
}

bool launch_has_ended(const Launchpad *pad, Flight *flight)
{
    Ending *ending = &flight->ending;
    int status;
    ending->seconds = seconds_now() - flight->began;
    if (child_wait(flight->launcher, 0, &status))
        ending->code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    else if ((ending->timed_out = ending->seconds > (double)pad->plan->settings->timeout / SECOND))
        child_stop(flight->launcher, SIGTERM);
    else
        return false;
    flight->launcher = 0;
    return true;
}

int launch_read_stays(const Launchpad *pad, const Launch *launch, Stay *stays, Error *error)
{
    Files files;
    return name_files(pad, launch, &files, error) < 0
               ? -1
               : rank_records_read_stays(layout_of(launch), files.work.text, stays, error);
}

void launch_forget(const Launchpad *pad, const Launch *launch)
{
    Files files;
    Error unused;
    if (name_files(pad, launch, &files, &unused) < 0)
        return;
    path_remove(files.work.text);
    unlink(files.log_path.text);
    unlink(files.samples_path.text);
}

static void release(Flight *flight)
{
    if (flight->log >= 0)
        close(flight->log);
    text_free(&flight->ending.output);
    *flight = (Flight){.log = -1};
}

/* srun loses a signal that comes as it starts, and its ranks would run on beside the next launch.
 * So the folder goes first: a rank that cannot write its record never starts the program. */
void launch_abandon(const Launchpad *pad, Flight *flight)
{
    if (flight->launcher > 0) {
        launch_forget(pad, &flight->launch);
        child_stop(flight->launcher, SIGTERM);
    }
    launch_forget(pad, &flight->launch);
    cJSON_Delete(flight->run);
    release(flight);
}

cJSON *launch_finish(const Launchpad *pad, Flight *flight, Error *error)
{
    Files files;
    cJSON *run = flight->run;
    process_read_output(flight->log, &flight->ending.output);
    if (name_files(pad, &flight->launch, &files, error) < 0 ||
        text_check(&flight->ending.output, error) < 0 ||
        gather(pad, &flight->launch, &files, &flight->ending, run, error) < 0) {
        launch_abandon(pad, flight);
        return NULL;
    }
    path_remove(files.work.text);
    release(flight);
    return run;
}

cJSON *launch_run(const Launchpad *pad, const Launch *launch, Error *error)
{
    Flight flight;
    if (launch_start(pad, launch, &flight, error) < 0)
        return NULL;
    while (!interrupted() && !launch_has_ended(pad, &flight)) {
        if (pad->tick)
            pad->tick(pad->context);
        children_await(TICK_SECONDS);
    }
    if (!interrupted())
        return launch_finish(pad, &flight, error);
    launch_abandon(pad, &flight);
    error_write(error, "interrupted");
    return NULL;
}
