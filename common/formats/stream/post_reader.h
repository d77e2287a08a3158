/* From a row of the stream to a post. A reader belongs to one thread. */
#ifndef COMMON_FORMATS_STREAM_POST_READER_H
#define COMMON_FORMATS_STREAM_POST_READER_H

#include "common/formats/stream/columns.h"
#include "common/formats/stream/rulings.h"
#include "common/language/plain.h"

enum token_layer { LAYER_WORD, LAYER_LEMMA, LAYER_TAG, LAYER_ROLE, LAYER_TYPED, NLAYERS };

extern const char *const TOKEN_COLUMNS[NLAYERS];

enum { NAME_TABLE_SIZE = 512 };

/* Finds a tag or a role by its name. */
struct name_table {
    uint64_t keys[NAME_TABLE_SIZE]; /* 0 in a free slot */
    uint8_t numbers[NAME_TABLE_SIZE];
};

struct post_reader {
    struct post post;

    struct feature_columns features;
    struct rulings_reader rulings;
    /* Any of these may be NO_COLUMN. */
    uint32_t layers[NLAYERS], plain_column, raw_column;
    uint32_t note_column, foreign_column, content_column;

    struct post_token *tokens;
    struct span *entries;
    size_t tokens_capacity, entries_capacity;
    struct plain_tokens plain;
    struct buffer unescaped_words, unescaped_typed, unescaped_raw;
    struct name_table tags, roles;
};

/* The best tokens that the stream can give. */
enum token_source tokens_offered(const struct stream *in);

/* A missing column is refused by name. The reader needs closing either way. */
MUST_USE bool post_reader_open(struct post_reader *reader, const struct needs *needs,
                               const struct stream *in, struct error *err);

/* Fills reader->post from the current row, and is valid as long as that is. */
MUST_USE bool post_read_row(struct post_reader *reader, const struct stream *in, struct error *err);

/* Whether normalize set the current row's record aside. `column` is "note", or NO_COLUMN. */
static inline bool row_is_set_aside(const struct stream *in, uint32_t column)
{
    return column != NO_COLUMN && span_is(in->cells[column], NOTE_NAMES[NOTE_ERROR]);
}

/* Accepts a zeroed struct. */
void post_reader_close(struct post_reader *reader);

#endif
