#include "study/replay/plugins.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/folders/manifest.h"
#include "base/os/path.h"
#include "policies/plugin/adapters.h"
#include "study/replay/settings.h"

enum { LONGEST_NAME = 32, LARGEST_STATE = 1 << 30, MOST_CHOICES = 4 };

struct Plugin {
    const char *path;
    Digest digest;
    void *library;
    Adapters adapters;
    AddedChoice choices[MOST_CHOICES];
    size_t choice_count;
    Plugin *next;
};

/* The loader would crash on a file that is cut short. */
static int read_digest(Plugin *plugin, Error *error)
{
    ElfW(Ehdr) header = {0};
    unsigned char block[BUFSIZ];
    Digest *digest = &plugin->digest;
    FILE *file = fopen(plugin->path, "rbe");
    if (!file)
        return FAIL_SYSTEM(error, plugin->path, "open the plug-in");
    bool is_elf = fread(&header, sizeof header, 1, file) == 1 &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && fseek(file, 0, SEEK_SET) == 0;
    for (size_t size; is_elf && !feof(file) && !ferror(file); digest->bytes += size) {
        size = fread(block, 1, sizeof block, file);
        digest->crc32 = (uint32_t)crc32(digest->crc32, block, (uInt)size);
    }
    int status = ferror(file) ? FAIL_SYSTEM(error, plugin->path, "read the plug-in") : 0;
    fclose(file);
    if (status == 0 && !is_elf)
        return FAIL_AT(error, plugin->path, 0,
                       "this is not a shared library; build it with 'cc -shared -fPIC'");
    if (status == 0 && digest->bytes < header.e_shoff)
        return FAIL_AT(error, plugin->path, 0, "the plug-in is cut short; build it again");
    return status;
}

static int check_abi(const FragsimPlugin *found, Error *error)
{
    if (!found)
        return FAIL(error, "this is no plug-in: it does not define fragsim_plugin");
    if (found->abi != FRAGSIM_PLUGIN_ABI)
        return FAIL(error,
                    "the plug-in is for ABI %d, and this fragsim has ABI %d; build it again with "
                    "this fragsim's headers",
                    found->abi, FRAGSIM_PLUGIN_ABI);
    return 0;
}

/* One of another ABI may call functions that are not here. Its ABI is then the better reason. */
static const FragsimPlugin *open_library(Plugin *plugin, Error *error)
{
    Path file; /* without a slash, the loader would search the system's folders */
    if (path_format(&file, error, "%s%s", strchr(plugin->path, '/') ? "" : "./", plugin->path) < 0)
        return NULL;
    bool is_whole = (plugin->library = dlopen(file.text, RTLD_NOW));
    if (!is_whole) {
        const char *reason = dlerror();
        const char *colon = strstr(reason, ": ");
        error_write(error, "cannot load the plug-in: %s",
                    colon && colon == reason + strlen(file.text) ? colon + 2 : reason);
        if (!(plugin->library = dlopen(file.text, RTLD_LAZY)))
            return NULL;
    }
    const FragsimPlugin *found = dlsym(plugin->library, "fragsim_plugin");
    return check_abi(found, error) == 0 && is_whole ? found : NULL;
}

/* The name goes into tables, figures and scripts as it is. */
static int check_members(const FragsimPlugin *found, Error *error)
{
    const char *name = found->name;
    if (!name || *name < 'a' || *name > 'z' || strlen(name) > LONGEST_NAME ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")])
        return FAIL(error,
                    "the plug-in's name must be a lower-case letter, and then up to %d of those, "
                    "digits, - and _",
                    LONGEST_NAME - 1);
    if (!found->decide && !found->rank && !found->width)
        return FAIL(error, "the plug-in %s has none of decide, rank and width", name);
    if (found->flags & ~(unsigned)(FRAGSIM_RESERVES_SEVERAL | FRAGSIM_FIXED_RANK))
        return FAIL(error, "the plug-in %s has flags that this fragsim does not know", name);
    if (found->state_size > LARGEST_STATE)
        return FAIL(error, "the plug-in %s has a state_size above the limit of 1 GiB", name);
    return 0;
}

static const Plugin *owner_of(const Plugins *plugins, const char *option, const char *name)
{
    for (const Plugin *plugin = plugins->first; plugin; plugin = plugin->next)
        for (size_t i = 0; i < plugin->choice_count; i++)
            if (strcmp(plugin->choices[i].option, option) == 0 &&
                strcmp(plugin->choices[i].name, name) == 0)
                return plugin;
    return NULL;
}

/* A name that the option takes already, as a choice or as a formula, would change its meaning. */
static int add_choice(Plugins *plugins, Plugin *plugin, size_t index, const void *meaning,
                      Error *error)
{
    const Option *option = &replay_options[index];
    const char *name = plugin->adapters.plugin->name;
    const Plugin *other = owner_of(plugins, option->name, name);
    if (other)
        return FAIL(error, "--%s %s is added by %s already; rename one of them", option->name, name,
                    other->path);
    if (option_set(option, &(ReplaySettings){0}, name, option->name, error) == 0)
        return FAIL(error, "--%s %s is built in; give the plug-in another name", option->name,
                    name);
    AddedChoice *choice = &plugin->choices[plugin->choice_count++];
    *choice = (AddedChoice){option->name, name, meaning, plugins->choices};
    plugins->choices = choice;
    return 0;
}

static int adopt(Plugins *plugins, Plugin *plugin, Error *error)
{
    const FragsimPlugin *found = open_library(plugin, error);
    Adapters *own = &plugin->adapters;
    if (!found || check_members(found, error) < 0)
        return -1;
    *own = adapters_for(found);
    const struct {
        size_t option;
        const void *meaning;
    } offers[MOST_CHOICES] = {{REPLAY_OPTION(policy), found->decide ? &own->policy : NULL},
                              {REPLAY_OPTION(order), found->rank ? &own->order : NULL},
                              {REPLAY_OPTION(backfill_order), found->rank ? &own->order : NULL},
                              {REPLAY_OPTION(fragment), found->width ? &own->mode : NULL}};
    for (size_t i = 0; i < MOST_CHOICES; i++)
        if (offers[i].meaning &&
            add_choice(plugins, plugin, offers[i].option, offers[i].meaning, error) < 0)
            return -1;
    return 0;
}

int plugins_load(Plugins *plugins, const char *path, Error *error)
{
    Plugin **last = &plugins->first;
    while (*last)
        last = &(*last)->next;
    if (!string_list_add(&plugins->paths, path) || !(*last = calloc(1, sizeof **last)))
        return FAIL_MEMORY(error);
    (*last)->path = path;
    if (read_digest(*last, error) < 0)
        return -1;
    return adopt(plugins, *last, error) < 0 ? FAIL_HERE(error, path, 0) : 0;
}

void plugins_free(Plugins *plugins)
{
    for (Plugin *plugin = plugins->first, *next; plugin; plugin = next) {
        next = plugin->next;
        if (plugin->library)
            dlclose(plugin->library);
        free(plugin);
    }
    free(plugins->paths.items);
    *plugins = (Plugins){0};
}

bool plugins_describe(const Plugins *plugins, cJSON *manifest)
{
    for (const Plugin *plugin = plugins->first; plugin; plugin = plugin->next)
        if (!manifest_add_input(manifest, "plugin", plugin->path, plugin->digest))
            return false;
    return true;
}
