/* One line of JSON as a tree, parsed by YAJL. Numbers stay as written, with every digit. */
#ifndef COMMON_FORMATS_INPUT_TREE_H
#define COMMON_FORMATS_INPUT_TREE_H

#include "common/base/buffer.h"
#include "common/base/error.h"

enum { JSON_MAX_DEPTH = 64, JSON_MAX_VALUES = 1024 * 1024 };

enum json_kind { JSON_NULL, JSON_SCALAR, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

/* Values lie in one array, each followed by all that is inside it. */
struct json {
    enum json_kind kind;
    uint32_t size;    /* itself and those inside */
    struct span key;  /* empty outside an object */
    struct span text; /* a string's contents, nothing for null, else the value as written */
};

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (const struct json *(child) = (parent) + 1; (child) < (parent) + (parent)->size;           \
         (child) += (child)->size)

struct tree_parser *tree_parser_new(void);

/* Accepts NULL. */
void tree_parser_free(struct tree_parser *parser);

/* Returns the line's one value, an object or an array, valid as long as the line and until the
 * next call; SOURCE_SLACK bytes follow each text. On failure, sets `reason` and `*ok` and returns
 * as much as was read, which may be NULL. */
const struct json *tree_parse(struct tree_parser *parser, struct span line, bool *ok,
                              struct error *reason);

/* NULL if there is no such member, if it is null, or if `object` is NULL or no object. */
const struct json *tree_member(const struct json *object, const char *key);

#endif
