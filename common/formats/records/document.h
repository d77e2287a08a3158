/* JSON of any size, in pieces that each fit in memory. A value that is small enough is one piece;
 * a larger array or object is stepped into, and what it holds is treated alike. */
#ifndef COMMON_FORMATS_RECORDS_DOCUMENT_H
#define COMMON_FORMATS_RECORDS_DOCUMENT_H

#include "common/base/json.h"
#include "common/formats/records/reader.h"

/* A piece has at most this many values, and RECORD_MAX bytes. */
enum { PIECE_MAX_VALUES = 1024 * 1024 };

struct json_level {
    char closer;
    bool has_items;
    size_t path_len;
};

/* A zeroed struct is empty and ready. */
struct document {
    struct json_level levels[JSON_MAX_DEPTH];
    size_t depth;
    struct buffer path, key, wrapped;
};

struct json_piece {
    const struct json *value; /* NULL at the end of a top-level value that was stepped into */
    struct span path;         /* the keys down to what holds it, joined by dots */
    struct span key;          /* its own, in an object */
    bool is_top, is_member;
    size_t line_number;
};

/* The piece is valid until the next call. False at the end, and on failure. */
bool document_next(struct document *document, struct input *in, struct json_parser *parser,
                   struct json_piece *piece);

void document_free(struct document *document);

/* Whether the line opens a value that goes on below it, or that is too large for one piece. */
bool opens_document(struct span line);

#endif
