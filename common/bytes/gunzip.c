#include "common/bytes/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "common/base/memory.h"
#include "common/base/notice.h"

enum { BLOCK = 128 * 1024, GZIP_ONLY = 16 };

/* zlib's gzread would be shorter, but it waits for a full buffer. */
struct gunzip {
    struct source *file;
    z_stream state;
    bool inside_member;
    bool has_more; /* the last block filled up, so zlib may hold more without further input */
};

static bool gunzip_fill(void *context, struct source *out, struct error *err)
{
    struct gunzip *gunzip = context;
    struct source *file = gunzip->file;
    z_stream *state = &gunzip->state;

    if (!gunzip->has_more && source_unread(file).len == 0 && !source_fill(file, err))
        return false;
    /* Tapes and some uploaders pad the last member with zeros. */
    while (!gunzip->inside_member && source_unread(file).len > 0
           && source_unread(file).data[0] == '\0')
        file->taken++;

    struct span packed = source_unread(file);

    if (packed.len == 0 && !gunzip->has_more) {
        out->ended = file->ended;
        return !file->ended || !gunzip->inside_member
            || error_at(err, file->name, 0, "the gzip data is cut short; copy the file again");
    }
    state->next_in = (const Bytef *)packed.data;
    state->avail_in = (uInt)packed.len;
    state->next_out = (Bytef *)source_make_room(out, BLOCK);
    state->avail_out = BLOCK;

    int status = inflate(state, Z_SYNC_FLUSH);

    file->taken += packed.len - state->avail_in;
    source_filled_to(out, (char *)state->next_out);
    gunzip->inside_member = status != Z_STREAM_END;
    gunzip->has_more = gunzip->inside_member && state->avail_out == 0;
    if (status == Z_STREAM_END)
        status = inflateReset(state);
    return status == Z_OK || status == Z_BUF_ERROR
        || error_at(err, file->name, 0, "the gzip data is damaged (%s); copy the file again",
                    state->msg != NULL ? state->msg : zError(status));
}

static void gunzip_close(void *context)
{
    struct gunzip *gunzip = context;

    inflateEnd(&gunzip->state);
    free(gunzip);
}

struct decoder gunzip_open(struct source *file)
{
    struct gunzip *gunzip = allocate(1, sizeof *gunzip);

    gunzip->file = file;
    if (inflateInit2(&gunzip->state, MAX_WBITS + GZIP_ONLY) != Z_OK)
        give_up("out of memory");
    return (struct decoder){gunzip, gunzip_fill, gunzip_close};
}
