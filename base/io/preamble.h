/* The lines that may come before a file's data: a title, a comment, a shell's prompt, a notice. */
#ifndef FRAGSIM_BASE_IO_PREAMBLE_H
#define FRAGSIM_BASE_IO_PREAMBLE_H

#include "base/span.h"

enum { MOST_STRAY_LINES = 100 };

/* Takes a line, without its ending. */
Span text_take_line(Span *text);

/* The text from the first line that passes the test, or an empty one. Blank lines and those that
 * start with ; are not tested, and do not count towards MOST_STRAY_LINES. */
Span preamble_end(Span text, bool (*is_data)(Span line));

/* True of a comment, or a command as a shell shows it. */
bool line_is_remark(Span line);
/* True if three of its cells start with a digit, whatever the delimiter. */
bool line_may_be_row(Span line);

#endif
