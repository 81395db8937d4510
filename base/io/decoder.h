/* A source's text as UTF-8, whether it was saved so or as UTF-16. */
#ifndef FRAGSIM_BASE_IO_DECODER_H
#define FRAGSIM_BASE_IO_DECODER_H

#include "base/io/source.h"

typedef struct Decoder Decoder;

/* Takes over the source, and closes it if it fails. */
Decoder *decoder_create(Source *source, Error *error);
void decoder_destroy(Decoder *decoder);

/* As source_read, with room for at least 64 bytes. The first read waits for enough text to fill
 * its buffer, so that what a file is taken for does not depend on how a pipe delivers it. */
ssize_t decoder_read(Decoder *decoder, char *buffer, size_t capacity, Error *error);

#endif
