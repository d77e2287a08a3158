/* Compiled vectors: an archive of the rows and of the vocabulary with its table. */
#include <fcntl.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/learning/vectors/forms.h"

static const struct archive_kind KIND = {"a compiled vectors file", 1, VECTORS_CURE, true};

struct shape {
    uint64_t fingerprint;
    uint32_t count, width;
    struct word_buckets subwords;
    uint32_t zero;
};

static bool map_vocabulary(struct vocabulary *vocabulary, const struct archive *archive,
                           size_t count, struct error *err)
{
    vocabulary->count = count;
    vocabulary->guard = archive->guard;
    vocabulary->nslots = vocabulary_slots_for(count);
    vocabulary->text.data = archive_array(archive, "words", 1, &vocabulary->text.len, err);
    vocabulary->starts = archive_exactly(archive, "starts", sizeof(uint32_t), count, err);
    vocabulary->slots =
        archive_exactly(archive, "slots", sizeof(uint32_t), vocabulary->nslots, err);
    return vocabulary->text.data != NULL && vocabulary->starts != NULL && vocabulary->slots != NULL;
}

static bool keep_first_words(struct vectors *vectors, size_t count, struct error *err)
{
    struct vocabulary whole = vectors->vocabulary;

    vectors->vocabulary = (struct vocabulary){0};
    vectors->count = count;
    for (size_t i = 0; i < count; i++) {
        vocabulary_word(&whole, i); /* to have it checked */
        vocabulary_add(&vectors->vocabulary, whole.starts[i]);
    }
    vocabulary_index(&vectors->vocabulary, whole.text);
    return vectors_take_fingerprint(vectors, err);
}

bool vectors_read_compiled(struct vectors *vectors, size_t max_words, struct error *err)
{
    struct archive *archive = &vectors->archive;

    if (!archive_open_lazily(archive, &KIND, vectors->mapping, err))
        return false;

    const struct shape *shape = archive_exactly(archive, "shape", sizeof *shape, 1, err);

    if (shape == NULL)
        return false;
    block_guard_check(archive->guard, shape, sizeof *shape);
    vectors->fingerprint = shape->fingerprint;
    vectors->count = shape->count;
    vectors->width = shape->width;
    vectors->subwords = shape->subwords;
    if (!vectors_check_shape(vectors, shape->count, shape->width, err))
        return false;

    size_t row_size = vectors->width * sizeof(float);

    vectors->word_rows = archive_exactly(archive, "word rows", row_size, shape->count, err);
    vectors->bucket_rows =
        archive_exactly(archive, "bucket rows", row_size, shape->subwords.nbuckets, err);
    return vectors->word_rows != NULL && vectors->bucket_rows != NULL
        && map_vocabulary(&vectors->vocabulary, archive, shape->count, err)
        && (shape->count <= max_words || keep_first_words(vectors, max_words, err));
}

static bool save(const struct vectors *vectors, const char *path, struct error *err)
{
    const struct vocabulary *vocabulary = &vectors->vocabulary;
    struct shape shape = {vectors->fingerprint, (uint32_t)vectors->count, (uint32_t)vectors->width,
                          vectors->subwords, 0};
    size_t row_size = vectors->width * sizeof(float);
    struct archive_writer writer = {.source = vectors->mapping};

    archive_add(&writer, "shape", &shape, sizeof shape);
    archive_add(&writer, "words", vocabulary->text.data, vocabulary->text.len);
    archive_add(&writer, "starts", vocabulary->starts, vocabulary->count * sizeof(uint32_t));
    archive_add(&writer, "slots", vocabulary->slots, vocabulary->nslots * sizeof(uint32_t));
    archive_add(&writer, "word rows", vectors->word_rows, vectors->count * row_size);
    archive_add(&writer, "bucket rows", vectors->bucket_rows, shape.subwords.nbuckets * row_size);
    return archive_save(&writer, &KIND, path, err);
}

/* New checksums must not vouch for old damage. */
static bool check_whole(const struct vectors *vectors, struct error *err)
{
    struct block_guard *guard = vectors->archive.guard;

    if (guard != NULL)
        block_guard_check(guard, guard->bytes.data, guard->bytes.len);
    return vectors_were_sound(vectors, err);
}

/* A nameless file on the disk that will take the result, or -1. */
static int open_spool(const char *path, struct error *err)
{
    char *name = string_printf("%s.partial-XXXXXX", path);
    int fd = mkostemp(name, O_CLOEXEC);

    if (fd < 0)
        error_format_errno(err, path, "write");
    else
        unlink(name);
    free(name);
    return fd;
}

bool vectors_compile(const char *source, size_t max_words, const char *path, struct error *err)
{
    if (!archive_can_replace(path, "compiled vectors file", err))
        return false;

    struct output spool = {.fd = open_spool(path, err), .name = path};

    if (spool.fd < 0)
        return false;

    struct vectors *vectors = vectors_open_spooling(source, max_words, &spool, err);
    bool ok = vectors != NULL && check_whole(vectors, err) && save(vectors, path, err);

    vectors_close(vectors);
    buffer_free(&spool.pending);
    close(spool.fd);
    return ok;
}
