/* A figure before it is drawn: one of the scripts in plots/scripts, the variables that it reads,
 * and its data. */
#ifndef FRAGSIM_PLOTS_RENDER_FIGURE_H
#define FRAGSIM_PLOTS_RENDER_FIGURE_H

#include "base/text.h"
#include "base/time/duration.h"

/* The formats have files. The last kind is a narrow SVG, which only the report holds. */
enum {
    PICTURE_SVG,
    PICTURE_PNG,
    PICTURE_PDF,
    PICTURE_FORMATS,
    PICTURE_PHONE = PICTURE_FORMATS,
    PICTURE_KINDS
};

typedef struct {
    char name[64];      /* of its files, without the extension */
    const char *script; /* without the extension */
    bool has_tics;
    Text caption;
    Text variables;
    Text data; /* columns parted by blanks; two empty lines part gnuplot's data sets */
    Text pictures[PICTURE_KINDS]; /* once drawn */
} Figure;

enum { MOST_FIGURES = 96 };

/* Start from {0}. */
typedef struct {
    Figure figures[MOST_FIGURES];
    size_t count;
} Gallery;

/* The name is the stem and, if there is one, a dash and the suffix. */
Figure *gallery_add(Gallery *gallery, const char *script, const char *stem, const char *suffix);
/* NULL if it has none of that name. */
const Figure *gallery_find(const Gallery *gallery, const char *name);
void gallery_free(Gallery *gallery);

void figure_set_number(Figure *figure, const char *variable, double value);
/* Whatever the text holds, gnuplot takes it as text. */
void figure_set_text(Figure *figure, const char *variable, const char *text);
/* An array is declared and then filled, from 0. */
void figure_declare_array(Figure *figure, const char *variable, size_t size);
void figure_set_item_number(Figure *figure, const char *variable, size_t index, double value);
void figure_set_item_text(Figure *figure, const char *variable, size_t index, const char *text);
/* Adds a labelled mark to the x axis, in place of gnuplot's own. */
void figure_add_tic(Figure *figure, double at, const char *label);

void figure_add_row(Figure *figure, const double *values, size_t count);
#define FIGURE_ROW(figure, ...) \
    figure_add_row(figure, (const double[]){__VA_ARGS__}, \
                   sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
/* Starts a data set, with a comment that names its columns. */
void figure_start_set(Figure *figure, const char *columns);

/* The whole script, which runs alone beside the data. A width of 0 is the usual one. */
void figure_add_script(Text *out, const Figure *figure, double millimetres);

/* A few words, returned by value. */
typedef struct {
    char text[160];
} Label;

Label label_format(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
