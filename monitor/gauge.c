#include "monitor/gauge.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/os/path.h"
#include "base/text.h"
#include "monitor/kernel_file.h"

typedef struct {
    int file;
    double last, range;
} Device;

struct Gauge {
    const GaugeSpec *spec;
    Device *devices;
    size_t count, capacity;
};

static double read_number(int file)
{
    KernelText content;
    kernel_file_read(file, &content);
    return kernel_number_after(&content, "");
}

static int open_beside(const char *root, const char *path, const char *name)
{
    return kernel_file_open(root, "%.*s%s", (int)(path_base(path) - path), path, name);
}

static bool is_witnessed(const GaugeSource *source, const char *root, const char *path)
{
    if (!source->witness)
        return true;
    KernelText content;
    int witness = open_beside(root, path, source->witness);
    kernel_file_read_once(witness, &content);
    content.text[strcspn(content.text, "\n")] = '\0';
    return witness >= 0 &&
           (!source->reading || fnmatch(source->reading, content.text, FNM_EXTMATCH) == 0);
}

static int add_device(Gauge *gauge, const char *root, const char *path, Error *error)
{
    if (!ARRAY_RESERVE(gauge->devices, gauge->capacity, gauge->count + 1))
        return FAIL_MEMORY(error);
    Device device = {.file = kernel_file_open(root, "%s", path), .range = NAN};
    if (device.file < 0) /* a sum without it would be false */
        return FAIL(error, "cannot read /%s: %s", path, strerror(errno));
    device.last = read_number(device.file);
    if (isnan(device.last)) { /* such as a processor that is offline */
        kernel_file_close(device.file);
        return 0;
    }
    if (gauge->spec->range) {
        KernelText content;
        kernel_file_read_once(open_beside(root, path, gauge->spec->range), &content);
        device.range = kernel_number_after(&content, "");
    }
    gauge->devices[gauge->count++] = device;
    return 0;
}

static int add_source(Gauge *gauge, const GaugeSource *source, const char *root, Error *error)
{
    Text pattern = {0};
    for (const char *at = root; *at; at++) /* the root is a name, not a pattern */
        text_format(&pattern, "%s%c", strchr("\\*?[]{},", *at) ? "\\" : "", *at);
    text_format(&pattern, "/%s", source->files);
    glob_t found = {0};
    int status = text_check(&pattern, error);
    if (status == 0 && glob(text_string(&pattern), GLOB_BRACE, NULL, &found) == GLOB_NOSPACE)
        status = FAIL_MEMORY(error);
    for (size_t i = 0; status == 0 && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i] + strlen(root) + 1;
        if (is_witnessed(source, root, path))
            status = add_device(gauge, root, path, error);
    }
    globfree(&found);
    text_free(&pattern);
    return status;
}

static int find_devices(Gauge *gauge, const char *root, Error *error)
{
    const GaugeSpec *spec = gauge->spec;
    for (size_t i = 0; i < COUNT_OF(spec->sources) && spec->sources[i].files; i++) {
        if (add_source(gauge, &spec->sources[i], root, error) < 0)
            return -1;
        if (gauge->count)
            return 0;
    }
    return FAIL(error, "%s", spec->missing);
}

Gauge *gauge_create(const GaugeSpec *spec, const char *root, Error *error)
{
    Gauge *gauge = calloc(1, sizeof *gauge);
    if (gauge)
        gauge->spec = spec;
    if ((gauge ? find_devices(gauge, root ? root : "", error) : FAIL_MEMORY(error)) == 0)
        return gauge;
    gauge_destroy(gauge);
    return NULL;
}

void gauge_destroy(Gauge *gauge)
{
    if (!gauge)
        return;
    for (size_t i = 0; i < gauge->count; i++)
        kernel_file_close(gauge->devices[i].file);
    free(gauge->devices);
    free(gauge);
}

double gauge_take(Gauge *gauge, double seconds)
{
    double grown = 0;
    double sum = 0;
    double highest = NAN;
    for (size_t i = 0; i < gauge->count; i++) {
        Device *device = &gauge->devices[i];
        double now = read_number(device->file);
        /* A counter that falls and has no range was reset, which gives NAN. */
        grown += now - device->last + (now < device->last ? device->range : 0);
        sum += now;
        highest = fmax(highest, now);
        device->last = now;
    }
    const GaugeSpec *spec = gauge->spec;
    if (spec->kind == GAUGE_RATE)
        return seconds > 0 ? spec->scale * grown / seconds : NAN;
    return spec->scale * (spec->kind == GAUGE_MEAN ? sum / (double)gauge->count : highest);
}
