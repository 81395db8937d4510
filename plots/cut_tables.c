#include "plots/cut_tables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/os/path.h"
#include "plots/implied_rows.h"

#define ADVICE "copy it again, or run the same command again"

typedef struct {
    size_t lines; /* that are whole */
    bool ends_inside_line;
} Extent;

static bool measure(const char *path, Extent *extent)
{
    char chunk[1 << 16];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    *extent = (Extent){.ends_inside_line = true};
    for (size_t size = sizeof chunk; size == sizeof chunk;) {
        size = fread(chunk, 1, sizeof chunk, file);
        extent->lines += span_count((Span){chunk, size}, '\n');
        if (size)
            extent->ends_inside_line = chunk[size - 1] != '\n';
    }
    bool is_read = !ferror(file);
    fclose(file);
    return is_read;
}

static int check_table(const char *folder, const cJSON *manifest, const char *name, Error *error)
{
    Path path;
    Extent extent;
    if (path_format(&path, error, "%s/%s", folder, name) < 0)
        return -1;
    if (!measure(path.text, &extent))
        return 0;
    if (extent.ends_inside_line)
        return FAIL_AT(error, path.text, extent.lines + 1,
                       "the table is cut short inside this line; " ADVICE);
    double written = json_number(cJSON_GetObjectItem(manifest, "lines"), name);
    if (isnan(written))
        written = 1 + implied_rows(folder, manifest, name);
    if ((double)extent.lines < written)
        return FAIL_AT(error, path.text, extent.lines,
                       "the table is cut short after this line, and had at least %.0f; " ADVICE,
                       written);
    return 0;
}

int refuse_cut_tables(const char *folder, const cJSON *manifest, Error *error)
{
    JSON_EACH (file, cJSON_GetObjectItem(manifest, "files")) {
        const char *name = cJSON_IsString(file) ? file->valuestring : "";
        const char *extension = strrchr(name, '.');
        if (extension && strcmp(extension, ".csv") == 0 && !strchr(name, '/') &&
            check_table(folder, manifest, name, error) < 0)
            return -1;
    }
    return 0;
}
