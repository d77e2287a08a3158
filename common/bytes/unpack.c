#include "common/bytes/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/bytes/spool.h"

enum { BLOCK = 128 * 1024 };

#define LIBRARY "libarchive.so.13"

/* clang-format off */
#define FOR_EACH_FUNCTION(DO)                                                                      \
    DO(read_new) DO(read_free) DO(read_open) DO(read_open_fd) DO(read_next_header) DO(read_data)   \
    DO(read_support_filter_zstd) DO(read_support_filter_xz) DO(read_support_filter_bzip2)          \
    DO(read_support_format_raw) DO(read_support_format_empty) DO(read_support_format_zip_seekable) \
    DO(entry_pathname) DO(entry_filetype) DO(entry_is_encrypted) DO(error_string)
/* clang-format on */

struct libarchive {
#define DECLARE(name) __typeof__(archive_##name) *(name);
    FOR_EACH_FUNCTION(DECLARE)
};

struct unpacker {
    struct libarchive lib;
    struct archive *archive;
    struct source *file;
    struct error failure; /* of `file`, while libarchive was reading it */
    size_t packed, unpacked;
    bool empty;

    /* For a zip. */
    int fd;
    struct source copy;
    locale_t utf8;
    struct names members;
};

static struct unpacker *unpacker_new(struct source *file, struct error *err)
{
    struct libarchive lib;
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    bool found = library != NULL;

#define FIND(name) found = found && (lib.name = dlsym(library, "archive_" #name)) != NULL;
    FOR_EACH_FUNCTION(FIND)
    if (!found) {
        error_format(err, file->name, 0,
                     "a compressed file, and " LIBRARY " is missing; install libarchive13");
        return NULL;
    }
    struct unpacker *unpacker = allocate(1, sizeof *unpacker);

    unpacker->lib = lib;
    unpacker->file = file;
    return unpacker;
}

void unpacker_close(struct unpacker *unpacker)
{
    if (unpacker == NULL)
        return;
    unpacker->lib.read_free(unpacker->archive);
    if (unpacker->utf8 != NULL)
        freelocale(unpacker->utf8);
    source_close(&unpacker->copy);
    names_free(&unpacker->members);
    free(unpacker);
}

static bool refuse_damaged(const struct unpacker *unpacker, struct error *err)
{
    const char *why = unpacker->lib.error_string(unpacker->archive);

    if (error_is_set(&unpacker->failure)) {
        *err = unpacker->failure;
        return false;
    }
    /* Reddit's dumps are packed so, and libarchive has no setting for it. */
    if (why != NULL && strstr(why, "too much memory") != NULL)
        return error_at(err, unpacker->file->name, 0,
                        "packed with a window of over 128 MiB; pipe it from zstd -dc --long=31");
    return error_at(err, unpacker->file->name, 0,
                    "the compressed data is damaged or cut short (%s); copy the file again",
                    why != NULL ? why : "no reason given");
}

static la_ssize_t supply(struct archive *archive, void *context, const void **block)
{
    struct unpacker *unpacker = context;
    struct source *file = unpacker->file;

    (void)archive;
    if (source_unread(file).len == 0 && !file->ended && !source_fill(file, &unpacker->failure))
        return -1;

    struct span unread = source_unread(file);

    *block = unread.data;
    file->taken += unread.len;
    unpacker->packed += unread.len;
    return (la_ssize_t)unread.len;
}

struct unpacker *unpacker_open_stream(struct source *file, struct error *err)
{
    struct unpacker *unpacker = unpacker_new(file, err);

    if (unpacker == NULL)
        return NULL;

    const struct libarchive *lib = &unpacker->lib;
    struct archive *archive = unpacker->archive = lib->read_new();
    struct archive_entry *entry;

    lib->read_support_filter_zstd(archive);
    lib->read_support_filter_xz(archive);
    lib->read_support_filter_bzip2(archive);
    lib->read_support_format_raw(archive);
    lib->read_support_format_empty(archive);

    int status = lib->read_open(archive, unpacker, NULL, supply, NULL);

    if (status == ARCHIVE_OK)
        status = lib->read_next_header(archive, &entry);
    unpacker->empty = status == ARCHIVE_EOF;
    if (status >= ARCHIVE_OK || refuse_damaged(unpacker, err))
        return unpacker;
    unpacker_close(unpacker);
    return NULL;
}

static bool make_seekable(struct unpacker *zip, struct error *err)
{
    struct source *file = zip->file;
    struct stat status;

    zip->fd = file->fd;
    if (fstat(file->fd, &status) == 0 && S_ISREG(status.st_mode)
        && lseek(file->fd, 0, SEEK_CUR) == (off_t)file->block.len) {
        zip->packed = (size_t)status.st_size;
        return true;
    }
    if (!temporary_open(&zip->copy, err))
        return false;
    zip->fd = zip->copy.fd;
    for (const void *block;;) {
        la_ssize_t count = supply(NULL, zip, &block);

        if (count <= 0) {
            *err = zip->failure;
            return count == 0;
        }
        if (!write_fully(zip->fd, (struct span){block, (size_t)count}))
            return error_errno(err, zip->copy.name, "write");
    }
}

static bool rewind_zip(struct unpacker *zip, struct error *err)
{
    zip->lib.read_free(zip->archive);
    zip->archive = zip->lib.read_new();
    zip->lib.read_support_format_zip_seekable(zip->archive);
    return (lseek(zip->fd, 0, SEEK_SET) == 0 || error_errno(err, zip->file->name, "read"))
        && (zip->lib.read_open_fd(zip->archive, zip->fd, BLOCK) == ARCHIVE_OK
            || refuse_damaged(zip, err));
}

/* The next regular file's entry; NULL at the end, and on failure, which sets err. */
static struct archive_entry *next_member(struct unpacker *zip, struct span *path, struct error *err)
{
    /* libarchive turns names into the locale's encoding, and in "C" gives up at an accent. */
    locale_t before = uselocale(zip->utf8);
    struct archive_entry *entry = NULL;
    int status;

    do {
        status = zip->lib.read_next_header(zip->archive, &entry);
    } while (status == ARCHIVE_OK && zip->lib.entry_filetype(entry) != AE_IFREG);

    bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const char *name = found ? zip->lib.entry_pathname(entry) : NULL;

    uselocale(before);
    if (!found && status != ARCHIVE_EOF)
        refuse_damaged(zip, err);
    *path = span_of(name != NULL ? name : "?");
    return found ? entry : NULL;
}

static bool list_members(struct unpacker *zip, struct error *err)
{
    for (struct span path; next_member(zip, &path, err) != NULL;) {
        uint32_t count = zip->members.count;

        if (count == ZIP_MAX_MEMBERS)
            return error_at(err, zip->file->name, 0, "a zip of over a million files; unpack it");
        if (names_add(&zip->members, path) < count)
            return error_at(err, zip->file->name, 0, "the zip holds \"%.*s\" twice; unpack it",
                            SPAN_QUOTED(path));
    }
    return !error_is_set(err);
}

struct unpacker *unpacker_open_zip(struct source *file, struct error *err)
{
    struct unpacker *zip = unpacker_new(file, err);

    if (zip == NULL)
        return NULL;
    zip->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (make_seekable(zip, err) && rewind_zip(zip, err) && list_members(zip, err))
        return zip;
    unpacker_close(zip);
    return NULL;
}

const struct names *unpacker_members(const struct unpacker *zip)
{
    return &zip->members;
}

bool unpacker_select(struct unpacker *zip, struct span path, struct error *err)
{
    struct archive_entry *entry;
    struct span found;

    if (!rewind_zip(zip, err))
        return false;
    while ((entry = next_member(zip, &found, err)) != NULL)
        if (span_equal(found, path))
            return !zip->lib.entry_is_encrypted(entry)
                || error_at(err, zip->file->name, 0, "the zip has a password; unpack it");
    return !error_is_set(err)
        && error_at(err, zip->file->name, 0, "damaged: its part \"%.*s\" is missing; save it again",
                    SPAN_QUOTED(path));
}

bool unpacker_charge(struct unpacker *unpacker, size_t count, struct error *err)
{
    unpacker->unpacked += count;
    return unpacker->unpacked <= EXPANSION_FREE
        || unpacker->unpacked / EXPANSION_MAX <= unpacker->packed
        || error_at(err, unpacker->file->name, 0,
                    "it unpacks to over %d times its size; if you trust it, unpack it first",
                    EXPANSION_MAX);
}

bool unpacker_fill(struct unpacker *unpacker, struct source *out, struct error *err)
{
    char *room = source_make_room(out, BLOCK);
    la_ssize_t count =
        unpacker->empty ? 0 : unpacker->lib.read_data(unpacker->archive, room, BLOCK);

    if (count < 0)
        return refuse_damaged(unpacker, err);
    source_filled_to(out, room + count);
    out->ended = count == 0;
    return unpacker_charge(unpacker, (size_t)count, err);
}
