#include "common/learning/bert/json_file.h"

#include "common/base/file.h"
#include "common/base/utf8.h"

/* A vocabulary of a million pieces has three million values. */
enum { MAX_MEGABYTES = 64, MAX_VALUES = 8 * 1024 * 1024 };

bool json_file_parse(struct json_file *file, struct span text, const char *path, struct error *err)
{
    struct error reason;

    *file = (struct json_file){json_parser_new(MAX_VALUES), NULL};
    if (text.len >> 20 >= MAX_MEGABYTES)
        return error_at(err, path, 0, "more than %d MB of JSON; is this the right file?",
                        MAX_MEGABYTES);
    if (utf8_valid_prefix(text) == text.len)
        file->root = json_parse(file->parser, text, &reason);
    return json_is(file->root, JSON_OBJECT)
        || error_at(err, path, 0, "damaged: not a sound JSON object; download it again");
}

bool json_file_read(struct json_file *file, const char *path, struct error *err)
{
    struct span text;

    *file = (struct json_file){0};
    if (!file_map(path, &text, err))
        return false;

    bool ok = json_file_parse(file, without_byte_order_mark(text), path, err);

    file_unmap(text);
    return ok;
}

void json_file_close(struct json_file *file)
{
    json_parser_free(file->parser);
}
