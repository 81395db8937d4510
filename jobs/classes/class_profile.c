#include "jobs/classes/class_profile.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/path.h"
#include "base/os/write.h"
#include "profiles/builtin.h"
#include "profiles/widths.h"

#define IN_MEMORY "/proc/self/fd/"

enum { PROFILE_LIMIT = 64 << 20 };

static bool is_builtin(const char *source)
{
    return span_is(span_of(source), BUILTIN_PROFILE);
}

static int add_path(Words *paths, const ClassFile *file, const char *source, const cJSON *texts,
                    Error *error)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(texts, source));
    Path path;
    if (text) {
        int memory = memfd_create("profile", MFD_CLOEXEC);
        if (memory < 0)
            return FAIL_SYSTEM(error, source, "hold");
        words_format(paths, IN_MEMORY "%d", memory);
        return write_all(memory, source, &(Text){(char *)text, .size = strlen(text)}, error);
    }
    if (path_beside(&path, file->path, source, error) < 0)
        return -1;
    words_add(paths, is_builtin(source) ? source : path.text);
    return 0;
}

static int read_rows(ClassProfile *profile, const ProfileSettings *settings, Error *error)
{
    for (size_t i = 0; i < settings->sources.count; i++)
        if (profile_rows_read(&profile->rows, settings->sources.items[i], &(Digest){0}, error) < 0)
            return -1;
    for (size_t i = 0; i < settings->select.count; i++)
        if (profile_rows_select(&profile->rows, settings->select.items[i], error) < 0)
            return -1;
    return 0;
}

int class_profile_read(ClassProfile *profile, const ClassFile *file, const JobClass *class,
                       const cJSON *texts, Error *error)
{
    const StringList *sources = &class->profile.sources;
    for (size_t i = 0; i < sources->count; i++)
        if (add_path(&profile->paths, file, sources->items[i], texts, error) < 0)
            return -1;
    if (!sources->count)
        words_add(&profile->paths, BUILTIN_PROFILE);
    ProfileSettings settings = {
        {(const char **)profile->paths.items, .count = profile->paths.count},
        class->profile.select};
    if (words_check(&profile->paths, error) < 0)
        return -1;
    if (profile_read(&profile->profile, &settings, error) == 0)
        return read_rows(profile, &settings, error);
    return FAIL_HERE(error, file->path, class_line(file, class, "profile"));
}

void class_profile_free(ClassProfile *profile)
{
    for (size_t i = 0; i < profile->paths.count; i++) {
        Span path = span_of(profile->paths.items[i]);
        if (span_take(&path, IN_MEMORY))
            close((int)strtol(path.at, NULL, 10));
    }
    profile_free(&profile->profile);
    profile_rows_free(&profile->rows);
    words_free(&profile->paths);
}

int class_profile_pack(cJSON *texts, const ClassFile *file, const JobClass *class, Error *error)
{
    /* Its faults are found here, where it has a name. */
    ClassProfile profile = {0};
    int status = class->app ? class_profile_read(&profile, file, class, NULL, error) : 0;
    for (size_t i = 0; status == 0 && i < profile.paths.count; i++) {
        Text text = {0};
        if (is_builtin(profile.paths.items[i]))
            continue;
        status = input_read_file(profile.paths.items[i], &text, PROFILE_LIMIT, error);
        if (!json_put(texts, class->profile.sources.items[i], json_from_text(&text, false)))
            status = FAIL_MEMORY(error);
    }
    class_profile_free(&profile);
    return status;
}

static const char *placement_of(const ClassProfile *profile, const Curve *curve)
{
    for (size_t i = 0; i < profile->rows.count; i++) {
        const ProfileRow *row = &profile->rows.rows[i];
        if (row->ranks == curve->ranks && row->threads == curve->threads &&
            row->cores_per_node == curve->cores_per_node &&
            names_find(&profile->profile.apps, span_of(row->app)) == curve->app)
            return row->tags[TAG_PLACEMENT];
    }
    return "";
}

void class_profile_apply(const ClassProfile *profile, const JobClass *class, Runs *runs,
                         Text *warnings)
{
    uint32_t app = names_find(&profile->profile.apps, span_of(class->app));
    const Curve *last = NULL;
    const char *placement = "";
    bool widened = false;
    if (app == NAME_NONE && replay_fragments(&class->replay))
        text_format(warnings, "the profile has no app '%s', so no job is widened\n",
                    span_excerpt(span_of(class->app)).text);
    if (app == NAME_NONE || class->multithreaded)
        return;
    int32_t threads = (int32_t)MAX(class->threads_per_rank, 1);
    if (!profile_has_curve(&profile->profile, app, threads)) {
        if (replay_fragments(&class->replay))
            text_format(
                warnings,
                "the profile has no curve of '%s' with %d thread%s a rank, so no job is widened\n",
                span_excerpt(span_of(class->app)).text, threads, plural(threads));
        return;
    }
    EACH_RUN (run, runs) {
        const Curve *curve =
            job_curve(&profile->profile, app, run_ranks(run), (int32_t)run->cores_per_node).curve;
        if (curve != last)
            placement = runs_keep(runs, span_of(placement_of(profile, last = curve)));
        run->placement = *placement ? placement : NULL;
        widened |= run->most_nodes > run->base_nodes;
    }
    if (widened && profile->profile.emulated)
        text_add(warnings, "the width rests on a profile that was timed on emulated nodes\n");
}
