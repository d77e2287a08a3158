#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/language/lexicon/build.h"
#include "common/language/spanish/sound.h"

struct lexicon *lexicon_new(void)
{
    struct lexicon *lexicon = allocate(1, sizeof *lexicon);

    /* These take the numbers ROOT and ANY_WORD. */
    names_add(&lexicon->nodes, SPAN(""));
    lexicon_intern(lexicon, SPAN(""));
    return lexicon;
}

void lexicon_free(struct lexicon *lexicon)
{
    if (lexicon == NULL)
        return;
    for (uint32_t i = 0; i < lexicon->list_names.count; i++) {
        free(lexicon->lists[i].path);
        free(lexicon->lists[i].definition);
    }
    names_free(&lexicon->list_names);
    names_free(&lexicon->words);
    names_free(&lexicon->plain_words);
    names_free(&lexicon->nodes);
    buffer_free(&lexicon->node_key);
    free(lexicon->lists);
    free(lexicon->symbols);
    free(lexicon->accented);
    free(lexicon->edges);
    free(lexicon->buckets);

    free(lexicon);
}

static bool may_be_known(const struct lexicon *lexicon, struct span word)
{
    return sieve_passes(&lexicon->known_words, hash_span(word));
}

uint32_t lexicon_symbol(const struct lexicon *lexicon, struct span word)
{
    return may_be_known(lexicon, word) ? names_find(&lexicon->words, word) : NO_SYMBOL;
}

static size_t affix_bucket(const char *two_bytes)
{
    return ((unsigned char)two_bytes[0] * 37U + (unsigned char)two_bytes[1]) % AFFIX_BUCKETS;
}

static void note_accents(struct lexicon *lexicon, struct span word, uint32_t symbol)
{
    struct spelling plain = unaccented(word);
    uint32_t count = lexicon->plain_words.count;

    if (plain.len < word.len && names_add(&lexicon->plain_words, spelling_span(&plain)) == count) {
        RESERVE(lexicon->accented, lexicon->accented_capacity, (size_t)count + 1);
        lexicon->accented[count] = symbol;
        sieve_add(&lexicon->known_words, hash_span(spelling_span(&plain)));
    }
}

uint32_t lexicon_intern(struct lexicon *lexicon, struct span word)
{
    uint32_t count = lexicon->words.count;
    uint32_t symbol = names_add(&lexicon->words, word);

    if (symbol < count)
        return symbol;
    RESERVE(lexicon->symbols, lexicon->symbols_capacity, (size_t)count + 1);
    lexicon->symbols[symbol] = (struct symbol){.respelling = NO_SYMBOL};
    sieve_add(&lexicon->known_words, hash_span(word));
    if (word.len > 2 && span_ends(word, "*"))
        lexicon->prefix_lengths[affix_bucket(word.data)] |= (uint64_t)1 << (word.len - 1);
    else if (word.len > 2 && span_starts(word, "*"))
        lexicon->suffix_lengths[affix_bucket(span_end(word) - 2)] |= (uint64_t)1 << (word.len - 1);
    else if (memchr(word.data, '\xC3', word.len) != NULL)
        note_accents(lexicon, word, symbol);
    return symbol;
}

uint32_t lexicon_node(struct lexicon *lexicon, uint32_t from, struct span slot, bool *is_new)
{
    struct buffer *key = &lexicon->node_key;
    uint32_t count = lexicon->nodes.count;

    key->len = 0;
    buffer_append(key, &from, sizeof from);
    buffer_put(key, slot);
    uint32_t node = names_add(&lexicon->nodes, buffer_span(key));

    *is_new = node == count;
    return node;
}

void lexicon_add_edge(struct lexicon *lexicon, struct edge edge)
{
    RESERVE(lexicon->edges, lexicon->edges_capacity, lexicon->nedges + 1);
    lexicon->edges[lexicon->nedges++] = edge;
}

/* A counting sort. */
void lexicon_index(struct lexicon *lexicon)
{
    struct edge *unsorted = lexicon->edges;

    for (lexicon->nbuckets = 1; lexicon->nbuckets < lexicon->nedges;)
        lexicon->nbuckets *= 2;
    uint32_t *buckets = lexicon->buckets = allocate(lexicon->nbuckets + 1, sizeof *buckets);

    lexicon->edges = allocate(lexicon->nedges, sizeof *lexicon->edges);
    for (size_t i = 0; i < lexicon->nedges; i++) {
        buckets[edge_bucket(lexicon, unsorted[i].from, unsorted[i].symbol)]++;
        if (unsorted[i].from != ROOT)
            sieve_add(&lexicon->inner_edges, edge_hash(unsorted[i].from, unsorted[i].symbol));
    }
    for (size_t i = 1; i <= lexicon->nbuckets; i++)
        buckets[i] += buckets[i - 1];
    for (size_t i = lexicon->nedges; i-- > 0;)
        lexicon->edges[--buckets[edge_bucket(lexicon, unsorted[i].from, unsorted[i].symbol)]] =
            unsorted[i];
    free(unsorted);
}

uint32_t lexicon_symbol_unaccented(const struct lexicon *lexicon, struct span plain)
{
    if (!may_be_known(lexicon, plain))
        return NO_SYMBOL;
    uint32_t found = names_find(&lexicon->plain_words, plain);

    return found != NAME_MISSING ? lexicon->accented[found] : lexicon_symbol(lexicon, plain);
}

uint64_t lexicon_traits(const struct lexicon *lexicon, uint32_t symbol)
{
    uint64_t traits = 0;

    if (symbol == NO_SYMBOL)
        return 0;
    FOR_EACH_EDGE (edge, lexicon, ROOT, symbol)
        traits |= edge->ends_entry ? lexicon->lists[edge->to].traits : 0;
    return traits;
}

size_t lexicon_affixes(const struct lexicon *lexicon, struct span word, uint32_t *symbols,
                       size_t room)
{
    size_t count = 0;

    if (word.len < 2 || word.len >= SPELLING_MAX)
        return 0;
    uint64_t fitting = ((uint64_t)2 << word.len) - 1;

    for (int is_suffix = 0; is_suffix < 2; is_suffix++) {
        uint64_t lengths = is_suffix ? lexicon->suffix_lengths[affix_bucket(span_end(word) - 2)]
                                     : lexicon->prefix_lengths[affix_bucket(word.data)];

        for (lengths &= fitting; lengths != 0 && count < room; lengths &= lengths - 1) {
            size_t len = (size_t)__builtin_ctzll(lengths);
            char pattern[SPELLING_MAX];

            memcpy(pattern + is_suffix, is_suffix ? span_end(word) - len : word.data, len);
            pattern[is_suffix ? 0 : len] = '*';
            symbols[count] = lexicon_symbol(lexicon, (struct span){pattern, len + 1});
            count += symbols[count] != NO_SYMBOL;
        }
    }
    return count;
}
