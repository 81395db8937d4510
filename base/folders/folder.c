#include "base/folders/folder.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folders/folder_lock.h"
#include "base/os/path.h"

enum { MOST_FILES = 32, COPY_LIMIT = 64 << 20 };

struct Folder {
    Path path;
    cJSON *manifest;
    cJSON *previous; /* the manifest that was there, if it could be read */
    StringList inputs;
    bool forgot_input; /* memory ran out as they were named */
    bool force, is_new;
    FolderLock lock;
    Output *files[MOST_FILES];
    size_t count;
};

static bool holds(const Folder *folder, const char *name)
{
    Path path;
    Error unused;
    return path_format(&path, &unused, "%s/%s", folder->path.text, name) == 0 &&
           path_exists(path.text);
}

static bool is_ours(const Folder *folder, const char *name)
{
    return folder->previous &&
           (manifest_lists(folder->previous, name) || strcmp(name, MANIFEST_FILE) == 0);
}

int folder_may_write(const Folder *folder, const char *name, Error *error)
{
    if (folder->force || !holds(folder, name) || is_ours(folder, name))
        return 0;
    return FAIL_AT(error, folder->path.text, 0,
                   "already holds a file %s; choose another --out, or replace it with --force",
                   name);
}

static int fail_occupied(const Folder *folder, Error *error)
{
    return FAIL_AT(error, folder->path.text, 0,
                   "another fragsim is writing here; wait for it, or choose another --out");
}

static int check_previous(Folder *folder, Error *error)
{
    bool has_manifest = holds(folder, MANIFEST_FILE);
    folder->previous = has_manifest ? manifest_read(folder->path.text, error) : NULL;
    const char *difference =
        folder->previous ? manifest_difference(folder->manifest, folder->previous) : NULL;
    if ((!folder->previous || difference) && folder_lock_is_occupied(&folder->lock))
        return fail_occupied(folder, error);
    if (!has_manifest)
        return folder_may_write(folder, REPORT_FILE, error);
    if (folder->force)
        return 0;
    if (!folder->previous) {
        error_append(error, "; choose another --out, or replace it with --force");
        return -1;
    }
    if (difference)
        return FAIL_AT(error, folder->path.text, 0,
                       "holds the results of a different study (it differs in '%s'); choose "
                       "another --out, or replace them with --force",
                       span_excerpt(span_of(difference)).text);
    return 0;
}

/* A process that made the folder and then failed removes it, maybe under our feet. */
static int enter(Folder *folder, Error *error)
{
    do {
        folder->is_new |= !path_exists(folder->path.text);
        if (path_make_folders(folder->path.text, error) < 0)
            return -1;
    } while (!folder_lock_take_turn(&folder->lock, folder->path.text));
    return check_previous(folder, error);
}

/* Much time may have passed since the folder was last looked at. --force is meant for what was
 * there then, not for a result that another process has made since. */
static int take_turn(Folder *folder, Error *error)
{
    if (folder->lock.has_turn)
        return 0;
    cJSON *seen = folder->previous;
    folder->previous = NULL;
    int status = enter(folder, error);
    if (status == 0 && folder->previous &&
        manifest_difference(folder->manifest, folder->previous) &&
        (!seen || manifest_difference(seen, folder->previous)))
        status = FAIL_AT(error, folder->path.text, 0,
                         "another fragsim wrote a different study here meanwhile; choose another "
                         "--out, or run again to replace it");
    cJSON_Delete(seen);
    return status;
}

static int prepare(Folder *folder, const char *path, Error *error)
{
    if (!cJSON_AddArrayToObject(folder->manifest, "files"))
        return FAIL_MEMORY(error);
    if (path_format(&folder->path, error, "%s", path) < 0 || enter(folder, error) < 0)
        return -1;
    folder_lock_end_turn(&folder->lock);
    return 0;
}

Folder *folder_create(const char *path, cJSON *manifest, bool force, Error *error)
{
    Folder *folder = calloc(1, sizeof *folder);
    if (!folder) {
        cJSON_Delete(manifest);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    folder->manifest = json_settle(manifest);
    folder->force = force;
    if (prepare(folder, path, error) == 0)
        return folder;
    folder_destroy(folder);
    return NULL;
}

void folder_destroy(Folder *folder)
{
    if (!folder)
        return;
    for (size_t i = 0; i < folder->count; i++)
        output_destroy(folder->files[i]);
    if (folder->is_new && folder_lock_take_turn(&folder->lock, folder->path.text) &&
        !folder_lock_is_occupied(&folder->lock))
        rmdir(folder->path.text); /* succeeds only if nothing was committed */
    folder_lock_close(&folder->lock);
    cJSON_Delete(folder->manifest);
    cJSON_Delete(folder->previous);
    free(folder->inputs.items);
    free(folder);
}

void folder_protect(Folder *folder, const StringList *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        folder->forgot_input |= !string_list_add(&folder->inputs, inputs->items[i]);
}

static int refuse_input(const Folder *folder, const char *path, Error *error)
{
    if (folder->forgot_input)
        return FAIL_MEMORY(error);
    if (path_is_among(path, folder->inputs.items, folder->inputs.count))
        return FAIL_AT(error, path, 0, "the result would replace an input; choose another --out");
    return 0;
}

int folder_lock(Folder *folder, Error *error)
{
    if (take_turn(folder, error) < 0)
        return -1;
    if (folder_lock_is_occupied(&folder->lock))
        return fail_occupied(folder, error);
    folder_lock_occupy(&folder->lock);
    folder_lock_end_turn(&folder->lock);
    return 0;
}

static int claim(Folder *folder, const char *name, Path *path, Error *error)
{
    if (folder_may_write(folder, name, error) < 0 ||
        path_format(path, error, "%s/%s", folder->path.text, name) < 0 ||
        refuse_input(folder, path->text, error) < 0)
        return -1;
    return json_put(cJSON_GetObjectItem(folder->manifest, "files"), NULL, cJSON_CreateString(name))
               ? 0
               : FAIL_MEMORY(error);
}

int folder_claim(Folder *folder, const char *name, Error *error)
{
    Path path;
    if (take_turn(folder, error) < 0)
        return -1;
    /* Not even --force takes these over: they would pass for finished work, and be removed later.
     */
    if (holds(folder, name) && !manifest_lists(folder->previous, name))
        return FAIL_AT(error, folder->path.text, 0,
                       "already holds %s, which is not fragsim's; choose another --out", name);
    return claim(folder, name, &path, error);
}

Output *folder_add(Folder *folder, const char *name, Error *error)
{
    Path path;
    assert(folder->count < MOST_FILES);
    if (take_turn(folder, error) < 0 || claim(folder, name, &path, error) < 0)
        return NULL;
    Output *output = output_create(path.text, error);
    if (!output)
        return NULL;
    output_count_lines(output);
    return folder->files[folder->count++] = output;
}

int folder_add_copy(Folder *folder, const char *name, const char *source, Error *error)
{
    Output *output = folder_add(folder, name, error);
    return output ? input_read_file(source, output_text(output), COPY_LIMIT, error) : -1;
}

/* The names come from files on disk, so they may not lead out of the folder. */
static void remove_listed(const char *folder, Span name)
{
    Path path;
    Error unused;
    if (name.size && *name.at != '.' && !memchr(name.at, '/', name.size) &&
        path_format(&path, &unused, "%s/%.*s", folder, (int)name.size, name.at) == 0)
        path_remove(path.text);
}

static void remove_figures(const Folder *folder)
{
    Path figures;
    Path index;
    Input input;
    Error unused;
    if (path_format(&figures, &unused, "%s/" FIGURES_FOLDER, folder->path.text) < 0 ||
        path_format(&index, &unused, "%s/" FIGURES_INDEX, figures.text) < 0 ||
        input_open(&input, index.text, &unused) < 0)
        return;
    for (Span name; input_line(&input, &name, &unused) > 0;)
        remove_listed(figures.text, name);
    input_close(&input);
    unlink(index.text);
    rmdir(figures.text);
}

static bool is_input(const Folder *folder, const char *name)
{
    Path path;
    Error unused;
    return path_format(&path, &unused, "%s/%s", folder->path.text, name) == 0 &&
           path_is_among(path.text, folder->inputs.items, folder->inputs.count);
}

/* Nothing of another study may stay to be taken for a part of this one. */
static void remove_previous(const Folder *folder)
{
    const cJSON *files = cJSON_GetObjectItem(folder->previous, "files");
    for (const cJSON *file = cJSON_GetArrayItem(files, 0); file; file = file->next)
        if (cJSON_IsString(file) && !is_input(folder, file->valuestring))
            remove_listed(folder->path.text, span_of(file->valuestring));
    remove_listed(folder->path.text, span_of(REPORT_FILE));
    remove_figures(folder);
}

static int write_first_manifest(Folder *folder, Error *error)
{
    Path path;
    Text text = {0};
    if (folder->previous && !manifest_difference(folder->manifest, folder->previous))
        return 0;
    if (path_format(&path, error, "%s/" MANIFEST_FILE, folder->path.text) < 0)
        return -1;
    if (folder->previous)
        remove_previous(folder);
    cJSON_Delete(folder->previous);
    folder->previous = cJSON_Duplicate(folder->manifest, true);
    json_add_and_delete(&text, cJSON_Duplicate(folder->manifest, true));
    int status = output_write_file(path.text, &text, error);
    text_free(&text);
    return status;
}

int folder_begin(Folder *folder, Error *error)
{
    if (take_turn(folder, error) < 0 || write_first_manifest(folder, error) < 0)
        return -1;
    folder_lock_occupy(&folder->lock);
    folder_lock_end_turn(&folder->lock);
    return 0;
}

static int replace_files(Folder *folder, Error *error)
{
    if (folder->previous && manifest_difference(folder->manifest, folder->previous))
        remove_previous(folder);
    /* The manifest goes first, so that the same study may run again if this is killed. */
    for (size_t i = folder->count; i--;)
        if (output_commit(folder->files[i], error) < 0)
            return -1;
    return 0;
}

/* Ctrl-C waits, or it could leave old tables among the new. */
static int replace_files_undisturbed(Folder *folder, Error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int status = replace_files(folder, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

static int finish_tables(Folder *folder, Error *error)
{
    for (size_t i = 0; i < folder->count; i++) {
        Output *file = folder->files[i];
        if (output_flush(file, error) < 0)
            return -1;
        if (!manifest_note_lines(folder->manifest, path_base(output_name(file)),
                                 output_lines(file)))
            return FAIL_MEMORY(error);
    }
    return 0;
}

int folder_commit(Folder *folder, Error *error)
{
    Output *manifest =
        finish_tables(folder, error) < 0 ? NULL : folder_add(folder, MANIFEST_FILE, error);
    if (!manifest)
        return -1;
    json_add_and_delete(output_text(manifest), cJSON_Duplicate(folder->manifest, true));
    if (output_flush(manifest, error) < 0 || replace_files_undisturbed(folder, error) < 0)
        return -1;
    folder_lock_end_turn(&folder->lock);
    return 0;
}
