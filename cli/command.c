#include "cli/command.h"

#include <string.h>

const char *command_word(const Command *command)
{
    const char *blank = strrchr(command->name, ' ');
    return blank ? blank + 1 : command->name;
}

const Option *command_option_at(const Command *command, size_t index)
{
    static const Option help = {"help", OPTION_FLAG, .help = "print this text"};
    for (const OptionGroup *group = command->groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            if (!index--)
                return option;
    return index ? NULL : &help;
}

void add_option_meaning(Text *out, const Option *option)
{
    text_add(out, option->help);
    for (size_t i = 0; option->choices && option->choices(i); i++)
        text_format(out, "%s %s", i ? "," : ":", option->choices(i));
    if (option->preset)
        text_format(out, " (default: %s)", option->preset);
}
