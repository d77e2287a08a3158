#include "common/formats/stream/post_writer.h"

#include <pthread.h>

#include "common/formats/stream/escape.h"
#include "common/formats/stream/post_reader.h"

/* Part of a number, ready to copy: "123" or ".45". */
struct digits {
    char text[3];
    uint8_t len;
};

static struct digits wholes[1000], hundredths[100];

static struct digits digits_of(struct span text)
{
    struct digits digits = {.len = text.len};

    memcpy(digits.text, text.data, text.len);
    return digits;
}

static void write_digits(void)
{
    char text[NUMBER_ROOM];

    for (size_t i = 0; i < COUNT_OF(wholes); i++)
        wholes[i] = digits_of(span_between(text, format_integer(text, i)));
    for (size_t i = 0; i < COUNT_OF(hundredths); i++)
        hundredths[i] = digits_of(span_between(text + 1, format_number(text, (double)i / 100, 2)));
}

void post_columns_add(struct names *columns, const struct extractor *extractor)
{
    names_add_all(columns, &extractor->catalogue.names);
    names_add_all(columns, &extractor->origins);
    for (size_t i = 0; i < NLAYERS; i++)
        names_add(columns, span_of(TOKEN_COLUMNS[i]));
    if (extractor->spanish.lexicon->has_rules)
        names_add(columns, span_of(RULINGS_COLUMN));
}

/* Most cells are zeros, so they are written 32 at a time, and the excess is written over. */
ALWAYS_INLINE char *put_zeros(char *at, size_t count)
{
#define EIGHT_ZEROS "\t0\t0\t0\t0\t0\t0\t0\t0"
    static const char zeros[64] = EIGHT_ZEROS EIGHT_ZEROS EIGHT_ZEROS EIGHT_ZEROS;
    char *end = at + 2 * count;

    do {
        memcpy(at, zeros, sizeof zeros);
        at += sizeof zeros;
    } while (at <= end);
    return end + 1; /* past the tab before the next cell */
}

ALWAYS_INLINE char *put_value(char *at, double value, int decimals)
{
    uint64_t rounded = (uint64_t)((int64_t)(200 * value + 1) >> 1);

    if (rounded >= (decimals == 2 ? 100 * COUNT_OF(wholes) : 0))
        return format_number(at, value, decimals);
    const struct digits *whole = &wholes[(uint32_t)rounded / 100];
    const struct digits *fraction = &hundredths[(uint32_t)rounded % 100];
    size_t whole_len = whole->len, fraction_len = fraction->len;

    memcpy(at, whole, sizeof *whole);
    memcpy(at + whole_len, fraction, sizeof *fraction);
    return at + whole_len + fraction_len;
}

VECTORISED static char *put_measures(char *at, struct measures measures, size_t ncolumns)
{
    size_t written = 0;

    for (size_t i = 0; i < measures.count; i++) {
        at = put_zeros(at, measures.columns[i] - written);
        at = put_value(at, measures.values[i], measures.decimals);
        written = measures.columns[i] + 1U;
    }
    return put_zeros(at, ncolumns - written) - 1;
}

/* WORD_TEXT_SLACK bytes of an entry are readable. */
ALWAYS_INLINE struct span entry_of(const struct post_token *token, enum token_layer layer)
{
    const struct short_name *name =
        layer == LAYER_TAG ? &CLASS_NAMES[token->tag] : &ROLE_NAMES[token->role];

    return layer == LAYER_WORD ? token->word
        : layer == LAYER_LEMMA ? token->lemma
        : layer == LAYER_TYPED ? token->typed
                               : (struct span){name->text, name->len};
}

static void put_layer_escaped(struct buffer *out, const struct post *post, enum token_layer layer)
{
    for (size_t i = 0; i < post->ntokens; i++) {
        buffer_putc(out, i == 0 ? '\t' : ' ');
        (layer == LAYER_LEMMA ? buffer_put : cell_put)(out, entry_of(&post->tokens[i], layer));
    }
    if (post->ntokens == 0)
        buffer_putc(out, '\t');
}

/* A copy of fixed size needs no branch on the length; the next entry overwrites the excess. */
ALWAYS_INLINE char *put_layer(char *at, const struct post *post, enum token_layer layer)
{
    const struct post_token *end = post->tokens + post->ntokens;
    char *start = at;

    for (const struct post_token *token = post->tokens; token < end; token++) {
        struct span entry = entry_of(token, layer);

        *at++ = ' ';
        memcpy(at, entry.data, WORD_TEXT_SLACK);
        if (entry.len > WORD_TEXT_SLACK)
            memcpy(at, entry.data, entry.len);
        at += entry.len;
    }
    *start = '\t';
    return at + (post->ntokens == 0);
}

static void put_tokens(struct buffer *out, const struct post *post)
{
    char *at =
        buffer_reserve(out, (post->ntokens + 1) * 3 * sizeof(struct spelling) + post->raw.len);

    at = put_layer(at, post, LAYER_WORD);
    at = put_layer(at, post, LAYER_LEMMA);
    at = put_layer(at, post, LAYER_TAG);
    at = put_layer(at, post, LAYER_ROLE);
    at = put_layer(at, post, LAYER_TYPED);
    out->len = (size_t)(at - out->data);
}

void post_put_cells(struct buffer *out, const struct post_maker *maker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct tally *tally = &maker->extraction->tally;
    size_t ncolumns = tally->catalogue->count + maker->extraction->extractor->origins.count;
    char *start = buffer_reserve(out, (ncolumns + 4) * NUMBER_ROOM);

    pthread_once(&once, write_digits);
    out->len += (size_t)(put_measures(start, tally->measures, ncolumns) - start);
    if (!maker->irregular)
        put_tokens(out, &maker->analysed);
    for (int layer = 0; maker->irregular && layer < NLAYERS; layer++)
        put_layer_escaped(out, &maker->analysed, layer);
    if (maker->extraction->extractor->spanish.lexicon->has_rules)
        rulings_put_cell(out, &maker->analysed);
}
