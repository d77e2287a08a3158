#include "common/formats/stream/post_reader.h"

#include "common/base/bytemask.h"
#include "common/base/memory.h"

const char *const TOKEN_COLUMNS[NLAYERS] = {"tok.word", "tok.lemma", "tok.tag", "tok.role",
                                            "tok.raw"};

/* Sixteen bytes must be readable. Names that agree that far differ in length. */
ALWAYS_INLINE uint64_t key_of(struct span name)
{
    static const uint64_t kept_then_dropped[4] = {UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)kept_then_dropped + 16 - (name.len < 16 ? name.len : 16);
    uint64_t rest = load_u64(name.data + 8) & load_u64(mask + 8);

    return ((load_u64(name.data) & load_u64(mask)) + 31 * rest + (name.len << 56))
        * 0x9E3779B97F4A7C15U;
}

ALWAYS_INLINE size_t slot_of(const struct name_table *table, uint64_t key)
{
    size_t slot = (key >> 48) % NAME_TABLE_SIZE;

    while (table->keys[slot] != key && table->keys[slot] != 0)
        slot = (slot + 1) % NAME_TABLE_SIZE;
    return slot;
}

static void fill_table(struct name_table *table, const struct short_name *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of((struct span){names[i].text, names[i].len});
        size_t slot = slot_of(table, key);

        table->keys[slot] = key;
        table->numbers[slot] = (uint8_t)i;
    }
}

enum token_source tokens_offered(const struct stream *in)
{
    return stream_column(in, "tok.word") != NO_COLUMN ? TOKENS_ANALYSED : TOKENS_PLAIN;
}

static uint32_t first_column(const struct stream *in, const char *name, uint32_t otherwise)
{
    uint32_t column = stream_column(in, name);

    return column != NO_COLUMN ? column : otherwise;
}

static bool find_tokens(struct post_reader *reader, const struct needs *needs,
                        const struct stream *in, struct error *err)
{
    const bool wanted[NLAYERS] = {true, needs->grammar, needs->grammar, needs->grammar,
                                  needs->typed};

    for (int layer = 0; layer < NLAYERS; layer++) {
        reader->layers[layer] = NO_COLUMN;
        if (needs->tokens == TOKENS_ANALYSED && wanted[layer]
            && !stream_require(in, TOKEN_COLUMNS[layer], &reader->layers[layer], err))
            return false;
    }
    /* A model that cuts the text in its own way is still explained word by word. */
    if (needs->tokens == TOKENS_NONE && needs->typed)
        reader->plain_column = reader->raw_column;
    return needs->tokens != TOKENS_PLAIN || stream_require(in, "text", &reader->plain_column, err);
}

bool post_reader_open(struct post_reader *reader, const struct needs *needs,
                      const struct stream *in, struct error *err)
{
    uint32_t raw = stream_column(in, "raw");

    *reader = (struct post_reader){
        .post.raw = SPAN(""),
        .rulings.column = stream_column(in, RULINGS_COLUMN),
        .plain_column = NO_COLUMN,
        .raw_column = needs->typed ? first_column(in, "raw", stream_column(in, "text")) : NO_COLUMN,
        .note_column = stream_column(in, "note"),
        .foreign_column = stream_column(in, "lf.sentence.not_spanish"),
        .content_column = first_column(in, "tok.word", first_column(in, "text", raw)),
    };
    fill_table(&reader->tags, CLASS_NAMES, NCLASSES);
    fill_table(&reader->roles, ROLE_NAMES, NROLES);
    return feature_columns_bind(&reader->features, &needs->features, in, err)
        && (!needs->raw || stream_require(in, "raw", &reader->raw_column, err))
        && find_tokens(reader, needs, in, err);
}

/* Cuts at spaces into the reader's entries, and returns their number. BYTEMASK_WIDTH bytes after
 * the text must be readable. */
static size_t split_layer(struct post_reader *reader, struct span text)
{
    size_t count = 0, start = 0;

    for (size_t base = 0; base <= text.len; base += BYTEMASK_WIDTH) {
        uint64_t ends = bytemask(text.data + base, ' ');

        if (text.len - base < BYTEMASK_WIDTH) {
            uint64_t text_end = (uint64_t)1 << (text.len - base);

            ends = (ends & (text_end - 1)) | text_end;
        }
        RESERVE(reader->entries, reader->entries_capacity, count + BYTEMASK_WIDTH);
        struct span *entries = reader->entries;

        for (; ends != 0; ends &= ends - 1) {
            size_t end = base + (size_t)__builtin_ctzll(ends);

            entries[count] = (struct span){text.data + start, end - start};
            count += end > start;
            start = end + 1;
        }
    }
    return count;
}

/* Returns the first entry that has no meaning, or NULL. */
static const struct span *take_layer(struct post_reader *reader, enum token_layer layer,
                                     size_t count)
{
    const struct name_table *table = layer == LAYER_TAG ? &reader->tags : &reader->roles;
    const struct span *entries = reader->entries;
    struct post_token *tokens = reader->tokens;

    for (size_t i = 0; layer == LAYER_WORD && i < count; i++)
        tokens[i] = (struct post_token){entries[i], entries[i], entries[i], CLASS_X, ROLE_NONE};
    for (size_t i = 0; (layer == LAYER_LEMMA || layer == LAYER_TYPED) && i < count; i++)
        *(layer == LAYER_LEMMA ? &tokens[i].lemma : &tokens[i].typed) = entries[i];
    for (size_t i = 0; (layer == LAYER_TAG || layer == LAYER_ROLE) && i < count; i++) {
        size_t slot = slot_of(table, key_of(entries[i]));

        if (table->keys[slot] == 0)
            return &entries[i];
        *(layer == LAYER_TAG ? &tokens[i].tag : &tokens[i].role) = table->numbers[slot];
    }
    return NULL;
}

static bool read_layer(struct post_reader *reader, enum token_layer layer, const struct stream *in,
                       struct error *err)
{
    struct span text = in->cells[reader->layers[layer]];

    /* Words are shown to people; the other layers are only compared, as they are. */
    if ((layer == LAYER_WORD || layer == LAYER_TYPED)
        && !stream_text(in, reader->layers[layer],
                        layer == LAYER_WORD ? &reader->unescaped_words : &reader->unescaped_typed,
                        &text, err))
        return false;

    size_t count = split_layer(reader, text);

    if (layer == LAYER_WORD) {
        RESERVE(reader->tokens, reader->tokens_capacity, count + 1);
        reader->post.tokens = reader->tokens;
        reader->post.ntokens = count;
    }
    if (count != reader->post.ntokens)
        return error_at(err, in->name, in->line_number,
                        "%zu entries in \"%s\", but %zu in \"tok.word\"; run umustats again", count,
                        TOKEN_COLUMNS[layer], reader->post.ntokens);

    const struct span *unknown = take_layer(reader, layer, count);

    return unknown == NULL
        || error_at(err, in->name, in->line_number,
                    "\"%.*s\" in \"%s\" is not one that umustats writes; run umustats again",
                    SPAN_QUOTED(*unknown), TOKEN_COLUMNS[layer]);
}

static enum note note_of(const struct post_reader *reader, const struct stream *in)
{
    if (row_is_set_aside(in, reader->note_column))
        return NOTE_ERROR;
    if (reader->content_column != NO_COLUMN
        && span_trim(in->cells[reader->content_column]).len == 0)
        return NOTE_EMPTY;
    if (reader->foreign_column != NO_COLUMN && span_is(in->cells[reader->foreign_column], "1"))
        return NOTE_NOT_SPANISH;
    return NOTE_NONE;
}

bool post_read_row(struct post_reader *reader, const struct stream *in, struct error *err)
{
    struct post *post = &reader->post;
    struct span text;

    post->note = note_of(reader, in);
    if (!feature_columns_read(&reader->features, in, &post->features, err)
        || !rulings_read(&reader->rulings, in, post, err)
        || (reader->raw_column != NO_COLUMN
            && !stream_text(in, reader->raw_column, &reader->unescaped_raw, &post->raw, err)))
        return false;
    for (int layer = 0; layer < NLAYERS; layer++)
        if (reader->layers[layer] != NO_COLUMN && !read_layer(reader, layer, in, err))
            return false;
    if (reader->plain_column == NO_COLUMN)
        return true;
    if (!stream_text(in, reader->plain_column, &reader->unescaped_words, &text, err))
        return false;
    plain_tokens_make(&reader->plain, text, post);
    return true;
}

void post_reader_close(struct post_reader *reader)
{
    feature_columns_free(&reader->features);
    free(reader->rulings.items);
    free(reader->tokens);
    free(reader->entries);
    plain_tokens_free(&reader->plain);
    buffer_free(&reader->unescaped_words);
    buffer_free(&reader->unescaped_typed);
    buffer_free(&reader->unescaped_raw);
}
