#include "workloads/formats/json/stream.h"

#include <string.h>
#include <yajl/yajl_parse.h>

#include "workloads/formats/json/broken.h"

enum { DEPTH_LIMIT = 64 };

/* A level whose values count one by one: one that the visitor entered, or a record's steps. */
typedef struct {
    int depth;
    char separator; /* that must come before its next value; 0 for none */
    size_t start;   /* in `raw`, of what follows its last value or key */
} Level;

typedef struct {
    Input *input;
    const JsonVisitor *visitor;
    void *context;
    Error *error;
    yajl_handle parser;
    bool is_muted;

    char brackets[DEPTH_LIMIT]; /* all that are open */
    int depth;
    Level level, outside_steps;
    bool in_steps;

    JsonChoice choice; /* for the record that is being read */
    cJSON *record, *parents[DEPTH_LIMIT + 1];
    int64_t steps;
    Text key, member, scalar; /* the last key outside a record, and the last inside */

    /* The record's own bytes, for its size and in case it is broken. They are copied only at the
     * end of a block: those of the present one start at `uncopied`. */
    Text raw;
    const char *uncopied;
    const char *uncounted; /* the first byte that `newlines` leaves out */
    size_t newlines;
} Stream;

/* The end of the token that yajl is reporting. */
static const char *here(const Stream *stream)
{
    return stream->input->block.at + yajl_get_bytes_consumed(stream->parser);
}

static size_t line_at(Stream *stream, const char *place)
{
    if (place < stream->uncounted) /* back to the start of a broken value */
        stream->newlines -= span_count((Span){place, (size_t)(stream->uncounted - place)}, '\n');
    else
        stream->newlines +=
            span_count((Span){stream->uncounted, (size_t)(place - stream->uncounted)}, '\n');
    stream->uncounted = place;
    return stream->newlines + 1;
}

static void copy_raw(Stream *stream, const char *end)
{
    text_add_span(&stream->raw, (Span){stream->uncopied, (size_t)(end - stream->uncopied)});
    stream->uncopied = end;
}

static int check_size(const Stream *stream, const char *end)
{
    return stream->raw.size - stream->level.start + (size_t)(end - stream->uncopied) > LINE_LIMIT
               ? FAIL_IN(stream->error, stream->input,
                         "the JSON record is longer than the limit of 1 MiB")
               : 0;
}

/* The level's next value starts after this place and the separator. */
static void start_afresh(Stream *stream, const char *place, char separator)
{
    stream->raw.size = stream->level.start;
    stream->uncopied = place;
    stream->level.separator = separator;
}

static int choose(Stream *stream, size_t line, char bracket)
{
    stream->input->line = line;
    stream->steps = 0;
    stream->choice = stream->visitor->choose(stream->context, stream->depth,
                                             text_string(&stream->key), bracket, stream->error);
    return stream->choice == JSON_FAIL ? -1 : 0;
}

static int finish_value(Stream *stream, const char *end)
{
    if (check_size(stream, end) < 0)
        return -1;
    start_afresh(stream, end, ',');
    if (stream->in_steps) {
        stream->steps++;
        return 0;
    }
    int status = stream->choice == JSON_TAKE
                     ? stream->visitor->take(stream->context, text_span(&stream->key),
                                             stream->record, stream->steps, stream->error)
                     : 0;
    cJSON_Delete(stream->record);
    stream->record = NULL;
    return status;
}

static bool is_building(const Stream *stream)
{
    return stream->choice == JSON_TAKE && !stream->in_steps;
}

static int attach(Stream *stream, cJSON *node)
{
    cJSON *parent = stream->parents[stream->depth];
    if (stream->depth == stream->level.depth)
        stream->record = node;
    else if (!json_put(parent, cJSON_IsObject(parent) ? text_string(&stream->member) : NULL, node))
        node = NULL;
    if (stream->depth < DEPTH_LIMIT)
        stream->parents[stream->depth + 1] = node;
    return node && !stream->member.failed ? 0 : FAIL_MEMORY(stream->error);
}

static int begin_value(Stream *stream, char bracket)
{
    return stream->depth == stream->level.depth && !stream->in_steps
               ? choose(stream, line_at(stream, here(stream)), bracket)
               : 0;
}

static cJSON *create_scalar(Stream *stream, int type, Span text)
{
    if (type != cJSON_String)
        return type == cJSON_NULL ? cJSON_CreateNull() : cJSON_CreateBool(type == cJSON_True);
    text_clear(&stream->scalar);
    text_add_span(&stream->scalar, text);
    return stream->scalar.failed ? NULL : cJSON_CreateString(text_string(&stream->scalar));
}

/* yajl's callbacks, from here to `callbacks`, give 0 to stop it. */
static int on_scalar(Stream *stream, int type, Span text)
{
    return stream->is_muted ||
           (begin_value(stream, 0) == 0 &&
            (!is_building(stream) || attach(stream, create_scalar(stream, type, text)) == 0) &&
            (stream->depth > stream->level.depth || finish_value(stream, here(stream)) == 0));
}

static int on_null(void *stream)
{
    return on_scalar(stream, cJSON_NULL, (Span){0});
}

static int on_boolean(void *stream, int value)
{
    return on_scalar(stream, value ? cJSON_True : cJSON_False, (Span){0});
}

static int on_number(void *stream, const char *digits, size_t size)
{
    return on_scalar(stream, cJSON_String, (Span){digits, size});
}

static int on_string(void *stream, const unsigned char *text, size_t size)
{
    return on_scalar(stream, cJSON_String, (Span){(const char *)text, size});
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    Stream *stream = context;
    bool is_outer = stream->depth == stream->level.depth;
    if (stream->is_muted || (!is_outer && !is_building(stream)))
        return true;
    Text *key = is_outer ? &stream->key : &stream->member;
    text_clear(key);
    text_add_span(key, (Span){(const char *)text, size});
    if (is_outer)
        start_afresh(stream, here(stream), ':');
    return text_check(key, stream->error) == 0;
}

static int on_open(Stream *stream, char bracket)
{
    if (stream->is_muted)
        return true;
    if (stream->depth == DEPTH_LIMIT)
        return FAIL_AT(stream->error, stream->input->name, line_at(stream, here(stream)),
                       "the JSON is nested deeper than the limit of 64 levels") == 0;
    if (begin_value(stream, bracket) < 0 ||
        (is_building(stream) &&
         attach(stream, bracket == '{' ? cJSON_CreateObject() : cJSON_CreateArray()) < 0))
        return false;
    if (is_building(stream) && bracket == '[' && stream->depth == stream->level.depth + 1 &&
        stream->brackets[stream->level.depth] == '{' &&
        strcmp(text_string(&stream->member), "steps") == 0) {
        copy_raw(stream, here(stream));
        stream->outside_steps = stream->level;
        stream->level = (Level){stream->depth + 1, .start = stream->raw.size};
        stream->in_steps = true;
    } else if (stream->choice == JSON_ENTER) {
        stream->level.depth++;
        start_afresh(stream, here(stream), 0);
    }
    stream->brackets[stream->depth++] = bracket;
    return true;
}

static int on_object(void *stream)
{
    return on_open(stream, '{');
}

static int on_array(void *stream)
{
    return on_open(stream, '[');
}

static int on_close(void *context)
{
    Stream *stream = context;
    if (--stream->depth >= stream->level.depth)
        return stream->depth > stream->level.depth || finish_value(stream, here(stream)) == 0;
    if (stream->in_steps) {
        start_afresh(stream, here(stream) - 1, 0); /* the record keeps the closing bracket */
        stream->level = stream->outside_steps;
        stream->in_steps = false;
        return true;
    }
    stream->level.depth--;
    start_afresh(stream, here(stream), stream->depth ? ',' : 0);
    return stream->visitor->leave(stream->context, stream->depth, stream->error) == 0;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_array,
    .yajl_end_array = on_close,
};

static yajl_status feed(Stream *stream, Span text)
{
    return yajl_parse(stream->parser, (const unsigned char *)text.at, text.size);
}

/* A new parser, brought to where the stream is: after a value inside the brackets that are open. */
static int start_parser(Stream *stream)
{
    if (stream->parser)
        yajl_free(stream->parser);
    if (!(stream->parser = yajl_alloc(&callbacks, NULL, stream)))
        return FAIL_MEMORY(stream->error);
    yajl_config(stream->parser, yajl_dont_validate_strings, 1); /* old logs have Latin-1 names */
    yajl_config(stream->parser, yajl_allow_multiple_values, 1);
    stream->is_muted = true;
    for (int i = 0; i < stream->depth; i++)
        feed(stream, span_of(stream->brackets[i] == '{' ? "{\"\":" : "["));
    feed(stream, span_of(stream->depth ? "\"\"" : ""));
    stream->is_muted = false;
    return 0;
}

/* Takes the block up to this place, and as input_fill makes sure that there is more. */
static int advance(Stream *stream, const char *place)
{
    Input *input = stream->input;
    line_at(stream, place);
    copy_raw(stream, place);
    input->block = span_after(input->block, (size_t)(place - input->block.at));
    if (check_size(stream, place) < 0 || text_check(&stream->raw, stream->error) < 0)
        return -1;
    int got = input_fill(input, stream->error);
    stream->uncopied = stream->uncounted = input->block.at;
    return got;
}

static int fail_at_end(const Stream *stream)
{
    return FAIL_IN(stream->error, stream->input,
                   "the file ends inside this JSON value; is it cut short?");
}

static Span raw_from(const Stream *stream, size_t start)
{
    return span_after(text_span(&stream->raw), start);
}

/* As json_pass_separator, on what follows the level's last value, of which it copies enough. */
static const char *find_value(Stream *stream, Span *rest)
{
    const Level *level = &stream->level;
    Span block = stream->input->block;
    const char *end = block.at + block.size;
    bool in_object = level->depth && stream->brackets[level->depth - 1] == '{';
    for (;;) {
        *rest = raw_from(stream, level->start);
        const char *expected = json_pass_separator(rest, level->separator, in_object);
        if (rest->size || stream->uncopied == end || stream->raw.failed)
            return expected;
        Span next = json_after_blanks((Span){stream->uncopied, (size_t)(end - stream->uncopied)});
        copy_raw(stream, next.at + (next.size > 0));
    }
}

/* Finds in `raw` the start of the value in which yajl stopped. A fault between values is fatal. */
static int find_broken_value(Stream *stream, size_t *start)
{
    Span rest;
    const char *expected = find_value(stream, &rest);
    size_t line = line_at(stream, stream->uncopied) - span_count(rest, '\n');
    *start = stream->raw.size - rest.size;
    if (text_check(&stream->raw, stream->error) < 0)
        return -1;
    if (stream->depth > stream->level.depth)
        return 0;
    if (expected && stream->depth)
        return FAIL_AT(stream->error, stream->input->name, line, "the JSON has '%s'; expected %s",
                       span_excerpt((Span){rest.at, MIN(rest.size, 1)}).text, expected);
    return stream->in_steps ? 0 : choose(stream, line, 0);
}

/* Adds the rest of the value to `raw`, and leaves the block at its end. */
static int cut_broken_value(Stream *stream, size_t start)
{
    Input *input = stream->input;
    BrokenValue value = {0};
    json_broken_extend(&value, raw_from(stream, start));
    int got = advance(stream, stream->uncopied);
    while (got > 0 && !value.has_ended)
        got = advance(stream, input->block.at + json_broken_extend(&value, input->block));
    return got < 0 ? -1 : value.has_ended ? 0 : fail_at_end(stream);
}

static int get_past_fault(Stream *stream)
{
    size_t start;
    if (find_broken_value(stream, &start) < 0 || cut_broken_value(stream, start) < 0)
        return -1;
    stream->depth = stream->level.depth;
    if (is_building(stream)) {
        cJSON_Delete(stream->record);
        stream->record = json_broken_salvage(raw_from(stream, start), stream->error);
        stream->steps +=
            cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(stream->record, "steps"));
    }
    return finish_value(stream, stream->uncopied) < 0 ? -1 : start_parser(stream);
}

static int read_blocks(Stream *stream)
{
    Input *input = stream->input;
    int got = start_parser(stream) < 0 ? -1 : advance(stream, input->block.at);
    while (got > 0) {
        yajl_status status = feed(stream, input->block);
        if (status == yajl_status_client_canceled ||
            (status == yajl_status_error && get_past_fault(stream) < 0))
            return -1;
        got = advance(stream, input->block.at + (status == yajl_status_ok ? input->block.size : 0));
    }
    if (got < 0 || stream->depth)
        return got < 0 ? -1 : fail_at_end(stream);
    /* yajl waits for more after a word that ends the file. */
    return json_after_blanks(raw_from(stream, 0)).size ? get_past_fault(stream) : 0;
}

int json_stream_read(Input *input, const JsonVisitor *visitor, void *context, Error *error)
{
    Stream stream = {input,
                     visitor,
                     context,
                     error,
                     .uncopied = input->block.at,
                     .uncounted = input->block.at,
                     .newlines = input->line};
    int status = read_blocks(&stream);
    if (stream.parser)
        yajl_free(stream.parser);
    cJSON_Delete(stream.record);
    text_free(&stream.key);
    text_free(&stream.member);
    text_free(&stream.scalar);
    text_free(&stream.raw);
    return status;
}
