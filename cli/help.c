#include "cli/help.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/process.h"
#include "cli/manual.h"
#include "cli/terminal.h"

enum { HELP_COLUMN = 28 };

HelpForm help_form_of(const char *argument)
{
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
        return HELP_TEXT;
    if (strcmp(argument, "--help=man") == 0)
        return HELP_MANUAL;
    return strcmp(argument, "--help=words") == 0 ? HELP_WORDS : HELP_NONE;
}

static void add_examples(Text *out, const char *examples)
{
    Path link;
    Path folder;
    text_format(out, "\nExamples:\n%s", examples);
    if (strstr(examples, "examples/") && process_find_companion("examples", &link) &&
        realpath(link.text, folder.text))
        text_format(out, "\nFor their files: cp -r %s .\n", folder.text);
}

static void add_option(Text *out, const Option *option)
{
    Text words = {0};
    size_t start = out->size;
    text_format(out, "  --%s%s%s", option->name, option->operand ? " " : "",
                option->operand ? option->operand : "");
    size_t used = out->size - start;
    if (used + 2 > HELP_COLUMN) {
        text_add_char(out, '\n');
        used = 0;
    }
    text_format(out, "%*s", (int)(HELP_COLUMN - used), "");
    add_option_meaning(&words, option);
    add_wrapped(out, text_span(&words), HELP_COLUMN);
    text_free(&words);
}

static void add_command_text(Text *out, const Command *command)
{
    const Option *option;
    text_format(out, "Usage: fragsim %s %s%s[OPTION]...\n\n%s.\n", command->name, command->operands,
                *command->operands ? " " : "", command->summary);
    add_wrapped(out, span_of(command->details), 0);
    text_add(out, "\nOptions:\n");
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        add_option(out, option);
    add_examples(out, command->examples);
}

static void add_command_words(Text *out, const Command *command)
{
    const Option *option;
    for (size_t i = 0; (option = command_option_at(command, i)); i++) {
        text_format(out, "--%s", option->name);
        for (size_t choice = 0; option->choices && option->choices(choice); choice++)
            text_format(out, " %s", option->choices(choice));
        text_add_char(out, '\n');
    }
}

void help_add_command(Text *out, const Command *command, HelpForm form)
{
    if (form == HELP_MANUAL)
        manual_add_command(out, command);
    else if (form == HELP_WORDS)
        add_command_words(out, command);
    else
        add_command_text(out, command);
}

static void add_set_text(Text *out, const CommandSet *set)
{
    text_format(out, "Usage: %s COMMAND [ARGUMENT]...\n\n%s\n\nCommands:\n", set->name,
                set->summary);
    for (const Command *const *command = set->commands; *command; command++)
        text_format(out, "  %-12s%s\n", command_word(*command), (*command)->summary);
    text_add(out, "\nOptions:\n"
                  "  --help      print this text; after a command, that command's\n"
                  "  --version   print the version\n");
    add_examples(out, set->examples);
}

void help_add_set(Text *out, const CommandSet *set, HelpForm form)
{
    if (form == HELP_MANUAL)
        manual_add_set(out, set);
    else if (form == HELP_WORDS)
        for (const Command *const *command = set->commands; *command; command++)
            text_format(out, "%s\n", command_word(*command));
    else
        add_set_text(out, set);
}
