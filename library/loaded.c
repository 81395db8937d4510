#include "library/loaded.h"

#include <stdlib.h>

/* It keeps all that a later option, or the schedule, may need. */
static int read_sources(Loaded *loaded, const char *text, Error *error)
{
    RunSettings *settings = &loaded->settings.run;
    Sources *sources = &loaded->sources;
    settings->sources.logs =
        (StringList){(const char **)loaded->paths.items, loaded->paths.count, 0};
    settings->sources.needs_users = sources->workload.shows_site_tags = true;
    sources->workload.keeps_waits = settings->compare_recorded;
    if (fitted_open(&sources->fitted, &settings->sources.logs, error) < 0 ||
        read_settings_check(&settings->sources.read, error) < 0)
        return -1;
    run_take_fitted(settings, sources->fitted);
    settings->sources.read.text = text;
    int status = run_read(settings, sources, false, error);
    settings->sources.read.text = NULL;
    return status;
}

Loaded *loaded_create(const Words *given, const StringList *paths, const char *text, Error *error)
{
    Loaded *loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    atomic_init(&loaded->holders, 1);
    for (size_t i = 0; i < paths->count; i++)
        words_add(&loaded->paths, paths->items[i]);
    if (words_check(&loaded->paths, error) == 0 &&
        own_settings_init(&loaded->settings, given, error) == 0 &&
        read_sources(loaded, text, error) == 0)
        return loaded;
    loaded_release(loaded);
    return NULL;
}

Loaded *loaded_share(Loaded *loaded)
{
    if (loaded)
        atomic_fetch_add(&loaded->holders, 1);
    return loaded;
}

void loaded_release(Loaded *loaded)
{
    if (!loaded || atomic_fetch_sub(&loaded->holders, 1) > 1)
        return;
    sources_free(&loaded->sources);
    own_settings_free(&loaded->settings);
    words_free(&loaded->paths);
    free(loaded);
}
