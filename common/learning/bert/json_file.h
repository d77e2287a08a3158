/* The JSON objects of a checkpoint, with one limit and one message for all of them. */
#ifndef COMMON_LEARNING_BERT_JSON_FILE_H
#define COMMON_LEARNING_BERT_JSON_FILE_H

#include "common/base/json.h"

/* A zeroed struct has a NULL root. */
struct json_file {
    struct json_parser *parser;
    const struct json *root;
};

/* Both fail unless they find an object. Close the file either way. */
MUST_USE bool json_file_parse(struct json_file *file, struct span text, const char *path,
                              struct error *err);
MUST_USE bool json_file_read(struct json_file *file, const char *path, struct error *err);

void json_file_close(struct json_file *file);

#endif
