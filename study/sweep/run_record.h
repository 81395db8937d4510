/* A finished run as a line of text: its number, each metric's 64 bits, and a checksum, all in hex.
 */
#ifndef FRAGSIM_STUDY_SWEEP_RUN_RECORD_H
#define FRAGSIM_STUDY_SWEEP_RUN_RECORD_H

#include "sim/metrics/metrics.h"

enum { RUN_RECORD_CAPACITY = 32 + 17 * sizeof(Metrics) / 8 };

/* Gives the line's size, with its newline. */
size_t run_record_write(char line[RUN_RECORD_CAPACITY], size_t run, const Metrics *metrics);
/* Of a line without its newline: SIZE_MAX if it is damaged. */
size_t run_record_number(Span line);
/* From a sound line. */
void run_record_read(const char *line, Metrics *metrics);

/* It changes when the metrics do. */
uint32_t run_record_layout(void);

#endif
