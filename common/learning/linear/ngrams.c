#include "common/learning/linear/ngrams.h"

size_t pattern_named(struct span name)
{
    size_t pattern = 0;

    while (pattern < NPATTERNS && !span_is(name, PATTERNS[pattern].name))
        pattern++;
    return pattern;
}

static void put_field(struct buffer *out, struct span field)
{
    buffer_put(out, field);
    buffer_putc(out, ' ');
}

void ngram_put_name(struct buffer *out, size_t pattern, const struct gram_term *term)
{
    const struct part *parts = PATTERNS[pattern].parts;

    put_field(out, span_of(PATTERNS[pattern].name));
    for (size_t i = 0; i < PATTERNS[pattern].nparts; i++)
        put_field(out, term[parts[i].offset].views[parts[i].view].text);
}

uint64_t whole_post_key(const struct gram_terms *terms, const struct post *post)
{
    uint64_t key = hash_span(SPAN("post"));

    for (size_t i = 0; i < terms->count; i++)
        key = hash_mix(key, atom_hash(post->tokens[terms->terms[i].token].word));
    return key;
}

void piece_put_name(struct buffer *out, struct span piece)
{
    put_field(out, span_of(PATTERNS[PATTERN_CHARS].name));
    put_field(out, piece);
}

void pieces_cut(struct pieces *pieces, struct span word)
{
    const size_t room = sizeof pieces->text - WORD_SLACK - 2;
    size_t len = word.len < room ? word.len : room;
    const char *starts[PIECES_MAX_CHARACTERS + 1];
    const char *at = pieces->text, *end = at + len + 2;
    size_t ncharacters = 0;

    pieces->text[0] = '<';
    memcpy(pieces->text + 1, word.data, len);
    pieces->text[len + 1] = '>';
    while (at < end && ncharacters < PIECES_MAX_CHARACTERS) {
        starts[ncharacters++] = at++;
        while (at < end && (*at & 0xC0) == 0x80)
            at++;
    }
    starts[ncharacters] = at;
    pieces->count = 0;
    /* The whole word is no piece: it has a pattern of its own. */
    for (size_t n = SHORTEST_PIECE; n <= LONGEST_PIECE && n < ncharacters; n++)
        for (size_t first = 0; first + n <= ncharacters; first++)
            pieces->items[pieces->count++] = span_between(starts[first], starts[first + n]);
}

bool ngram_take(struct span *names, struct ngram *ngram)
{
    const char *start = names->data;
    struct span field = span_cut(names, ' ');
    size_t pattern = pattern_named(field);

    if (pattern == NPATTERNS)
        return false;
    *ngram = (struct ngram){.pattern = pattern, .key = hash_mix(pattern, 0)};
    for (size_t i = 0; i < PATTERNS[pattern].nparts; i++) {
        field = span_cut(names, ' ');
        ngram->key = key_with(ngram->key, atom_hash(field));
    }
    ngram->name = span_between(start, names->data);
    return span_end(field) < names->data;
}
