/* A plug-in adds a policy, a queue order or a fragmentation mode to the command line:
 *
 *     cc -shared -fPIC -O2 $(pkg-config --cflags fragsim) mine.c -o mine.so
 *     fragsim run log.swf --plugin mine.so --policy mine
 *
 * Many replays call it at once, on several threads, so it must change no global variable. A wrong
 * call of decision.h ends the replay with an error, and so does a negative answer. */
#ifndef FRAGSIM_PLUGIN_H
#define FRAGSIM_PLUGIN_H

#include <stddef.h>

#include "decision.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define FRAGSIM_PLUGIN_ABI 1

enum {
    FRAGSIM_RESERVES_SEVERAL = 1, /* a decision may make more than one reservation */
    FRAGSIM_FIXED_RANK = 2        /* the rank does not depend on `now`, so it is asked for once */
};

/* It needs the first two, and at least one of the three functions that follow them. */
typedef struct {
    int abi;          /* FRAGSIM_PLUGIN_ABI */
    const char *name; /* a lower-case letter, then up to 31 of those, digits, - and _ */

    /* For --policy NAME: starts jobs, and gives 0. It is called at each instant when jobs wait,
     * after that instant's ends and arrivals, and again if a start changes who is at a limit. */
    int (*decide)(FragsimDecision *decision, void *state);
    /* For --order NAME: the lowest goes first, and ties go by arrival. */
    double (*rank)(const FragsimJob *job, int64_t now);
    /* For --fragment NAME: which of its widths an arriving job asks for. It may only look. With 0
     * the job keeps its own, and a plug-in's policy may still start it wider. */
    int64_t (*width)(FragsimDecision *decision, int64_t job, void *state);

    unsigned flags;
    /* In each replay, `decide` and `width` each get so many bytes of their own, zero at first.
     * `release`, unless it is NULL, frees what they point to when the replay ends. */
    size_t state_size;
    void (*release)(void *state);
} FragsimPlugin;

/* The plug-in defines this. */
extern const FragsimPlugin fragsim_plugin;

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
