#include "library/options.h"

#include <string.h>

typedef struct {
    const Option *options;
    size_t offset;
} Group;

static const Group groups[] = {
    {replay_options, offsetof(RunSettings, replay)},
    {profile_options, offsetof(RunSettings, sources.profile)},
    {pair_options, offsetof(RunSettings, sources.pairs)},
    {read_options, offsetof(RunSettings, sources.read)},
    {run_options, 0},
};

/* The replay's options whose values SiteFiles holds. */
static const size_t file_options[] = {REPLAY_OPTION(cluster),        REPLAY_OPTION(set),
                                      REPLAY_OPTION(move_partition), REPLAY_OPTION(events),
                                      REPLAY_OPTION(true_profile),   REPLAY_OPTION(true_pairs)};

/* Gives its group too, or NULL. */
static const Group *find(Suggestion *name, const Option **option)
{
    for (const Group *group = groups; group < groups + COUNT_OF(groups); group++)
        if ((*option = option_find(group->options, name)))
            return group;
    return NULL;
}

static int fail_unknown(const Suggestion *name, Error *error)
{
    static const Option of_output[] = {
        {.name = "jobs"},  {.name = "out"},      {.name = "json"},   {.name = "verbose"},
        {.name = "force"}, {.name = "no-plots"}, {.name = "plugin"}, {0}};
    Excerpt typed = span_excerpt(name->typed);
    if (option_find(of_output, &(Suggestion){.typed = name->typed}))
        return FAIL(error,
                    "'%s' belongs to the command; a simulation writes no files and loads no "
                    "plug-ins",
                    typed.text);
    error_write(error, "unknown option '%s'", typed.text);
    if (name->nearest)
        error_append(error, "; did you mean '%s'?", name->nearest);
    return -1;
}

static int apply(OwnSettings *settings, const char *name, const char *value, Error *error)
{
    Suggestion typed = {.typed = span_of(name)};
    const Option *option;
    const Group *group = find(&typed, &option);
    if (!group)
        return fail_unknown(&typed, error);
    char *part = (char *)&settings->run + group->offset;
    const char *const *before = (const void *)(part + option->offset);
    if (option->joiner && *before)
        words_format(&settings->texts, "%s%s%s", *before, option->joiner, value);
    else
        words_add(&settings->texts, value);
    if (words_check(&settings->texts, error) < 0)
        return -1;
    run_note_given(&settings->run, option->name);
    return option_set(option, part, settings->texts.items[settings->texts.count - 1], name, error);
}

int own_settings_init(OwnSettings *settings, const Words *given, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        options_set_presets(groups[i].options, (char *)&settings->run + groups[i].offset);
    for (size_t i = 0; i + 1 < given->count; i += 2)
        if (apply(settings, given->items[i], given->items[i + 1], error) < 0)
            return -1;
    return words_check(given, error);
}

void own_settings_free(OwnSettings *settings)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        options_release(groups[i].options, (char *)&settings->run + groups[i].offset);
    words_free(&settings->texts);
    *settings = (OwnSettings){0};
}

int given_options_add(Words *given, const char *name, const char *value, Error *error)
{
    OwnSettings trial = {0};
    int status = apply(&trial, name, value, error);
    own_settings_free(&trial);
    if (status < 0)
        return -1;
    WORDS_ADD(given, name, value);
    return words_check(given, error);
}

bool option_shapes_reading(const char *name, const Workload *workload)
{
    const Option *option;
    const Group *group = find(&(Suggestion){.typed = span_of(name)}, &option);
    if (!group)
        return false;
    if (group->options == run_options)
        return option->offset == offsetof(RunSettings, compare_recorded);
    for (size_t i = 0; i < COUNT_OF(file_options); i++)
        if (option == &replay_options[file_options[i]])
            return true;
    return group->options != replay_options ||
           (option == &replay_options[REPLAY_OPTION(cores_per_node)] && workload->counts_nodes);
}

void settings_take_files(RunSettings *settings, const RunSettings *as_read)
{
    for (size_t i = 0; i < COUNT_OF(file_options); i++)
        replay_setting_put(&settings->replay, file_options[i],
                           replay_setting(&as_read->replay, file_options[i]));
    settings->sources.logs = as_read->sources.logs;
}
