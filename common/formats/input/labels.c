#include "common/formats/input/labels.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/formats/input/roles.h"

/* Past this, the column is no label, and counting on would take ever more memory. */
enum { MAX_TALLIED = 100 };

static const char TRUE_WORDS[] = "true,verdadero,sí,yes";
static const char FALSE_WORDS[] = "false,falso,no";
static const char UNKNOWN_WORDS[] = "?,NA,N/A,#N/A,#N/D,<NA>,NaN,null,\\N";

/* Spreadsheets in Spanish write 1.0 as 1,0. */
static bool parse_label_number(struct span value, double *number)
{
    value.len -= span_ends(value, ",0") ? 2 : span_ends(value, ",00") ? 3 : 0;
    return parse_number(value, number);
}

static bool is_positive(struct span value, const char *positive)
{
    double number, wanted;
    bool numeric = parse_label_number(value, &number);

    for (struct span rest = span_of(positive); rest.len > 0;) {
        struct span name = span_trim(span_cut(&rest, ','));

        if (parse_number(name, &wanted) ? numeric && number == wanted
                                        : value.len > 0 && loosely_equal(name, value))
            return true;
    }
    return false;
}

static bool is_unknown(struct span value)
{
    return value.len == 0 || loosely_listed(value, UNKNOWN_WORDS);
}

static bool understand(struct span value, enum label *label)
{
    double number;

    if (parse_label_number(value, &number)) {
        *label = number == 1 ? LABEL_AGGRESSIVE : LABEL_HARMLESS;
        return number == 0 || number == 1;
    }
    *label = loosely_listed(value, TRUE_WORDS) ? LABEL_AGGRESSIVE
        : loosely_listed(value, FALSE_WORDS)   ? LABEL_HARMLESS
                                               : LABEL_UNKNOWN;
    return *label != LABEL_UNKNOWN || is_unknown(value);
}

static enum label classify(struct labeller *labels, struct span value)
{
    uint32_t number = names_find(&labels->values, value);

    if (number != NAME_MISSING) {
        labels->counts[number].rows++;
        return labels->counts[number].label;
    }
    enum label label = is_positive(value, labels->positive) ? LABEL_AGGRESSIVE
        : is_unknown(value)                                 ? LABEL_UNKNOWN
                                                            : LABEL_HARMLESS;

    if (labels->values.count < MAX_TALLIED) {
        number = names_add(&labels->values, value);
        RESERVE(labels->counts, labels->capacity, (size_t)number + 1);
        labels->counts[number] = (struct label_count){label, 1};
    } else {
        labels->uncounted++;
    }
    return label;
}

struct span labels_translate(struct labeller *labels, struct span value)
{
    enum label label;

    if (labels->positive != NULL)
        label = classify(labels, span_trim(value));
    else if (span_is(value, "0") || span_is(value, "1") || !understand(span_trim(value), &label))
        return value;
    return label == LABEL_AGGRESSIVE ? SPAN("1") : label == LABEL_HARMLESS ? SPAN("0") : SPAN("");
}

static struct span value_on(const struct lines *file, struct line line)
{
    struct span value = span_trim(line_text(file, line));

    if (value.len >= 2 && value.data[0] == '"' && span_ends(value, "\""))
        return (struct span){value.data + 1, value.len - 2};
    return value;
}

bool labels_open(struct labeller *labels, const struct input_options *options, struct output *tied,
                 struct error *err)
{
    const struct input_options usual = {0};
    struct line line;

    *labels = (struct labeller){.positive = options->positive, .optional = options->optional_label};
    if (options->labels_path == NULL)
        return true;
    if (!lines_open(&labels->file, options->labels_path, options->encoding, tied, err))
        return false;
    /* "agresivo" names a column, but is as likely to be the first value. */
    if (lines_peek(&labels->file, 0, WAIT_FOREVER, &line)) {
        struct span first = value_on(&labels->file, line);

        if (name_suits(first, COLUMN_LABEL, &usual)
            && !loosely_listed(first, "aggressive,agresivo,offensive,ofensivo"))
            lines_take_first(&labels->file, line);
    }
    return true;
}

void labels_close(struct labeller *labels)
{
    lines_close(&labels->file);
    names_free(&labels->values);
    free(labels->counts);
}

static bool file_is_sound(const struct lines *file, struct error *err)
{
    if (error_is_set(&file->failure))
        *err = file->failure;
    return !error_is_set(&file->failure);
}

static bool has_several_cells(struct span value)
{
    double number;

    return memchr(value.data, '\t', value.len) != NULL || memchr(value.data, ';', value.len) != NULL
        || (memchr(value.data, ',', value.len) != NULL && !parse_label_number(value, &number));
}

bool labels_read(struct labeller *labels, bool blank_text, struct span *value, struct error *err)
{
    struct lines *file = &labels->file;
    struct line line;

    *value = SPAN("");
    if (!lines_peek(file, 0, WAIT_FOREVER, &line))
        return file_is_sound(file, err)
            && (blank_text
                || error_at(err, file->bytes->name, file->number,
                            "only %zu labels, and there are more texts; give one label a text",
                            labels->nread));
    *value = value_on(file, line);
    if (line.too_long || has_several_cells(*value))
        return error_at(err, file->bytes->name, file->number,
                        "\"%.*s\" is more than a label; give one label a line, in the texts' order",
                        SPAN_QUOTED(*value));
    lines_take_first(file, line);
    labels->nread++;
    return true;
}

static bool saw_label(const struct labeller *labels)
{
    for (uint32_t i = 0; i < labels->values.count; i++)
        if (labels->counts[i].label != LABEL_UNKNOWN)
            return true;
    return false;
}

static void show_tally(const struct labeller *labels)
{
    size_t aggressive = 0;

    if (labels->values.count == 0) {
        notice("--positive had no labels to act on; name their column with --label-column");
        return;
    }
    notice("%-16s %-8s %s", "value", "class", "count");
    for (uint32_t i = 0; i < labels->values.count; i++) {
        struct span value = names_get(&labels->values, i);
        struct label_count count = labels->counts[i];
        const char *class = count.label == LABEL_UNKNOWN ? "unknown" : count.label ? "1" : "0";

        notice("%-16.60s %-8s %zu", value.len > 0 ? value.data : "(empty)", class, count.rows);
        aggressive += count.label == LABEL_AGGRESSIVE;
    }
    if (labels->uncounted > 0)
        notice("%-25s %zu", "(other values)", labels->uncounted);
    else if (aggressive == 0)
        notice("no label was \"%s\"; check --positive against the values above", labels->positive);
}

bool labels_finish(struct labeller *labels, struct error *err)
{
    struct lines *file = &labels->file;
    struct line line;

    if (file->bytes != NULL && lines_peek_filled(file, 0, WAIT_FOREVER, &line))
        return error_at(err, file->bytes->name, lines_number_at(file, line.start),
                        "more labels than the %zu texts; give one label a text", labels->nread);
    if (labels->positive != NULL && (!labels->optional || saw_label(labels)))
        show_tally(labels);
    return file_is_sound(file, err);
}
