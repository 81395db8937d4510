#include "batch/slurm_directives.h"

#include <stdlib.h>
#include <string.h>

/* sbatch reads quotes and backslashes in a directive, and the name is only for people. */
static void add_name(Text *script, const char *name)
{
    text_add(script, "#SBATCH --job-name=");
    for (; *name; name++)
        text_add_char(script, (char)(strchr(" \"'\\#|", *name) ? '_' : *name));
    text_add_char(script, '\n');
}

static void add_size(Text *script, const BatchRequest *request)
{
    text_format(script, "#SBATCH --nodes=%lld", (long long)request->nodes);
    if (request->most_nodes > request->nodes)
        text_format(script, "-%lld", (long long)request->most_nodes);
    text_format(script, "\n#SBATCH --ntasks=%lld\n", (long long)request->ranks);
    if (request->threads > 1)
        text_format(script, "#SBATCH --cpus-per-task=%lld\n", (long long)request->threads);
    if (request->is_exclusive)
        text_add(script, "#SBATCH --exclusive\n");
    if (request->limit)
        text_format(script, "#SBATCH --time=%lld\n",
                    (long long)((request->limit + BATCH_MINUTE - 1) / BATCH_MINUTE));
}

void slurm_add_directives(Text *script, const BatchRequest *request)
{
    add_name(script, request->name);
    add_size(script, request);
    if (request->partition)
        text_format(script, "#SBATCH --partition=%s\n", request->partition);
    if (request->account)
        text_format(script, "#SBATCH --account=%s\n", request->account);
    for (size_t i = 0; i < request->licence_count; i++)
        text_format(
            script, "%s%s:%lld%s", i ? "," : "#SBATCH --licenses=", request->licences[i].name,
            (long long)request->licences[i].count, i + 1 < request->licence_count ? "" : "\n");
    if (request->copies > 1)
        text_format(script, "#SBATCH --array=0-%lld\n", (long long)request->copies - 1);
    text_format(script,
                "#SBATCH --output=\"%s\"\n#SBATCH --open-mode=append\n"
                "#SBATCH --comment=" SLURM_TAG_PREFIX "%s\n",
                request->log, request->tag);
    for (size_t i = 0; i < request->options.count; i++)
        text_format(script, "#SBATCH %s\n", request->options.items[i]);
}

/* As sbatch reads a directive: quotes group, a backslash escapes, and a bare # starts a comment. */
static Span add_word(Text *word, Span line)
{
    char quote = '\0';
    for (; line.size && (quote || !is_blank(*line.at)); line = span_after(line, 1)) {
        if (*line.at == '\\' && line.size > 1)
            text_add_char(word, *(line = span_after(line, 1)).at);
        else if (quote ? *line.at == quote : *line.at == '"' || *line.at == '\'')
            quote = (char)(quote ? '\0' : *line.at);
        else if (!quote && *line.at == '#')
            return span_of("");
        else
            text_add_char(word, *line.at);
    }
    return line;
}

static void add_words(Words *words, Span line)
{
    while ((line = span_trim(line)).size && *line.at != '#') {
        Text word = {0};
        line = add_word(&word, line);
        words_add(words, text_string(&word));
        words->failed |= word.failed;
        text_free(&word);
    }
}

/* It stops at a directive that is no option, which as an argument would pass for the script. */
void slurm_repeat_directives(Words *command, Span script)
{
    span_take_until(&script, '\n');
    while (span_take(&script, "#SBATCH ")) {
        Span line = span_trim(span_take_until(&script, '\n'));
        if (line.size && *line.at != '-')
            return;
        add_words(command, line);
    }
}

/* `--name=VALUE`, `--name VALUE`, `-xVALUE` or `-x VALUE`; the last one counts. */
static const char *value_of(const Words *words, const char *name, const char *letter)
{
    const char *value = NULL;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (strcmp(word, name) == 0 || strcmp(word, letter) == 0)
            value = words->items[i + 1];
        else if (strncmp(word, name, strlen(name)) == 0 && word[strlen(name)] == '=')
            value = word + strlen(name) + 1;
        else if (strncmp(word, letter, strlen(letter)) == 0)
            value = word + strlen(letter);
    }
    return value;
}

static Span first_of(const char *directive, const char *own, const char *variable)
{
    const char *choices[] = {directive, own, getenv(variable)};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i])
            return span_of(choices[i]);
    return span_of("");
}

SlurmTarget slurm_resolve(const BatchTarget *target)
{
    SlurmTarget out;
    Words words = {0};
    for (size_t i = 0; i < target->options.count; i++)
        add_words(&words, span_of(target->options.items[i]));
    batch_copy_text(
        out.partition, sizeof out.partition,
        first_of(value_of(&words, "--partition", "-p"), target->partition, "SBATCH_PARTITION"));
    batch_copy_text(
        out.account, sizeof out.account,
        first_of(value_of(&words, "--account", "-A"), target->account, "SBATCH_ACCOUNT"));
    batch_copy_text(out.qos, sizeof out.qos,
                    first_of(value_of(&words, "--qos", "-q"), NULL, "SBATCH_QOS"));
    words_free(&words);
    return out;
}
