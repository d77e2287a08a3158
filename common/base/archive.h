/* The container of every binary file we write: models, compiled vectors, the table of word
 * forms. It is a directory of named sections, used where they lie rather than parsed.
 * bronca-model(5) gives the layout. */
#ifndef COMMON_BASE_ARCHIVE_H
#define COMMON_BASE_ARCHIVE_H

#include "common/base/checksum.h"
#include "common/base/mapping.h"
#include "common/base/names.h"

/* What a reader expects or a writer makes. */
struct archive_kind {
    const char *name;   /* under 24 bytes, with its article, for messages: "an SVM model" */
    uint32_t version;   /* written; readers take 1 to this */
    const char *cure;   /* how to get a good one: "make one with svmtrain" */
    bool mapped_lazily; /* saved with a checksum for each block, for archive_open_lazily */
};

enum { ARCHIVE_NAME_MAX = 47 };

struct archive_section {
    char name[ARCHIVE_NAME_MAX + 1];
    struct span bytes;
};

/* Sections waiting to be saved. A zeroed struct is empty and ready. */
struct archive_writer {
    struct archive_section *sections;
    size_t count;
    size_t capacity;
    const struct mapping *source; /* if sections lie in a mapping, it has to stay unchanged */
};

/* The bytes are borrowed until archive_save. */
void archive_add(struct archive_writer *writer, const char *name, const void *bytes, size_t len);
void archive_add_names(struct archive_writer *writer, const char *name, const struct names *names);

/* Replaces path in one step, or leaves it untouched. Either way, empties the writer. */
MUST_USE bool archive_save(struct archive_writer *writer, const struct archive_kind *kind,
                           const char *path, struct error *err);

/* Ask before long work. A corpus named by mistake must not be lost, so a file at path has to be
 * of the family ("model": how describe_file would end), damaged, or at most one line of text. */
MUST_USE bool archive_can_replace(const char *path, const char *family, struct error *err);

struct archive {
    const struct archive_kind *kind;
    char *path;
    uint32_t version;
    struct span file;
    bool borrowed;             /* `file` is a mapping's */
    struct block_guard *guard; /* NULL if all was checked on opening */
};

/* Refuses a file that is damaged, too new or of another kind, saying what it seems to be.
 * The archive is a copy, which no later change to the file can reach. */
MUST_USE bool archive_open(struct archive *archive, const struct archive_kind *kind,
                           const char *path, struct error *err);

/* The same for a file too large to read whole; the mapping must outlive the archive. Give what is
 * read from a section to block_guard_check, and then ask archive_was_sound. A file saved without
 * checksums of its blocks is checked whole here. */
MUST_USE bool archive_open_lazily(struct archive *archive, const struct archive_kind *kind,
                                  const struct mapping *mapping, struct error *err);

/* Fails if any block that was checked so far is damaged. Accepts a zeroed struct. */
MUST_USE bool archive_was_sound(const struct archive *archive, struct error *err);

/* Accepts a zeroed struct, and one that failed to open. */
void archive_close(struct archive *archive);

/* A section as an array, aligned to 64 bytes and valid until archive_close. A checksum proves
 * no good faith, so check any index read from it. NULL if it is missing or of the wrong size. */
const void *archive_array(const struct archive *archive, const char *name, size_t item_size,
                          size_t *count, struct error *err);

/* The same, for a section that must hold exactly `count` items. */
const void *archive_exactly(const struct archive *archive, const char *name, size_t item_size,
                            size_t count, struct error *err);

/* Fills empty names from a section written by archive_add_names; none of them holds a NUL. */
MUST_USE bool archive_names(const struct archive *archive, const char *name, struct names *names,
                            struct error *err);

/* Reports a section whose contents make no sense. */
#define archive_damaged(archive, section, err)                                                     \
    error_at(err, (archive)->path, 0, "damaged: its section \"%s\" is missing or wrong; %s",       \
             section, (archive)->kind->cure)

/* Makes the size and checksums of an archive in memory agree with its contents, so that tests and
 * fuzzers reach the checks behind them. Leaves anything else alone. `contents` is aligned as by
 * malloc. */
void archive_reseal(void *contents, size_t len);

enum { TELLING_START = 4096 }; /* the bytes that describe_file looks at */

/* What a file seems to be, from its first bytes: "an SVM model", "a fastText .vec file"... */
const char *describe_file(struct span contents);

#endif
