#include "plots/reports/sweep/class_lines.h"

#define INDENT "    "

void add_class_lines(Text *out, const Table *summary, size_t row)
{
    static const struct {
        const char *key, *preset;
    } keys[] = {{"fragment", ""},        {"objective", "auto"}, {"width", "best"},
                {"min_efficiency", "0"}, {"max_width", "100%"}, {"share", "100"}};
    text_add(out,
             INDENT "# For 'fragsim job', give each class its app, the profile and these lines:\n");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = table_text(summary, row, keys[i].key);
        if (*value && !table_is(summary, row, keys[i].key, keys[i].preset))
            text_format(out, INDENT "%s: %s\n", keys[i].key, span_excerpt(span_of(value)).text);
    }
    /* Only the planner asks how the queue is served. */
    if (table_is(summary, row, "fragment", "adaptive") && !table_is(summary, row, "policy", "easy"))
        text_format(out, INDENT "policy: %s\n",
                    span_excerpt(span_of(table_text(summary, row, "policy"))).text);
    if (table_is(summary, row, "fragment", "idle"))
        text_add(out, INDENT
                 "# Real jobs only approximate this mode: Slurm fills a range of nodes,\n" INDENT
                 "# which can lose the gain (docs/validation.md).\n");
    if (table_is(summary, row, "fragment", "adaptive"))
        text_add(out, INDENT
                 "# Real jobs only approximate this mode: each is planned once, on the\n" INDENT
                 "# queue as it is at its submission.\n");
}
