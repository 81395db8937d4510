#include "jobs/server/progress.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/os/path.h"
#include "jobs/classes/pattern.h"

enum { TAIL_SIZE = 1 << 20 };

/* The job decides what is there, so it may be a pipe that nobody writes to. */
static void read_tail(const char *folder, const char *name, Text *tail)
{
    char chunk[16 << 10];
    struct stat about;
    Path path;
    Error unused;
    int file = name && path_format(&path, &unused, "%s/%s", folder, name) == 0
                   ? open(path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                   : -1;
    if (file < 0)
        return;
    if (fstat(file, &about) == 0 && S_ISREG(about.st_mode)) {
        off_t at = MAX(about.st_size - TAIL_SIZE, 0);
        for (ssize_t got; at < about.st_size && (got = pread(file, chunk, sizeof chunk, at)) > 0;
             at += got)
            text_add_span(tail, (Span){chunk, (size_t)got});
    }
    close(file);
}

/* A progress bar ends its lines with returns. */
static Span take_last_line(Span *text)
{
    size_t start = text->size;
    while (start && !strchr("\n\r", text->at[start - 1]))
        start--;
    Span line = span_after(*text, start);
    text->size = start - (start > 0);
    return line;
}

static bool find_last(Span text, const char *source, Span groups[PATTERN_GROUPS], Span *value)
{
    regex_t pattern;
    Error unused;
    bool found = false;
    if (!source || !text.size || pattern_compile(&pattern, source, &unused) < 0)
        return false;
    while (text.size && !found)
        found = pattern_match(&pattern, take_last_line(&text), groups);
    if (found)
        *value = pattern_value(&pattern, groups);
    regfree(&pattern);
    return found;
}

static int64_t count_of(Span text)
{
    int64_t count;
    return number_parse_integer(span_trim(text), &count) == NUMBER_OK ? count : COUNT_NONE;
}

static const char *keep_line(Runs *runs, Span line)
{
    Text shown = {0};
    for (line = span_trim((Span){line.at, MIN(line.size, PATTERN_LINE_LIMIT)}); line.size;) {
        text_add(&shown, shown.size ? " " : "");
        text_add_printable(&shown, span_take_until(&line, '\t'));
    }
    const char *kept = runs_keep(runs, text_span(&shown));
    text_free(&shown);
    return kept;
}

void progress_read(Run *run, Runs *runs)
{
    Span groups[PATTERN_GROUPS];
    Span value;
    Text tail = {0};
    if (run->step_pattern || run->error_pattern)
        read_tail(run->folder, run->progress_file, &tail);
    if (find_last(text_span(&tail), run->step_pattern, groups, &value)) {
        run->step = count_of(groups[1]);
        run->steps = count_of(groups[2]);
    }
    if (find_last(text_span(&tail), run->error_pattern, groups, &value))
        run->error = keep_line(runs, groups[0]);
    text_free(&tail);
}

const char *progress_last_line(const char *folder, const char *name, Runs *runs)
{
    Text tail = {0};
    Span line = span_of("");
    read_tail(folder, name, &tail);
    for (Span rest = text_span(&tail); rest.size && !line.size;)
        line = span_trim(take_last_line(&rest));
    const char *kept = line.size ? keep_line(runs, line) : NULL;
    text_free(&tail);
    return kept;
}

void progress_read_result(Run *run, Runs *runs)
{
    Span groups[PATTERN_GROUPS];
    Span value;
    Text tail = {0};
    if (!run->result_pattern) {
        run->result = progress_last_line(run->folder, run->result_file, runs);
        return;
    }
    read_tail(run->folder, run->result_file, &tail);
    if (find_last(text_span(&tail), run->result_pattern, groups, &value))
        run->result = keep_line(runs, value);
    text_free(&tail);
}
