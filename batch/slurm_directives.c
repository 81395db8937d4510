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

/* `--name=VALUE`, `--name VALUE`, `-xVALUE` or `-x VALUE`; the last one counts. `letter` may be
 * NULL. */
static const char *value_of(const Words *words, const char *name, const char *letter)
{
    const char *value = NULL;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (strcmp(word, name) == 0 || (letter && strcmp(word, letter) == 0))
            value = words->items[i + 1];
        else if (strncmp(word, name, strlen(name)) == 0 && word[strlen(name)] == '=')
            value = word + strlen(name) + 1;
        else if (letter && strncmp(word, letter, strlen(letter)) == 0)
            value = word + strlen(letter);
    }
    return value;
}

static Words words_of(StringList options)
{
    Words words = {0};
    for (size_t i = 0; i < options.count; i++)
        add_words(&words, span_of(options.items[i]));
    return words;
}

/* Of an option that stands twice only the last counts, so this one repeats what a further directive
 * has `asked` for, if that is not NULL. */
static void add_licences(Text *script, const BatchRequest *request, bool are_node_locked,
                         const char *asked)
{
    bool has_any = false;
    for (size_t i = 0; i < request->licence_count; i++) {
        LicenceRequest licence = request->licences[i];
        if (licence.is_node_locked != are_node_locked)
            continue;
        if (!has_any)
            text_add(script, are_node_locked ? "#SBATCH --gres=" : "#SBATCH --licenses=");
        text_format(script, "%s%s:%lld", has_any ? "," : "", licence.name,
                    (long long)licence.count);
        has_any = true;
    }
    if (has_any && asked && *asked && !span_is(span_of(asked), "none"))
        text_format(script, ",%s", asked);
    text_add(script, has_any ? "\n" : "");
}

void slurm_add_directives(Text *script, const BatchRequest *request)
{
    Words own = words_of(request->options);
    const char *asked[] = {value_of(&own, "--licenses", "-L"), value_of(&own, "--gres", NULL)};
    add_name(script, request->name);
    add_size(script, request);
    if (request->partition)
        text_format(script, "#SBATCH --partition=%s\n", request->partition);
    if (request->account)
        text_format(script, "#SBATCH --account=%s\n", request->account);
    for (int is_node_locked = 0; is_node_locked < 2; is_node_locked++)
        if (!asked[is_node_locked])
            add_licences(script, request, is_node_locked, NULL);
    if (request->copies > 1)
        text_format(script, "#SBATCH --array=0-%lld\n", (long long)request->copies - 1);
    text_format(script,
                "#SBATCH --output=\"%s\"\n#SBATCH --open-mode=append\n"
                "#SBATCH --comment=" SLURM_TAG_PREFIX "%s\n",
                request->log, request->tag);
    for (size_t i = 0; i < request->options.count; i++)
        text_format(script, "#SBATCH %s\n", request->options.items[i]);
    for (int is_node_locked = 0; is_node_locked < 2; is_node_locked++)
        if (asked[is_node_locked])
            add_licences(script, request, is_node_locked, asked[is_node_locked]);
    script->failed |= own.failed;
    words_free(&own);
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
    Words words = words_of(target->options);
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
