#include "plots/reports/common/pairs_figure.h"

#include <math.h>
#include <string.h>

enum { MOST_PROGRAMS = 24, MOST_IN_DETAIL = 12 };
enum { PROGRAM, PARTNER };

/* How finely programs are told apart. A cell of a coarser matrix is a mean. */
typedef enum { BY_APP, BY_CLASS, BY_RANKS } Grain;

typedef struct {
    Grain grain;
    Label names[MOST_PROGRAMS];
    size_t count;
    bool has_more;
    double logs[MOST_PROGRAMS][MOST_PROGRAMS], pairs[MOST_PROGRAMS][MOST_PROGRAMS];
} Matrix;

static Label name_at(const Table *pairs, size_t row, size_t side, Grain grain)
{
    static const char *const columns[][3] = {
        [PROGRAM] = {"app", "class", "ranks"},
        [PARTNER] = {"partner", "partner_class", "partner_ranks"}};
    const char *class = grain >= BY_CLASS ? table_text(pairs, row, columns[side][BY_CLASS]) : "";
    Label name = label_format("%s%s%s", table_text(pairs, row, columns[side][BY_APP]),
                              *class ? "." : "", class);
    if (grain < BY_RANKS)
        return name;
    return label_format("%s (%g)", name.text, table_number(pairs, row, columns[side][BY_RANKS]));
}

/* Adds a name that is new. MOST_PROGRAMS if there is no room for it. */
static size_t index_of(Matrix *matrix, Label name)
{
    for (size_t i = 0; i < matrix->count; i++)
        if (strcmp(matrix->names[i].text, name.text) == 0)
            return i;
    if (matrix->count == MOST_PROGRAMS) {
        matrix->has_more = true;
        return MOST_PROGRAMS;
    }
    matrix->names[matrix->count] = name;
    return matrix->count++;
}

static double speed_at(const Table *pairs, size_t row)
{
    return table_number(pairs, row, "seconds_compact") / table_number(pairs, row, "seconds_shared");
}

static void matrix_fill(Matrix *matrix, const Table *pairs, Grain grain)
{
    *matrix = (Matrix){.grain = grain};
    for (size_t row = 0; row < pairs->rows; row++)
        index_of(matrix, name_at(pairs, row, PROGRAM, grain));
    for (size_t row = 0; row < pairs->rows; row++) {
        size_t program = index_of(matrix, name_at(pairs, row, PROGRAM, grain));
        size_t partner = index_of(matrix, name_at(pairs, row, PARTNER, grain));
        if (MAX(program, partner) == MOST_PROGRAMS || !isfinite(log(speed_at(pairs, row))))
            continue;
        matrix->logs[program][partner] += log(speed_at(pairs, row));
        matrix->pairs[program][partner]++;
    }
}

typedef struct {
    size_t filled;
    bool has_means;
} CellCount;

static CellCount count_cells(const Matrix *matrix)
{
    CellCount count = {0};
    for (size_t program = 0; program < matrix->count; program++)
        for (size_t partner = 0; partner < matrix->count; partner++) {
            count.filled += matrix->pairs[program][partner] > 0;
            count.has_means |= matrix->pairs[program][partner] > 1;
        }
    return count;
}

/* The coarsest that averages nothing, or else the finest that stays readable. */
static void matrix_choose(Matrix *matrix, const Table *pairs)
{
    matrix_fill(matrix, pairs, BY_APP);
    for (Grain grain = BY_CLASS; grain <= BY_RANKS && count_cells(matrix).has_means; grain++) {
        Matrix finer;
        matrix_fill(&finer, pairs, grain);
        if (finer.count > MOST_IN_DETAIL)
            return;
        if (finer.count > matrix->count)
            *matrix = finer;
    }
}

static void add_caption(Text *out, const Matrix *matrix, const Table *pairs)
{
    CellCount cells = count_cells(matrix);
    size_t slower = 0;
    for (size_t row = 0; row < pairs->rows; row++)
        slower += speed_at(pairs, row) < 1;
    text_format(out,
                "How fast each program runs on half nodes beside each partner, against alone on "
                "full nodes: blue is faster, and orange is slower. Of the table's %s pairs, %s %s "
                "slower.",
                count_label((double)pairs->rows).text, count_label((double)slower).text,
                slower == 1 ? "is" : "are");
    if (matrix->grain == BY_RANKS)
        text_add(out, " Ranks are in brackets.");
    if (cells.has_means)
        text_add(out, " A cell is the geometric mean over the sizes in the table.");
    if (cells.filled < matrix->count * matrix->count)
        text_add(out, " A grey cell is not in the table.");
    if (matrix->has_more)
        text_format(out, " The first %d programs are drawn.", MOST_PROGRAMS);
}

const Figure *add_pairs_matrix(Gallery *gallery, const Table *pairs)
{
    Matrix matrix;
    size_t letters = 0;
    matrix_choose(&matrix, pairs);
    if (count_cells(&matrix).filled < 2)
        return NULL;
    Figure *figure = gallery_add(gallery, "pairs", "pairs", "");
    add_caption(&figure->caption, &matrix, pairs);
    figure_declare_array(figure, "labels", matrix.count);
    figure_start_set(figure, "partner program speed");
    for (size_t program = 0; program < matrix.count; program++) {
        Label name = short_name(matrix.names[program].text);
        letters = MAX(letters, strlen(name.text));
        figure_set_item_text(figure, "labels", program, name.text);
        for (size_t partner = 0; partner < matrix.count; partner++)
            if (matrix.pairs[program][partner] > 0)
                FIGURE_ROW(figure, (double)partner + 1, (double)program + 1,
                           exp(matrix.logs[program][partner] / matrix.pairs[program][partner]));
    }
    figure_set_number(figure, "height",
                      (double)(110 + 6 * letters + MIN(MAX(40 * matrix.count, 160), 520)));
    return figure;
}

int add_pairs_figure(Report *report, Error *error)
{
    static const char *const numbers[] = {"ranks", "partner_ranks", "seconds_compact",
                                          "seconds_shared", NULL};
    Table pairs;
    int status = report_read_table(report, "pairs.csv", numbers, &pairs, error);
    if (status == 0)
        add_pairs_matrix(&report->gallery, &pairs);
    table_free(&pairs);
    return status;
}
