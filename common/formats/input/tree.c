#include "common/formats/input/tree.h"

#include <yajl/yajl_parse.h>

#include "common/base/memory.h"
#include "common/bytes/source.h"

struct tree_parser {
    yajl_handle yajl; /* kept from line to line, since making one costs more than a tweet */
    struct span line;
    struct json *values;
    size_t count;
    size_t capacity;
    struct buffer strings; /* never grows during a line, so spans into it hold */
    struct span key;
    size_t open[JSON_MAX_DEPTH];
    size_t depth;
    const char *objection;
};

static struct span keep(struct tree_parser *parser, const void *bytes, size_t len)
{
    char *copy = parser->strings.data + parser->strings.len;

    parser->strings.len += len;
    return (struct span){memcpy(copy, bytes, len), len};
}

static int object_to(struct tree_parser *parser, const char *objection)
{
    parser->objection = objection;
    return 0;
}

static int add(struct tree_parser *parser, enum json_kind kind, struct span text)
{
    if (parser->depth == 0 && (parser->count > 0 || kind < JSON_ARRAY))
        return object_to(parser, "not one JSON object");
    if (parser->count == JSON_MAX_VALUES)
        return object_to(parser, "over a million JSON values");
    RESERVE(parser->values, parser->capacity, parser->count + 1);
    parser->values[parser->count++] = (struct json){kind, 1, parser->key, text};
    parser->key.len = 0;
    return 1;
}

static int on_null(void *parser)
{
    return add(parser, JSON_NULL, keep(parser, "", 0));
}

static int on_boolean(void *parser, int value)
{
    return add(parser, JSON_SCALAR, value ? keep(parser, "true", 4) : keep(parser, "false", 5));
}

static int on_number(void *parser, const char *digits, size_t len)
{
    return add(parser, JSON_SCALAR, keep(parser, digits, len));
}

static int on_string(void *parser, const unsigned char *text, size_t len)
{
    return add(parser, JSON_STRING, keep(parser, text, len));
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
    struct tree_parser *parser = context;

    parser->key = keep(parser, text, len);
    return 1;
}

static const char *parsed_end(const struct tree_parser *parser)
{
    return parser->line.data + yajl_get_bytes_consumed(parser->yajl);
}

static int open_value(struct tree_parser *parser, enum json_kind kind)
{
    if (parser->depth == JSON_MAX_DEPTH)
        return object_to(parser, "JSON nested over 64 deep");
    if (!add(parser, kind, (struct span){parsed_end(parser) - 1, 0}))
        return 0;
    parser->open[parser->depth++] = parser->count - 1;
    return 1;
}

static int on_object(void *parser)
{
    return open_value(parser, JSON_OBJECT);
}

static int on_array(void *parser)
{
    return open_value(parser, JSON_ARRAY);
}

static struct json *close_value(struct tree_parser *parser)
{
    size_t start = parser->open[--parser->depth];

    parser->values[start].size = (uint32_t)(parser->count - start);
    return &parser->values[start];
}

static int on_end(void *parser)
{
    struct json *value = close_value(parser);

    value->text = span_between(value->text.data, parsed_end(parser));
    return 1;
}

static void restart(struct tree_parser *parser)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };

    if (parser->yajl != NULL)
        yajl_free(parser->yajl);
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
    /* Every cell is checked on its way out, more strictly than YAJL would. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
}

struct tree_parser *tree_parser_new(void)
{
    struct tree_parser *parser = allocate(1, sizeof *parser);

    restart(parser);
    return parser;
}

void tree_parser_free(struct tree_parser *parser)
{
    if (parser == NULL)
        return;
    yajl_free(parser->yajl);
    free(parser->values);
    buffer_free(&parser->strings);
    free(parser);
}

static struct span around_fault(const struct tree_parser *parser)
{
    const size_t reach = 16;
    size_t at = yajl_get_bytes_consumed(parser->yajl);
    size_t end = at + reach < parser->line.len ? at + reach : parser->line.len;
    size_t start = end > 2 * reach ? end - 2 * reach : 0;

    return (struct span){parser->line.data + start, end - start};
}

static void explain(struct tree_parser *parser, yajl_status status, struct error *reason)
{
    static const char cure[] =
        "write one valid object a line, as jq -c does (jq -c '.[]' for an array)";

    if (status == yajl_status_error) {
        unsigned char *message = yajl_get_error(parser->yajl, 0, NULL, 0);
        struct span what = span_trim(span_of((char *)message));

        span_cut(&what, ':');
        what.len -= span_ends(what, ".");
        error_format(reason, NULL, 0, "bad JSON near `%.*s`:%.*s; %s",
                     SPAN_QUOTED(around_fault(parser)), (int)what.len, what.data, cure);
        yajl_free_error(parser->yajl, message);
    } else if (parser->objection != NULL) {
        error_format(reason, NULL, 0, "%s; %s", parser->objection, cure);
    } else {
        error_format(
            reason, NULL, 0, "%s; %s",
            parser->depth > 0 ? "the JSON does not end on its line" : "not one JSON object", cure);
    }
}

const struct json *tree_parse(struct tree_parser *parser, struct span line, bool *ok,
                              struct error *reason)
{
    parser->line = line = span_trim(line);
    parser->count = parser->strings.len = 0;
    parser->key = SPAN("");
    parser->objection = NULL;
    buffer_reserve(&parser->strings, line.len + SOURCE_SLACK);

    yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)line.data, line.len);

    *ok = status == yajl_status_ok && parser->count > 0 && parser->values[0].text.len == line.len;
    if (!*ok) {
        explain(parser, status, reason);
        while (parser->depth > 0)
            close_value(parser);
        restart(parser);
    }
    return parser->count > 0 ? parser->values : NULL;
}

const struct json *tree_member(const struct json *object, const char *key)
{
    struct span wanted = span_of(key);

    if (object == NULL || object->kind != JSON_OBJECT)
        return NULL;
    FOR_EACH_CHILD (member, object)
        if (span_equal(member->key, wanted) && member->kind != JSON_NULL)
            return member;
    return NULL;
}
