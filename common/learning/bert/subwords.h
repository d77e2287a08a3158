/* A checkpoint's tokeniser: text to token ids, the same as Hugging Face's `tokenizers` gives.
 *
 *     WordPiece   "¡Cállate!"  ->  [CLS] ¡ Cá ##lla ##te ! [SEP]
 *     Unigram     "¡Cállate!"  ->  <s> ▁¡ C á lla te ! </s>
 *     byte pairs  "¡Cállate!"  ->  <s> Â ¡ C Ã¡ ll ate ! </s> */
#ifndef COMMON_LEARNING_BERT_SUBWORDS_H
#define COMMON_LEARNING_BERT_SUBWORDS_H

#include "common/base/archive.h"
#include "common/learning/neural/texts.h"

/* Models store these values. */
enum { SUBWORDS_WORDPIECE, SUBWORDS_UNIGRAM, SUBWORDS_BYTE_PAIRS, SUBWORDS_CHARACTER_PAIRS };

/* A longer run without a space is read as several words, so that its cost stays linear. */
enum { PIECE_MAX_BYTES = 256, WORD_MAX_BYTES = 4096 };

/* SentencePiece puts it for the space before a word. */
#define WORD_MARK "\u2581"

/* This and struct piece are stored in models as they are. */
struct subword_rules {
    uint32_t kind;
    uint32_t unknown, first, last; /* ids */

    uint32_t max_word_characters;                                        /* WordPiece only */
    uint8_t drop_controls, isolate_ideographs, strip_accents, lowercase; /* all but Unigram */

    /* Pairs only, and not in models of format 1. */
    uint8_t compose, fold_compatible; /* NFC, and with both NFKC */
    uint8_t add_space;                /* before the text */
    uint8_t fuse_unknown;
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
    struct names merges;   /* pairs only: "left right", in the order in which they apply */

    /* Derived by subwords_survey. */
    size_t longest;
    double lowest_score;
    bool starts_added[256];
};

/* Returns the piece with this spelling, zeroed if it is new, and valid until the next call. */
struct piece *subwords_add(struct subwords *subwords, struct span spelling);

/* NULL if there is none. */
const struct piece *subwords_find(const struct subwords *subwords, struct span spelling);

/* Call one of these after the last addition. The second is for pieces from a file, and is false
 * if an id is not below `vocabulary`, or the like. */
void subwords_survey(struct subwords *subwords);
MUST_USE bool subwords_finish(struct subwords *subwords, size_t vocabulary);

/* Appends the ids of valid UTF-8, without the first and last marks. A text may be given in parts,
 * cut before spaces. */
void subwords_encode(const struct subwords *subwords, struct span text, struct token_ids *out);

/* Unicode's White_Space property. */
bool is_white_space(int32_t code);

/* Takes from the start of `rest` all of it, or as many whole characters as fit a word. */
struct span subwords_cut_stretch(struct span *rest);

void subwords_save(const struct subwords *subwords, struct archive_writer *writer);
MUST_USE bool subwords_load(struct subwords *subwords, const struct archive *archive,
                            size_t vocabulary, struct error *err);

/* Accepts a zeroed struct, and one that failed to load. */
void subwords_free(struct subwords *subwords);

#endif
