#include "common/bytes/bytes.h"

#include <errno.h>
#include <iconv.h>
#define ZLIB_CONST
#include <zlib.h>

#include "common/base/memory.h"

enum { BLOCK = 128 * 1024, GZIP_ONLY = 16 };

/* zlib's gzread would be shorter, but it waits for a full buffer. */
struct gunzip {
    struct source out;
    z_stream state;
    bool inside_member;
    bool has_more; /* the last block filled up, so zlib may hold more without further input */
};

struct conversion {
    struct source out;
    struct source *from;
    iconv_t state;
    size_t unit; /* bytes to step over at a fault, so as to stay aligned */
};

static bool gunzip_has_work(const struct bytes *in)
{
    return in->gunzip != NULL && (in->gunzip->has_more || source_unread(&in->file).len > 0);
}

static bool gunzip_fill(struct bytes *in, struct error *err)
{
    struct gunzip *gunzip = in->gunzip;
    z_stream *state = &gunzip->state;

    if (!gunzip_has_work(in) && !source_fill(&in->file, err))
        return false;
    /* Tapes and some uploaders pad the last member with zeros. */
    while (!gunzip->inside_member && source_unread(&in->file).len > 0
           && source_unread(&in->file).data[0] == '\0')
        in->file.taken++;

    struct span packed = source_unread(&in->file);

    if (packed.len == 0 && !gunzip->has_more) {
        gunzip->out.ended = in->file.ended;
        return !in->file.ended || !gunzip->inside_member
            || error_at(err, in->name, 0, "the gzip data is cut short; copy the file again");
    }
    state->next_in = (const Bytef *)packed.data;
    state->avail_in = (uInt)packed.len;
    state->next_out = (Bytef *)source_make_room(&gunzip->out, BLOCK);
    state->avail_out = BLOCK;

    int status = inflate(state, Z_SYNC_FLUSH);

    in->file.taken += packed.len - state->avail_in;
    source_filled_to(&gunzip->out, (char *)state->next_out);
    gunzip->inside_member = status != Z_STREAM_END;
    gunzip->has_more = gunzip->inside_member && state->avail_out == 0;
    if (status == Z_STREAM_END)
        status = inflateReset(state);
    return status == Z_OK || status == Z_BUF_ERROR
        || error_at(err, in->name, 0, "the gzip data is damaged (%s); copy the file again",
                    state->msg != NULL ? state->msg : zError(status));
}

static void convert(struct conversion *conversion)
{
    struct span given = source_unread(conversion->from);
    char *from = (char *)given.data;
    size_t left = given.len;
    size_t room = 4 * left + BLOCK; /* no character takes more than four bytes */
    char *to = source_make_room(&conversion->out, room);

    while (left > 0 && iconv(conversion->state, &from, &left, &to, &room) == (size_t)-1) {
        if (errno == E2BIG || room == 0 || (errno == EINVAL && !conversion->from->ended))
            break;
        size_t skipped = left < conversion->unit ? left : conversion->unit;

        *to++ = '\xFF';
        room--;
        from += skipped;
        left -= skipped;
    }
    conversion->from->taken += given.len - left;
    conversion->out.ended = conversion->from->ended && left == 0;
    source_filled_to(&conversion->out, to);
}

bool bytes_fill(struct bytes *in, struct error *err)
{
    if (!(in->gunzip != NULL ? gunzip_fill(in, err) : source_fill(&in->file, err)))
        return false;
    if (in->conversion != NULL)
        convert(in->conversion);
    return true;
}

bool bytes_arrive(const struct bytes *in, int milliseconds)
{
    return gunzip_has_work(in) || source_await(&in->file, milliseconds);
}

static bool start_gunzip(struct bytes *in, struct error *err)
{
    while (!in->file.ended && (in->file.block.len == 0 || span_is(bytes_unread(in), "\x1F")))
        if (!source_fill(&in->file, err))
            return false;
    if (!span_starts(bytes_unread(in), "\x1F\x8B"))
        return true;
    in->gunzip = allocate(1, sizeof *in->gunzip);
    in->ready = &in->gunzip->out;
    return (inflateInit2(&in->gunzip->state, MAX_WBITS + GZIP_ONLY) == Z_OK
            || error_at(err, in->name, 0, "no memory to unpack it"))
        && gunzip_fill(in, err);
}

static bool start_conversion(struct bytes *in, const char *encoding, struct error *err)
{
    iconv_t state = iconv_open("UTF-8", encoding);
    bool wide = strncasecmp(encoding, "UTF", 3) == 0;

    if ((intptr_t)state == -1)
        return error_set(err, "unknown encoding \"%s\"; iconv --list shows the names", encoding);
    in->conversion = allocate(1, sizeof *in->conversion);
    *in->conversion = (struct conversion){.from = in->ready, .state = state, .unit = 1};
    if (wide && strchr(encoding, '8') == NULL)
        in->conversion->unit = strstr(encoding, "32") != NULL ? 4 : 2;
    in->ready = &in->conversion->out;
    convert(in->conversion);
    return true;
}

struct bytes *bytes_open(const char *path, const char *encoding, struct output *tied,
                         struct error *err)
{
    struct bytes *in = allocate(1, sizeof *in);
    bool opened = source_open(&in->file, path, tied, err);

    in->name = in->file.name;
    in->ready = &in->file;
    if (opened && start_gunzip(in, err)
        && (encoding == NULL || start_conversion(in, encoding, err)))
        return in;
    bytes_close(in);
    return NULL;
}

void bytes_close(struct bytes *in)
{
    if (in == NULL)
        return;
    if (in->gunzip != NULL) {
        inflateEnd(&in->gunzip->state);
        buffer_free(&in->gunzip->out.block);
    }
    if (in->conversion != NULL) {
        iconv_close(in->conversion->state);
        buffer_free(&in->conversion->out.block);
    }
    source_close(&in->file);
    free(in->gunzip);
    free(in->conversion);
    free(in);
}
