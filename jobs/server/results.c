#include "jobs/server/results.h"

#include <glob.h>
#include <string.h>

#include "jobs/script/plan.h"

static void add_escaped(Text *out, const char *text)
{
    for (; *text; text++)
        text_format(out, "%s%c", strchr("*?[\\", *text) ? "\\" : "", *text);
}

static int add_matches(cJSON *files, const Run *run, const char *pattern, Error *error)
{
    Text whole = {0};
    glob_t found = {0};
    size_t skipped = strlen(run->folder) - MIN(strlen(run->name), strlen(run->folder));
    add_escaped(&whole, run->folder);
    text_format(&whole, "/%s", pattern);
    bool has_room = !whole.failed && glob(text_string(&whole), 0, NULL, &found) != GLOB_NOSPACE;
    for (size_t i = 0; has_room && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i] + skipped;
        if (path_stays_inside(path) && strcmp(path_base(path), ".") != 0 &&
            strcmp(path_base(path), CHECKPOINT_MARK) != 0)
            has_room = json_put(files, NULL, cJSON_CreateString(path));
    }
    globfree(&found);
    text_free(&whole);
    return has_room ? 0 : FAIL_MEMORY(error);
}

/* A * in a job's name is itself. */
static int escape_values(Macros *macros, Words *kept, Error *error)
{
    for (Macro *macro = macros->items; macro < macros->items + macros->count; macro++) {
        Text value = {0};
        if (!macro->value)
            continue;
        add_escaped(&value, macro == &macros->items[MACRO_FOLDER] ? "." : macro->value);
        words_add(kept, text_string(&value));
        text_free(&value);
        if (words_check(kept, error) < 0)
            return -1;
        macro->value = kept->items[kept->count - 1];
    }
    return 0;
}

/* Without `files` it only checks the names. */
static int add_named(cJSON *files, const ClassFile *file, const JobClass *class, const Run *run,
                     Error *error)
{
    RunMacros known;
    Words kept = {0};
    Text pattern = {0};
    int status = run_macros_init(&known, class, run, error) < 0
                     ? -1
                     : escape_values(&known.macros, &kept, error);
    for (size_t i = 0; status == 0 && i < class->results.count; i++) {
        text_clear(&pattern);
        status = macros_expand_name(&pattern, class->results.items[i], &known.macros, error);
        Span inside = text_span(&pattern);
        span_take(&inside, "./");
        if (status == 0 && !path_stays_inside(inside.at))
            status = FAIL(error, "the result '%s' is outside the job's folder",
                          span_excerpt(inside).text);
        if (status < 0)
            status = FAIL_HERE(error, file->path, class_line(file, class, "results"));
        else if (files)
            status = add_matches(files, run, inside.at, error);
    }
    cJSON_Delete(known.parameters);
    words_free(&kept);
    text_free(&pattern);
    return status;
}

int results_check(const ClassFile *file, const JobClass *class, const Run *run, Error *error)
{
    return class->results.count ? add_named(NULL, file, class, run, error) : 0;
}

int results_list(cJSON *files, const ClassFile *file, const Run *run, Error *error)
{
    const JobClass *class = class_file_find(file, run->class, error);
    if (class && class->results.count)
        return add_named(files, file, class, run, error);
    return add_matches(files, run, "*", error) < 0 ? -1 : add_matches(files, run, ".*", error);
}
