/* The lines of one sending. They go in one request while all is well. A server that refuses a
 * request whole gets them in smaller pieces, and a line is given up only when it was refused alone.
 */
#ifndef FRAGSIM_MONITOR_STORE_PARCEL_H
#define FRAGSIM_MONITOR_STORE_PARCEL_H

#include "base/text.h"

typedef struct {
    Text lines;         /* whole ones */
    size_t settled;     /* the bytes at their start that were taken or given up */
    size_t piece_lines; /* the most that the next request holds */
} Parcel;

/* Call it once `lines` is filled. */
void parcel_open(Parcel *parcel);
bool parcel_is_open(const Parcel *parcel);
/* True once a request of it has been refused. */
bool parcel_is_split(const Parcel *parcel);
void parcel_close(Parcel *parcel);

/* What to send next. It lasts until one of the two calls below says how that went. */
Span parcel_piece(const Parcel *parcel);
void parcel_piece_taken(Parcel *parcel);
/* `suspect` is the line of the piece that the server blames, from 1, or 0. True if a line was given
 * up. */
bool parcel_piece_refused(Parcel *parcel, size_t suspect);

#endif
