/* What opens a line of a chat: the time, and the sender. */
#ifndef COMMON_FORMATS_RECORDS_STAMP_H
#define COMMON_FORMATS_RECORDS_STAMP_H

#include "common/base/span.h"

struct chat_stamp {
    struct span date;   /* as written, since 1/12 may be January or December */
    struct span sender; /* empty in a service message */
    struct span text;   /* the rest */
    bool bracketed;
    bool marked;     /* a left-to-right mark comes before it all */
    bool time_first; /* as in messages copied from WhatsApp's window */
};

/* Both return false if the line has no stamp, and `text` is then the whole of it. */
bool stamp_whatsapp(struct span line, struct chat_stamp *stamp);
bool stamp_twitch(struct span line, struct chat_stamp *stamp);

#endif
