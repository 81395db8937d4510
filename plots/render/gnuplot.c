#include "plots/render/gnuplot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/folders/folder.h"
#include "base/os/cpu.h"
#include "base/os/parallel.h"
#include "base/os/process.h"

const Option figure_options[] = {
    {"figure-format", OPTION_LIST, offsetof(FigureSettings, formats), "png,pdf",
     .help = "also draw the figures in these formats, beside SVG"},
    {"figure-width", OPTION_TEXT, offsetof(FigureSettings, width), "LENGTH",
     .help = "lay the figures out for this width in print, such as 85mm, 12cm or 3.4in"},
    {0},
};

static const char *format_name(size_t format)
{
    static const char *const names[PICTURE_FORMATS + 1] = {"svg", "png", "pdf"};
    return names[format];
}

static int parse_width(const char *text, double *millimetres, Error *error)
{
    enum { NARROWEST = 50, WIDEST = 500 };
    static const struct {
        const char *name;
        double millimetres;
    } units[] = {{"", 1}, {"mm", 1}, {"cm", 10}, {"in", 25.4}, {"pt", 25.4 / 72}};
    char *unit;
    double number = strtod(text, &unit);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        *millimetres = number * units[i].millimetres;
        if (span_is(span_trim(span_of(unit)), units[i].name) && *millimetres >= NARROWEST &&
            *millimetres <= WIDEST)
            return 0;
    }
    return FAIL(error,
                "--figure-width is '%s'; expected a length from %dmm to %dmm, in mm, cm, in or pt",
                span_excerpt(span_of(text)).text, NARROWEST, WIDEST);
}

int figure_formats_parse(const FigureSettings *settings, FigureFormats *formats, Error *error)
{
    *formats = (FigureFormats){.chosen = 1U << PICTURE_SVG | 1U << PICTURE_PHONE};
    for (size_t i = 0; i < settings->formats.count; i++)
        for (Span rest = span_of(settings->formats.items[i]); rest.size;) {
            Excerpt name = span_excerpt(span_take_item(&rest));
            int format = name_lookup(format_name, name.text, "--figure-format", error);
            if (format < 0)
                return -1;
            formats->chosen |= 1U << format;
        }
    return settings->width ? parse_width(settings->width, &formats->millimetres, error) : 0;
}

static int figure_path(Path *path, const char *folder, const Figure *figure, const char *extension,
                       Error *error)
{
    return path_format(path, error, "%s/" FIGURES_FOLDER "/%s.%s", folder, figure->name, extension);
}

static int write_source(const Figure *figure, const char *folder, double millimetres, Error *error)
{
    Path data;
    Path script;
    if (figure_path(&data, folder, figure, "dat", error) < 0 ||
        figure_path(&script, folder, figure, "gp", error) < 0 ||
        output_write_file(data.text, &figure->data, error) < 0)
        return -1;
    Text text = {0};
    figure_add_script(&text, figure, millimetres);
    int status = output_write_file(script.text, &text, error);
    text_free(&text);
    return status;
}

/* Names every file that the figures may come to have, also by a script run alone. */
static int write_index(const Gallery *gallery, const char *folder, Error *error)
{
    Path path;
    if (path_format(&path, error, "%s/" FIGURES_FOLDER, folder) < 0 ||
        path_make_folders(path.text, error) < 0 ||
        path_format(&path, error, "%s/" FIGURES_FOLDER "/" FIGURES_INDEX, folder) < 0)
        return -1;
    Text index = {0};
    for (size_t i = 0; i < gallery->count; i++) {
        const char *name = gallery->figures[i].name;
        text_format(&index, "%s.dat\n%s.gp\n", name, name);
        for (size_t format = 0; format < PICTURE_FORMATS; format++)
            text_format(&index, "%s.%s\n", name, format_name(format));
    }
    int status = output_write_file(path.text, &index, error);
    text_free(&index);
    if (status < 0 && path_format(&path, error, "%s/" FIGURES_FOLDER, folder) == 0)
        rmdir(path.text); /* succeeds only if it is empty */
    return status;
}

int gnuplot_write_sources(const Gallery *gallery, const char *folder, FigureFormats formats,
                          Error *error)
{
    if (write_index(gallery, folder, error) < 0)
        return -1;
    for (size_t i = 0; i < gallery->count; i++)
        if (write_source(&gallery->figures[i], folder, formats.millimetres, error) < 0)
            return -1;
    return 0;
}

typedef struct {
    Gallery *gallery;
    const char *folder;
    FigureFormats formats;
    Path program, figures;
} Drawing;

static size_t format_of(size_t kind)
{
    return kind == PICTURE_PHONE ? PICTURE_SVG : kind;
}

static bool is_whole(Span picture, size_t format)
{
    static const char *const endings[PICTURE_FORMATS] = {"</svg>", "IEND\xAE\x42\x60\x82", "%%EOF"};
    Span tail = span_after(picture, picture.size - MIN(picture.size, 16));
    return memmem(tail.at, tail.size, endings[format], strlen(endings[format]));
}

/* gnuplot ends with status 0 when it could not write, so it writes to memory and not to the disk.
 * A limit on the size of files holds there too. */
static int run_gnuplot(const Drawing *drawing, Figure *figure, size_t kind, Error *error)
{
    size_t format = format_of(kind);
    Label settings = label_format("format = '%s'; piped = 1%s", format_name(format),
                                  kind == PICTURE_PHONE ? "; phone = 1" : "");
    Label script = label_format("%s.gp", figure->name);
    const char *const arguments[] = {drawing->program.text, "--default-settings", "-e",
                                     settings.text,         script.text,          NULL};
    Text *picture = &figure->pictures[kind];
    int memory = memfd_create("picture", MFD_CLOEXEC);
    if (memory < 0)
        return FAIL_SYSTEM(error, "gnuplot", "start");
    int status = process_run(arguments, drawing->figures.text, memory, error);
    process_read_output(memory, picture);
    close(memory);
    if (status < 0 || text_check(picture, error) < 0)
        return -1;
    return is_whole(text_span(picture), format)
               ? 0
               : FAIL(error, "gnuplot left the picture unfinished");
}

static int draw_one(void *context, size_t task, size_t worker, Error *error)
{
    const Drawing *drawing = context;
    Figure *figure = &drawing->gallery->figures[task / PICTURE_KINDS];
    size_t kind = task % PICTURE_KINDS;
    Path path;
    (void)worker;
    if (!(drawing->formats.chosen >> kind & 1))
        return 0;
    if (figure_path(&path, drawing->folder, figure, format_name(format_of(kind)), error) < 0)
        return -1;
    return run_gnuplot(drawing, figure, kind, error) < 0 ? FAIL_HERE(error, path.text, 0) : 0;
}

int gnuplot_write_pictures(const Gallery *gallery, const char *folder, Error *error)
{
    for (const Figure *figure = gallery->figures; figure < gallery->figures + gallery->count;
         figure++)
        for (size_t format = 0; format < PICTURE_FORMATS; format++) {
            Path path;
            if (figure->pictures[format].size &&
                (figure_path(&path, folder, figure, format_name(format), error) < 0 ||
                 output_write_file(path.text, &figure->pictures[format], error) < 0))
                return -1;
        }
    return 0;
}

int gnuplot_draw(Gallery *gallery, const char *folder, FigureFormats formats, Error *error)
{
    Drawing drawing = {.gallery = gallery, .folder = folder, .formats = formats};
    if (!process_find("gnuplot", &drawing.program))
        return FAIL(error,
                    "gnuplot is not installed (on Debian and Ubuntu: apt install gnuplot-nox)");
    if (path_format(&drawing.figures, error, "%s/" FIGURES_FOLDER, folder) < 0)
        return -1;
    return parallel_for(gallery->count * PICTURE_KINDS, cpu_allowed_count(), draw_one, &drawing,
                        error);
}
