#include "common/formats/input/layout.h"

#include "common/base/memory.h"
#include "common/formats/stream/escape.h"

static const char *const NAME_FOR[NCOLUMN_ROLES] = {
    [COLUMN_TEXT] = "raw", [COLUMN_LABEL] = "label", [COLUMN_ID] = "id"};

/* Our own stream, unless the user has picked another of its columns as the text. */
static bool passes_unchanged(const struct input *in)
{
    return in->ours && in->roles.column[COLUMN_TEXT] == header_find(&in->header, "raw");
}

/* A header that had lines above it might not be taken for one at the top of a file. */
static bool keeps_its_order(const struct input *in)
{
    return passes_unchanged(in) && in->header_line == 1;
}

/* Predictors rename the columns that they write, but would trust a `note` or a feature. */
static bool is_needed(const struct input *in, struct span name)
{
    if (span_is(name, "id") || span_is(name, "label") || span_is(name, "raw"))
        return true;
    if (span_is(name, "text"))
        return !passes_unchanged(in);
    return !in->ours
        && (span_is(name, "note") || column_is_feature(name) || span_starts(name, "tok."));
}

static void prefix(struct buffer *name)
{
    const struct span input = SPAN("input.");

    buffer_reserve(name, input.len);
    memmove(name->data + input.len, name->data, name->len);
    memcpy(name->data, input.data, input.len);
    name->len += input.len;
}

static void put_name(struct buffer *out, const struct input *in, size_t column)
{
    out->len = 0;
    if (in->escaped)
        buffer_put(out, in->header.names[column]);
    else
        cell_put(out, in->header.names[column]);
}

static bool put_role_name(struct buffer *name, const struct column_roles *roles, size_t column)
{
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++) {
        if (roles->column[role] == column) {
            name->len = 0;
            buffer_puts(name, NAME_FOR[role]);
            return true;
        }
    }
    return false;
}

/* Our name for each of the file's columns, escaped, and all different. */
static struct names our_names(const struct input *in)
{
    struct names given = {0}, seen = {0}, ours = {0};
    struct buffer name = {0};

    for (size_t i = 0; i < in->header.count; i++) {
        put_name(&name, in, i);
        names_add(&given, buffer_span(&name));
    }
    for (size_t i = 0; i < in->header.count; i++) {
        put_name(&name, in, i);

        uint32_t nseen = seen.count;
        bool needed = is_needed(in, buffer_span(&name));

        if (!put_role_name(&name, &in->roles, i)) {
            bool made_up = name.len == 0 || names_add(&seen, buffer_span(&name)) < nseen;

            if (made_up)
                buffer_printf(&name, "%s_%zu", name.len == 0 ? "column" : "", i + 1);
            if (needed)
                prefix(&name);
            while ((made_up || needed)
                   && (names_find(&given, buffer_span(&name)) != NAME_MISSING
                       || names_find(&ours, buffer_span(&name)) != NAME_MISSING))
                prefix(&name);
        }
        names_add(&ours, buffer_span(&name));
    }
    names_free(&given);
    names_free(&seen);
    buffer_free(&name);
    return ours;
}

static void add_all(struct names *to, struct names *from)
{
    for (uint32_t i = 0; i < from->count; i++)
        names_add(to, names_get(from, i));
    names_free(from);
}

void layout_add(struct column_plan *layout, const struct input *in)
{
    struct names names = our_names(in);

    add_all(&layout->columns, &names);
}

void layout_settle(struct column_plan *layout, const struct input *first)
{
    const struct input_options *options = first->options;
    struct names added = layout->columns, *columns = &layout->columns;
    bool labelled =
        options->labels_path != NULL || names_find(&added, SPAN("label")) != NAME_MISSING;

    *columns = (struct names){0};
    if (keeps_its_order(first))
        add_all(columns, &added);
    layout->id = names_add(columns, SPAN("id"));
    layout->label = labelled ? names_add(columns, SPAN("label")) : NO_COLUMN;
    layout->raw = names_add(columns, SPAN("raw"));
    layout->text = names_add(columns, SPAN("text"));
    if (!keeps_its_order(first))
        add_all(columns, &added);
    layout->note = options->rejects_path != NULL ? names_add(columns, SPAN("note")) : NO_COLUMN;
    layout->source = allocate(columns->count, sizeof *layout->source);
}

bool layout_bind(struct column_plan *layout, const struct input *in, struct error *err)
{
    struct names names = our_names(in);
    bool ok = layout->columns.count <= STREAM_MAX_COLUMNS
        || error_at(err, in->name, in->header_line, "over %d columns; drop some",
                    STREAM_MAX_COLUMNS);

    for (uint32_t i = 0; i < layout->columns.count; i++)
        layout->source[i] = NO_COLUMN;
    for (uint32_t i = 0; ok && i < names.count; i++) {
        uint32_t column = names_find(&layout->columns, names_get(&names, i));

        if (column != NAME_MISSING)
            layout->source[column] = i;
        else
            ok = error_at(err, in->name, in->header_line,
                          "column \"%.*s\" is in none of the files before this one, and a pipe "
                          "cannot be read ahead; put it first",
                          SPAN_QUOTED(in->header.names[i]));
    }
    names_free(&names);
    return ok;
}

void layout_free(struct column_plan *layout)
{
    names_free(&layout->columns);
    free(layout->source);
}
