#include "cli/manual.h"

#include <string.h>

#include "base/version.h"

static void add_escaped(Text *out, Span words)
{
    for (size_t i = 0; i < words.size; i++)
        if (words.at[i] == '\\')
            text_add(out, "\\e");
        else if (words.at[i] == '-')
            text_add(out, "\\-");
        else if (words.at[i] == '\'')
            text_add(out, "\\(aq");
        else
            text_add_char(out, words.at[i]);
}

/* A line that starts with a dot would be a request. */
static void add_lines(Text *out, const char *lines)
{
    for (Span rest = span_of(lines); rest.size; text_add_char(out, '\n')) {
        text_add(out, "\\&");
        add_escaped(out, span_trim(span_take_until(&rest, '\n')));
    }
}

/* "job submit" is on the page fragsim-job-submit. */
static void add_page_name(Text *out, const char *words)
{
    text_add(out, "fragsim");
    for (Span rest = span_trim(span_of(words)); rest.size;) {
        text_add(out, "\\-");
        add_escaped(out, span_take_until(&rest, ' '));
    }
}

static void add_head(Text *out, const char *words, const char *summary)
{
    text_add(out, ".TH ");
    add_page_name(out, words);
    text_add(out, " 1 \"\" \"fragsim " FRAGSIM_VERSION "\"\n.SH NAME\n");
    add_page_name(out, words);
    text_add(out, " \\- ");
    add_escaped(out, span_of(summary));
    text_format(out, "\n.SH SYNOPSIS\n.B fragsim %s\n", words + (*words == ' '));
}

static void add_tail(Text *out, const char *examples)
{
    text_add(
        out,
        ".SH EXIT STATUS\n0 on success, 1 for bad input or a failed run, and 2 for a wrong call.\n"
        ".SH EXAMPLES\n.EX\n");
    add_lines(out, examples);
    text_add(
        out,
        ".EE\n.SH SEE ALSO\n.BR fragsim (1).\nThe full manual is in share/doc/fragsim, and the "
        "examples\\(aq files are in share/fragsim, under the folder where fragsim is installed.\n");
}

static void add_option(Text *out, const Option *option)
{
    Text meaning = {0};
    text_add(out, ".TP\n\\fB\\-\\-");
    add_escaped(out, span_of(option->name));
    text_add(out, option->operand ? "\\fR \\fI" : "");
    add_escaped(out, span_of(option->operand ? option->operand : ""));
    text_add(out, "\\fR\n");
    add_option_meaning(&meaning, option);
    add_lines(out, text_string(&meaning));
    text_free(&meaning);
}

void manual_add_command(Text *out, const Command *command)
{
    const Option *option;
    add_head(out, command->name, command->summary);
    add_lines(out, command->operands);
    text_add(out, "[OPTION]...\n.SH DESCRIPTION\n");
    add_lines(out, command->details);
    text_add(out, ".SH OPTIONS\n");
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        add_option(out, option);
    add_tail(out, command->examples);
}

void manual_add_set(Text *out, const CommandSet *set)
{
    add_head(out, set->name + strlen("fragsim"), set->summary);
    text_add(out, "COMMAND [ARGUMENT]...\n.SH COMMANDS\n");
    for (const Command *const *command = set->commands; *command; command++) {
        text_add(out, ".TP\n.BR ");
        add_page_name(out, (*command)->name);
        text_add(out, " (1)\n");
        add_lines(out, (*command)->summary);
    }
    add_tail(out, set->examples);
}
