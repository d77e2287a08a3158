#include "common/learning/core/words.h"

#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

static const char *const COLUMN_NAMES[NLAYERS] = {"tok.word", "tok.lemma", "tok.tag", "tok.role",
                                                  "tok.raw"};

enum word_source word_source_of(const struct stream *in)
{
    return stream_column(in, "tok.word") != NO_COLUMN ? WORDS_FROM_UMUSTATS : WORDS_FROM_TEXT;
}

bool words_bind(struct words *words, enum word_source source, unsigned wanted,
                const struct stream *in, struct error *err)
{
    *words = (struct words){.source = source};
    for (int layer = 0; layer < NLAYERS; layer++)
        words->columns[layer] = NO_COLUMN;
    if (source == WORDS_FROM_TEXT)
        return stream_require(in, "text", &words->columns[LAYER_WORD], err);
    for (int layer = 0; layer < NLAYERS; layer++)
        if ((layer == LAYER_WORD || (wanted & LAYER_BIT(layer)) != 0)
            && !stream_require(in, COLUMN_NAMES[layer], &words->columns[layer], err))
            return false;
    return true;
}

/* Cuts at spaces, and returns the number of entries. BYTEMASK_WIDTH bytes after the text must be
 * readable. */
static size_t split_layer(struct words *words, enum word_layer layer, struct span text)
{
    size_t count = 0, start = 0;

    for (size_t base = 0; base <= text.len; base += BYTEMASK_WIDTH) {
        uint64_t ends = bytemask(text.data + base, ' ');

        if (text.len - base < BYTEMASK_WIDTH) {
            uint64_t text_end = (uint64_t)1 << (text.len - base);

            ends = (ends & (text_end - 1)) | text_end;
        }
        RESERVE(words->layers[layer], words->capacities[layer], count + BYTEMASK_WIDTH);
        struct span *entries = words->layers[layer];

        for (; ends != 0; ends &= ends - 1) {
            size_t end = base + (size_t)__builtin_ctzll(ends);

            entries[count] = (struct span){text.data + start, end - start};
            count += end > start;
            start = end + 1;
        }
    }
    return count;
}

/* Words and raw tokens are shown to people; the other layers are only compared, as they are. */
static bool layer_text(struct words *words, enum word_layer layer, const struct stream *in,
                       struct span *text, struct error *err)
{
    struct buffer *scratch = &words->scratch[layer];

    *text = in->cells[words->columns[layer]];
    if (layer != LAYER_WORD && layer != LAYER_RAW)
        return true;
    buffer_reserve(scratch, text->len + BYTEMASK_WIDTH);
    return stream_text(in, words->columns[layer], scratch, text, err);
}

static bool read_layers(struct words *words, const struct stream *in, struct error *err)
{
    for (int layer = 0; layer < NLAYERS; layer++) {
        struct span text;

        if (words->columns[layer] == NO_COLUMN)
            continue;
        if (!layer_text(words, layer, in, &text, err))
            return false;

        size_t count = split_layer(words, layer, text);

        if (layer == LAYER_WORD)
            words->count = count;
        if (count != words->count)
            return error_at(err, in->name, in->line_number,
                            "%zu entries in \"%s\", but %zu in \"tok.word\"; run umustats again",
                            count, COLUMN_NAMES[layer], words->count);
    }
    return true;
}

static void put_word(struct buffer *out, const struct token *token)
{
    if (token->kind == TOKEN_MENTION || token->kind == TOKEN_LINK) {
        buffer_puts(out, token->kind == TOKEN_MENTION ? "@user" : "<link>");
        return;
    }
    for (const char *at = token->text.data; at < span_end(token->text);) {
        if (*at >= 'a' && *at <= 'z') {
            buffer_putc(out, *at++);
            continue;
        }
        struct rune rune = utf8_decode(at, span_end(token->text));

        utf8_append(out, character_lower(rune.code));
        at += rune.len;
    }
}

static bool read_text(struct words *words, const struct stream *in, struct error *err)
{
    struct buffer *lowered = &words->scratch[LAYER_WORD];
    struct span text;

    if (!stream_text(in, words->columns[LAYER_WORD], &words->scratch[LAYER_RAW], &text, err))
        return false;
    tokenize(text, &words->tokens);
    RESERVE(words->layers[LAYER_RAW], words->capacities[LAYER_RAW], words->tokens.count + 1);
    lowered->len = 0;
    for (size_t i = 0; i < words->tokens.count; i++) {
        words->layers[LAYER_RAW][i] = words->tokens.items[i].text;
        put_word(lowered, &words->tokens.items[i]);
        buffer_putc(lowered, ' ');
    }
    buffer_reserve(lowered, BYTEMASK_WIDTH);
    words->count = split_layer(words, LAYER_WORD, buffer_span(lowered));
    return true;
}

bool words_read(struct words *words, const struct stream *in, struct error *err)
{
    return words->source == WORDS_FROM_TEXT ? read_text(words, in, err)
                                            : read_layers(words, in, err);
}

void words_free(struct words *words)
{
    for (int layer = 0; layer < NLAYERS; layer++) {
        free(words->layers[layer]);
        buffer_free(&words->scratch[layer]);
    }
    tokens_free(&words->tokens);
    *words = (struct words){0};
}

void words_hold(struct held_words *held, const struct words *words)
{
    RESERVE(held->rows, held->capacity, held->nrows + 1);
    held->rows[held->nrows++] = (struct held_place){held->text.len, words->count};
    held->source = words->source;
    for (int layer = 0; layer < NLAYERS; layer++) {
        if (words->layers[layer] == NULL)
            continue;
        held->layers |= LAYER_BIT(layer);
        for (size_t i = 0; i < words->count; i++) {
            buffer_put(&held->text, words->layers[layer][i]);
            buffer_putc(&held->text, ' ');
        }
    }
    buffer_reserve(&held->text, WORD_SLACK);
}

void words_recall(struct words *words, const struct held_words *held, size_t row)
{
    struct span rest = span_after(buffer_span(&held->text), held->rows[row].start);

    words->source = held->source;
    words->count = held->rows[row].count;
    for (int layer = 0; layer < NLAYERS; layer++) {
        if ((held->layers & LAYER_BIT(layer)) == 0)
            continue;
        RESERVE(words->layers[layer], words->capacities[layer], words->count + 1);
        for (size_t i = 0; i < words->count; i++)
            words->layers[layer][i] = span_cut(&rest, ' ');
    }
}

void held_words_free(struct held_words *held)
{
    buffer_free(&held->text);
    free(held->rows);
    *held = (struct held_words){0};
}
