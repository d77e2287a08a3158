/* A thread that writes one block while its owner fills the next. Writing into a pipe costs the
 * kernel about a third of the time that umustats takes to make the bytes. */
#ifndef COMMON_BYTES_COURIER_H
#define COMMON_BYTES_COURIER_H

#include "common/base/buffer.h"

struct courier;

/* NULL if no thread can be started. */
struct courier *courier_start(int fd);

/* Waits until all that was sent is written. False, with errno set, if some of it could not be. */
MUST_USE bool courier_wait(struct courier *courier);

/* Waits likewise, then takes the block and leaves an empty buffer in its place. */
MUST_USE bool courier_send(struct courier *courier, struct buffer *block);

/* Accepts NULL. */
void courier_stop(struct courier *courier);

#endif
