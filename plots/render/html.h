/* Pieces of a self-contained HTML page. */
#ifndef FRAGSIM_PLOTS_RENDER_HTML_H
#define FRAGSIM_PLOTS_RENDER_HTML_H

#include "plots/render/figure.h"

enum { MOST_TABLE_ROWS = 1200 }; /* that a report shows */

void html_add_element(Text *out, const char *tag, const char *text);
/* Lines that keep their breaks and indentation. */
void html_add_verbatim(Text *out, const Text *lines);
/* A paragraph for each line. */
void html_add_paragraphs(Text *out, const Text *lines);
/* A list with an item for each line; nothing if there are none. */
void html_add_list(Text *out, const Text *lines);
/* `rows` has a tab between cells and a newline after each row; the first row is the header. */
void html_add_table(Text *out, const Text *rows);
/* The same for cells of words, which are set to the left. */
void html_add_prose_table(Text *out, const Text *rows);
/* The same for so many rows under a title, folded away if they are many. */
void html_add_folded_table(Text *out, const char *title, const Text *rows, size_t count);
/* A figure that has been drawn, with its caption. */
void html_add_figure(Text *out, const Figure *figure, size_t number);

#endif
