#include "common/bytes/bytes.h"

#include <errno.h>
#include <iconv.h>

#include "common/base/memory.h"
#include "common/bytes/gunzip.h"
#include "common/bytes/member.h"
#include "common/bytes/unpack.h"

enum { BLOCK = 128 * 1024 };

struct conversion {
    struct source out;
    struct source *from;
    iconv_t state;
    size_t unit; /* bytes to step over at a fault, so as to stay aligned */
};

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
    if (!(in->decoder.state != NULL ? in->decoder.fill(in->decoder.state, &in->decoded, err)
                                    : source_fill(&in->file, err)))
        return false;
    if (in->conversion != NULL)
        convert(in->conversion);
    return true;
}

bool bytes_open_with(struct bytes *in, const char *signature, struct error *err)
{
    while (!error_is_set(err)) {
        struct span start = bytes_unread(in);

        if (start.len >= strlen(signature) || memcmp(start.data, signature, start.len) != 0
            || bytes_ended(in))
            return span_starts(start, signature);
        if (!bytes_fill(in, err))
            break;
    }
    return false;
}

static bool fill_unpacked(void *unpacker, struct source *out, struct error *err)
{
    return unpacker_fill(unpacker, out, err);
}

static bool is_bzip2(struct bytes *in, struct error *err)
{
    /* Its first bytes could be a text's, so the first block's mark is checked as well. */
    for (char signature[] = "BZh11AY&SY"; signature[3] <= '9'; signature[3]++)
        if (bytes_open_with(in, signature, err))
            return true;
    return false;
}

static bool start_zip(struct bytes *in, struct error *err)
{
    in->unpacker = unpacker_open_zip(&in->file, err);
    if (in->unpacker == NULL)
        return false;

    const struct names *members = unpacker_members(in->unpacker);

    in->is_workbook = in->decoded.ended =
        names_find(members, SPAN("xl/workbook.xml")) != NAME_MISSING;
    return in->is_workbook
        || (member_choose(in, members, err) && unpacker_select(in->unpacker, in->inner_name, err));
}

static struct span without_packing(struct span name)
{
    static const char *const endings[] = {".gz", ".zst", ".xz", ".bz2"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(name, endings[i]))
            return (struct span){name.data, name.len - strlen(endings[i])};
    return name;
}

static bool start_unpacking(struct bytes *in, struct error *err)
{
    in->inner_name = without_packing(span_of(in->name));
    if (bytes_open_with(in, "\x1F\x8B", err))
        in->decoder = gunzip_open(&in->file);
    else if (bytes_open_with(in, "PK\3\4", err))
        (void)start_zip(in, err);
    else if (bytes_open_with(in, "\x28\xB5\x2F\xFD", err) || bytes_open_with(in, "\3757zXZ", err)
             || is_bzip2(in, err))
        in->unpacker = unpacker_open_stream(&in->file, err);
    if (in->unpacker != NULL)
        in->decoder = (struct decoder){in->unpacker, fill_unpacked, NULL};
    if (in->decoder.state != NULL)
        in->ready = &in->decoded;
    return !error_is_set(err);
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

static bool start_decoding(struct bytes *in, const char *encoding, struct error *err)
{
    if (bytes_open_with(in, "\xFF\xFE", err) || bytes_open_with(in, "\xFE\xFF", err))
        return start_conversion(in, encoding != NULL ? encoding : "UTF-16", err);
    /* Files that Excel saved in both of its ways can then be read with one set of options. */
    if (encoding == NULL || in->is_workbook || bytes_open_with(in, "\xEF\xBB\xBF", err))
        return !error_is_set(err);
    return !error_is_set(err) && start_conversion(in, encoding, err);
}

struct bytes *bytes_open(const char *path, const char *encoding, struct output *tied,
                         struct error *err)
{
    struct bytes *in = allocate(1, sizeof *in);
    bool opened = source_open(&in->file, path, tied, err);

    in->name = in->file.name;
    in->ready = &in->file;
    if (opened && start_unpacking(in, err) && start_decoding(in, encoding, err))
        return in;
    bytes_close(in);
    return NULL;
}

void bytes_close(struct bytes *in)
{
    if (in == NULL)
        return;
    if (in->decoder.close != NULL)
        in->decoder.close(in->decoder.state);
    unpacker_close(in->unpacker);
    if (in->conversion != NULL) {
        iconv_close(in->conversion->state);
        buffer_free(&in->conversion->out.block);
    }
    buffer_free(&in->decoded.block);
    source_close(&in->file);
    names_free(&in->remarks);
    free(in->conversion);
    free(in);
}
