#include "common/stages/embed.h"

#include <stdio.h>

#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/formats/stream/post_reader.h"
#include "common/formats/stream/relay.h"
#include "common/learning/vectors/sentence.h"

enum { CACHE_BYTES = 48 * 1024 * 1024 };

/* A mean of unit vectors lies within -1 and 1, so at four decimals there are few enough cells to
 * write them all in advance, and the longest fills one machine word: "\t-0.1234". */
enum { DECIMALS = 4, STEPS = 10000, NCELLS = 2 * STEPS + 1, CELL_ROOM = 8 };

struct cells {
    char text[NCELLS][CELL_ROOM];
    uint8_t len[NCELLS];
};

struct embedder {
    struct sentence_encoder encoder;
    struct cells *cells;
    struct relay relay;
    struct needs needs;
    struct post_reader reader;

    uint32_t split_column; /* NO_COLUMN: use the post's words */
    struct buffer scratch;
    struct span *pieces;
    size_t pieces_capacity;
};

static struct cells *make_cells(void)
{
    struct cells *cells = allocate(1, sizeof *cells);
    char text[1 + NUMBER_ROOM] = "\t";

    for (int i = 0; i < NCELLS; i++) {
        char *end = format_number(text + 1, (double)(i - STEPS) / STEPS, DECIMALS);

        memcpy(cells->text[i], text, CELL_ROOM);
        cells->len[i] = (uint8_t)(end - text);
    }
    return cells;
}

VECTORISED static void put_sentence(const struct embedder *embedder, struct buffer *out)
{
    const struct cells *cells = embedder->cells;
    const float *sentence = embedder->encoder.sentence;
    size_t width = embedder->encoder.vectors->width;
    char *start = buffer_reserve(out, width * CELL_ROOM), *at = start;
    int32_t numbers[VECTORS_MAX_WIDTH];

    /* Rounding in the sum of a very long text can stray past 1. */
    for (size_t i = 0; i < width; i++) {
        int32_t number = (int32_t)(sentence[i] * STEPS + (STEPS + 0.5F));

        numbers[i] = number < 0 ? 0 : number >= NCELLS ? NCELLS - 1 : number;
    }
    for (size_t i = 0; i < width; i++) {
        memcpy(at, cells->text[numbers[i]], CELL_ROOM);
        at += cells->len[numbers[i]];
    }
    out->len += (size_t)(at - start);
}

static size_t cut_at_spaces(struct embedder *embedder, struct span text)
{
    size_t count = 0;

    for (size_t start = 0, at = 0; at <= text.len; at++) {
        if (at < text.len && !is_ascii_space(text.data[at]))
            continue;
        RESERVE(embedder->pieces, embedder->pieces_capacity, count + 1);
        embedder->pieces[count] = (struct span){text.data + start, at - start};
        count += at > start;
        start = at + 1;
    }
    return count;
}

static size_t take_words(struct embedder *embedder, const struct post *post)
{
    RESERVE(embedder->pieces, embedder->pieces_capacity, post->ntokens);
    for (size_t i = 0; i < post->ntokens; i++)
        embedder->pieces[i] = post->tokens[i].word;
    return post->ntokens;
}

static bool encode_row(struct embedder *embedder, const struct stream *in, struct error *err)
{
    bool split = embedder->split_column != NO_COLUMN;
    struct span text;

    if (split ? !stream_text(in, embedder->split_column, &embedder->scratch, &text, err)
              : !post_read_row(&embedder->reader, in, err))
        return false;

    size_t count =
        split ? cut_at_spaces(embedder, text) : take_words(embedder, &embedder->reader.post);

    return sentence_encode(&embedder->encoder, embedder->pieces, count, err);
}

static bool put_header(struct embedder *embedder, const struct stream *in, const char *split,
                       struct output *out, struct error *err)
{
    const struct vectors *vectors = embedder->encoder.vectors;
    uint64_t fingerprint = vectors->fingerprint;
    const char *words = embedder->needs.tokens == TOKENS_ANALYSED ? "tok" : "text";
    struct names added = {0};

    if (split != NULL) {
        fingerprint = hash_mix(fingerprint, hash_span(span_of(split)));
        words = "split";
    }
    for (size_t i = 0; i < vectors->width; i++) {
        char name[64];

        snprintf(name, sizeof name, "emb.%08x.%s.%zu", (uint32_t)fingerprint, words, i + 1);
        names_add(&added, span_of(name));
    }

    bool ok = relay_choose(&embedder->relay, in, NULL, err)
        && relay_put_header(&embedder->relay, in, &added, out, err);

    names_free(&added);
    return ok;
}

static bool next_row_is_at_hand(const struct stream *in)
{
    struct span unread = source_unread(&in->source);

    return memchr(unread.data, '\n', unread.len) != NULL;
}

/* Rows wait uncommitted, so that one question about the file vouches for a whole block of them. */
static bool release_rows(const struct vectors *vectors, struct output *out, struct error *err)
{
    return vectors_were_sound(vectors, err) && output_commit(out, err);
}

bool embed_stream(struct stream *in, const struct vectors *vectors, const char *split,
                  struct output *out, struct error *err)
{
    struct embedder embedder = {
        .cells = make_cells(), .needs.tokens = tokens_offered(in), .split_column = NO_COLUMN};

    sentence_encoder_init(&embedder.encoder, vectors, CACHE_BYTES);

    bool ok = (split != NULL ? stream_require(in, split, &embedder.split_column, err)
                             : post_reader_open(&embedder.reader, &embedder.needs, in, err))
        && put_header(&embedder, in, split, out, err);

    while (ok && stream_next(in, err) && encode_row(&embedder, in, err)) {
        relay_row(&embedder.relay, in, &out->pending);
        put_sentence(&embedder, &out->pending);
        buffer_putc(&out->pending, '\n');
        notice_rows(in->line_number - 1);
        if (out->pending.len >= OUTPUT_BLOCK || !next_row_is_at_hand(in))
            ok = release_rows(vectors, out, err);
    }
    ok = ok && release_rows(vectors, out, err);
    sentence_encoder_free(&embedder.encoder);
    relay_free(&embedder.relay);
    post_reader_close(&embedder.reader);
    buffer_free(&embedder.scratch);
    free(embedder.pieces);
    free(embedder.cells);
    return ok && !error_is_set(err);
}
