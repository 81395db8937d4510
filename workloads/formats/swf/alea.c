#include "workloads/formats/swf/alea.h"

#include <string.h>

#include "base/io/preamble.h"
#include "base/os/path.h"
#include "workloads/formats/format.h"

typedef struct {
    int64_t nodes, cores;
} Totals;

static Span take_word(Span *line)
{
    *line = span_trim(*line);
    Span word = {line->at, 0};
    while (word.size < line->size && !is_blank(line->at[word.size]))
        word.size++;
    *line = span_after(*line, word.size);
    return word;
}

static int read_count(Span text, const char *name, int64_t *count, Error *error)
{
    return number_parse_integer(text, count) == NUMBER_OK && *count >= 0
               ? 0
               : fail_field(text, name, "a whole number", error);
}

static int add_cluster(Span line, Totals *totals, Error *error)
{
    Span words[4];
    int64_t nodes;
    int64_t cores;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = take_word(&line);
    if (!words[3].size)
        return FAIL(error, "the line is cut short; expected a cluster's id, name, nodes and cores "
                           "per node");
    if (read_count(words[2], "field 3 (nodes)", &nodes, error) < 0 ||
        read_count(words[3], "field 4 (cores per node)", &cores, error) < 0)
        return -1;
    if (nodes > NODE_LIMIT - totals->nodes)
        return FAIL(error, "the clusters have more than the limit of 16 million nodes");
    if (cores > CORES_PER_NODE_LIMIT)
        return FAIL(error, "a node has more than the limit of a million cores");
    totals->nodes += nodes;
    totals->cores += nodes * cores;
    return 0;
}

static bool may_be_cluster(Span line)
{
    Span id = take_word(&line);
    take_word(&line);
    return !line_is_remark(id) &&
           (number_is_wellformed(id) || number_is_wellformed(take_word(&line)));
}

static int read_clusters(Input *input, int64_t *processors, Error *error)
{
    Totals totals = {0};
    Span line;
    int got = input_fill(input, error);
    Span clusters = preamble_end(input->block, may_be_cluster);
    if (clusters.size)
        input_skip_to(input, clusters.at);
    while (got > 0 && (got = input_line(input, &line, error)) > 0) {
        line = span_trim(span_take_until(&line, ';'));
        if (line.size && add_cluster(line, &totals, error) < 0)
            return FAIL_HERE(error, input->name, input->line);
    }
    *processors = totals.cores;
    return got;
}

static bool is_found(Path *path, Span log)
{
    Error too_long;
    return path_format(path, &too_long, "%.*s.machines", (int)log.size, log.at) == 0 &&
           path_exists(path->text);
}

static bool find_machines(Path *path, Span log)
{
    size_t ending = strlen(".gz");
    return is_found(path, log) ||
           (log.size > ending && span_is(span_after(log, log.size - ending), ".gz") &&
            is_found(path, (Span){log.at, log.size - ending}));
}

int alea_read_machines(const char *log, int64_t *processors, Text *warnings, Error *error)
{
    Path path;
    Input input;
    *processors = 0;
    if (strcmp(log, "-") == 0 || !find_machines(&path, span_of(log)))
        return 0;
    if (input_open(&input, path.text, error) < 0)
        return -1;
    int status = read_clusters(&input, processors, error);
    input_close(&input);
    if (status == 0 && !*processors)
        text_format(warnings,
                    "%s: the file lists no cores, so it does not give the machine's size\n",
                    path.text);
    return status;
}
