#include "common/formats/export/export.h"

#include <ctype.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/quote.h"
#include "common/base/utf8.h"
#include "common/bytes/spool.h"
#include "common/formats/export/classes.h"
#include "common/formats/export/fields.h"
#include "common/formats/stream/escape.h"

enum { MAX_SHOWN = 100 };

/* All that tells the forms with one value a field apart. */
struct syntax {
    void (*quote)(struct buffer *out, struct span text);
    const char *opening, *separator, *closing;
    const char *missing;
    bool keyed; /* each value follows its name */
};

static const struct syntax SYNTAX[] = {
    [EXPORT_CSV] = {quote_csv_safely, "", ",", "", .missing = ""},
    [EXPORT_JSONL] = {quote_json, "{", ",", "}", "null", .keyed = true},
    [EXPORT_ARFF] = {quote_arff, "", ",", "", .missing = "?"},
    [EXPORT_LIBSVM] = {buffer_put, "", " ", "", .missing = "0"},
    [EXPORT_TSV] = {cell_put, "", "\t", "", .missing = ""},
};

struct exporter {
    const struct export_options *options;
    struct syntax syntax;
    struct stream *in;
    struct buffer *out;
    struct fields fields;
    struct buffer class_names[2]; /* as they are written */

    /* The row that would be written if every value were 0, as most features are. Runs of zeros
     * are copied from it whole. */
    struct buffer zeros;
    size_t *zero_at; /* where each field's 0 is */

    /* For ARFF and LIBSVM, which must know every class before they write a row. */
    bool holds_rows;
    uint32_t label;
    struct class_set *classes; /* one a field, and then one for LIBSVM's label */
    struct buffer row;
    struct spool rows;

    struct buffer scratch;
    size_t unlabelled;
};

bool export_label_names_valid(const char *label_names)
{
    struct span aggressive = span_of(label_names);
    bool is_text = utf8_valid_prefix(aggressive) == aggressive.len;
    struct span harmless = span_cut(&aggressive, ',');

    return is_text && harmless.len > 0 && aggressive.len > 0 && !span_equal(harmless, aggressive)
        && strchr(aggressive.data, ',') == NULL;
}

static bool any_name(struct span name)
{
    (void)name;
    return true;
}

static bool not_label(struct span name)
{
    return !column_is_label(name);
}

static bool choose_fields(struct exporter *e, struct error *err)
{
    enum export_form form = e->options->form;
    uint32_t column;

    if (e->options->columns != NULL)
        return fields_add(&e->fields, e->in, e->options->columns, err);
    /* Weka takes the last attribute for the class. */
    if (form == EXPORT_ARFF)
        fields_add_those(&e->fields, e->in, not_label);
    fields_add_those(&e->fields, e->in, form == EXPORT_LIBSVM ? column_is_feature : any_name);
    return e->fields.names.count > 0 || stream_require(e->in, "lf.*", &column, err);
}

static void name_classes(struct exporter *e)
{
    const char *given = e->options->label_names;
    struct span rest = span_of(given != NULL                           ? given
                                   : e->options->form == EXPORT_LIBSVM ? "-1,1"
                                                                       : "0,1");

    for (size_t class = 0; class < 2; class ++)
        (given != NULL ? e->syntax.quote : buffer_put)(&e->class_names[class],
                                                       span_cut(&rest, ','));
}

static void put_name(struct exporter *e, struct buffer *out, uint32_t field)
{
    e->syntax.quote(out, cell_text(names_get(&e->fields.names, field), &e->scratch));
}

static void make_zeros(struct exporter *e)
{
    e->zero_at = allocate(e->fields.names.count, sizeof *e->zero_at);
    for (uint32_t i = 0; i < e->fields.names.count; i++) {
        buffer_puts(&e->zeros, i > 0 ? e->syntax.separator : e->syntax.opening);
        if (e->syntax.keyed) {
            put_name(e, &e->zeros, i);
            buffer_putc(&e->zeros, ':');
        }
        e->zero_at[i] = e->zeros.len;
        buffer_putc(&e->zeros, '0');
    }
    buffer_puts(&e->zeros, e->syntax.closing);
}

/* JSON refuses +1, .5, 5. and 05, which the stream allows. The cell is a number. */
static bool is_plainly_written(struct span cell)
{
    struct span digits = span_after(cell, cell.data[0] == '-');
    const char *point = memchr(cell.data, '.', cell.len);

    return isdigit((unsigned char)digits.data[0])
        && !(digits.data[0] == '0' && digits.len > 1 && isdigit((unsigned char)digits.data[1]))
        && (point == NULL || (point + 1 < span_end(cell) && isdigit((unsigned char)point[1])));
}

/* A number is written as one, so that the classes 0, 1 and 2 are all of one type. */
static void put_class(struct exporter *e, struct span text)
{
    double number;

    if (span_is(text, "0") || span_is(text, "1"))
        buffer_put(e->out, buffer_span(&e->class_names[text.data[0] == '1']));
    else if (parse_number(text, &number) && is_plainly_written(text))
        buffer_put(e->out, text);
    else
        e->syntax.quote(e->out, text);
}

static void put_arff_classes(struct exporter *e, struct class_set *set)
{
    if (set->kind == CLASSES_SOFT && e->options->label_names == NULL) {
        buffer_puts(e->out, " numeric\n");
        return;
    }
    if (set->kind == CLASSES_BINARY) {
        class_set_add(set, SPAN("0"));
        class_set_add(set, SPAN("1"));
    }
    class_set_sort(set);
    for (uint32_t i = 0; i < set->values.count; i++) {
        buffer_puts(e->out, i > 0 ? "," : " {");
        put_class(e, cell_text(names_get(&set->values, i), &e->scratch));
    }
    buffer_puts(e->out, "}\n");
}

static void put_arff_header(struct exporter *e)
{
    buffer_puts(e->out, "@relation bronca\n");
    for (uint32_t i = 0; i < e->fields.names.count; i++) {
        enum field_type type = e->fields.items[i].type;

        buffer_puts(e->out, "@attribute ");
        put_name(e, e->out, i);
        if (type == FIELD_CLASS)
            put_arff_classes(e, &e->classes[i]);
        else
            buffer_puts(e->out, type == FIELD_NUMBER ? " numeric\n" : " string\n");
    }
    buffer_puts(e->out, "@data\n");
}

static void put_header(struct exporter *e)
{
    enum export_form form = e->options->form;

    if (e->options->byte_order_mark)
        buffer_puts(e->out, "\xEF\xBB\xBF");
    if (e->options->no_header || form == EXPORT_JSONL || form == EXPORT_LIBSVM)
        return;
    if (form == EXPORT_ARFF) {
        put_arff_header(e);
        return;
    }
    for (uint32_t i = 0; i < e->fields.names.count; i++) {
        put_name(e, e->out, i);
        buffer_puts(e->out, i + 1 < e->fields.names.count ? e->syntax.separator : "\n");
    }
}

static bool put_number(struct exporter *e, uint32_t column, struct error *err)
{
    struct span cell = e->in->cells[column];
    double value;

    if (!stream_number(e->in, column, &value, err))
        return false;
    if (is_plainly_written(cell))
        buffer_put(e->out, cell);
    else
        buffer_put_number(e->out, value, NUMBER_MAX_DECIMALS);
    return true;
}

static bool put_value(struct exporter *e, uint32_t number, struct error *err)
{
    const struct field field = e->fields.items[number];
    struct span text = e->in->cells[field.column];

    if (field.type != FIELD_TEXT && text.len == 0) {
        buffer_puts(e->out, e->syntax.missing);
        return true;
    }
    if (field.type == FIELD_NUMBER)
        return put_number(e, field.column, err);
    if (field.type == FIELD_CLASS && e->holds_rows)
        class_set_add(&e->classes[number], text);
    if (!stream_text(e->in, field.column, &e->scratch, &text, err))
        return false;
    if (field.type == FIELD_CLASS)
        put_class(e, text);
    else
        e->syntax.quote(e->out, text);
    return true;
}

static bool is_zero(struct span cell)
{
    return cell.len == 1 && cell.data[0] == '0';
}

static bool put_row(struct exporter *e, struct error *err)
{
    const struct field *fields = e->fields.items;
    const struct span *cells = e->in->cells;
    const size_t start = e->out->len;
    size_t copied = 0;

    for (uint32_t i = 0, count = e->fields.names.count; i < count; i++) {
        if (fields[i].type == FIELD_NUMBER && is_zero(cells[fields[i].column]))
            continue;
        buffer_append(e->out, e->zeros.data + copied, e->zero_at[i] - copied);
        copied = e->zero_at[i] + 1;
        if (!put_value(e, i, err))
            return false;
    }
    buffer_put(e->out, span_after(buffer_span(&e->zeros), copied));
    /* Readers of CSV skip a blank line. */
    if (e->out->len == start && e->options->form == EXPORT_CSV)
        buffer_puts(e->out, "\"\"");
    return true;
}

/* The label stays as it is, before a tab, until put_sparse_label can number it. */
static bool put_sparse_row(struct exporter *e, struct error *err)
{
    struct span label = e->label != NO_COLUMN ? e->in->cells[e->label] : SPAN("");
    size_t index = 0;

    e->unlabelled += e->label != NO_COLUMN && label.len == 0;
    class_set_add(&e->classes[e->fields.names.count], label);
    if (e->holds_rows)
        buffer_put(e->out, label);
    buffer_puts(e->out, e->holds_rows ? "\t" : e->syntax.missing);
    for (uint32_t i = 0; i < e->fields.names.count; i++) {
        uint32_t column = e->fields.items[i].column;

        index += column != e->label;
        if (column == e->label || is_zero(e->in->cells[column]))
            continue;
        buffer_putc(e->out, ' ');
        buffer_put_integer(e->out, index);
        buffer_putc(e->out, ':');
        if (!put_number(e, column, err))
            return false;
    }
    return true;
}

static void put_sparse_label(struct exporter *e, const struct class_set *set, struct span label)
{
    if (label.len == 0)
        buffer_puts(e->out, e->syntax.missing);
    else if (set->kind == CLASSES_BINARY)
        put_class(e, label);
    else if (set->kind == CLASSES_NAMED)
        buffer_put_integer(e->out, names_find(&set->values, label) + 1);
    else
        buffer_put(e->out, label);
}

/* LIBSVM has room for one label: the one that --columns names, or else `label`. */
static bool choose_sparse_label(struct exporter *e, struct error *err)
{
    e->label = stream_column(e->in, "label");
    for (uint32_t i = e->fields.names.count; i-- > 0;)
        if (e->fields.items[i].type == FIELD_CLASS
            && column_is_label(names_get(&e->in->columns, e->fields.items[i].column)))
            e->label = e->fields.items[i].column;
    for (uint32_t column = 0; e->label == NO_COLUMN && column < e->in->columns.count; column++)
        if (column_is_label(names_get(&e->in->columns, column)))
            return error_at(err, e->in->name, 1,
                            "LIBSVM data has one label; choose it, as in --columns '%.*s,lf.*'",
                            SPAN_QUOTED(names_get(&e->in->columns, column)));
    return true;
}

static bool needs_every_class(const struct exporter *e)
{
    bool has_classes = false;

    for (uint32_t i = 0; i < e->fields.names.count; i++)
        has_classes |= e->fields.items[i].type == FIELD_CLASS;
    if (e->options->form == EXPORT_ARFF)
        return has_classes && !e->options->no_header;
    return e->options->form == EXPORT_LIBSVM && e->label != NO_COLUMN;
}

static bool put_rows(struct exporter *e, struct output *out, struct error *err)
{
    e->out = e->holds_rows ? &e->row : &out->pending;
    for (size_t rows = 1; stream_next(e->in, err); rows++) {
        e->row.len = 0;
        if (!(e->options->form == EXPORT_LIBSVM ? put_sparse_row(e, err) : put_row(e, err)))
            return false;
        buffer_putc(e->out, '\n');
        if (!(e->holds_rows ? spool_add(&e->rows, buffer_span(&e->row), err)
                            : output_commit(out, err)))
            return false;
        notice_rows(rows);
    }
    if (e->unlabelled > 0)
        notice("rows without a label, written as 0: %zu; leave them out before training",
               e->unlabelled);
    return !error_is_set(err);
}

static bool put_held_rows(struct exporter *e, struct output *out, struct error *err)
{
    struct class_set *labels = &e->classes[e->fields.names.count];

    e->out = &out->pending;
    put_header(e);
    class_set_sort(labels);
    for (uint32_t i = 0; labels->kind == CLASSES_NAMED && i < labels->values.count && i < MAX_SHOWN;
         i++)
        notice("class %u is \"%.*s\"", i + 1, SPAN_QUOTED(names_get(&labels->values, i)));
    for (struct span row; spool_next(&e->rows, &row, err);) {
        if (e->options->form == EXPORT_LIBSVM)
            put_sparse_label(e, labels, span_cut(&row, '\t'));
        buffer_put(e->out, row);
        if (!output_end_row(out, err))
            return false;
    }
    return !error_is_set(err) && output_commit(out, err);
}

static bool put_all(struct exporter *e, struct output *out, struct error *err)
{
    name_classes(e);
    make_zeros(e);
    e->holds_rows = needs_every_class(e);
    if (e->holds_rows)
        return put_rows(e, out, err) && put_held_rows(e, out, err);
    put_header(e);
    return output_commit(out, err) && put_rows(e, out, err);
}

bool export_stream(struct stream *in, const struct export_options *options, struct output *out,
                   struct error *err)
{
    struct exporter e = {options, SYNTAX[options->form], in, .out = &out->pending};
    bool ok =
        choose_fields(&e, err) && (options->form != EXPORT_LIBSVM || choose_sparse_label(&e, err));

    if (options->form == EXPORT_CSV && options->exact)
        e.syntax.quote = quote_csv;
    e.classes = allocate((size_t)e.fields.names.count + 1, sizeof *e.classes);
    ok = ok && put_all(&e, out, err);
    for (uint32_t i = 0; i <= e.fields.names.count; i++)
        names_free(&e.classes[i].values);
    free(e.classes);
    fields_free(&e.fields);
    spool_free(&e.rows);
    buffer_free(&e.class_names[0]);
    buffer_free(&e.class_names[1]);
    buffer_free(&e.zeros);
    buffer_free(&e.row);
    buffer_free(&e.scratch);
    free(e.zero_at);
    return ok;
}
