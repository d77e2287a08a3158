/* The source for JSON. In JSON Lines each line stands alone, so a bad one harms no other; anything
 * else is read as a document, or as one after another. */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/records/object.h"

enum { MAX_BAD_FIRST_LINES = 20 };

/* X's archive assigns its JSON to a variable. */
#define SCRIPT_START "window.YTD."

struct json_source {
    bool by_lines;
    struct json_parser *parser;
    struct document document;
    struct finder finder;
    struct object_reader objects;

    /* The current piece. */
    const struct json *root;
    size_t next;    /* of the finder's items */
    size_t counted; /* lines are counted this far into its text */
};

static struct span after_mark(struct span text)
{
    return span_trim(span_after(text, 1));
}

/* An object whose first key is complete, an array of such or of strings, or what can open either.
 */
static bool json_recognises(struct span line)
{
    line = span_trim(line);
    if (span_starts(line, SCRIPT_START) || span_is(line, "[]") || span_is(line, "{}"))
        return true;

    bool is_array = span_starts(line, "[");

    line = is_array ? after_mark(line) : line;
    if (is_array
        && (line.len == 0
            || (line.data[0] == '"'
                && (span_ends(line, "\"]") || span_ends(line, "\",")
                    || line.len > RECORD_MAX / 2))))
        return true;
    if (!span_starts(line, "{"))
        return false;
    line = after_mark(line);
    if (line.len == 0)
        return true;
    if (span_cut(&line, '"').len > 0)
        return false;
    span_cut(&line, '"');
    return span_starts(span_trim(line), ":");
}

/* Sets in->reason if the line is bad. */
static bool search_line(struct json_source *json, struct input *in, struct span line)
{
    struct error fault;

    json->next = json->finder.count = 0;
    json->root = json_parse(json->parser, line, &fault);
    if (json->root == NULL)
        return error_set(&in->reason, "%s; write one valid object a line, as jq -c does",
                         fault.message);
    if (finder_search(&json->finder,
                      &(struct json_piece){json->root, SPAN(""), SPAN(""), .is_top = true}))
        return true;
    in->reason = json->finder.fault;
    return false;
}

/* Moves on to a piece that has posts. */
static bool search_document(struct json_source *json, struct input *in)
{
    struct json_piece piece;

    json->next = json->finder.count = 0;
    while (json->finder.count == 0 && document_next(&json->document, in, json->parser, &piece)) {
        if (!finder_search(&json->finder, &piece))
            return reader_fail(in, piece.line_number, "%s", json->finder.fault.message);
        json->root = piece.value;
        json->counted = 0;
        in->line_number = piece.line_number;
    }
    return json->finder.count > 0;
}

/* The first of the current piece that has a text; else, for its keys to be named in a message, the
 * first object; else NULL. */
static const struct json_post *first_post(const struct json_source *json, bool or_object)
{
    const struct finder *finder = &json->finder;

    for (size_t i = 0; i < finder->count; i++)
        if (!finder->items[i].is_stray
            || (or_object && finder->items[i].value->kind == JSON_OBJECT))
            return &finder->items[i];
    return NULL;
}

/* With --rejects and a format, someone may be waiting for the answer to a bad first line. Otherwise
 * the columns are worth waiting for. */
static const struct json_post *find_first_line(struct json_source *json, struct input *in,
                                               struct line *line)
{
    const bool goes_on = in->options.rejects_path != NULL;
    const size_t most = in->options.format == INPUT_AUTO ? MAX_BAD_FIRST_LINES : 1;

    *line = (struct line){0};
    for (size_t tried = 0;
         tried < most && lines_peek(&in->lines, line->next, line) && !line->too_long;) {
        struct span text = without_byte_order_mark(line_text(&in->lines, *line));
        bool is_blank = span_trim(text).len == 0, ok = is_blank || search_line(json, in, text);
        const struct json_post *first = ok && !is_blank ? first_post(json, !goes_on) : NULL;

        in->header_line = lines_number_at(&in->lines, line->start);
        if (first != NULL || (!goes_on && (!ok || json->finder.count > 0)))
            return first;
        tried += goes_on;
        if (!goes_on) {
            lines_take_first(&in->lines, *line);
            *line = (struct line){0};
        }
    }
    return NULL;
}

static bool refuse_columnar(struct input *in, const struct json_post *first)
{
    const struct json *object = first->value;
    bool columnar = json_is(json_member(object, "columns"), JSON_ARRAY);

    FOR_EACH_CHILD (member, object)
        columnar |= member->kind == JSON_OBJECT && json_member(member, "0") != NULL;
    return !first->is_stray || !columnar
        || reader_fail(in, in->header_line,
                       "a table saved by columns; save it by rows, as pandas does with "
                       "to_json(orient='records')");
}

/* {"message": "ok", "data": [...]} alone is no more one post than a list of them. */
static bool refuse_holder(struct json_source *json, struct input *in, const struct json_post *first)
{
    const char *others =
        first->platform == NULL && !first->is_stray && in->options.records_path == NULL
        ? finder_other_posts(&json->finder, first->value)
        : NULL;

    if (others == NULL)
        return true;
    if (first->value == json->root && !json->by_lines)
        return reader_fail(in, in->header_line,
                           "this object has a text, and \"%s\" in it holds more; give --records %s "
                           "for those, or --records . for its own",
                           others, others);
    bytes_remark(
        in->lines.bytes, in->header_line,
        "the posts in \"%s\" are carried along as JSON, not read as posts; --records reads them",
        others);
    return true;
}

static bool is_lone_holder(struct json_source *json, struct input *in, struct line line)
{
    struct line next;

    return search_line(json, in, line_text(&in->lines, line)) && json->finder.count == 1
        && json->finder.items[0].value == json->root && json->finder.items[0].platform == NULL
        && finder_other_posts(&json->finder, json->root) != NULL
        && !lines_peek_filled(&in->lines, line.next, &next);
}

static bool is_by_lines(struct json_source *json, struct input *in)
{
    struct line first;

    if (in->options.format == INPUT_JSONL || !lines_peek_filled(&in->lines, 0, &first))
        return true;

    struct span text = span_trim(line_text(&in->lines, first));

    if (span_starts(text, SCRIPT_START)) {
        span_cut(&text, '=');
        lines_take(&in->lines, (size_t)(text.data - bytes_unread(in->lines.bytes).data));
        return false;
    }
    return in->options.format != INPUT_JSON && !first.too_long && !opens_document(text)
        && !is_lone_holder(json, in, first);
}

static bool json_start(struct input *in)
{
    struct json_source *json = in->state = allocate(1, sizeof *json);
    const struct json_post *first = NULL;
    struct line line;

    json->parser = json_parser_new(PIECE_MAX_VALUES + 1);
    json->finder.options = &in->options;
    json->by_lines = is_by_lines(json, in);
    json->finder.count = 0;
    if (json->by_lines && in->options.columns == NULL) {
        first = find_first_line(json, in, &line);
    } else if (!json->by_lines && search_document(json, in)) {
        in->header_line = in->line_number;
        first = first_post(json, false);
        first = first == NULL && in->options.rejects_path == NULL ? first_post(json, true) : first;
    }
    if (first != NULL && !(refuse_columnar(in, first) && refuse_holder(json, in, first)))
        return false;
    object_learn_columns(&json->objects, in, first, &json->finder.included);
    if (json->by_lines)
        json->finder.count = 0;
    return true;
}

/* READ_END if the line has no post and needs no answer. */
static enum record_status read_line(struct json_source *json, struct input *in, struct line line)
{
    if (line.too_long)
        return reader_refuse_long(in, line);
    reader_take(in, line);
    in->record = without_byte_order_mark(in->record); /* files joined with cat */

    bool is_blank = span_trim(in->record).len == 0;

    if (!is_blank && !search_line(json, in, in->record)) {
        object_salvage(&json->objects, in, json_salvage(json->parser));
        return READ_BAD;
    }
    if (json->next < json->finder.count || in->options.rejects_path == NULL)
        return READ_END;
    /* A program that writes a line and reads a line would otherwise wait for ever. */
    object_salvage(&json->objects, in, NULL);
    return reader_refuse(in, is_blank ? "a blank line" : "a line without a post");
}

static void count_lines_to(struct json_source *json, struct input *in, const struct json *value)
{
    /* Only these still point into the text. */
    if (value->kind < JSON_ARRAY)
        return;

    const char *text = json->root->text.data;
    const size_t end = (size_t)(value->text.data - text);
    size_t count = 0;

    for (size_t at = json->counted; at < end; at++)
        count += text[at] == '\n';
    in->line_number += count;
    json->counted = end > json->counted ? end : json->counted;
}

/* READ_RECORD once a post is waiting. */
static enum record_status reach_post(struct json_source *json, struct input *in)
{
    if (!json->by_lines)
        return json->next < json->finder.count || search_document(json, in) ? READ_RECORD
                                                                            : READ_END;
    for (struct line line; json->next == json->finder.count;) {
        if (!lines_peek(&in->lines, 0, &line))
            return READ_END;
        if (read_line(json, in, line) == READ_BAD)
            return READ_BAD;
    }
    return READ_RECORD;
}

static enum record_status json_next(struct input *in)
{
    struct json_source *json = in->state;
    enum record_status status = reach_post(json, in);

    if (status == READ_END)
        object_finish(&json->objects, in);
    if (status != READ_RECORD)
        return status;

    const struct json_post *post = &json->finder.items[json->next++];

    if (!json->by_lines)
        count_lines_to(json, in, post->value);
    if (!json->by_lines || json->finder.count > 1)
        in->record = post->value->text;
    return object_read(&json->objects, in, post, &json->finder.included);
}

static void json_close(void *state)
{
    struct json_source *json = state;

    json_parser_free(json->parser);
    document_free(&json->document);
    finder_free(&json->finder);
    object_reader_free(&json->objects);
    free(json);
}

const struct record_source JSON_SOURCE = {json_recognises, json_start, json_next, json_close};
