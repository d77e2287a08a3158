#include "common/learning/bert/pairs.h"

#include <utf8proc.h>

#include "common/base/utf8.h"
#include "common/learning/bert/wordpiece.h"

struct symbol {
    struct span spelling;
    uint32_t rank; /* of its merge with the next, or NAME_MISSING */
};

struct merger {
    const struct subwords *subwords;
    struct token_ids *out;
    struct buffer word, key;
    struct symbol *symbols;
    size_t count, capacity;
};

static void rank_pair(struct merger *merger, size_t left)
{
    struct symbol *symbol = &merger->symbols[left];

    symbol->rank = NAME_MISSING;
    if (left + 1 == merger->count)
        return;
    merger->key.len = 0;
    buffer_put(&merger->key, symbol[0].spelling);
    buffer_putc(&merger->key, ' ');
    buffer_put(&merger->key, symbol[1].spelling);
    symbol->rank = names_find(&merger->subwords->merges, buffer_span(&merger->key));
}

/* False if no pair can be merged. The leftmost wins a tie. */
static bool merge_best(struct merger *merger)
{
    struct symbol *symbols = merger->symbols;
    size_t best = 0;

    for (size_t i = 1; i < merger->count; i++)
        if (symbols[i].rank < symbols[best].rank)
            best = i;
    if (symbols[best].rank == NAME_MISSING)
        return false;
    symbols[best].spelling.len += symbols[best + 1].spelling.len;
    merger->count--;
    memmove(symbols + best + 1, symbols + best + 2, (merger->count - best - 1) * sizeof *symbols);
    rank_pair(merger, best);
    if (best > 0)
        rank_pair(merger, best - 1);
    return true;
}

static void put_symbols(const struct merger *merger)
{
    const struct subword_rules *rules = &merger->subwords->rules;
    bool after_unknown = false;

    for (size_t i = 0; i < merger->count; i++) {
        const struct piece *piece = subwords_find(merger->subwords, merger->symbols[i].spelling);

        if (piece != NULL)
            token_ids_push(merger->out, piece->id);
        else if (!(after_unknown && rules->fuse_unknown))
            token_ids_push(merger->out, rules->unknown);
        after_unknown = piece == NULL;
    }
}

static void merge_stretch(struct merger *merger, struct span stretch)
{
    RESERVE(merger->symbols, merger->capacity, stretch.len);
    for (merger->count = 0; stretch.len > 0; merger->count++) {
        size_t len = utf8_decode(stretch.data, span_end(stretch)).len;

        merger->symbols[merger->count].spelling = (struct span){stretch.data, len};
        stretch = span_after(stretch, len);
    }
    for (size_t i = 0; i < merger->count; i++)
        rank_pair(merger, i);
    while (merge_best(merger))
        continue;
    put_symbols(merger);
}

/* Encodes the merger's word, and empties it. */
static void end_word(struct merger *merger)
{
    for (struct span rest = buffer_span(&merger->word); rest.len > 0;)
        merge_stretch(merger, subwords_cut_stretch(&rest));
    merger->word.len = 0;
}

enum run { RUN_LETTERS, RUN_DIGITS, RUN_SPACES, RUN_OTHERS };

static enum run run_at(struct span text)
{
    int32_t code = utf8_decode(text.data, span_end(text)).code;
    utf8proc_category_t category = utf8proc_category(code);

    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
        return RUN_LETTERS;
    if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO)
        return RUN_DIGITS;
    return is_white_space(code) ? RUN_SPACES : RUN_OTHERS;
}

/* GPT-2's words: an English ending, or a run of one kind with the space before it. A run of
 * spaces leaves its last one to what follows. */
static size_t word_length(struct span text)
{
    static const char *const endings[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_starts(text, endings[i]))
            return strlen(endings[i]);

    size_t len = text.data[0] == ' ' && text.len > 1, before_last = 0;
    enum run run = run_at(span_after(text, len));

    while (len < text.len && run_at(span_after(text, len)) == run) {
        before_last = len;
        len += utf8_decode(text.data + len, span_end(text)).len;
    }
    return run == RUN_SPACES && len < text.len && before_last > 0 ? before_last : len;
}

/* A byte that is visible in Latin-1 stands for itself; the others are numbered from 256. */
static int32_t character_for(unsigned char byte)
{
    if (byte <= ' ')
        return 256 + byte;
    if (byte >= 0x7F && byte <= 0xA0)
        return 256 + ' ' + 1 + (byte - 0x7F);
    return byte == 0xAD ? 323 : byte;
}

static void encode_bytes(struct merger *merger, struct span text)
{
    while (text.len > 0) {
        size_t len = word_length(text);

        for (size_t i = 0; i < len; i++)
            utf8_append(&merger->word, character_for((unsigned char)text.data[i]));
        end_word(merger);
        text = span_after(text, len);
    }
}

static void encode_characters(struct merger *merger, struct span text)
{
    bool any_space = merger->subwords->rules.drop_controls;

    while (text.len > 0) {
        struct rune rune = utf8_decode(text.data, span_end(text));

        if (rune.code == ' ' || span_starts(text, WORD_MARK)
            || (any_space && is_white_space(rune.code))) {
            end_word(merger);
            buffer_puts(&merger->word, WORD_MARK);
        } else {
            buffer_append(&merger->word, text.data, rune.len);
        }
        text = span_after(text, rune.len);
    }
    end_word(merger);
}

/* Appends to `out`. */
static void normalize(const struct subword_rules *rules, struct span text, struct buffer *out)
{
    int form = UTF8PROC_STABLE | UTF8PROC_COMPOSE | (rules->fold_compatible ? UTF8PROC_COMPAT : 0);

    while (text.len > 0) {
        struct span stretch = subwords_cut_stretch(&text);
        utf8proc_uint8_t *composed = NULL;
        utf8proc_ssize_t len = !rules->compose
            ? -1
            : utf8proc_map((const utf8proc_uint8_t *)stretch.data, (utf8proc_ssize_t)stretch.len,
                           &composed, form);

        if (len >= 0)
            stretch = (struct span){(const char *)composed, (size_t)len};
        wordpiece_normalize(rules, stretch, out);
        free(composed);
    }
}

void pairs_encode(const struct subwords *subwords, struct span text, struct token_ids *out)
{
    const struct subword_rules *rules = &subwords->rules;
    struct merger merger = {.subwords = subwords, .out = out};
    struct buffer spaced = {0};

    buffer_putc(&spaced, ' ');
    normalize(rules, text, &spaced);

    struct span normal = span_after(buffer_span(&spaced), 1);
    bool bytes = rules->kind == SUBWORDS_BYTE_PAIRS;
    bool has_space = span_starts(normal, " ") || (!bytes && span_starts(normal, WORD_MARK));

    if (rules->add_space && normal.len > 0 && !has_space)
        normal = buffer_span(&spaced);
    (bytes ? encode_bytes : encode_characters)(&merger, normal);
    buffer_free(&spaced);
    buffer_free(&merger.word);
    buffer_free(&merger.key);
    free(merger.symbols);
}
