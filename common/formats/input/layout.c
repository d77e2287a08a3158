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
    if (span_is(name, "id") || column_is_label(name) || span_is(name, "raw"))
        return true;
    if (span_is(name, "text"))
        return !passes_unchanged(in);
    return !in->ours
        && (span_is(name, "note") || column_is_feature(name) || span_starts(name, "tok."));
}

static void prefix(struct buffer *name, struct span start)
{
    buffer_reserve(name, start.len);
    memmove(name->data + start.len, name->data, name->len);
    memcpy(name->data, start.data, start.len);
    name->len += start.len;
}

static void put_name(struct buffer *out, const struct input *in, size_t column)
{
    out->len = 0;
    if (in->escaped)
        buffer_put(out, in->header.names[column]);
    else
        cell_put(out, in->header.names[column]);
}

/* Makes the name of one of several labels. `ours` are the names so far. */
static void name_label(struct buffer *name, size_t column, const struct names *ours)
{
    if (name->len == 0)
        buffer_printf(name, "column_%zu", column + 1);
    if (!column_is_label(buffer_span(name)))
        prefix(name, SPAN("label."));
    while (names_find(ours, buffer_span(name)) != NAME_MISSING)
        buffer_printf(name, "%s_%zu", span_is(buffer_span(name), "label") ? ".label" : "",
                      column + 1);
}

static bool put_role_name(struct buffer *name, const struct column_roles *roles, size_t column,
                          const struct names *ours)
{
    for (enum column_role role = 0; role < NCOLUMN_ROLES; role++) {
        if (roles->column[role] == column) {
            name->len = 0;
            buffer_puts(name, NAME_FOR[role]);
            return true;
        }
    }
    if (roles->is_label[column])
        name_label(name, column, ours);
    return roles->is_label[column];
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

        if (!put_role_name(&name, &in->roles, i, &ours)) {
            bool made_up = name.len == 0 || names_add(&seen, buffer_span(&name)) < nseen;

            if (made_up)
                buffer_printf(&name, "%s_%zu", name.len == 0 ? "column" : "", i + 1);
            if (needed)
                prefix(&name, SPAN("input."));
            while ((made_up || needed)
                   && (names_find(&given, buffer_span(&name)) != NAME_MISSING
                       || names_find(&ours, buffer_span(&name)) != NAME_MISSING))
                prefix(&name, SPAN("input."));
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

static void add_labels(struct names *to, const struct names *from)
{
    for (uint32_t i = 0; i < from->count; i++)
        if (column_is_label(names_get(from, i)))
            names_add(to, names_get(from, i));
}

void layout_name_labels(const struct input *in, struct names *labels)
{
    struct names names = our_names(in);

    add_labels(labels, &names);
    names_free(&names);
}

void layout_settle(struct column_plan *layout, const struct input *first, const struct names *gold)
{
    struct names added = layout->columns, *columns = &layout->columns;

    *columns = (struct names){0};
    if (keeps_its_order(first))
        add_all(columns, &added);
    layout->id = names_add(columns, SPAN("id"));
    if (names_find(&added, SPAN("label")) != NAME_MISSING)
        names_add(columns, SPAN("label"));
    add_labels(columns, &added);
    add_labels(columns, gold);
    layout->raw = names_add(columns, SPAN("raw"));
    layout->text = names_add(columns, SPAN("text"));
    add_all(columns, &added);
    layout->note =
        first->options.rejects_path != NULL ? names_add(columns, SPAN("note")) : NO_COLUMN;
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
