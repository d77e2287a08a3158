#include "common/learning/vectors/vectors.h"

#include <math.h>

#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/learning/vectors/forms.h"

enum {
    FINGERPRINT_ROWS = 64,
    ROWS_AT_ONCE = 32, /* fetched together, so that their cache misses overlap */
    CACHE_LINE = 64,
};

bool vectors_check_shape(const struct vectors *vectors, uint64_t count, uint64_t width,
                         struct error *err)
{
    if (count < 1 || count > VECTORS_MAX_WORDS || width < 1 || width > VECTORS_MAX_WIDTH)
        return error_at(err, vectors->path, 0,
                        "it claims %llu words of %llu values; the limits are 1 to %d words and 1 "
                        "to %d values",
                        (unsigned long long)count, (unsigned long long)width, VECTORS_MAX_WORDS,
                        VECTORS_MAX_WIDTH);
    if (vectors->subwords.longest > VECTORS_MAX_NGRAM)
        return error_at(err, vectors->path, 0, "subwords of %u characters; the limit is %d",
                        vectors->subwords.longest, VECTORS_MAX_NGRAM);
    return true;
}

bool vectors_were_sound(const struct vectors *vectors, struct error *err)
{
    bool all_parsed = vectors->parsed_rows.len > 0;

    return all_parsed
        || (mapping_unchanged(vectors->mapping, err) && archive_was_sound(&vectors->archive, err));
}

static size_t row_size(const struct vectors *vectors)
{
    return vectors->width * sizeof(float);
}

static bool read_word_row(const struct vectors *vectors, size_t number, float *row,
                          struct error *err)
{
    if (vectors->row_offsets != NULL)
        return vectors_parse_row(vectors, number, row, err);

    const char *stored = vectors->word_rows + number * row_size(vectors);

    block_guard_check(vectors->archive.guard, stored, row_size(vectors));
    memcpy(row, stored, row_size(vectors));
    return true;
}

/* Models hold fingerprints, so this recipe is part of their format. */
bool vectors_take_fingerprint(struct vectors *vectors, struct error *err)
{
    const struct word_buckets *subwords = &vectors->subwords;
    uint64_t state = hash_mix(hash_mix(vectors->count, vectors->width),
                              hash_span((struct span){(const char *)subwords, sizeof *subwords}));
    float row[VECTORS_MAX_WIDTH];

    for (size_t i = 0; i < FINGERPRINT_ROWS; i++) {
        size_t number = i * (vectors->count - 1) / (FINGERPRINT_ROWS - 1);

        if (!read_word_row(vectors, number, row, err))
            return false;
        state = hash_mix(state, hash_span(vectors_word(vectors, number)));
        state = hash_mix(state, hash_span((struct span){(const char *)row, row_size(vectors)}));
    }
    vectors->fingerprint = state;
    return true;
}

static bool read_any_form(struct vectors *vectors, size_t max_words, struct output *spool,
                          struct error *err)
{
    if (span_starts(vectors->file, "\211BRONCA"))
        return vectors_read_compiled(vectors, max_words, err);

    bool binary = strcmp(describe_file(vectors->file), "a fastText .bin file") == 0;

    return (binary ? vectors_read_binary(vectors, max_words, err)
                   : vectors_read_text(vectors, max_words, spool, err))
        && vectors_take_fingerprint(vectors, err);
}

struct vectors *vectors_open_spooling(const char *path, size_t max_words, struct output *spool,
                                      struct error *err)
{
    struct vectors *vectors = allocate(1, sizeof *vectors);

    vectors->path = string_from(span_of(path));
    vectors->mapping = mapping_open(path, err);
    if (vectors->mapping != NULL) {
        vectors->file = vectors->mapping->bytes;

        bool ok = read_any_form(vectors, max_words, spool, err);

        if (mapping_unchanged(vectors->mapping, err) && vectors_were_sound(vectors, err) && ok)
            return vectors;
    }
    vectors_close(vectors);
    return NULL;
}

struct vectors *vectors_open(const char *path, size_t max_words, struct error *err)
{
    return vectors_open_spooling(path, max_words, NULL, err);
}

void vectors_close(struct vectors *vectors)
{
    if (vectors == NULL)
        return;
    vocabulary_free(&vectors->vocabulary);
    buffer_free(&vectors->parsed_words);
    buffer_free(&vectors->parsed_rows);
    archive_close(&vectors->archive);
    mapping_close(vectors->mapping);
    mapping_close(vectors->spooled_rows);
    free(vectors->row_offsets);
    free(vectors->path);
    free(vectors);
}

typedef float loose_float __attribute__((aligned(1), may_alias));

struct row_sum {
    float *total;
    size_t width;
    size_t nrows;
    const char *waiting[ROWS_AT_ONCE];
    size_t nwaiting;
    struct block_guard *guard;
};

VECTORISED static void add_waiting_rows(struct row_sum *sum)
{
    float *restrict total = sum->total;
    size_t width = sum->width;

    for (size_t i = 0; i < sum->nwaiting; i++) {
        const loose_float *restrict row = (const loose_float *)sum->waiting[i];

        block_guard_check(sum->guard, sum->waiting[i], width * sizeof(float));
        for (size_t j = 0; j < width; j++)
            total[j] += row[j];
    }
    sum->nrows += sum->nwaiting;
    sum->nwaiting = 0;
}

static void add_row(struct row_sum *sum, const char *row)
{
    for (size_t at = 0; at < sum->width * sizeof(float); at += CACHE_LINE)
        __builtin_prefetch(row + at);
    sum->waiting[sum->nwaiting++] = row;
    if (sum->nwaiting == ROWS_AT_ONCE)
        add_waiting_rows(sum);
}

/* Byte i of "<word>", and 0 after it. */
static signed char bracketed(struct span word, size_t i)
{
    if (i == 0)
        return '<';
    return (signed char)(i <= word.len ? word.data[i - 1] : i == word.len + 1 ? '>' : 0);
}

static bool continues_character(signed char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* fastText's hash is FNV-1a, except that each byte is sign-extended first: an accident that
 * every published model depends on, for any n-gram with an accent or an ñ. */
static void add_subwords(const struct vectors *vectors, struct span word, struct row_sum *sum)
{
    const struct word_buckets *subwords = &vectors->subwords;
    size_t len = word.len + 2;

    for (size_t start = 0; start < len; start++) {
        uint32_t hash = 2166136261U;

        if (continues_character(bracketed(word, start)))
            continue;
        for (size_t end = start, n = 1; end < len && n <= subwords->longest; n++) {
            do
                hash = (hash ^ (uint32_t)bracketed(word, end++)) * 16777619U;
            while (continues_character(bracketed(word, end)));

            bool lone_bracket = n == 1 && (start == 0 || end == len);

            if (n >= subwords->shortest && !lone_bracket)
                add_row(sum, vectors->bucket_rows + hash % subwords->nbuckets * row_size(vectors));
        }
    }
}

/* Returns whether the results are all finite. */
VECTORISED static bool scale_row(float *row, size_t width, float factor)
{
    int nfinite = 0;

    for (size_t i = 0; i < width; i++) {
        row[i] *= factor;
        nfinite += fabsf(row[i]) < INFINITY;
    }
    return (size_t)nfinite == width;
}

bool vectors_lookup_unchecked(const struct vectors *vectors, struct span word, float *vector,
                              struct error *err)
{
    uint32_t number = vocabulary_find(&vectors->vocabulary, word);
    struct row_sum sum = {.total = vector,
                          .width = vectors->width,
                          .nrows = number != NAME_MISSING,
                          .guard = vectors->archive.guard};

    if (number == NAME_MISSING)
        memset(vector, 0, row_size(vectors));
    else if (!read_word_row(vectors, number, vector, err))
        return false;
    if (vectors->subwords.nbuckets > 0 && !span_is(word, "</s>"))
        add_subwords(vectors, word, &sum);
    add_waiting_rows(&sum);
    return sum.nrows == 0 || scale_row(vector, vectors->width, 1 / (float)sum.nrows)
        || error_at(err, vectors->path, 0,
                    "damaged: the vector of \"%.*s\" is not finite; copy the file again",
                    SPAN_QUOTED(word));
}

bool vectors_lookup(const struct vectors *vectors, struct span word, float *vector,
                    struct error *err)
{
    bool ok = vectors_lookup_unchecked(vectors, word, vector, err);

    return vectors_were_sound(vectors, err) && ok;
}
