/* A text file read line by line, through a buffer small enough to stay in the cache. Its
 * readers see UTF-8 and LF or CRLF, also where it has UTF-16 or lone CRs. */
#ifndef FRAGSIM_BASE_IO_INPUT_H
#define FRAGSIM_BASE_IO_INPUT_H

#include "base/io/decoder.h"
#include "base/text.h"

enum {
    LINE_LIMIT = 1 << 20,
    IDLE_LIMIT = 32 << 20, /* bytes of blank lines and comments in a row */
    INPUT_MARGIN = 128     /* bytes before and after a block that vector code may load */
};

/* Tells one input's unpacked content from another's. It detects change, not forgery. */
typedef struct {
    uint64_t bytes;
    uint32_t crc32;
} Digest;

typedef struct {
    const char *name; /* for messages */
    size_t line;      /* the number of the last line taken */
    Span block;       /* whole lines not yet taken, each with its newline */
    Digest *digest;   /* if the caller sets it before reading, it is kept up to date */
    Decoder *decoder;
    char *buffer;
    size_t partial; /* bytes of an unfinished line that follow the block */
    bool began, ended;
    bool has_lone_returns, after_return;
    /* The bytes in the run of blank lines and comments that ends at `idle_line`. A reader whose
     * data may start with ; or # sets `has_no_comments`. */
    size_t idle_bytes, idle_line;
    bool has_no_comments;
    /* If the caller sets this before reading, a file that starts with { comes in blocks that end
     * anywhere, with `is_json` set: its lines may be of any length. Then use input_fill alone. */
    bool takes_json, is_json;
} Input;

/* What messages call a path. */
const char *input_name(const char *path);
/* "-" is standard input. The path must outlive the input. */
int input_open(Input *input, const char *path, Error *error);
/* The same in little memory, for a gzip file that may be large. */
int input_open_streamed(Input *input, const char *path, Error *error);
int input_open_text(Input *input, const char *name, const char *text, Error *error);
void input_close(Input *input);

/* Makes `block` non-empty: 1, 0 at the end of the file, or -1. A reader that takes lines from the
 * block itself must count them in `line`. */
int input_fill(Input *input, Error *error);
/* Takes a line, without its line ending: 1, 0 at the end of the file, or -1. The line lasts
 * until the next call. */
int input_line(Input *input, Span *line, Error *error);
/* Takes the lines of the block that come before this one. */
void input_skip_to(Input *input, const char *line_start);
/* Counts the line just taken, of this size, as one that holds nothing. Reading fails past
 * IDLE_LIMIT, which ends a gzip bomb of such lines. input_line counts blank lines and comments
 * itself. */
void input_count_idle(Input *input, size_t size);
/* Adds all that is left to `text`. The limit is in bytes, a whole number of MiB. */
int input_rest(Input *input, Text *text, size_t limit, Error *error);
/* The same for a whole file. */
int input_read_file(const char *path, Text *text, size_t limit, Error *error);

#define FAIL_IN(error, input, ...) FAIL_AT(error, (input)->name, (input)->line, __VA_ARGS__)

#endif
