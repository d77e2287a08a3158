#include "common/formats/records/object.h"

#include "common/base/notice.h"
#include "common/base/utf8.h"

enum { MAX_PATH = 1024, MAX_WRAPPER_KEYS = 64, MAX_LATE_KEYS = 8, MAX_JUDGED = 4096 };

struct walk {
    struct object_reader *reader;
    struct input *in;
    const struct json_post *post;
    void (*visit)(const struct walk *walk, struct span path, const struct json *value);
};

static bool takes_platforms_text(const struct input *in, const struct json_post *post)
{
    return post->platform != NULL && post->text != NULL && in->options.chosen[COLUMN_TEXT] == NULL
        && !in->ours;
}

/* Visits all but objects, each under its dotted path. False if a path is too long. */
static bool walk_value(const struct walk *walk, const struct json *value)
{
    struct buffer *path = &walk->reader->path;
    size_t start = path->len;
    bool ok = start + value->key.len <= MAX_PATH;

    if (ok && start == 0 && value->kind != JSON_OBJECT) {
        walk->visit(walk, value->key, value);
    } else if (ok) {
        buffer_put(path, value->key);
        if (value->kind == JSON_OBJECT) {
            buffer_putc(path, '.');
            FOR_EACH_CHILD (member, value)
                ok = ok && walk_value(walk, member);
        } else {
            walk->visit(walk, buffer_span(path), value);
        }
        path->len = start;
    }
    return ok;
}

/* What the user added to a wrapper, such as a label, belongs to each post inside it. */
static bool walk_post(const struct walk *walk)
{
    size_t count = 0;

    if (walk->post->wrapper != NULL)
        FOR_EACH_CHILD (member, walk->post->wrapper)
            if (++count > MAX_WRAPPER_KEYS
                || (member->kind < JSON_ARRAY && !walk_value(walk, member)))
                return false;
    FOR_EACH_CHILD (member, walk->post->value)
        if (!walk_value(walk, member))
            return false;
    return true;
}

static void add_column(struct object_reader *reader, struct input *in, struct span path)
{
    if (in->header.count <= STREAM_MAX_COLUMNS && utf8_valid_prefix(path) == path.len
        && memchr(path.data, '\0', path.len) == NULL
        && names_add(&reader->paths, path) == in->header.count)
        header_add(&in->header, path);
}

/* The keys that a platform's text comes from would only repeat it, whole or cut. */
static void learn_column(const struct walk *walk, struct span path, const struct json *value)
{
    const struct json_post *post = walk->post;

    if (value == walk->reader->renamed_id)
        return;
    if (!takes_platforms_text(walk->in, post)
        || (post->platform->is_tweet ? !span_is(path, "full_text") : value != post->text))
        add_column(walk->reader, walk->in, path);
}

static const struct json *author_of(const struct json_post *post, struct included *included)
{
    included_from(included, post->platform->is_tweet ? post->wrapper : NULL);

    const struct json *author =
        included->response != NULL ? tweet_author(post->value, included) : NULL;

    return author != NULL ? author : platform_field(post->platform->author, post->value);
}

static void learn_from_post(struct object_reader *reader, struct input *in,
                            const struct json_post *post, struct included *included)
{
    const struct platform *platform = post->platform;

    if (post->value->kind == JSON_STRING || takes_platforms_text(in, post))
        add_column(reader, in, SPAN("text"));
    if (platform != NULL) {
        if (in->options.chosen[COLUMN_ID] == NULL && json_member(post->value, "id") == NULL)
            reader->renamed_id = platform_field(platform->id, post->value);
        if (reader->renamed_id != NULL)
            add_column(reader, in, SPAN("id"));
        if (author_of(post, included) != NULL
            || json_is(json_member(post->value, "author"), JSON_STRING))
            add_column(reader, in, SPAN("author"));
        if (platform_field(platform->date, post->value) != NULL)
            add_column(reader, in, SPAN("date"));
    }
    (void)walk_post(&(struct walk){reader, in, post, learn_column});
}

static void add_chosen(struct object_reader *reader, struct input *in, struct span chosen)
{
    for (size_t i = 0; i < in->header.count; i++)
        if (loosely_equal(in->header.names[i], chosen))
            return;
    if (chosen.len > 0 && strspn(chosen.data, "0123456789") < chosen.len)
        add_column(reader, in, chosen);
}

static void add_all_chosen(struct object_reader *reader, struct input *in)
{
    const struct input_options *options = &in->options;

    if (options->chosen[COLUMN_TEXT] != NULL)
        add_chosen(reader, in, span_of(options->chosen[COLUMN_TEXT]));
    if (options->chosen[COLUMN_LABEL] != NULL && !options->optional_label)
        for (struct span rest = span_of(options->chosen[COLUMN_LABEL]); rest.len > 0;)
            add_chosen(reader, in, span_trim(span_cut(&rest, ',')));
    if (options->chosen[COLUMN_ID] != NULL)
        add_chosen(reader, in, span_of(options->chosen[COLUMN_ID]));
}

/* Our own stream, exported and read again, has any platform's keys beside its own. */
static bool is_ours(const struct json *object)
{
    struct header keys = {0};

    FOR_EACH_CHILD (member, object)
        if (keys.count < STREAM_MAX_COLUMNS)
            header_add(&keys, member->key);

    bool ours = header_is_ours(&keys);

    header_free(&keys);
    return ours;
}

void object_learn_columns(struct object_reader *reader, struct input *in,
                          const struct json_post *first, struct included *included)
{
    const struct input_options *options = &in->options;

    if (options->columns != NULL) {
        for (struct span rest = span_of(options->columns); rest.len > 0;)
            add_column(reader, in, span_trim(span_cut(&rest, ',')));
    } else if (first == NULL) {
        if (options->chosen[COLUMN_ID] == NULL)
            add_column(reader, in, SPAN("id"));
        if (options->chosen[COLUMN_TEXT] == NULL)
            add_column(reader, in, SPAN("text"));
    } else {
        in->ours = is_ours(first->value);
        if (in->ours)
            (void)walk_post(&(struct walk){reader, in, first, learn_column});
        else
            learn_from_post(reader, in, first, included);
        if (takes_platforms_text(in, first))
            in->text_name = "text";
    }
    add_all_chosen(reader, in);
    reader->author = names_find(&reader->paths, SPAN("author"));
    reader->date = names_find(&reader->paths, SPAN("date"));
}

/* A platform's "category" is its own, and with --rejects a feed must go on past one. */
static bool is_lost_label(const struct input *in, const struct json_post *post, struct span path,
                          const struct json *value)
{
    const struct input_options *options = &in->options;

    if (value->kind == JSON_ARRAY || options->labels_path != NULL || in->roles.label_in_doubt
        || (in->roles.column[COLUMN_LABEL] != NO_COLUMN && !column_is_label(path)))
        return false;

    enum aptness aptness = name_suits(path, COLUMN_LABEL, options);

    return aptness == APT_SURELY || (options->chosen[COLUMN_LABEL] == NULL && column_is_label(path))
        || (aptness == APT_POSSIBLY && post->platform == NULL && options->rejects_path == NULL);
}

/* A platform's records differ in their keys as a matter of course. */
static void note_late_key(const struct walk *walk, struct span path, const struct json *value)
{
    struct object_reader *reader = walk->reader;

    if (value->kind == JSON_NULL || walk->in->options.columns != NULL
        || names_find(&reader->judged, path) != NAME_MISSING)
        return;
    if (is_lost_label(walk->in, walk->post, path, value)) {
        reader->late_label.len = 0;
        buffer_put(&reader->late_label, path);
        return;
    }
    if (reader->judged.count == MAX_JUDGED)
        names_clear(&reader->judged);
    names_add(&reader->judged, path);
    if (walk->post->platform == NULL && reader->late_keys.count < MAX_LATE_KEYS)
        names_add(&reader->late_keys, path);
}

/* JSON's own true and false are never the names of classes, so they need not wait to be judged. */
static struct span label_in(const struct input *in, const struct json *value)
{
    if (value->kind != JSON_SCALAR || in->options.positive != NULL)
        return value->text;
    return span_is(value->text, "true") ? SPAN("1")
        : span_is(value->text, "false") ? SPAN("0")
                                        : value->text;
}

static void fill_cell(const struct walk *walk, struct span path, const struct json *value)
{
    struct input *in = walk->in;
    uint32_t column = names_find(&walk->reader->paths, path);

    if (column == NAME_MISSING) {
        note_late_key(walk, path, value);
        return;
    }
    in->cells[column] = in->roles.is_label[column] ? label_in(in, value) : value->text;
    walk->reader->saw_label |= in->roles.is_label[column];
    in->lacks_id &= column != in->roles.column[COLUMN_ID] || value->kind == JSON_NULL;
    if (column == in->roles.column[in->options.key])
        walk->reader->text = value;
}

static bool fill_cells(struct object_reader *reader, struct input *in, const struct json_post *post)
{
    for (size_t i = 0; i < in->header.count; i++)
        in->cells[i] = no_cell();
    in->lacks_id = true;
    reader->text = NULL;
    reader->late_label.len = 0;
    return !json_is(post->value, JSON_OBJECT)
        || walk_post(&(struct walk){reader, in, post, fill_cell});
}

void object_salvage(struct object_reader *reader, struct input *in, const struct json *object)
{
    (void)fill_cells(reader, in, &(struct json_post){.value = object});
}

/* For a record that calls its text otherwise than the first did. */
static const struct json *only_text(const struct input *in, const struct json *record)
{
    const struct json *text = NULL;

    if (record->kind == JSON_STRING)
        return record;
    FOR_EACH_CHILD (member, record) {
        if (member->kind == JSON_STRING && name_suits(member->key, in->options.key, &in->options)) {
            if (text != NULL)
                return NULL;
            text = member;
        }
    }
    return text;
}

/* As in {"text": ["a", "b"], "label": [0, 1]}, where each array is a column. */
static bool has_twin_array(const struct json *record, const struct json *array)
{
    if (array->size <= 2 || array->size != json_length(array) + 1)
        return false;
    FOR_EACH_CHILD (member, record)
        if (member != array && member->kind == JSON_ARRAY && member->size == array->size
            && json_length(member) == array->size - 1)
            return true;
    return false;
}

static struct span join_text(struct buffer *out, const struct json *heading,
                             const struct json *text)
{
    const bool has_heading = json_is(heading, JSON_STRING) && heading->text.len > 0;

    if (!has_heading && text->kind != JSON_ARRAY)
        return text->text;
    out->len = 0;
    if (has_heading) {
        buffer_put(out, heading->text);
        buffer_puts(out, text->text.len > 0 ? "\n" : "");
    }
    if (text->kind != JSON_ARRAY)
        buffer_put(out, text->text);
    FOR_EACH_CHILD (item, text) {
        const struct json *fragment =
            item->kind == JSON_STRING ? item : platform_field("text,emoji.emojiId", item);

        if (fragment != NULL)
            buffer_put(out, fragment->text);
    }
    buffer_reserve(out, SOURCE_SLACK);
    return buffer_span(out);
}

static void fill_from_platform(struct object_reader *reader, struct input *in,
                               const struct json_post *post, struct included *included)
{
    const struct platform *platform = post->platform;
    const struct json *id = platform_field(platform->id, post->value), *value;
    struct span *cells = in->cells;

    if (id != NULL && in->options.chosen[COLUMN_ID] == NULL
        && in->roles.column[COLUMN_ID] != NO_COLUMN) {
        cells[in->roles.column[COLUMN_ID]] = id->text;
        in->lacks_id = false;
    }
    if (reader->author != NO_COLUMN && cells[reader->author].len == 0
        && (value = author_of(post, included)) != NULL)
        cells[reader->author] = platform->bytes_as_letters
            ? letters_as_bytes(value->text, &reader->author_text)
            : value->text;
    if (reader->date != NO_COLUMN && cells[reader->date].len == 0
        && (value = platform_field(platform->date, post->value)) != NULL)
        cells[reader->date] = platform_date(value, &reader->date_text);
}

static void name_late_keys(struct object_reader *reader, const struct input *in)
{
    struct buffer list = {0};

    for (uint32_t i = reader->nlate_named; i < reader->late_keys.count; i++)
        buffer_printf(&list, "%s\"%.*s\"", list.len > 0 ? ", " : "",
                      SPAN_QUOTED(names_get(&reader->late_keys, i)));
    if (list.len > 0)
        notice("%s: keys that the first record lacks are left out, such as %s; list the keys "
               "to keep with --columns",
               in->name, buffer_string(&list));
    reader->nlate_named = reader->late_keys.count;
    buffer_free(&list);
}

static enum record_status read_text(struct object_reader *reader, struct input *in,
                                    const struct json_post *post)
{
    const uint32_t column = in->roles.column[in->options.key];
    const bool by_platform = takes_platforms_text(in, post);
    const struct json *text = by_platform ? post->text : reader->text;

    if (text == NULL)
        text = only_text(in, post->value);
    if (text == NULL || text->kind == JSON_OBJECT
        || (text->kind == JSON_ARRAY && !by_platform && !is_fragments(text)))
        return reader_refuse(in, "no text under \"%.*s\"; name its key with --text-column",
                             SPAN_QUOTED(in->header.names[column]));
    if (!by_platform && has_twin_array(post->value, text))
        return reader_refuse(in,
                             "a table saved by columns; save it by rows, as pandas does with "
                             "to_json(orient='records')");
    if (in->options.key != COLUMN_TEXT)
        return READ_RECORD;
    in->cells[column] =
        join_text(&reader->joined,
                  by_platform ? platform_field(post->platform->heading, post->value) : NULL, text);
    if (post->platform != NULL && post->platform->escapes_html && !in->ours)
        in->cells[column] = tweet_unescape(in->cells[column], &reader->unescaped);
    return READ_RECORD;
}

enum record_status object_read(struct object_reader *reader, struct input *in,
                               const struct json_post *post, struct included *included)
{
    if (!fill_cells(reader, in, post))
        return reader_refuse(
            in, "a path of over %d bytes, or over %d keys beside \"data\"; simplify the record",
            MAX_PATH, MAX_WRAPPER_KEYS);
    if (post->value->kind != JSON_OBJECT && post->value->kind != JSON_STRING)
        return reader_refuse(in, "not a JSON object; write an object for each post");
    if (post->platform != NULL && !in->ours)
        fill_from_platform(reader, in, post, included);
    if (reader->late_label.len > 0)
        return reader_refuse(
            in,
            "\"%.*s\" looks like a label, but the first record lacks it; name it with "
            "--label-column, or list the keys to keep with --columns",
            SPAN_QUOTED(buffer_span(&reader->late_label)));
    /* At once, since a live feed has no end to wait for. */
    if (reader->nlate_named == 0)
        name_late_keys(reader, in);
    return read_text(reader, in, post);
}

void object_finish(struct object_reader *reader, const struct input *in)
{
    const char *label = in->options.chosen[COLUMN_LABEL];

    name_late_keys(reader, in);
    if (label != NULL && !in->options.optional_label && !reader->saw_label)
        notice("%s: no record has the key \"%s\"; check --label-column", in->name, label);
}

void object_reader_free(struct object_reader *reader)
{
    struct buffer *buffers[] = {&reader->path,      &reader->late_label,  &reader->joined,
                                &reader->unescaped, &reader->author_text, &reader->date_text};

    names_free(&reader->paths);
    names_free(&reader->late_keys);
    names_free(&reader->judged);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}
