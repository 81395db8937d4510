#include "cli/reading.h"

#include "cli/terminal.h"

void warn_each(const Text *lines)
{
    for (Span rest = text_span(lines); rest.size;) {
        Span line = span_take_until(&rest, '\n');
        warn("%.*s", (int)line.size, line.at);
    }
}

static void warn_and_free(Text *lines)
{
    warn_each(lines);
    text_free(lines);
}

void warn_of_bad_lines(const Workload *workload)
{
    Text lines = {0};
    surprises_of_bad_lines(&lines, workload);
    warn_and_free(&lines);
}

void warn_of_reading(const Workload *workload, int64_t cores_per_node)
{
    Text lines = {0};
    surprises_of_reading(&lines, workload, cores_per_node);
    warn_and_free(&lines);
}

void warn_of_unused(const Sources *sources, SourceUses uses)
{
    Text lines = {0};
    surprises_of_unused(&lines, sources, uses);
    warn_and_free(&lines);
}
