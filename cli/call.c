#include "cli/call.h"

#include <stdlib.h>
#include <string.h>

#include "base/options/yaml_options.h"
#include "base/words.h"
#include "cli/help.h"
#include "cli/terminal.h"

typedef struct {
    const Command *command;
    char *settings;
    StringList operands;
    StringList given; /* the names of the options among the arguments */
    YamlTree *plan;
    Plugins plugins;
    Words joined;       /* the values of options that were repeated */
    char **next, **end; /* the arguments not yet read */
    HelpForm help;
} Call;

/* A user may well expect two of these to add up. A number or a choice is plainly replaced. */
static bool looks_repeatable(const Option *option)
{
    static const char *const operands[] = {"LIST", "FILE", "URL", "JOB"};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (strcmp(option->operand, operands[i]) == 0)
            return true;
    return false;
}

/* For a text option that has been given before. One that cannot add up keeps its last value, since
 * scripts override their own defaults in that way. */
static int repeat_text(Call *call, const Option *option, const char *before, const char **value,
                       Error *error)
{
    if (!option->joiner) {
        if (looks_repeatable(option) && strcmp(before, *value) != 0)
            warn("--%s is given more than once, and only the last counts%s", option->name,
                 strcmp(option->operand, "LIST") == 0 ? "; put all the items in one list" : "");
        return 0;
    }
    words_format(&call->joined, "%s%s%s", before, option->joiner, *value);
    if (words_check(&call->joined, error) < 0)
        return -1;
    *value = call->joined.items[call->joined.count - 1];
    return 0;
}

static int set_option(Call *call, const Option *option, void *settings, const char *value,
                      Error *error)
{
    Text spelling = {0};
    if (!value && option->kind != OPTION_FLAG) {
        if (call->next == call->end || strncmp(*call->next, "--", 2) == 0)
            return FAIL(error, "--%s needs a value: %s", option->name, option->operand);
        value = *call->next++;
    }
    const char *const *before = (const void *)((char *)settings + option->offset);
    if (option->kind == OPTION_TEXT && *before && *before != option->preset &&
        repeat_text(call, option, *before, &value, error) < 0)
        return -1;
    if (!string_list_add(&call->given, option->name))
        return FAIL_MEMORY(error);
    if (value && added_choice_set(call->plugins.choices, option, settings, value))
        return 0;
    text_format(&spelling, "--%s", option->name);
    int status =
        option_set(option, settings, value ? value : "true", text_string(&spelling), error);
    text_free(&spelling);
    if (status < 0)
        added_choices_append(call->plugins.choices, option, error);
    return status;
}

/* Names are never abbreviated, so that a new option cannot change what a script means. */
static int read_option(Call *call, const char *argument, Error *error)
{
    bool is_long = argument[1] == '-';
    const char *start = argument + 1 + is_long;
    Suggestion name = {.typed = {start, strcspn(start, "=")}};
    const char *value = start[name.typed.size] ? start + name.typed.size + 1 : NULL;
    suggestion_consider(&name, "help");
    for (const OptionGroup *group = call->command->groups; group->options; group++) {
        const Option *option = option_find(group->options, &name);
        if (option && is_long)
            return set_option(call, option, call->settings + group->offset, value, error);
        if (option)
            suggestion_consider(&name, option->name);
    }
    return FAIL(error, "unknown option '%s'; did you mean '--%s'?",
                span_excerpt((Span){argument, (size_t)(start - argument) + name.typed.size}).text,
                name.nearest);
}

static int read_arguments(Call *call, Error *error)
{
    const Command *command = call->command;
    bool options_ended = false;
    while (call->next < call->end) {
        const char *argument = *call->next++;
        if (options_ended || argument[0] != '-' || !argument[1]) {
            if (!string_list_add(&call->operands, argument))
                return FAIL_MEMORY(error);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if ((call->help = help_form_of(argument))) {
            return 0;
        } else if (read_option(call, argument, error) < 0) {
            return -1;
        }
    }
    if (!call->operands.count && !command->takes_plan && !command->operands_are_optional)
        return FAIL(error, "%s needs %s", command->name, command->operands);
    if (call->operands.count && !command->most_operands)
        return FAIL(error, "%s takes only options; '%s' is none", command->name,
                    span_excerpt(span_of(call->operands.items[0])).text);
    if (call->operands.count > command->most_operands)
        return FAIL(error, "%s takes one %s; '%s' is one too many", command->name,
                    command->operands,
                    span_excerpt(span_of(call->operands.items[command->most_operands])).text);
    return command->check_given ? command->check_given(&call->given, &call->operands, error) : 0;
}

static int read_plan_key(Call *call, const Node *value, const char *file, Error *error)
{
    Suggestion name = {.typed = span_of(value->key->text)};
    for (const OptionGroup *group = call->command->groups; group->options; group++) {
        const Option *option = option_find(group->options, &name);
        for (size_t i = 0; option && i < call->given.count; i++)
            if (call->given.items[i] == option->name)
                return 0;
        if (option)
            return option_set_from_node(option, call->settings + group->offset, value, file, error);
    }
    return fail_unknown_key(value->key, &name, file, error);
}

static int read_plan(Call *call, const char *path, Error *error)
{
    if (!(call->plan = yaml_tree_read(path, &(Digest){0}, error)))
        return -1;
    const Node *root = yaml_tree_root(call->plan);
    if (root->kind != NODE_MAP)
        return FAIL_AT(error, input_name(path), root->line,
                       "expected a plan: lines of 'option: value'");
    for (const Node *value = root->first; value; value = value->next)
        if (read_plan_key(call, value, input_name(path), error) < 0)
            return -1;
    return 0;
}

/* Before the other options, which may name what a plug-in adds. No value starts with two dashes. */
static int load_plugins(Call *call, Error *error)
{
    for (char **at = call->next; at < call->end && strcmp(*at, "--") != 0; at++) {
        Span rest = span_of(*at);
        const char *path = span_take(&rest, "--plugin=") ? rest.at : "";
        if (span_is(span_of(*at), "--plugin") && at + 1 < call->end && strncmp(at[1], "--", 2) != 0)
            path = at[1];
        if (*path && plugins_load(&call->plugins, path, error) < 0)
            return -1;
    }
    call->command->take_plugins(call->settings, &call->plugins);
    return 0;
}

static ExitCode perform(Call *call, Error *error)
{
    Text help = {0};
    if (call->command->take_plugins && load_plugins(call, error) < 0)
        return EXIT_FAILED;
    if (read_arguments(call, error) < 0)
        return EXIT_WRONG_CALL;
    if (call->help) {
        help_add_command(&help, call->command, call->help);
        return exit_code_of(print_and_free(&help, error));
    }
    if (call->command->takes_plan && call->operands.count &&
        read_plan(call, call->operands.items[0], error) < 0)
        return EXIT_FAILED;
    if (call->command->note_given)
        call->command->note_given(call->settings, &call->given);
    return call->command->run(call->settings, &call->operands, error);
}

ExitCode command_call(const Command *command, int count, char **arguments, Error *error)
{
    Call call = {.command = command,
                 .settings = calloc(1, command->settings_size),
                 .next = arguments,
                 .end = arguments + count};
    if (!call.settings)
        return exit_code_of(FAIL_MEMORY(error));
    for (const OptionGroup *group = command->groups; group->options; group++)
        options_set_presets(group->options, call.settings + group->offset);
    ExitCode code = perform(&call, error);
    for (const OptionGroup *group = command->groups; group->options; group++)
        options_release(group->options, call.settings + group->offset);
    yaml_tree_destroy(call.plan);
    plugins_free(&call.plugins);
    words_free(&call.joined);
    free(call.given.items);
    free(call.operands.items);
    free(call.settings);
    return code;
}
