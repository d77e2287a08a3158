/* Gzip through zlib, which unlike libarchive hands over each byte as soon as it can. */
#ifndef COMMON_BYTES_GUNZIP_H
#define COMMON_BYTES_GUNZIP_H

#include "common/bytes/bytes.h"

/* `file` is borrowed. */
struct decoder gunzip_open(struct source *file);

#endif
