#include "common/base/json.h"

#include <ctype.h>
#include <yajl/yajl_parse.h>

#include "common/base/memory.h"
#include "common/base/number.h"

struct json_parser {
    yajl_handle yajl; /* kept from text to text, since making one costs more than a tweet */
    struct span text;
    struct json *values;
    size_t count;
    size_t capacity;
    size_t max_values;
    struct buffer strings; /* never grows during a text, so spans into it hold */
    struct buffer mended;  /* a copy of the text, if it has to be changed */
    size_t fault_offset;
    struct span key;
    size_t open[JSON_MAX_DEPTH];
    size_t depth;
    const char *objection;
};

static struct span keep(struct json_parser *parser, const void *bytes, size_t len)
{
    char *copy = parser->strings.data + parser->strings.len;

    copy[len] = '\0';
    parser->strings.len += len + 1;
    return (struct span){memcpy(copy, bytes, len), len};
}

static int object_to(struct json_parser *parser, const char *objection)
{
    parser->objection = objection;
    return 0;
}

static int add(struct json_parser *parser, enum json_kind kind, struct span text)
{
    if (parser->depth == 0 && (parser->count > 0 || kind < JSON_ARRAY))
        return object_to(parser, "not one JSON object");
    if (parser->count == parser->max_values)
        return object_to(parser, "too many JSON values");
    RESERVE(parser->values, parser->capacity, parser->count + 1);
    parser->values[parser->count++] = (struct json){kind, 1, parser->key, text};
    parser->key = SPAN("");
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
    struct json_parser *parser = context;

    parser->key = keep(parser, text, len);
    return 1;
}

static const char *parsed_end(const struct json_parser *parser)
{
    return parser->text.data + yajl_get_bytes_consumed(parser->yajl);
}

static int open_value(struct json_parser *parser, enum json_kind kind)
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

static struct json *close_value(struct json_parser *parser)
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

static void restart(struct json_parser *parser)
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
    /* YAJL lets surrogates and overlong forms through, so callers must check anyway. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
}

struct json_parser *json_parser_new(size_t max_values)
{
    struct json_parser *parser = allocate(1, sizeof *parser);

    parser->max_values = max_values;
    restart(parser);
    return parser;
}

void json_parser_free(struct json_parser *parser)
{
    if (parser == NULL)
        return;
    yajl_free(parser->yajl);
    free(parser->values);
    buffer_free(&parser->strings);
    buffer_free(&parser->mended);
    free(parser);
}

static struct span around_fault(const struct json_parser *parser)
{
    const size_t reach = 16;
    size_t at = yajl_get_bytes_consumed(parser->yajl);
    size_t end = at + reach < parser->text.len ? at + reach : parser->text.len;
    size_t start = end > 2 * reach ? end - 2 * reach : 0;

    return (struct span){parser->text.data + start, end - start};
}

static void explain(struct json_parser *parser, yajl_status status, struct error *reason)
{
    if (status == yajl_status_error) {
        unsigned char *message = yajl_get_error(parser->yajl, 0, NULL, 0);
        struct span what = span_trim(span_of((char *)message));

        span_cut(&what, ':');
        what.len -= span_ends(what, ".");
        error_format(reason, NULL, 0, "bad JSON near `%.*s`:%.*s",
                     SPAN_QUOTED(around_fault(parser)), (int)what.len, what.data);
        yajl_free_error(parser->yajl, message);
    } else if (parser->objection != NULL) {
        error_format(reason, NULL, 0, "%s", parser->objection);
    } else {
        error_format(reason, NULL, 0,
                     parser->depth > 0 ? "the JSON is cut short" : "not one JSON object");
    }
}

enum half { NOT_A_HALF, HIGH_HALF, LOW_HALF };

enum { ESCAPE_LEN = sizeof "\\uD83D" - 1 };

static enum half half_at(struct span text, size_t at)
{
    const char *escape = text.data + at;

    if (text.len - at < ESCAPE_LEN || escape[0] != '\\' || escape[1] != 'u'
        || (escape[2] | 0x20) != 'd' || !isxdigit((unsigned char)escape[3]) || escape[3] < '8')
        return NOT_A_HALF;
    return (escape[3] | 0x20) <= 'b' ? HIGH_HALF : LOW_HALF;
}

/* YAJL would swallow what follows a lone half. */
static struct span mend_halves(struct span text, struct buffer *mended)
{
    const char *backslash;

    mended->len = 0;
    for (size_t at = 0;
         at < text.len && (backslash = memchr(text.data + at, '\\', text.len - at));) {
        size_t start = (size_t)(backslash - text.data);
        enum half half = half_at(text, start);

        at = start + (half == NOT_A_HALF ? 2 : ESCAPE_LEN);
        if (half == HIGH_HALF && half_at(text, at) == LOW_HALF) {
            at += ESCAPE_LEN;
        } else if (half != NOT_A_HALF) {
            if (mended->len == 0) {
                buffer_reserve(mended, text.len + JSON_SLACK);
                buffer_put(mended, text);
            }
            memcpy(mended->data + start, "\\uFFFD", ESCAPE_LEN);
        }
    }
    return mended->len > 0 ? buffer_span(mended) : text;
}

const struct json *json_parse(struct json_parser *parser, struct span text, struct error *reason)
{
    const size_t indent = (size_t)(span_trim(text).data - text.data);

    parser->text = text = mend_halves(span_trim(text), &parser->mended);
    parser->count = parser->strings.len = 0;
    parser->key = SPAN("");
    parser->objection = NULL;
    /* Each copy's NUL takes the place of a quote or of the mark after a scalar. */
    buffer_reserve(&parser->strings, text.len + 1 + JSON_SLACK);

    yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)text.data, text.len);

    if (status == yajl_status_ok && parser->count > 0 && parser->values[0].text.len == text.len)
        return parser->values;
    explain(parser, status, reason);
    parser->fault_offset = indent + yajl_get_bytes_consumed(parser->yajl);
    while (parser->depth > 0)
        close_value(parser);
    restart(parser);
    return NULL;
}

const struct json *json_salvage(const struct json_parser *parser)
{
    return parser->count > 0 ? parser->values : NULL;
}

size_t json_fault_offset(const struct json_parser *parser)
{
    return parser->fault_offset;
}

static const struct json *find_member(const struct json *object, struct span key)
{
    if (json_is(object, JSON_OBJECT))
        FOR_EACH_CHILD (member, object)
            if (span_equal(member->key, key) && member->kind != JSON_NULL)
                return member;
    return NULL;
}

const struct json *json_member(const struct json *object, const char *key)
{
    return find_member(object, span_of(key));
}

const struct json *json_at(const struct json *value, struct span path)
{
    while (value != NULL && path.len > 0) {
        struct span step = span_cut(&path, '.');
        double index;

        if (value->kind == JSON_ARRAY && parse_number(step, &index) && index >= 0
            && index < value->size)
            value = json_item(value, (size_t)index);
        else
            value = find_member(value, step);
    }
    return value;
}

size_t json_length(const struct json *array)
{
    size_t length = 0;

    if (json_is(array, JSON_ARRAY))
        FOR_EACH_CHILD (item, array)
            length++;
    return length;
}

const struct json *json_item(const struct json *array, size_t index)
{
    if (json_is(array, JSON_ARRAY))
        FOR_EACH_CHILD (item, array)
            if (index-- == 0)
                return item;
    return NULL;
}

const char *json_string(const struct json *value, const char *otherwise)
{
    return json_is(value, JSON_STRING) ? value->text.data : otherwise;
}

double json_number(const struct json *value, double otherwise)
{
    double number;

    return json_is(value, JSON_SCALAR) && parse_number(value->text, &number) ? number : otherwise;
}

bool json_flag(const struct json *value, bool otherwise)
{
    return json_is(value, JSON_SCALAR) && span_is(value->text, otherwise ? "false" : "true")
        ? !otherwise
        : otherwise;
}

bool json_size(const struct json *value, size_t max, size_t *size)
{
    /* Any more might overflow. */
    enum { MAX_DIGITS = 19 };

    if (!json_is(value, JSON_SCALAR) || value->text.len > MAX_DIGITS
        || strspn(value->text.data, "0123456789") < value->text.len)
        return false;
    *size = strtoull(value->text.data, NULL, 10);
    return *size <= max;
}
