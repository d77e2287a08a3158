#include "common/formats/input/jsonl.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/input/ours.h"
#include "common/formats/input/tweet.h"

enum { MAX_VALUES = 1024 * 1024 };
enum { MAX_PATH = 1024, MAX_RESPONSE_KEYS = 64, MAX_LATE_KEYS = 8, MAX_BAD_FIRST_LINES = 20 };

struct jsonl {
    struct json_parser *parser;
    struct names paths; /* numbered as the header's columns are */
    struct names late_keys;
    bool saw_label;

    /* The current line. */
    const struct json *response; /* the root, if it wraps the records */
    const struct json *next, *end;
    bool is_list;
    struct included included;

    /* The current record. */
    struct buffer path;
    const struct json *text; /* its text, if that is found other than by its path */
    bool has[NCOLUMN_ROLES];
    struct buffer unescaped;
};

typedef void visitor(struct input *in, struct span path, const struct json *value);

/* Visits all but objects, each under its dotted path. False if a path is too long. */
static bool walk(struct input *in, const struct json *value, visitor *visit)
{
    struct buffer *path = &in->jsonl->path;
    size_t start = path->len;
    bool ok = start + value->key.len <= MAX_PATH;

    if (ok && start == 0 && value->kind != JSON_OBJECT) {
        visit(in, value->key, value);
    } else if (ok) {
        buffer_put(path, value->key);
        if (value->kind == JSON_OBJECT) {
            buffer_putc(path, '.');
            FOR_EACH_CHILD (member, value)
                ok = ok && walk(in, member, visit);
        } else {
            visit(in, buffer_span(path), value);
        }
        path->len = start;
    }
    return ok;
}

/* What the user added beside a response's data, such as a label, belongs to each of its tweets. */
static bool walk_response(struct input *in, const struct json *response, visitor *visit)
{
    size_t count = 0;

    FOR_EACH_CHILD (member, response)
        if (++count > MAX_RESPONSE_KEYS || (member->kind < JSON_ARRAY && !walk(in, member, visit)))
            return false;
    return true;
}

/* A tweet's own text keys give way to its whole text. */
static bool walk_record(struct input *in, const struct json *record, visitor *visit)
{
    const struct jsonl *jsonl = in->jsonl;
    bool ok = jsonl->response == NULL || walk_response(in, jsonl->response, visit);

    FOR_EACH_CHILD (member, record) {
        if (jsonl->text != NULL
            && (span_is(member->key, "text") || span_is(member->key, "full_text")))
            visit(in, SPAN("text"), jsonl->text);
        else
            ok = ok && walk(in, member, visit);
    }
    return ok;
}

static bool unwraps_responses(const struct input_options *options)
{
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
        if (options->chosen[role] != NULL && span_starts(span_of(options->chosen[role]), "data."))
            return false;
    return true;
}

/* Sets next and end to the records of a line. */
static void find_records(struct input *in, const struct json *root)
{
    struct jsonl *jsonl = in->jsonl;
    const struct json *data =
        unwraps_responses(in->options) ? tweet_response(root, &jsonl->included) : NULL;
    const struct json *records = data != NULL ? data : root;

    jsonl->response = data != NULL ? root : NULL;
    jsonl->is_list = records->kind == JSON_ARRAY;
    jsonl->next = records + jsonl->is_list;
    jsonl->end = records + records->size;
}

/* Returns whether the record is a tweet. */
static bool begin_record(struct input *in, const struct json *record)
{
    struct jsonl *jsonl = in->jsonl;
    const struct json *text = !in->ours && (jsonl->response != NULL || is_tweet(record))
        ? tweet_text(record, &jsonl->included)
        : NULL;

    jsonl->text = in->options->chosen[COLUMN_TEXT] == NULL ? text : NULL;
    return text != NULL;
}

static void add_column(struct input *in, struct span path, const struct json *value)
{
    (void)value;
    if (in->header.count <= STREAM_MAX_COLUMNS && utf8_valid_prefix(path) == path.len
        && memchr(path.data, '\0', path.len) == NULL
        && names_add(&in->jsonl->paths, path) == in->header.count)
        header_add(&in->header, path);
}

static bool header_has_text(const struct input *in)
{
    for (size_t i = 0; i < in->header.count; i++) {
        struct span name = in->header.names[i];

        if (name_suits(name, COLUMN_TEXT, in->options)
            || (in->options->chosen[COLUMN_TEXT] == NULL
                && name_suits(path_last_part(name), COLUMN_TEXT, in->options)))
            return true;
    }
    return chosen_number(in->options->chosen[COLUMN_TEXT]) > 0;
}

static bool is_ours(const struct header *header, const struct json *record)
{
    const struct json *raw = json_member(record, "raw"), *text = json_member(record, "text");

    return header_likeness(header) != NOT_OURS && raw != NULL && text != NULL
        && is_cleaned_from(text->text, raw->text, false);
}

static bool learn_columns(struct input *in, struct line line)
{
    struct jsonl *jsonl = in->jsonl;
    const struct json *root = json_parse(jsonl->parser, line_text(&in->lines, line), &in->reason);

    header_free(&in->header);
    names_clear(&jsonl->paths);
    if (root == NULL)
        return false;
    find_records(in, root);
    if (jsonl->next == jsonl->end || jsonl->next->kind != JSON_OBJECT)
        return false;
    begin_record(in, jsonl->next);
    if (jsonl->text != NULL)
        add_column(in, SPAN("text"), NULL);
    if (!walk_record(in, jsonl->next, add_column) || !header_has_text(in))
        return false;
    in->ours = is_ours(&in->header, jsonl->next);
    return true;
}

/* A live feed that opens with a bad record must be answered before any good one is seen. */
static void assume_columns(struct input *in)
{
    header_free(&in->header);
    names_clear(&in->jsonl->paths);
    in->jsonl->text = NULL;
    if (in->options->chosen[COLUMN_ID] == NULL)
        add_column(in, SPAN("id"), NULL);
    if (in->options->chosen[COLUMN_TEXT] == NULL)
        add_column(in, SPAN("text"), NULL);
}

static void learn_header(struct input *in)
{
    struct line line = {0};

    for (size_t tried = 0; tried < MAX_BAD_FIRST_LINES; tried++) {
        if (!lines_peek_filled(&in->lines, line.next, tried == 0 ? WAIT_FOREVER : WAIT_NOT, &line)
            || line.too_long)
            break;
        in->header_line = lines_number_at(&in->lines, line.start);
        if (learn_columns(in, line))
            return;
        /* Its keys make for a better message than "no text". */
        if (in->options->rejects_path == NULL && in->header.count > 0)
            return;
    }
    assume_columns(in);
}

static void add_chosen(struct input *in, const char *chosen)
{
    for (size_t i = 0; i < in->header.count; i++)
        if (loosely_equal(in->header.names[i], span_of(chosen)))
            return;
    if (chosen_number(chosen) == 0)
        add_column(in, span_of(chosen), NULL);
}

void jsonl_start(struct input *in, struct input_options *options)
{
    struct jsonl *jsonl = in->jsonl = allocate(1, sizeof *jsonl);

    jsonl->parser = json_parser_new(MAX_VALUES);
    if (options->columns == NULL)
        learn_header(in);
    else
        for (struct span rest = span_of(options->columns); rest.len > 0;)
            add_column(in, span_trim(span_cut(&rest, ',')), NULL);
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
        if (options->chosen[role] != NULL && !(role == COLUMN_LABEL && options->optional_label))
            add_chosen(in, options->chosen[role]);
    if (jsonl->text != NULL && !in->ours)
        options->chosen[COLUMN_TEXT] = "text";
    jsonl->next = jsonl->end = NULL;
}

static void fill_cell(struct input *in, struct span path, const struct json *value)
{
    struct jsonl *jsonl = in->jsonl;
    uint32_t column = names_find(&jsonl->paths, path);

    if (column == NAME_MISSING) {
        if (value->kind != JSON_NULL && value != jsonl->text && in->options->columns == NULL
            && jsonl->late_keys.count < MAX_LATE_KEYS)
            names_add(&jsonl->late_keys, path);
        return;
    }
    in->cells[column] = value->text;
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
        jsonl->has[role] |= column == in->roles.column[role];
}

/* For a record that calls its text otherwise than the first did. */
static const struct json *only_text(const struct input *in, const struct json *record)
{
    const struct json *text = NULL;

    FOR_EACH_CHILD (member, record) {
        if (member->kind == JSON_STRING && name_suits(member->key, COLUMN_TEXT, in->options)) {
            if (text != NULL)
                return NULL;
            text = member;
        }
    }
    return text;
}

static void clear_cells(struct input *in)
{
    for (size_t i = 0; i < in->header.count; i++)
        in->cells[i] = no_cell();
    memset(in->jsonl->has, 0, sizeof in->jsonl->has);
    in->lacks_id = true;
}

/* A program that held `id` as a double has rounded it; id_str is there for that reason. */
static void prefer_id_string(struct input *in, const struct json *record)
{
    const struct json *id = json_member(record, "id_str");

    if (id != NULL && in->options->chosen[COLUMN_ID] == NULL
        && in->roles.column[COLUMN_ID] != NO_COLUMN) {
        in->cells[in->roles.column[COLUMN_ID]] = id->text;
        in->lacks_id = false;
    }
}

static enum reading read_object(struct input *in, const struct json *record)
{
    struct jsonl *jsonl = in->jsonl;
    struct span *text = &in->cells[in->roles.column[COLUMN_TEXT]];

    clear_cells(in);
    if (record->kind != JSON_OBJECT)
        return reader_refuse(in, "not a JSON object; write one object a line, as jq -c does");

    bool tweet = begin_record(in, record);

    if (!walk_record(in, record, fill_cell))
        return reader_refuse(
            in, "a path of over %d bytes, or over %d keys beside \"data\"; simplify the record",
            MAX_PATH, MAX_RESPONSE_KEYS);
    jsonl->saw_label |= jsonl->has[COLUMN_LABEL];
    in->lacks_id = !jsonl->has[COLUMN_ID];
    if (jsonl->text == NULL && !jsonl->has[COLUMN_TEXT])
        jsonl->text = only_text(in, record);
    if (jsonl->text != NULL)
        *text = jsonl->text->text;
    else if (!jsonl->has[COLUMN_TEXT])
        return reader_refuse(in, "no text under \"%.*s\"; name its key with --text-column",
                             SPAN_QUOTED(in->header.names[in->roles.column[COLUMN_TEXT]]));
    if (tweet) {
        prefer_id_string(in, record);
        *text = tweet_unescape(*text, &jsonl->unescaped);
    }
    return READ_RECORD;
}

enum reading jsonl_continue(struct input *in)
{
    const struct json *record = in->jsonl->next;

    if (record == in->jsonl->end)
        return READ_END;
    in->jsonl->next += record->size;
    if (in->jsonl->is_list)
        in->record = record->text;
    return read_object(in, record);
}

enum reading jsonl_read(struct input *in, struct line line)
{
    struct error fault;

    reader_take(in, line);
    if (span_starts(in->record, "\xEF\xBB\xBF")) /* files joined with cat */
        in->record = span_after(in->record, 3);
    if (span_trim(in->record).len == 0)
        return READ_END;

    const struct json *root = json_parse(in->jsonl->parser, in->record, &fault);

    if (root != NULL) {
        find_records(in, root);
        return jsonl_continue(in);
    }
    /* What was read before the fault may include the id. */
    clear_cells(in);
    in->jsonl->text = in->jsonl->response = NULL;
    root = json_salvage(in->jsonl->parser);
    if (json_is(root, JSON_OBJECT) && walk_record(in, root, fill_cell))
        in->lacks_id = !in->jsonl->has[COLUMN_ID];
    return reader_refuse(
        in, "%s; write one valid object a line, as jq -c does (jq -c '.[]' for an array)",
        fault.message);
}

const struct names *jsonl_late_keys(const struct jsonl *jsonl)
{
    return &jsonl->late_keys;
}

bool jsonl_saw_label(const struct jsonl *jsonl)
{
    return jsonl->saw_label;
}

void jsonl_free(struct jsonl *jsonl)
{
    if (jsonl == NULL)
        return;
    json_parser_free(jsonl->parser);
    names_free(&jsonl->paths);
    names_free(&jsonl->late_keys);
    included_free(&jsonl->included);
    buffer_free(&jsonl->path);
    buffer_free(&jsonl->unescaped);
    free(jsonl);
}
