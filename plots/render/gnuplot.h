/* Writes figures to a folder and has gnuplot draw them. */
#ifndef FRAGSIM_PLOTS_RENDER_GNUPLOT_H
#define FRAGSIM_PLOTS_RENDER_GNUPLOT_H

#include "base/options/option.h"
#include "plots/render/figure.h"

typedef struct {
    StringList formats; /* beside SVG, which the report needs */
    const char *width;
} FigureSettings;

extern const Option figure_options[];

typedef struct {
    unsigned chosen;    /* a bit for each format */
    double millimetres; /* the width in print, or 0 for the usual one */
} FigureFormats;

int figure_formats_parse(const FigureSettings *settings, FigureFormats *formats, Error *error);

/* Writes each figure's data and script into FOLDER/figures. */
int gnuplot_write_sources(const Gallery *gallery, const char *folder, FigureFormats formats,
                          Error *error);
/* Draws them all from those files, into memory. Fails if gnuplot is missing. */
int gnuplot_draw(Gallery *gallery, const char *folder, FigureFormats formats, Error *error);
/* Writes what has been drawn beside its sources. */
int gnuplot_write_pictures(const Gallery *gallery, const char *folder, Error *error);

#endif
