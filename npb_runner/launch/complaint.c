#include "npb_runner/launch/complaint.h"

#include <string.h>

#include "npb_runner/launchers/rank_call.h"

enum {
    QUOTE_LIMIT = 300,
    LAUNCHER_RULE_SIZE = 74 /* Open MPI's; Hydra's is longer, and a program's own mostly shorter */
};

static const char *const warnings[] = {
    "warning", " warn ", ": ignored", "deprecated", "lacks support for cpu binding", NULL};

/* By srun, Open MPI and Hydra in turn. They follow from the failure, and name no cause. */
static const char *const aftermath[] = {"Exited with exit code",
                                        ": Terminated",
                                        ": Killed",
                                        "Terminating StepId",
                                        "Job step aborted",
                                        "Force Terminated",
                                        "terminated normally",
                                        "detected that one or more processes exited",
                                        "MPI_ABORT was invoked",
                                        "more process has sent help message",
                                        "more processes have sent help message",
                                        "orte_base_help_aggregate",
                                        "application called MPI_Abort",
                                        "BAD TERMINATION",
                                        "Please see the FAQ page",
                                        "This typically refers to a problem",
                                        NULL};

/* "error" alone would match a solver's residual. */
static const char *const faults[] = {
    "error:",       "error ::",      "error in ", "error while",  "fatal",          "abort",
    "failed",       "cannot",        "could not", "unable",       "not found",      "no such",
    "denied",       "invalid",       "killed",    "unrecognized", "unknown option", "segmentation",
    "exit string:", "out of memory", NULL};

static bool mentions(Span text, const char *const *phrases)
{
    for (; text.size; text = span_after(text, 1))
        for (const char *const *phrase = phrases; *phrase; phrase++) {
            Span rest = text;
            if ((*text.at | ' ') == (**phrase | ' ') && span_take(&rest, *phrase))
                return true;
        }
    return false;
}

static bool is_rule(Span line)
{
    return span_take(&line, "----------") || span_take(&line, "==========");
}

/* slurmstepd says so of every rank that it ends. Only a reason makes it news. */
static bool is_plain_cancellation(Span line)
{
    return mentions(line, (const char *[]){" CANCELLED AT ", NULL}) &&
           (!mentions(line, (const char *[]){" DUE TO ", NULL}) ||
            mentions(line, (const char *[]){" DUE TO TASK FAILURE", " DUE TO SIGNAL", NULL}));
}

static bool is_noise(Span line)
{
    return mentions(line, warnings) || mentions(line, aftermath) || is_plain_cancellation(line);
}

/* Launchers put a long message between two rules, and its first line tells what it is. A rule with
 * no second one near is a program's own, and opens nothing. */
static void skip_message(Span *output)
{
    enum { MESSAGE_LINES = 30 };
    Span rest = *output;
    for (int lines = 0; rest.size && lines < MESSAGE_LINES; lines++)
        if (is_rule(span_take_until(&rest, '\n'))) {
            *output = rest;
            return;
        }
}

static Complaint quote(Span line, bool is_cause)
{
    return (Complaint){{line.at, MIN(line.size, QUOTE_LIMIT)}, is_cause};
}

Complaint complaint_find(Span output)
{
    const char *ours = memmem(output.at, output.size, RANK_PROGRAM ": ", strlen(RANK_PROGRAM ": "));
    Span last = {"", 0};
    if (ours) {
        output = span_after(output, (size_t)(ours - output.at));
        return quote(span_trim(span_take_until(&output, '\n')), true);
    }
    for (bool follows_rule = false; output.size;) {
        Span line = span_trim(span_take_until(&output, '\n'));
        bool opens_message = follows_rule;
        follows_rule = is_rule(line) && line.size >= LAUNCHER_RULE_SIZE;
        if (!line.size || is_rule(line))
            continue;
        if (is_noise(line)) {
            if (opens_message)
                skip_message(&output);
        } else if (mentions(line, faults)) {
            return quote(line, true);
        } else {
            last = line;
        }
    }
    return quote(last, false);
}
