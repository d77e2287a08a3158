#include "common/formats/input/labels.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/formats/records/roles.h"

/* Past this, the column is no label, and counting on would take ever more memory. */
enum { MAX_TALLIED = 100, LONGEST_TALLIED = 200 };

static const char UNKNOWN_WORDS[] = "?,NA,N/A,#N/A,#N/D,<NA>,NaN,null,\\N,\\\\N";

bool parse_label_number(struct span value, double *number)
{
    char copy[NUMBER_ROOM];
    const char *comma = memchr(value.data, ',', value.len);

    if (comma == NULL || value.len > sizeof copy)
        return parse_number(value, number);
    memcpy(copy, value.data, value.len);
    copy[comma - value.data] = '.';
    return parse_number((struct span){copy, value.len}, number);
}

static bool is_same_label(struct span value, struct span name)
{
    double number, wanted;

    if (parse_number(name, &wanted))
        return parse_label_number(value, &number) && number == wanted;
    return value.len > 0 && loosely_equal(name, value);
}

static bool is_unknown(struct span value)
{
    return value.len == 0 || loosely_listed(value, UNKNOWN_WORDS);
}

static enum meaning meaning_of(struct span value, const char *positive)
{
    double number;

    for (struct span rest = span_of(positive != NULL ? positive : ""); rest.len > 0;)
        if (is_same_label(value, span_trim(span_cut(&rest, ','))))
            return MEANS_YES;
    if (positive != NULL)
        return is_unknown(value) ? MEANS_NOTHING : MEANS_NO;
    if (!parse_label_number(value, &number)) {
        if (loosely_listed(value, YES_WORDS) || loosely_listed(value, NO_WORDS))
            return loosely_listed(value, YES_WORDS) ? MEANS_YES : MEANS_NO;
        return is_unknown(value) ? MEANS_NOTHING : MEANS_CLASS;
    }
    if (number < 0 || number > 1)
        return MEANS_CLASS;
    if (number > 0 && number < 1)
        return memchr(value.data, ',', value.len) != NULL ? MEANS_FRACTION : MEANS_ITSELF;
    if (value.len == 1)
        return MEANS_ITSELF;
    return number == 1 ? MEANS_YES : MEANS_NO;
}

void labeller_start(struct labeller *labeller, const struct names *columns)
{
    for (uint32_t i = 0; i < columns->count; i++) {
        if (column_is_label(names_get(columns, i))) {
            RESERVE(labeller->columns, labeller->capacity, labeller->count + 1);
            labeller->columns[labeller->count++] = (struct label_tally){.column = i};
        }
    }
}

static void look_up(struct label_tally *label, struct span value, const char *positive)
{
    label->value = names_find(&label->values, value);
    if (label->value != NAME_MISSING) {
        label->meaning = label->counts[label->value].meaning;
        return;
    }
    label->meaning = meaning_of(value, positive);
    if (label->values.count < MAX_TALLIED && value.len <= LONGEST_TALLIED) {
        label->value = names_add(&label->values, value);
        RESERVE(label->counts, label->capacity, (size_t)label->value + 1);
        label->counts[label->value] = (struct label_count){label->meaning, 0};
    }
}

struct span labeller_spell(struct labeller *labeller, size_t which, struct span value)
{
    struct label_tally *label = &labeller->columns[which];

    value = span_trim(value);
    look_up(label, value, labeller->positive);
    if (label->meaning == MEANS_NOTHING)
        return SPAN("");
    if (labeller->positive != NULL)
        return label->meaning == MEANS_YES ? SPAN("1") : SPAN("0");
    return value;
}

static void put_as_binary(struct buffer *out, struct label_tally *label, struct span value)
{
    look_up(label, value, NULL);
    if (label->meaning == MEANS_YES || label->meaning == MEANS_NO) {
        buffer_putc(out, label->meaning == MEANS_YES ? '1' : '0');
    } else if (label->meaning == MEANS_FRACTION) {
        buffer_put(out, span_cut(&value, ','));
        buffer_putc(out, '.');
        buffer_put(out, value);
    } else {
        buffer_put(out, value);
    }
}

static void put_held_row(struct labeller *labeller, struct span row, struct buffer *out)
{
    struct span rest = row;
    const char *copied = row.data;
    uint32_t column = 0;

    for (size_t i = 0; i < labeller->count; i++) {
        struct label_tally *label = &labeller->columns[i];
        struct span cell = rest;

        for (; column <= label->column; column++)
            cell = span_cut(&rest, '\t');
        if (!label->has_classes) {
            buffer_put(out, span_between(copied, cell.data));
            put_as_binary(out, label, cell);
            copied = span_end(cell);
        }
    }
    buffer_put(out, span_between(copied, span_end(row)));
}

static bool release_rows(struct labeller *labeller, struct output *out, struct error *err)
{
    for (struct span row; spool_next(&labeller->held, &row, err);) {
        put_held_row(labeller, row, &out->pending);
        if (!output_end_row(out, err))
            return false;
    }
    spool_free(&labeller->held);
    labeller->holds_rows = false;
    return !error_is_set(err);
}

static void count_value(struct label_tally *label)
{
    *(label->value != NAME_MISSING ? &label->counts[label->value].rows : &label->uncounted) += 1;
    label->has_classes |= label->meaning == MEANS_CLASS;
    label->has_words |= label->meaning >= MEANS_NO;
}

bool labeller_end_row(struct labeller *labeller, struct output *out, size_t start, bool has_labels,
                      struct error *err)
{
    bool in_doubt = false;

    for (size_t i = 0; i < labeller->count; i++) {
        struct label_tally *label = &labeller->columns[i];

        if (has_labels)
            count_value(label);
        in_doubt |= label->has_words && !label->has_classes && labeller->positive == NULL;
    }
    buffer_putc(&out->pending, '\n');
    if (!in_doubt && !labeller->holds_rows)
        return output_commit(out, err);

    struct span row = span_after(buffer_span(&out->pending), start);

    out->pending.len = start;
    labeller->holds_rows = true;
    return spool_add(&labeller->held, row, err) && (in_doubt || release_rows(labeller, out, err));
}

static bool has_known_value(const struct labeller *labeller)
{
    for (size_t i = 0; i < labeller->count; i++)
        for (uint32_t v = 0; v < labeller->columns[i].values.count; v++)
            if (labeller->columns[i].counts[v].meaning != MEANS_NOTHING)
                return true;
    return false;
}

static void show_tally(const struct label_tally *label, const char *heading)
{
    notice("%-16s %-8s %s", heading, "class", "count");
    for (uint32_t i = 0; i < label->values.count; i++) {
        struct span value = names_get(&label->values, i);
        struct label_count count = label->counts[i];
        const char *class = count.meaning == MEANS_YES ? "1" : "0";

        notice("%-16.60s %-8s %zu", value.len > 0 ? value.data : "(empty)",
               count.meaning == MEANS_NOTHING ? "unknown" : class, count.rows);
    }
    if (label->uncounted > 0)
        notice("%-25s %zu", "(other values)", label->uncounted);
}

static bool may_have_occurred(const struct labeller *labeller, struct span name)
{
    for (size_t i = 0; i < labeller->count; i++) {
        const struct label_tally *label = &labeller->columns[i];

        for (uint32_t v = 0; v < label->values.count; v++)
            if (is_same_label(names_get(&label->values, v), name))
                return true;
        if (label->uncounted > 0)
            return true;
    }
    return false;
}

static void remark_on_positive(const struct labeller *labeller, const struct names *columns)
{
    if (!has_known_value(labeller)) {
        if (!labeller->optional)
            notice("--positive had no labels to act on; name their column with --label-column");
        return;
    }
    for (size_t i = 0; i < labeller->count; i++)
        show_tally(&labeller->columns[i],
                   labeller->count > 1 ? names_get(columns, labeller->columns[i].column).data
                                       : "value");
    for (struct span rest = span_of(labeller->positive); rest.len > 0;) {
        struct span name = span_trim(span_cut(&rest, ','));

        if (!may_have_occurred(labeller, name))
            notice("no label was \"%.*s\"; check --positive against the values above",
                   SPAN_QUOTED(name));
    }
}

/* Among classes, "NA" may well be one. */
static void remark_on_unknowns(const struct label_tally *label, struct span name)
{
    for (uint32_t i = 0; label->has_classes && i < label->values.count; i++)
        if (label->counts[i].meaning == MEANS_NOTHING
            && loosely_listed(names_get(&label->values, i), "NA,null"))
            notice("\"%s\" in %s is read as unknown (rows: %zu); if it is a class, rename it",
                   names_get(&label->values, i).data, name.data, label->counts[i].rows);
}

bool labeller_finish(struct labeller *labeller, const struct names *columns, struct output *out,
                     struct error *err)
{
    if (labeller->positive != NULL)
        remark_on_positive(labeller, columns);
    for (size_t i = 0; i < labeller->count; i++)
        remark_on_unknowns(&labeller->columns[i], names_get(columns, labeller->columns[i].column));
    return release_rows(labeller, out, err);
}

void labeller_free(struct labeller *labeller)
{
    for (size_t i = 0; i < labeller->count; i++) {
        names_free(&labeller->columns[i].values);
        free(labeller->columns[i].counts);
    }
    free(labeller->columns);
    spool_free(&labeller->held);
}
