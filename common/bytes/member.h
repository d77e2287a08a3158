/* Which of a zip's files holds the posts. */
#ifndef COMMON_BYTES_MEMBER_H
#define COMMON_BYTES_MEMBER_H

#include "common/bytes/bytes.h"

/* Sets `inner_name` to one of `members`. Fails, listing them, unless one stands out. */
MUST_USE bool member_choose(struct bytes *zip, const struct names *members, struct error *err);

#endif
