#include "deploy/audit/mark.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

#define MARK_START "fragsim:v"

/* The last such word, since the script adds its own to what is there. */
static Span find_word(Span comment)
{
    Span word = {"", 0};
    for (const char *at;
         comment.size && (at = memmem(comment.at, comment.size, MARK_START, strlen(MARK_START)));) {
        comment = span_after(comment, (size_t)(at - comment.at));
        for (word = (Span){at, 0}; word.size < comment.size; word.size++)
            if (!isalnum((unsigned char)at[word.size]) &&
                (!at[word.size] || !strchr(":=,._+-%", at[word.size])))
                break;
        comment = span_after(comment, word.size);
    }
    return word;
}

static int read_deed(Span value, Mark *mark, Error *error)
{
    static const char *const deeds[] = {"widened", "range", "control", "shadow", "left"};
    for (size_t did = 0; did < COUNT_OF(deeds); did++)
        if (span_is(value, deeds[did])) {
            mark->did = (Deed)did;
            mark->is_range |= did == DID_RANGE;
            return 0;
        }
    return fail_field(value, "AdminComment's did", "widened, range, control, shadow or left",
                      error);
}

static int read_count(Span key, Span value, Mark *mark, Error *error)
{
    const struct {
        const char *key;
        int32_t *count;
    } counts[] = {{"ranks", &mark->ranks}, {"threads", &mark->threads},
                  {"nodes", &mark->nodes}, {"to", &mark->to},
                  {"limit", &mark->limit}, {"newlimit", &mark->new_limit}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        int64_t count;
        if (!span_is(key, counts[i].key))
            continue;
        if (number_parse_integer(value, &count) != NUMBER_OK || count < 0 || count > INT32_MAX)
            return FAIL(error, "AdminComment's %s is '%s'; expected a whole number", counts[i].key,
                        span_excerpt(value).text);
        *counts[i].count = (int32_t)count;
    }
    return 0;
}

static int read_share(Span percent, Mark *mark, Error *error)
{
    int64_t share;
    if (number_parse_scaled(percent, 10000, 1000000, &share) != NUMBER_OK)
        return fail_field(percent, "AdminComment's control", "a percentage", error);
    mark->control_share = (int32_t)share;
    return 0;
}

/* A key that we do not know may be a later script's, and is passed over. */
static int read_item(Span key, Span value, Mark *mark, Error *error)
{
    if (span_is(key, "did"))
        return read_deed(value, mark, error);
    if (span_is(key, "speedup") &&
        (number_parse_real(value, &mark->speedup) != NUMBER_OK || !(mark->speedup > 0)))
        return fail_field(value, "AdminComment's speedup", "a number above 0", error);
    if (span_is(key, "control"))
        return read_share(value, mark, error);
    mark->app = span_is(key, "app") ? value : mark->app;
    mark->why = span_is(key, "why") ? value : mark->why;
    mark->is_range |= span_is(key, "mode") && span_is(value, "range");
    mark->is_updated |= span_is(key, "updated");
    return read_count(key, value, mark, error);
}

static int fail_cut(Span word, Error *error)
{
    return fail_field(word, "AdminComment",
                      "all that the script wrote; if sacct cut it, use --parsable2", error);
}

int mark_parse(Span comment, Mark *mark, Error *error)
{
    Span word = find_word(comment);
    Span rest = word;
    if (!word.size)
        return 0;
    *mark = (Mark){.did = DID_LEAVE, .threads = 1, .speedup = NAN};
    if (word.at[word.size - 1] == '+' && !memmem(word.at, word.size, "did=left,", 9))
        return fail_cut(word, error);
    if (!span_take(&rest, MARK_START "="))
        return 0;
    Span version = span_take_item(&rest);
    if (!span_is(version, "1"))
        return FAIL(error, "the AdminComment is of version %s, and this fragsim reads version 1",
                    span_excerpt(version).text);
    while (rest.size) {
        Span value = span_take_item(&rest);
        Span key = span_take_until(&value, '=');
        if (read_item(key, value, mark, error) < 0)
            return -1;
    }
    bool is_whole = mark->did == DID_LEAVE ? mark->why.size > 0
                                           : mark->app.size && mark->ranks && mark->threads &&
                                                 mark->nodes && mark->to > mark->nodes;
    return is_whole ? 1 : fail_cut(word, error);
}

void mark_add_app(Text *out, const Mark *mark)
{
    for (Span rest = mark->app; rest.size;) {
        bool is_escape = rest.size > 2 && *rest.at == '%' && isxdigit((unsigned char)rest.at[1]) &&
                         isxdigit((unsigned char)rest.at[2]);
        long byte = is_escape ? strtol((char[]){rest.at[1], rest.at[2], 0}, NULL, 16) : 0;
        text_add_char(out, (char)(byte ? byte : *rest.at));
        rest = span_after(rest, byte ? 3 : 1);
    }
}
