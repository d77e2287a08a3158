#include "common/tools/metrics/classes.h"

#include "common/base/memory.h"
#include "common/learning/core/task.h"

uint32_t column_of_parts(const struct stream *in, const char *prefix, const char *stem,
                         const char *suffix)
{
    char *name = string_printf("%s%s%s", prefix, stem, suffix);
    uint32_t column = stream_column(in, name);

    free(name);
    return column;
}

static bool only_suffix(const struct stream *in, const char *only, struct names *suffixes,
                        struct error *err)
{
    char *name = string_printf("%s%s", column_is_label(span_of(only)) ? "" : "label.", only);
    bool found = stream_column(in, name) != NO_COLUMN
        || error_at(err, in->name, 1, "no column \"%s\" for --label; check the header", name);

    names_add(suffixes, span_of(name + strlen("label")));
    free(name);
    return found;
}

bool label_suffixes(const struct stream *in, const char *only, struct names *suffixes,
                    struct error *err)
{
    uint32_t absent;

    if (only != NULL)
        return only_suffix(in, only, suffixes, err);
    if (stream_column(in, "label") != NO_COLUMN)
        names_add(suffixes, SPAN(""));
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (column_is_label(names_get(&in->columns, column)))
            names_add(suffixes, span_after(names_get(&in->columns, column), strlen("label")));
    return suffixes->count > 0 || stream_require(in, "label", &absent, err);
}

bool is_binary_label(struct span cell)
{
    double value;

    return parse_number(cell, &value) && value >= 0 && value <= 1;
}

bool classes_are_binary(const struct names *classes)
{
    for (uint32_t i = 0; i < classes->count; i++)
        if (!is_binary_label(names_get(classes, i)))
            return false;
    return true;
}

static int naturally(const void *left, const void *right)
{
    return strverscmp(((const struct span *)left)->data, ((const struct span *)right)->data);
}

static struct names sorted(const struct names *names)
{
    struct span *order = allocate(names->count, sizeof *order);
    struct names result = {0};

    for (uint32_t i = 0; i < names->count; i++)
        order[i] = names_get(names, i);
    qsort(order, names->count, sizeof *order, naturally);
    for (uint32_t i = 0; i < names->count; i++)
        names_add(&result, order[i]);
    free(order);
    return result;
}

uint32_t *classes_settle(struct names *classes, bool binary)
{
    uint32_t *numbers = allocate(classes->count, sizeof *numbers);
    struct names settled = binary ? (struct names){0} : sorted(classes);

    if (binary) {
        names_add(&settled, SPAN("0"));
        names_add(&settled, SPAN("1"));
    }
    for (uint32_t i = 0; i < classes->count; i++) {
        struct span name = names_get(classes, i);
        double value;

        numbers[i] =
            binary ? parse_number(name, &value) && value >= 0.5 : names_find(&settled, name);
    }
    names_free(classes);
    *classes = settled;
    return numbers;
}

bool classes_are_few(const struct names *classes, const struct stream *in, const char *suffix,
                     struct error *err)
{
    return classes->count <= MAX_OUTPUTS
        || error_at(err, in->name, 0,
                    "%u different classes in \"label%s\"; the limit is %d, so check the column",
                    classes->count, suffix, MAX_OUTPUTS);
}
