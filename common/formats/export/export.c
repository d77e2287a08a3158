#include "common/formats/export/export.h"

#include <ctype.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/quote.h"
#include "common/base/utf8.h"
#include "common/formats/export/fields.h"
#include "common/formats/stream/escape.h"

/* All that tells the forms with one value a field apart. */
struct syntax {
    void (*quote)(struct buffer *out, struct span text);
    const char *opening, *separator, *closing;
    const char *missing;
    bool keyed;       /* each value follows its name */
    bool only_binary; /* a class other than 1 or 0 is refused, not written as text */
};

static const struct syntax SYNTAX[] = {
    [EXPORT_CSV] = {quote_csv_safely, "", ",", "", .missing = ""},
    [EXPORT_JSONL] = {quote_json, "{", ",", "}", "null", .keyed = true},
    [EXPORT_ARFF] = {quote_arff, "", ",", "", "?", .only_binary = true},
    [EXPORT_LIBSVM] = {buffer_put, "", " ", "", "0", .only_binary = true},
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
    return !span_is(name, "label");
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

static void put_arff_header(struct exporter *e)
{
    buffer_puts(e->out, "@relation bronca\n");
    for (uint32_t i = 0; i < e->fields.names.count; i++) {
        enum field_type type = e->fields.items[i].type;

        buffer_puts(e->out, "@attribute ");
        put_name(e, e->out, i);
        if (type == FIELD_CLASS)
            buffer_printf(e->out, " {%s,%s}\n", buffer_string(&e->class_names[0]),
                          buffer_string(&e->class_names[1]));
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

/* JSON refuses +1, .5, 5. and 05, which the stream allows. The cell is a number. */
static bool is_plainly_written(struct span cell)
{
    struct span digits = span_after(cell, cell.data[0] == '-');
    const char *point = memchr(cell.data, '.', cell.len);

    return isdigit((unsigned char)digits.data[0])
        && !(digits.data[0] == '0' && digits.len > 1 && isdigit((unsigned char)digits.data[1]))
        && (point == NULL || (point + 1 < span_end(cell) && isdigit((unsigned char)point[1])));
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

static bool put_value(struct exporter *e, struct field field, struct error *err)
{
    struct span cell = e->in->cells[field.column];
    enum label label;

    if (field.type != FIELD_TEXT && cell.len == 0) {
        buffer_puts(e->out, e->syntax.missing);
    } else if (field.type == FIELD_NUMBER) {
        return put_number(e, field.column, err);
    } else if (field.type == FIELD_CLASS
               && (e->syntax.only_binary || span_is(cell, "0") || span_is(cell, "1"))) {
        if (!stream_label(e->in, field.column, &label, err))
            return false;
        buffer_put(e->out, buffer_span(&e->class_names[label == LABEL_AGGRESSIVE]));
    } else {
        if (!stream_text(e->in, field.column, &e->scratch, &cell, err))
            return false;
        e->syntax.quote(e->out, cell);
    }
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
        if (!put_value(e, fields[i], err))
            return false;
    }
    buffer_put(e->out, span_after(buffer_span(&e->zeros), copied));
    /* Readers of CSV skip a blank line. */
    if (e->out->len == start && e->options->form == EXPORT_CSV)
        buffer_puts(e->out, "\"\"");
    return true;
}

static bool put_sparse_row(struct exporter *e, uint32_t label, struct error *err)
{
    size_t index = 0;

    e->unlabelled += label == NO_COLUMN || e->in->cells[label].len == 0;
    if (label == NO_COLUMN)
        buffer_puts(e->out, e->syntax.missing);
    else if (!put_value(e, (struct field){label, FIELD_CLASS}, err))
        return false;
    for (uint32_t i = 0; i < e->fields.names.count; i++) {
        uint32_t column = e->fields.items[i].column;

        index += column != label;
        if (column == label || is_zero(e->in->cells[column]))
            continue;
        buffer_putc(e->out, ' ');
        buffer_put_integer(e->out, index);
        buffer_putc(e->out, ':');
        if (!put_number(e, column, err))
            return false;
    }
    return true;
}

static bool put_rows(struct exporter *e, struct output *out, struct error *err)
{
    const bool sparse = e->options->form == EXPORT_LIBSVM;
    const uint32_t label = stream_column(e->in, "label");

    for (size_t rows = 1; stream_next(e->in, err); rows++) {
        if (!(sparse ? put_sparse_row(e, label, err) : put_row(e, err))
            || !output_end_row(out, err))
            return false;
        notice_rows(rows);
    }
    if (e->unlabelled > 0 && label != NO_COLUMN)
        notice("rows without a label, written as 0: %zu; leave them out before training",
               e->unlabelled);
    return !error_is_set(err);
}

bool export_stream(struct stream *in, const struct export_options *options, struct output *out,
                   struct error *err)
{
    struct exporter e = {options, SYNTAX[options->form], in, .out = &out->pending};
    bool ok = choose_fields(&e, err);

    if (options->form == EXPORT_CSV && options->exact)
        e.syntax.quote = quote_csv;
    if (ok) {
        name_classes(&e);
        make_zeros(&e);
        put_header(&e);
        ok = output_commit(out, err) && put_rows(&e, out, err);
    }
    fields_free(&e.fields);
    buffer_free(&e.class_names[0]);
    buffer_free(&e.class_names[1]);
    buffer_free(&e.zeros);
    buffer_free(&e.scratch);
    free(e.zero_at);
    return ok;
}
