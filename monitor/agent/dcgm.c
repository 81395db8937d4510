#include "monitor/agent/dcgm.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "monitor/agent/dmon_output.h"
#include "monitor/store/server_url.h"

#define RESTART_INTERVALS 60
#define LEAST_INTERVAL 0.1 /* the fastest at which DCGM profiles */

enum { READS_AT_A_TIME = 64 };

struct Dcgm {
    const char *fields;
    double interval, restart;
    pid_t child; /* 0 while there is none */
    int pipe;
    bool has_told;
    DmonOutput output;
};

static int start(Dcgm *dcgm, Error *error)
{
    Words command = {0};
    Words environment = {0};
    int ends[2];
    dcgm->restart = seconds_now() + RESTART_INTERVALS * dcgm->interval;
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL_SYSTEM(error, "dcgmi", "start");
    WORDS_ADD(&command, "dcgmi", "dmon", "-e", dcgm->fields, "-d");
    words_format(&command, "%.0f", 1000 * dcgm->interval);
    words_add(&environment, TOKEN_VARIABLE);
    pid_t child = child_start(&(ChildPlan){&command, &environment, -1, ends[1], SIGTERM}, error);
    words_free(&command);
    words_free(&environment);
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return -1;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    dcgm->child = child;
    dcgm->pipe = ends[0];
    dcgm->output = (DmonOutput){0};
    return 0;
}

static void stop(Dcgm *dcgm)
{
    close(dcgm->pipe);
    child_stop(dcgm->child, SIGTERM);
    dcgm->child = 0;
}

/* False at the end of the output. */
static bool read_output(Dcgm *dcgm)
{
    char chunk[4096];
    ssize_t got = 1;
    for (int i = 0; i < READS_AT_A_TIME && (got = read(dcgm->pipe, chunk, sizeof chunk)) > 0; i++)
        dmon_output_add(&dcgm->output, (Span){chunk, (size_t)got});
    return got != 0;
}

void dcgm_take(Dcgm *dcgm, GpuReadings *readings, Text *notes)
{
    Error unused;
    if (!dcgm->child && (seconds_now() < dcgm->restart || start(dcgm, &unused) < 0))
        return;
    bool goes_on = read_output(dcgm);
    dmon_output_take(&dcgm->output, readings);
    if (goes_on)
        return;
    stop(dcgm);
    const char *complaint = dcgm->output.complaint.text;
    if (!dcgm->has_told || dcgm->output.has_rows)
        text_format(notes, "dcgmi has ended%s%s; it is tried again every %g s\n",
                    *complaint ? ": " : "", complaint, RESTART_INTERVALS * dcgm->interval);
    dcgm->has_told = true;
}

Dcgm *dcgm_create(const char *fields, double interval, Error *error)
{
    Dcgm *dcgm = calloc(1, sizeof *dcgm);
    if (dcgm) {
        dcgm->fields = fields;
        dcgm->interval = fmax(interval, LEAST_INTERVAL);
    }
    if ((dcgm ? start(dcgm, error) : FAIL_MEMORY(error)) == 0)
        return dcgm;
    free(dcgm);
    return NULL;
}

void dcgm_destroy(Dcgm *dcgm)
{
    if (dcgm && dcgm->child)
        stop(dcgm);
    free(dcgm);
}
