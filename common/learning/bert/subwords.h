/* A checkpoint's tokeniser: text to token ids, the same as Hugging Face's `tokenizers` gives.
 *
 *     WordPiece   "¡Cállate!"  ->  [CLS] ¡ Cá ##lla ##te ! [SEP]
 *     Unigram     "¡Cállate!"  ->  <s> ▁¡ C á lla te ! </s> */
#ifndef COMMON_LEARNING_BERT_SUBWORDS_H
#define COMMON_LEARNING_BERT_SUBWORDS_H

#include "common/base/archive.h"

enum { SUBWORDS_WORDPIECE, SUBWORDS_UNIGRAM };
enum { PIECE_MAX_BYTES = 256 };

/* This and struct piece are stored in models as they are. */
struct subword_rules {
    uint32_t kind;
    uint32_t unknown, first, last; /* ids */

    /* WordPiece only */
    uint32_t max_word_characters;
    uint8_t drop_controls, isolate_ideographs, strip_accents, lowercase;
};

struct piece {
    double score; /* Unigram's log probability */
    uint32_t id;
    uint32_t is_added; /* found in the text as it stands, before any other rule */
};

struct subwords {
    struct subword_rules rules;
    struct names spellings;
    struct piece *pieces; /* by the number of their spelling */
    size_t capacity;
    struct buffer charmap; /* Unigram only */

    /* Derived by subwords_finish. */
    size_t longest;
    double lowest_score;
    bool starts_added[256];
};

/* The ids of one text. Those past the limit are dropped. */
struct token_ids {
    uint32_t *ids;
    size_t count, limit;
};

static inline void token_ids_push(struct token_ids *tokens, uint32_t id)
{
    if (tokens->count < tokens->limit)
        tokens->ids[tokens->count++] = id;
}

/* Returns the piece with this spelling, zeroed if it is new, and valid until the next call. */
struct piece *subwords_add(struct subwords *subwords, struct span spelling);

/* NULL if there is none. */
const struct piece *subwords_find(const struct subwords *subwords, struct span spelling);

/* Call after the last addition. False if an id is not below `vocabulary`, or the like. */
MUST_USE bool subwords_finish(struct subwords *subwords, size_t vocabulary);

/* Writes the ids of valid UTF-8, between the first and last marks, and returns their number.
 * A text that would need more than `limit`, which is at least 2, loses its end. */
size_t subwords_encode(const struct subwords *subwords, struct span text, uint32_t *ids,
                       size_t limit);

void subwords_save(const struct subwords *subwords, struct archive_writer *writer);
MUST_USE bool subwords_load(struct subwords *subwords, const struct archive *archive,
                            size_t vocabulary, struct error *err);

/* Accepts a zeroed struct, and one that failed to load. */
void subwords_free(struct subwords *subwords);

#endif
