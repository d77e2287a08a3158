#include "common/learning/bert/json.h"

#include <yajl/yajl_parse.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"

enum { MAX_DEPTH = 32, MAX_MEGABYTES = 64 };

static int descend(void *depth)
{
    return ++*(int *)depth <= MAX_DEPTH;
}

static int ascend(void *depth)
{
    --*(int *)depth;
    return true;
}

/* yajl_tree frees by recursion and leaks on a syntax error, so it is only given sound text. */
static bool is_sound(struct span text)
{
    static const yajl_callbacks callbacks = {.yajl_start_map = descend,
                                             .yajl_end_map = ascend,
                                             .yajl_start_array = descend,
                                             .yajl_end_array = ascend};
    int depth = 0;
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &depth);
    bool sound = yajl_parse(parser, (const unsigned char *)text.data, text.len) == yajl_status_ok
        && yajl_complete_parse(parser) == yajl_status_ok;

    yajl_free(parser);
    return sound;
}

yajl_val json_parse(struct span text, const char *path, struct error *err)
{
    if (text.len >> 20 >= MAX_MEGABYTES) {
        error_format(err, path, 0, "more than %d MB of JSON; is this the right file?",
                     MAX_MEGABYTES);
        return NULL;
    }
    char *string = string_from(text);
    yajl_val root = is_sound(text) ? yajl_tree_parse(string, NULL, 0) : NULL;

    free(string);
    if (YAJL_IS_OBJECT(root))
        return root;
    yajl_tree_free(root);
    error_format(err, path, 0, "damaged: not a sound JSON object; download it again");
    return NULL;
}

yajl_val json_read(const char *path, struct error *err)
{
    struct span text;

    if (!file_map(path, &text, err))
        return NULL;
    yajl_val root = json_parse(without_byte_order_mark(text), path, err);

    file_unmap(text);
    return root;
}

yajl_val json_member(yajl_val object, const char *key)
{
    const char *path[] = {key, NULL};
    yajl_val value = yajl_tree_get(object, path, yajl_t_any);

    return YAJL_IS_NULL(value) ? NULL : value;
}

size_t json_length(yajl_val array)
{
    return YAJL_IS_ARRAY(array) ? array->u.array.len : 0;
}

yajl_val json_item(yajl_val array, size_t index)
{
    return index < json_length(array) ? array->u.array.values[index] : NULL;
}

const char *json_string(yajl_val value, const char *otherwise)
{
    return YAJL_IS_STRING(value) ? value->u.string : otherwise;
}

double json_number(yajl_val value, double otherwise)
{
    return YAJL_IS_DOUBLE(value) ? YAJL_GET_DOUBLE(value) : otherwise;
}

bool json_flag(yajl_val value, bool otherwise)
{
    return YAJL_IS_TRUE(value) || (otherwise && !YAJL_IS_FALSE(value));
}

bool json_size(yajl_val value, size_t max, size_t *size)
{
    if (!YAJL_IS_INTEGER(value) || YAJL_GET_INTEGER(value) < 0)
        return false;
    *size = (size_t)YAJL_GET_INTEGER(value);
    return *size <= max;
}
