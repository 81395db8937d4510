/* The fast way to unpack the usual gzip file. */
#ifndef FRAGSIM_BASE_IO_GUNZIP_H
#define FRAGSIM_BASE_IO_GUNZIP_H

#include "base/types.h"

/* Unpacks a regular file of one sound gzip member in one call to libdeflate, and returns an array
 * for bulk_free. For anything else (a pipe, several members, damage, a large file, a build
 * without libdeflate) it returns NULL, and the caller streams the file through zlib, which is
 * slower but needs little memory and can tell at which line a stream breaks. */
char *gunzip_whole(int fd, size_t *size);

#endif
