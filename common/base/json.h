/* JSON in memory as a tree, parsed by YAJL. Numbers stay as written, with every digit. To write a
 * string, see quote_json in quote.h. */
#ifndef COMMON_BASE_JSON_H
#define COMMON_BASE_JSON_H

#include "common/base/buffer.h"
#include "common/base/error.h"

enum {
    JSON_MAX_DEPTH = 64,
    JSON_SLACK = 64, /* this many bytes after a string or a number may be loaded */
};

enum json_kind { JSON_NULL, JSON_SCALAR, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

/* Values lie in one array, each followed by all that is inside it. Keys, strings and scalars are
 * followed by a NUL. They are not checked as UTF-8: that is for whoever passes them on. */
struct json {
    enum json_kind kind;
    uint32_t size;    /* itself and those inside */
    struct span key;  /* empty outside an object */
    struct span text; /* a string's contents, nothing for null, else the value as written */
};

/* parent is not NULL. */
#define FOR_EACH_CHILD(child, parent)                                                              \
    for (const struct json *(child) = (parent) + 1; (child) < (parent) + (parent)->size;           \
         (child) += (child)->size)

/* A parser belongs to one thread, and is meant to be reused. It refuses a text of over max_values
 * values, each of which takes up a struct json. */
struct json_parser *json_parser_new(size_t max_values);

/* Accepts NULL. */
void json_parser_free(struct json_parser *parser);

/* Returns the text's one value, an object or an array, valid until the next call; the `text` of an
 * object or array in it lasts only as long as `text`. Returns NULL on failure, and `reason` then
 * says what is wrong but not in which file. An escape that is half of a surrogate pair, as when a
 * text was cut inside an emoji, gives U+FFFD. */
const struct json *json_parse(struct json_parser *parser, struct span text, struct error *reason);

/* After a failure: as much as was read before it, which may be NULL, and how far into the text it
 * was. */
const struct json *json_salvage(const struct json_parser *parser);
size_t json_fault_offset(const struct json_parser *parser);

/* Each of these takes NULL or a value of the wrong kind, so that a path can be followed to its end
 * and checked once. */

/* NULL if there is no such member, or if it is null. */
const struct json *json_member(const struct json *object, const char *key);

/* The same for a path such as "user.name"; a number in it picks an item of an array. */
const struct json *json_at(const struct json *value, struct span path);

/* Both walk the array, so use FOR_EACH_CHILD on a long one. */
size_t json_length(const struct json *array);
const struct json *json_item(const struct json *array, size_t index);

const char *json_string(const struct json *value, const char *otherwise);
double json_number(const struct json *value, double otherwise);
bool json_flag(const struct json *value, bool otherwise);

/* Whether value is a whole number from 0 to max. */
MUST_USE bool json_size(const struct json *value, size_t max, size_t *size);

static inline bool json_is(const struct json *value, enum json_kind kind)
{
    return value != NULL && value->kind == kind;
}

#endif
