#include "common/learning/bert/unigram.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"

/* How much worse than the rarest piece an unknown character scores. */
static const double UNKNOWN_PENALTY = 10;

/* The best way found to reach a byte of the word. */
struct path {
    double score;
    uint32_t id;  /* of its last piece */
    uint32_t len; /* of that piece; 0 while the byte is unreached */
    size_t next;  /* on the winning path, where the following piece ends */
};

/* The first to arrive wins a tie, as in `tokenizers`. */
static void offer(struct path *best, size_t start, size_t len, uint32_t id, double score)
{
    struct path *end = &best[start + len];

    score += best[start].score;
    if (end->len == 0 || score > end->score)
        *end = (struct path){score, id, (uint32_t)len, 0};
}

static void extend_from(const struct subwords *subwords, struct span word, size_t start,
                        struct path *best)
{
    struct span rest = span_after(word, start);

    for (size_t len = 0; len < rest.len && len <= subwords->longest;) {
        bool single = len == 0;

        len += utf8_decode(rest.data + len, span_end(rest)).len;
        const struct piece *piece = subwords_find(subwords, (struct span){rest.data, len});

        if (piece != NULL)
            offer(best, start, len, piece->id, piece->score);
        else if (single)
            offer(best, start, len, subwords->rules.unknown,
                  subwords->lowest_score - UNKNOWN_PENALTY);
    }
}

/* Viterbi's search. A run of unknown characters becomes one token. */
static void encode_marked(const struct subwords *subwords, struct span word, struct token_ids *out)
{
    struct path *best = allocate(word.len + 1, sizeof *best);
    bool after_unknown = false;

    for (size_t start = 0; start < word.len; start++)
        if (start == 0 || best[start].len > 0)
            extend_from(subwords, word, start, best);
    for (size_t end = word.len; end > 0; end -= best[end].len)
        best[end - best[end].len].next = end;
    for (size_t end = best[0].next; end > 0; end = best[end].next) {
        bool unknown = best[end].id == subwords->rules.unknown;

        if (!(unknown && after_unknown))
            token_ids_push(out, best[end].id);
        after_unknown = unknown;
    }
    free(best);
}

void unigram_encode(const struct subwords *subwords, struct span word, struct token_ids *out)
{
    const struct span mark = SPAN(WORD_MARK);
    struct buffer marked = {0};

    /* A mark typed in the text starts a word of its own. */
    while (word.len > 0) {
        if (span_starts(word, WORD_MARK))
            word = span_after(word, mark.len);
        const char *next = memmem(word.data, word.len, mark.data, mark.len);
        size_t len = next != NULL ? (size_t)(next - word.data) : word.len;

        marked.len = 0;
        buffer_put(&marked, mark);
        buffer_append(&marked, word.data, len);
        encode_marked(subwords, buffer_span(&marked), out);
        word = span_after(word, len);
    }
    buffer_free(&marked);
}
