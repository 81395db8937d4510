#include "workloads/formats/sacct/repair.h"

#include <string.h>

enum { MOST_SURPLUS = 255, MOST_PIECES = MOST_SACCT_COLUMNS + MOST_SURPLUS };

typedef struct {
    const SacctColumns *columns;
    Span pieces[MOST_PIECES];
    size_t surplus;
    bool lists_hold_it;
    /* The tries that came to nothing, by column and the surplus used up before it: */
    bool failed[MOST_SACCT_COLUMNS][MOST_SURPLUS + 1];
} Repair;

Span take_piece(Span *row, Span delimiter, bool *more)
{
    const char *end = memmem(row->at, row->size, delimiter.at, delimiter.size);
    Span piece = {row->at, end ? (size_t)(end - row->at) : row->size};
    *row = span_after(*row, piece.size + (end ? delimiter.size : 0));
    *more = end;
    return piece;
}

static bool distribute(Repair *repair, size_t column, size_t used, Span *cells)
{
    if (column == repair->columns->count)
        return used == repair->surplus;
    CellKind kind = repair->columns->kinds[column];
    bool stretches =
        kind == CELL_FREE || (repair->lists_hold_it && (kind == CELL_LIST || kind == CELL_ID));
    const Span *first = &repair->pieces[column + used];
    for (size_t more = 0;
         !repair->failed[column][used] && used + more <= repair->surplus && (stretches || !more);
         more++) {
        Span cell = {first->at, (size_t)(first[more].at - first->at) + first[more].size};
        if (kind != CELL_FREE && !cell_is_of_kind(span_trim(cell), kind))
            break;
        cells[column] = span_trim(cell);
        if (distribute(repair, column + 1, used + more, cells))
            return true;
    }
    repair->failed[column][used] = true;
    return false;
}

bool sacct_repair(const SacctColumns *columns, Span row, Span delimiter, Span *cells)
{
    Repair repair;
    size_t count = 0;
    for (bool more = true; more; count++) {
        if (count == columns->count + MOST_SURPLUS)
            return false;
        repair.pieces[count] = take_piece(&row, delimiter, &more);
    }
    if (count < columns->count)
        return false;
    repair.columns = columns;
    repair.surplus = count - columns->count;
    repair.lists_hold_it = span_is(delimiter, ",");
    for (size_t column = 0; column < columns->count; column++)
        memset(repair.failed[column], 0, repair.surplus + 1);
    return distribute(&repair, 0, 0, cells);
}

size_t count_parts(Span text, Span part)
{
    size_t count = 0;
    for (const char *at; (at = memmem(text.at, text.size, part.at, part.size)); count++)
        text = span_after(text, (size_t)(at - text.at) + part.size);
    return count;
}
