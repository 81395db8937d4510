/* What was read for a simulation. Its clones share it, on any threads, and none changes it. */
#ifndef FRAGSIM_LIBRARY_LOADED_H
#define FRAGSIM_LIBRARY_LOADED_H

#include "library/options.h"

typedef struct {
    Sources sources;
    OwnSettings settings; /* under which it was read */
    Words paths;
    atomic_size_t holders;
} Loaded;

/* If there is a `text`, it is read in place of the one path. */
Loaded *loaded_create(const Words *given, const StringList *paths, const char *text, Error *error);
/* These two take NULL too. The last to let go frees it. */
Loaded *loaded_share(Loaded *loaded);
void loaded_release(Loaded *loaded);

#endif
