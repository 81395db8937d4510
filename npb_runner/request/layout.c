#include "npb_runner/request/layout.h"

#include <stdlib.h>
#include <string.h>

#include "base/counts.h"
#include "profiles/rows.h"

enum { COMPACT, SPREAD, BLOCK, CYCLIC, ALL };

Seat layout_seat(Layout layout, int32_t rank)
{
    int32_t least = layout.ranks / layout.nodes;
    int32_t fuller = layout.ranks % layout.nodes;
    int32_t on_fuller = fuller * (least + 1);
    Seat seat = {rank % layout.nodes, rank / layout.nodes, 0};
    if (!placement_is_cyclic(layout.placement))
        seat = rank < on_fuller
                   ? (Seat){rank / (least + 1), rank % (least + 1), 0}
                   : (Seat){fuller + (rank - on_fuller) / least, (rank - on_fuller) % least, 0};
    seat.neighbours = least + (seat.node < fuller);
    return seat;
}

void layout_add_host_of_each_rank(Text *lines, const Words *hosts, Layout layout)
{
    for (int32_t rank = 0; rank < layout.ranks; rank++)
        text_format(lines, "%s\n", hosts->items[layout_seat(layout, rank).node]);
}

bool placement_is_cyclic(const char *placement)
{
    return strstr(placement, "/cyclic");
}

Span placement_within(const char *placement)
{
    return (Span){placement, strcspn(placement, "/")};
}

static const char *choice_name(size_t index)
{
    static const char *const names[] = {"compact", "spread", "block", "cyclic", "all", NULL};
    return names[index];
}

static void add_once(Words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return;
    words_add(words, word);
}

static int add_core_list(Words *within, const char *value, Ranks on_a_node, Error *error)
{
    Counts cores = {0};
    Text name = {0};
    int status = counts_parse(&cores, value, 0, "--placement", error);
    if (status == 0 && cores.count < (size_t)on_a_node.count * (size_t)on_a_node.threads)
        status = FAIL(error, "--placement %s lists %zu core%s, but a node gets up to %s",
                      span_excerpt(span_of(value)).text, cores.count, plural((int64_t)cores.count),
                      ranks_in_words(on_a_node).text);
    for (; *value; value++)
        if (!is_blank(*value))
            text_add_char(&name, (char)(*value == ',' ? '+' : *value));
    add_once(within, text_string(&name));
    within->failed |= name.failed;
    text_free(&name);
    free(cores.items);
    return status;
}

static int add_choices(Words *within, Words *across, const char *value, Error *error)
{
    for (size_t size; *value; value += size + (value[size] != '\0')) {
        size = strcspn(value, ",/");
        int choice = name_lookup(choice_name, span_excerpt(span_trim((Span){value, size})).text,
                                 "placement", error);
        if (choice < 0) {
            error_append(error, ", or a core list such as 0,2,4-7");
            return -1;
        }
        for (int each = 0; each < ALL; each++)
            if (choice == each || choice == ALL)
                add_once(each < BLOCK ? within : across, choice_name((size_t)each));
    }
    return 0;
}

int placements_parse(Words *placements, const StringList *values, Ranks on_a_node, Error *error)
{
    Words within = {0};
    Words across = {0};
    int status = 0;
    for (size_t i = 0; status == 0 && i < values->count; i++)
        status = placement_lists_cores(values->items[i])
                     ? add_core_list(&within, values->items[i], on_a_node, error)
                     : add_choices(&within, &across, values->items[i], error);
    if (!within.count)
        words_add(&within, choice_name(SPREAD));
    if (!across.count)
        words_add(&across, choice_name(BLOCK));
    for (size_t i = 0; i < within.count; i++)
        for (size_t j = 0; j < across.count; j++)
            words_format(placements, "%s/%s", within.items[i], across.items[j]);
    placements->failed |= within.failed || across.failed;
    words_free(&within);
    words_free(&across);
    return status < 0 ? -1 : words_check(placements, error);
}
