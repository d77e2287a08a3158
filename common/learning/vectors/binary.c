/* fastText's .bin, versions 11 and 12: settings, dictionary, input matrix, output matrix. We use
 * the input matrix where it lies, and only check that the output matrix is all there. */
#include "common/learning/vectors/forms.h"

enum { OLDEST_VERSION = 11, NEWEST_VERSION = 12, SUPERVISED = 3 };

/* After each word of the dictionary and its NUL: a 64-bit count and a type. */
enum { ENTRY_TAIL = 9 };

struct __attribute__((packed)) preamble {
    uint32_t magic, version;
    uint32_t width, window, epochs, min_count, negatives, word_ngrams, loss, model;
    uint32_t nbuckets, shortest, longest, update_rate;
    double sampling;
    uint32_t nentries, nwords, nlabels;
    int64_t ntokens, nkept_ngrams; /* negative unless quantising has pruned them */
};

struct __attribute__((packed)) matrix_header {
    uint8_t quantised;
    uint64_t nrows, width;
};

static bool cut_short(const struct vectors *vectors, struct error *err)
{
    return error_at(err, vectors->path, 0, "damaged: truncated at %zu bytes; copy it again",
                    vectors->file.len);
}

static bool inconsistent(const struct vectors *vectors, struct error *err)
{
    return error_at(err, vectors->path, 0,
                    "damaged: its parts disagree about their sizes; copy it again");
}

static bool take(struct span *rest, void *item, size_t size)
{
    if (rest->len < size)
        return false;
    memcpy(item, rest->data, size);
    *rest = span_after(*rest, size);
    return true;
}

static bool read_preamble(struct vectors *vectors, struct span *rest, struct preamble *preamble,
                          struct error *err)
{
    if (!take(rest, preamble, sizeof *preamble))
        return cut_short(vectors, err);
    if (preamble->version < OLDEST_VERSION || preamble->version > NEWEST_VERSION)
        return error_at(err, vectors->path, 0,
                        "fastText format version %u, but we read %d and %d; use its .vec file",
                        preamble->version, OLDEST_VERSION, NEWEST_VERSION);
    if (preamble->model == SUPERVISED || preamble->nkept_ngrams >= 0)
        return error_at(err, vectors->path, 0,
                        "this is a fastText classifier, not word vectors; use a model made by "
                        "fasttext skipgram or cbow, or the classifier's .vec file");
    if (preamble->nbuckets > 0 && preamble->longest > 0)
        vectors->subwords =
            (struct word_buckets){preamble->nbuckets, preamble->shortest, preamble->longest};
    return vectors_check_shape(vectors, preamble->nwords, preamble->width, err)
        && (preamble->nentries >= preamble->nwords || inconsistent(vectors, err));
}

/* Words come first, commonest first; any labels follow them. */
static bool read_dictionary(struct vectors *vectors, struct span *rest, size_t nentries,
                            struct error *err)
{
    struct span text = {rest->data, 0};

    for (size_t i = 0; i < nentries; i++) {
        if (i < vectors->count)
            vocabulary_add(&vectors->vocabulary, text.len);
        span_cut(rest, '\0');
        if (rest->len < ENTRY_TAIL)
            return cut_short(vectors, err);
        *rest = span_after(*rest, ENTRY_TAIL);
        if (i < vectors->count)
            text = span_between(text.data, rest->data);
    }
    if (text.len > UINT32_MAX)
        return inconsistent(vectors, err);
    vocabulary_index(&vectors->vocabulary, text);
    return true;
}

static bool take_matrix(const struct vectors *vectors, struct span *rest, struct span *rows,
                        struct error *err)
{
    size_t row_size = vectors->width * sizeof(float);
    struct matrix_header header;

    if (!take(rest, &header, sizeof header))
        return cut_short(vectors, err);
    if (header.quantised != 0 || header.width != vectors->width)
        return inconsistent(vectors, err);
    if (header.nrows > rest->len / row_size)
        return cut_short(vectors, err);
    *rows = (struct span){rest->data, header.nrows * row_size};
    *rest = span_after(*rest, rows->len);
    return true;
}

bool vectors_read_binary(struct vectors *vectors, size_t max_words, struct error *err)
{
    struct span rest = vectors->file, input, output;
    struct preamble preamble = {0};

    if (!read_preamble(vectors, &rest, &preamble, err))
        return false;
    vectors->width = preamble.width;
    vectors->count = preamble.nwords < max_words ? preamble.nwords : max_words;
    if (!read_dictionary(vectors, &rest, preamble.nentries, err)
        || !take_matrix(vectors, &rest, &input, err) || !take_matrix(vectors, &rest, &output, err))
        return false;

    size_t row_size = vectors->width * sizeof(float);

    if (input.len / row_size != (size_t)preamble.nwords + preamble.nbuckets)
        return inconsistent(vectors, err);
    vectors->word_rows = input.data;
    vectors->bucket_rows = input.data + preamble.nwords * row_size;
    return true;
}
