/* The bytes of a user's file, unpacked if it is compressed, and converted to UTF-8 if its encoding
 * is named or marked. A plain or gzipped file is handed over as it arrives, never held back for a
 * full block. */
#ifndef COMMON_BYTES_BYTES_H
#define COMMON_BYTES_BYTES_H

#include "common/base/names.h"
#include "common/bytes/source.h"

/* A stage that makes bytes out of those of the file. */
struct decoder {
    void *state; /* NULL if there is none */
    bool (*fill)(void *state, struct source *out, struct error *err);
    void (*close)(void *state);
};

struct bytes {
    const char *name;       /* for messages: the path, or "stdin" */
    struct span inner_name; /* the same without .gz or the like; in a zip, the member's */
    struct source *ready;   /* the last stage, which holds the finished bytes */
    struct source file;
    struct decoder decoder;
    struct source decoded;
    struct unpacker *unpacker;
    bool is_workbook; /* an .xlsx file, which is empty until a decoder is set to read `unpacker` */
    struct conversion *conversion;
    struct names remarks; /* for whoever reads the file to pass on; it may be opened twice */
};

/* path NULL or "-" is standard input. encoding is a name that iconv knows, or NULL to convert only
 * what opens with UTF-16's byte-order mark; what cannot be converted comes out as invalid UTF-8,
 * for the reader to report with its line. `tied` may be NULL. Waits for the first bytes. Returns
 * NULL on failure. */
struct bytes *bytes_open(const char *path, const char *encoding, struct output *tied,
                         struct error *err);

/* Accepts NULL. */
void bytes_close(struct bytes *in);

/* Valid until the next bytes_fill, and followed by SOURCE_SLACK bytes that may be loaded. */
static inline struct span bytes_unread(const struct bytes *in)
{
    return source_unread(in->ready);
}

static inline void bytes_take(struct bytes *in, size_t count)
{
    in->ready->taken += count;
}

/* Whether the unread bytes are the last. */
static inline bool bytes_ended(const struct bytes *in)
{
    return in->ready->ended;
}

/* Whether they are the file's own, so that mapping it would give the same. */
static inline bool bytes_are_plain(const struct bytes *in)
{
    return in->ready == &in->file;
}

/* Notes something that was decided for the user. `line` may be 0. */
#define bytes_remark(in, line, ...)                                                                \
    do {                                                                                           \
        struct error remark;                                                                       \
        error_format(&remark, (in)->name, line, __VA_ARGS__);                                      \
        names_add(&(in)->remarks, span_of(remark.message));                                        \
    } while (0)

/* It may add nothing to the unread bytes, so call it in a loop. */
MUST_USE bool bytes_fill(struct bytes *in, struct error *err);

/* Whether the unread bytes open with `signature`, waiting for no more of them than it takes to
 * tell. False on failure too, which sets err. */
bool bytes_open_with(struct bytes *in, const char *signature, struct error *err);

#endif
