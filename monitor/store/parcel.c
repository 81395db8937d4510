#include "monitor/store/parcel.h"

#define ALL_LINES SIZE_MAX

static Span first_lines(Span text, size_t count)
{
    Span rest = text;
    for (; count && rest.size; count--)
        span_take_until(&rest, '\n');
    return (Span){text.at, text.size - rest.size};
}

static size_t count_lines(Span text)
{
    size_t count = 0;
    for (; text.size; count++)
        span_take_until(&text, '\n');
    return count;
}

/* The spool's heading stays behind, since servers differ on whether a comment has a line number. */
void parcel_open(Parcel *parcel)
{
    Span lines = text_span(&parcel->lines);
    parcel->settled = lines.size && *lines.at == '#' ? first_lines(lines, 1).size : 0;
    parcel->piece_lines = ALL_LINES;
}

bool parcel_is_open(const Parcel *parcel)
{
    return parcel->piece_lines && parcel->settled < parcel->lines.size;
}

bool parcel_is_split(const Parcel *parcel)
{
    return parcel->piece_lines != ALL_LINES;
}

void parcel_close(Parcel *parcel)
{
    parcel->piece_lines = 0;
}

Span parcel_piece(const Parcel *parcel)
{
    return first_lines(span_after(text_span(&parcel->lines), parcel->settled), parcel->piece_lines);
}

void parcel_piece_taken(Parcel *parcel)
{
    Span piece = parcel_piece(parcel);
    parcel->settled += piece.size;
    if (parcel_is_split(parcel))
        parcel->piece_lines = 2 * count_lines(piece);
}

static void reverse(char *first, char *end)
{
    for (; first + 1 < end; first++, end--) {
        char swapped = *first;
        *first = end[-1];
        end[-1] = swapped;
    }
}

static void move_to_end_of_piece(Parcel *parcel, size_t number)
{
    Span piece = parcel_piece(parcel);
    char *start = parcel->lines.data + parcel->settled;
    char *line = start + first_lines(piece, number - 1).size;
    char *next = start + first_lines(piece, number).size;
    reverse(line, next);
    reverse(next, start + piece.size);
    reverse(line, start + piece.size);
}

/* Setting the suspects aside lets all the others go in one request. Halving would make many, and
 * InfluxDB 3 answers each that it takes only at its next flush, up to a second later. */
bool parcel_piece_refused(Parcel *parcel, size_t suspect)
{
    Span piece = parcel_piece(parcel);
    size_t count = count_lines(piece);
    if (count == 1) {
        parcel->settled += piece.size;
        parcel->piece_lines = 1;
    } else if (suspect >= 1 && suspect <= count) {
        move_to_end_of_piece(parcel, suspect);
        parcel->piece_lines = count - 1;
    } else {
        parcel->piece_lines = count / 2;
    }
    return count == 1;
}
