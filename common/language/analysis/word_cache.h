/* The words met so far, each with all that can be known of it out of context. Working that out
 * takes microseconds and finding it here takes nanoseconds, so a post costs one lookup a token.
 * Emptying the cache changes no result. */
#ifndef COMMON_LANGUAGE_ANALYSIS_WORD_CACHE_H
#define COMMON_LANGUAGE_ANALYSIS_WORD_CACHE_H

#include "common/language/analysis/resolve.h"
#include "common/language/spanish/tagger.h"

/* One way to read a word. */
struct reading {
    struct profile *profile; /* NULL until common/features needs it */
    struct morphology morphology;
    uint8_t form_at, form_len, lemma_at, lemma_len; /* in the word's text */
};

/* This many bytes may be loaded from the start of any text of a word. */
enum { WORD_TEXT_SLACK = 32 };

struct word {
    struct reading *readings; /* likeliest first; one for each of `classes`, and for PROPN */
    uint64_t cuts;            /* as find_cuts gives them */
    struct word_clues clues;
    uint32_t classes; /* those that the tagger may give it in lower case */
    uint32_t quirks;
    uint32_t last_post; /* for counting distinct words */
    uint8_t kind;       /* enum token_kind */
    uint8_t hints;
    bool literal;
    uint8_t nreadings;
    uint8_t letters, syllables;
    uint8_t spelling_len;
    char text[]; /* the spelling, then the readings' forms and lemmas */
};

/* Words live in blocks of one huge page, at multiples of eight bytes. */
enum { WORD_BLOCK_SIZE = 2 << 20, WORD_ALIGNMENT = 8 };

struct word_cache {
    struct resolver resolver;
    size_t budget;      /* in blocks */
    struct slots slots; /* of places, in units of WORD_ALIGNMENT through all the blocks */
    size_t count;
    char **blocks;
    size_t nblocks, blocks_capacity;
    size_t used; /* of the last block */
};

struct word_key {
    struct spelling spelling;
    uint32_t hash; /* of the spelling */
    uint8_t kind;  /* enum token_kind */
    bool literal;  /* as resolve_word has it */
};

/* Valid until word_cache_trim. */
struct word *word_cache_find(struct word_cache *cache, const struct word_key *key);

static inline struct word *word_at(const struct word_cache *cache, uint32_t place)
{
    size_t offset = (size_t)place * WORD_ALIGNMENT;

    return (struct word *)(cache->blocks[offset / WORD_BLOCK_SIZE] + offset % WORD_BLOCK_SIZE);
}

/* Most of a lookup is waiting for memory, twice: for the slot and then for the word. Calling
 * these for all of a post's words, in turn, lets the waits overlap. */
static inline void word_cache_prefetch_slot(const struct word_cache *cache,
                                            const struct word_key *key)
{
    __builtin_prefetch(slots_first(&cache->slots, key->hash));
}

static inline void word_cache_prefetch_word(const struct word_cache *cache,
                                            const struct word_key *key)
{
    const struct slot *slot = slots_first(&cache->slots, key->hash);
    bool is_last = slot + 1 == cache->slots.items + cache->slots.count;
    const char *word =
        (const char *)word_at(cache, slot[slot->hash != key->hash && !is_last].value);

    /* Its readings and its first profile follow it. */
    __builtin_prefetch(word);
    __builtin_prefetch(word + 64);
    __builtin_prefetch(word + 128);
}

/* Memory that lasts as long as the words do. 256 bytes after it may be loaded. */
void *word_cache_allocate(struct word_cache *cache, size_t size);

/* Call before each post: empties the cache if it has outgrown its budget. */
void word_cache_trim(struct word_cache *cache);

void word_cache_free(struct word_cache *cache);

static inline struct span word_spelling(const struct word *word)
{
    return (struct span){word->text, word->spelling_len};
}

static inline struct span reading_form(const struct word *word, const struct reading *reading)
{
    return (struct span){word->text + reading->form_at, reading->form_len};
}

static inline struct span reading_lemma(const struct word *word, const struct reading *reading)
{
    return (struct span){word->text + reading->lemma_at, reading->lemma_len};
}

#endif
