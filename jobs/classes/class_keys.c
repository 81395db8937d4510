#include "jobs/classes/class_keys.h"

#include <string.h>

#include "base/options/yaml_options.h"
#include "jobs/classes/pattern.h"

#define AT(member) offsetof(JobClass, member)
#define COMMAND "a shell command"
#define PATTERN "a regular expression"
#define FILE_NAME "a file in the job's folder"

static const Option class_options[] = {
    {"app", OPTION_TEXT, AT(app), .operand = "a name in the profile"},
    {"partition", OPTION_TEXT, AT(partition), .operand = "a name"},
    {"account", OPTION_TEXT, AT(account), .operand = "a name"},
    {"time", OPTION_DURATION, AT(time), .least = 1},
    {"time-mpi", OPTION_FLAG, .offset = AT(time_mpi)},
    {"multithreaded", OPTION_FLAG, .offset = AT(multithreaded)},
    {"threads-per-rank", OPTION_INTEGER, AT(threads_per_rank), .least = 1,
     .most = CORES_PER_NODE_LIMIT},
    {"exclusive", OPTION_FLAG, .offset = AT(exclusive)},
    {"resources", OPTION_LIST, AT(resources), .operand = "a resource's name"},
    {"options", OPTION_LIST, AT(options), .operand = "a directive, such as --mem=4G"},
    {"results", OPTION_LIST, AT(results), .operand = FILE_NAME},
    {"include", OPTION_TEXT, AT(include), .operand = PATTERN},
    {"stage-in", OPTION_TEXT, AT(stage_in), .operand = COMMAND},
    {"command", OPTION_TEXT, AT(command), .operand = COMMAND},
    {"stage-out", OPTION_TEXT, AT(stage_out), .operand = COMMAND},
    {0},
};

static const struct {
    const char *name, *example;
    Option options[4];
} sections[] = {
    {"progress",
     "{file: '%j.log', step: 'step (\\d+) of (\\d+)', error: 'FATAL.*'}",
     {{"file", OPTION_TEXT, AT(progress.file), .operand = FILE_NAME},
      {"step", OPTION_TEXT, AT(progress.step), .operand = PATTERN},
      {"error", OPTION_TEXT, AT(progress.error), .operand = PATTERN}}},
    {"result",
     "{file: '%j.log', value: 'energy = (\\S+)'}",
     {{"file", OPTION_TEXT, AT(result.file), .operand = FILE_NAME},
      {"value", OPTION_TEXT, AT(result.value), .operand = PATTERN}}},
    {"checkpoint",
     "{interval: 8h, command: './save %pid', restart: './solver --resume %j'}",
     {{"interval", OPTION_DURATION, AT(checkpoint.interval), .least = 0.1},
      {"command", OPTION_TEXT, AT(checkpoint.command), .operand = COMMAND},
      {"restart", OPTION_TEXT, AT(checkpoint.restart), .operand = COMMAND}}},
};

/* The options of `run` that a class has too. */
static const size_t shared[] = {REPLAY_OPTION(cores_per_node), REPLAY_OPTION(nodes),
                                REPLAY_OPTION(policy),         REPLAY_OPTION(fragment),
                                REPLAY_OPTION(objective),      REPLAY_OPTION(width),
                                REPLAY_OPTION(min_efficiency), REPLAY_OPTION(max_width),
                                REPLAY_OPTION(share),          REPLAY_OPTION(limit_rule)};

static bool class_has_key(Suggestion *name)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (option_find((const Option[]){{.name = sections[i].name}, {0}}, name))
            return true;
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (option_find((const Option[]){replay_options[shared[i]], {0}}, name))
            return true;
    return option_find(class_options, name) || option_find(profile_options, name);
}

static const char *advice_for(size_t option)
{
    switch (option) {
    case REPLAY_OPTION(cluster):
        return "a class file has 'nodes', 'cores_per_node' and 'resources'";
    case REPLAY_OPTION(checkpoint_interval):
    case REPLAY_OPTION(checkpoint_cost):
        return "a class has 'checkpoint', with an interval, a command and a restart";
    case REPLAY_OPTION(sharing):
        return "a class has 'exclusive'";
    case REPLAY_OPTION(placement):
        return "a class picks its curve's with 'select: placement=NAME'";
    default:
        return "leave it in the study file";
    }
}

/* Lines get copied here from a study, and the nearest key of a class would only mislead. */
int class_check_key(const ClassFile *file, const Node *key, Suggestion *name, Error *error)
{
    if (class_has_key(name))
        return 0;
    const Option *option = option_find(replay_options, &(Suggestion){.typed = name->typed});
    if (!option)
        return fail_unknown_key(key, name, file->path, error);
    return FAIL_AT(error, file->path, key->line, "%s shapes only a simulation, not a real job; %s",
                   option_key(option->name).text, advice_for((size_t)(option - replay_options)));
}

static int read_option(const ClassFile *file, const JobClass *class, const Option *option,
                       void *settings, Error *error)
{
    const Node *node = class_member(file, class, option->name);
    return node ? option_set_from_node(option, settings, node, file->path, error) : 0;
}

static int read_keys(JobClass *class, const ClassFile *file, Error *error)
{
    for (const Option *option = class_options; option->name; option++)
        if (read_option(file, class, option, class, error) < 0)
            return -1;
    for (const Option *option = profile_options; option->name; option++)
        if (read_option(file, class, option, &class->profile, error) < 0)
            return -1;
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (read_option(file, class, &replay_options[shared[i]], &class->replay, error) < 0)
            return -1;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const Node *map = class_member(file, class, sections[i].name);
        if (map && map->kind != NODE_MAP)
            return FAIL_AT(error, file->path, map->line, "expected %s: %s", sections[i].name,
                           sections[i].example);
        if (map && options_set_from_map(sections[i].options, class, map, file->path, error) < 0)
            return -1;
    }
    return 0;
}

static int check_pattern(const char *key, const char *text, size_t least_groups, Error *error)
{
    regex_t pattern;
    Error why;
    if (!text)
        return 0;
    if (pattern_compile(&pattern, text, &why) < 0)
        return FAIL(error, "%s is not " PATTERN ": %s", key, why.text);
    size_t groups = pattern.re_nsub;
    regfree(&pattern);
    return groups < least_groups
               ? FAIL(error, "%s needs brackets around the part to take, as in 'word (\\S+)'", key)
               : 0;
}

static bool has_control(const StringList *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        for (const char *at = texts->items[i]; *at; at++)
            if ((unsigned char)*at < ' ')
                return true;
    return false;
}

/* Each of these gives the key at fault, or NULL. */
static const char *fault_in_texts(const JobClass *class, Error *error)
{
    if (check_pattern("step", class->progress.step, 1, error) < 0 ||
        check_pattern("error", class->progress.error, 0, error) < 0)
        return "progress";
    if (check_pattern("value", class->result.value, 0, error) < 0)
        return "result";
    if (check_pattern("include", class->include, 1, error) < 0)
        return "include";
    if (check_plain_word("partition", class->partition, error) < 0)
        return "partition";
    if (check_plain_word("account", class->account, error) < 0)
        return "account";
    error_write(error, "an option has more than one line; give a list");
    return has_control(&class->options) ? "options" : NULL;
}

static const char *fault_in_needs(const JobClass *class, Error *error)
{
    bool widens = replay_fragments(&class->replay);
    bool saves = class->checkpoint.command || class->checkpoint.interval;
    const struct {
        bool is_wrong;
        const char *key, *why;
    } faults[] = {
        {!class->command, "command", "the class has no command; add one"},
        {!class->replay.cores_per_node, "cores_per_node",
         "expected cores_per_node, in the class or at the top"},
        {class->time > LONGEST_JOB, "time", "time is over the limit of 366 days"},
        {replay_coschedules(&class->replay), "fragment",
         "coschedule is only for replays; a real job takes off, always, range, idle or adaptive"},
        {widens && class->multithreaded, "multithreaded",
         "a multithreaded job has one node, so it needs 'fragment: off'"},
        {class->multithreaded && class->threads_per_rank, "threads_per_rank",
         "a multithreaded job's threads are its np; leave threads_per_rank out"},
        {class->threads_per_rank > class->replay.cores_per_node, "threads_per_rank",
         "threads_per_rank is over cores_per_node, but a rank's threads must fit on a node"},
        {widens && !class->app, "fragment",
         "fragment needs an app, which names the profile's curve"},
        {(saves || class->checkpoint.restart) &&
             !(class->checkpoint.command && class->checkpoint.interval &&
               class->checkpoint.restart),
         "checkpoint", "checkpoint needs an interval, a command and a restart"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].is_wrong) {
            error_write(error, "%s", faults[i].why);
            return faults[i].key;
        }
    return NULL;
}

/* A limit at the top need not suit every class's mode; a class's own must. */
static const char *fault_in_mode(const JobClass *class, Error *error)
{
    ReplaySettings preset = replay_settings_preset();
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (class_own_member(class, replay_options[shared[i]].name) &&
            replay_fragments(&class->replay) &&
            replay_option_check(&class->replay, &preset, shared[i], false, error) < 0)
            return replay_options[shared[i]].name;
    return NULL;
}

int class_read(JobClass *class, const ClassFile *file, const Node *node, Error *error)
{
    *class = (JobClass){node->key->text, node, .replay = replay_settings_preset()};
    if (node->kind != NODE_MAP)
        return FAIL_AT(error, file->path, node->key->line,
                       "expected the class's keys, such as 'command: ./solver', under its name");
    if (check_plain_word("the class's name", class->name, error) < 0)
        return FAIL_HERE(error, file->path, node->key->line);
    for (const Node *value = node->first; value; value = value->next) {
        Suggestion name = {.typed = span_of(value->key->text)};
        if (class_check_key(file, value->key, &name, error) < 0)
            return -1;
    }
    if (read_keys(class, file, error) < 0)
        return -1;
    const char *key = fault_in_needs(class, error);
    if (key || (key = fault_in_texts(class, error)) || (key = fault_in_mode(class, error)))
        return FAIL_HERE(error, file->path, class_line(file, class, key));
    return 0;
}

void class_free(JobClass *class)
{
    options_release(class_options, class);
    options_release(profile_options, &class->profile);
}
