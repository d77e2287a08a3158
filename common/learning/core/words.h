/* A row's tokens as learners see them: umustats's tok.* columns or, in a stream without them,
 * `text` cut by the shared tokeniser. A model records which it was trained on. */
#ifndef COMMON_LEARNING_CORE_WORDS_H
#define COMMON_LEARNING_CORE_WORDS_H

#include "common/formats/stream/stream.h"
#include "common/language/text/tokenize.h"

/* Models store these values. */
enum word_source { WORDS_FROM_TEXT, WORDS_FROM_UMUSTATS };

/* Text alone gives the word (in lower case, or @user, or <link>) and the raw layer. */
enum word_layer { LAYER_WORD, LAYER_LEMMA, LAYER_TAG, LAYER_ROLE, LAYER_RAW, NLAYERS };

/* This many bytes may be loaded after any entry but a raw one. */
enum { WORD_SLACK = 16 };

#define LAYER_BIT(layer) (1U << (layer))

struct words {
    size_t count;
    struct span *layers[NLAYERS]; /* count entries in each that was bound, else NULL */

    enum word_source source;
    uint32_t columns[NLAYERS];
    size_t capacities[NLAYERS];
    struct buffer scratch[NLAYERS];
    struct tokens tokens;
};

/* The better source that the stream offers. */
enum word_source word_source_of(const struct stream *in);

/* `wanted` holds the LAYER_BITs to read besides the word. A missing column is refused by name. */
MUST_USE bool words_bind(struct words *words, enum word_source source, unsigned wanted,
                         const struct stream *in, struct error *err);

/* Reads the current row; the entries are valid as long as it is. None is empty. */
MUST_USE bool words_read(struct words *words, const struct stream *in, struct error *err);

/* Accepts a zeroed struct, and one that failed to bind. */
void words_free(struct words *words);

/* The words of many rows, kept for later. A zeroed struct is empty and ready. */
struct held_words {
    struct buffer text;
    struct held_place {
        size_t start, count;
    } * rows;
    size_t nrows, capacity;
    enum word_source source;
    unsigned layers;
};

/* Rows are numbered from 0. */
void words_hold(struct held_words *held, const struct words *words);

/* Fills words, which need only be zeroed, as words_read once did. */
void words_recall(struct words *words, const struct held_words *held, size_t row);

void held_words_free(struct held_words *held);

#endif
