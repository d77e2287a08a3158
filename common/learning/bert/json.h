/* The JSON files of a checkpoint, as YAJL trees. Every accessor takes NULL or a value of the
 * wrong type, so a path can be followed to its end and checked once. */
#ifndef COMMON_LEARNING_BERT_JSON_H
#define COMMON_LEARNING_BERT_JSON_H

#include <yajl/yajl_tree.h>

#include "common/base/error.h"
#include "common/base/span.h"

/* Both return NULL unless they find a JSON object. Free it with yajl_tree_free. */
yajl_val json_parse(struct span text, const char *path, struct error *err);
yajl_val json_read(const char *path, struct error *err);

/* NULL if it is absent or null. */
yajl_val json_member(yajl_val object, const char *key);

/* 0 for anything but an array. */
size_t json_length(yajl_val array);

/* NULL past the end. */
yajl_val json_item(yajl_val array, size_t index);

const char *json_string(yajl_val value, const char *otherwise);
double json_number(yajl_val value, double otherwise);
bool json_flag(yajl_val value, bool otherwise);

/* Whether value is a whole number from 0 to max. */
MUST_USE bool json_size(yajl_val value, size_t max, size_t *size);

#endif
