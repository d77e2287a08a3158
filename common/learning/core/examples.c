#include "common/learning/core/examples.h"

#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/notice.h"

bool examples_open(struct examples *examples, const struct stream *in, const struct names *features,
                   const char *group, struct error *err)
{
    *examples = (struct examples){
        .text_column = stream_column(in, stream_column(in, "text") != NO_COLUMN ? "text" : "raw"),
        .group_column = NO_COLUMN,
    };
    if (features == NULL)
        feature_names_from(in, &examples->feature_names);
    for (uint32_t i = 0; features != NULL && i < features->count; i++)
        names_add(&examples->feature_names, names_get(features, i));
    return stream_require(in, "label", &examples->label_column, err)
        && (group == NULL || stream_require(in, group, &examples->group_column, err))
        && feature_columns_bind(&examples->columns, &examples->feature_names, in, err);
}

static uint64_t key_of(const struct stream *in, uint32_t column)
{
    return column != NO_COLUMN ? hash_span(in->cells[column]) | 1 : 0;
}

static bool add_example(struct examples *examples, const struct stream *in, bool aggressive,
                        struct error *err)
{
    size_t start = examples->count > 0 ? examples->items[examples->count - 1].features_end : 0;
    bool grouped = examples->group_column != NO_COLUMN && in->cells[examples->group_column].len > 0;
    struct feature_row row;

    if (!feature_columns_read(&examples->columns, in, &row, err))
        return false;
    RESERVE(examples->numbers, examples->numbers_capacity, start + row.count + 1);
    RESERVE(examples->values, examples->values_capacity, start + row.count + 1);
    memcpy(examples->numbers + start, row.numbers, row.count * sizeof *row.numbers);
    memcpy(examples->values + start, row.values, row.count * sizeof *row.values);
    RESERVE(examples->items, examples->capacity, examples->count + 1);
    examples->items[examples->count++] = (struct example){
        .features_end = start + row.count,
        .text_key = key_of(in, examples->text_column),
        .group_key = grouped ? key_of(in, examples->group_column) : 0,
        .aggressive = aggressive,
    };
    examples->naggressive += aggressive;
    return true;
}

static void check_classes(const struct examples *examples, const struct stream *in,
                          struct error *err)
{
    if (examples->nunlabelled > 0)
        notice("skipped %zu row%s without a label", examples->nunlabelled,
               examples->nunlabelled == 1 ? "" : "s");
    if (examples->count == 0)
        error_format(err, in->name, in->line_number,
                     "no labelled rows; training needs some labelled 1 and some labelled 0");
    else if (examples->naggressive == 0 || examples->naggressive == examples->count)
        error_format(err, in->name, in->line_number,
                     "one class only: every label is %d; add rows of the other class, or name "
                     "the aggressive values with normalize --positive",
                     examples->naggressive > 0);
}

bool examples_next(struct examples *examples, struct stream *in, struct error *err)
{
    enum label label;

    while (stream_next(in, err) && stream_label(in, examples->label_column, &label, err)) {
        if (in->line_number % 1024 == 0)
            notice_progress("read %zu rows", in->line_number);
        if (label != LABEL_UNKNOWN)
            return add_example(examples, in, label == LABEL_AGGRESSIVE, err);
        examples->nunlabelled++;
    }
    if (!error_is_set(err))
        check_classes(examples, in, err);
    return false;
}

struct subset examples_all(const struct examples *examples)
{
    struct subset all = {allocate(examples->count, sizeof *all.rows), examples->count};

    for (uint32_t row = 0; row < all.count; row++)
        all.rows[row] = row;
    return all;
}

size_t examples_count_aggressive(const struct examples *examples, struct subset subset)
{
    size_t count = 0;

    for (size_t i = 0; i < subset.count; i++)
        count += examples->items[subset.rows[i]].aggressive;
    return count;
}

void examples_free(struct examples *examples)
{
    free(examples->items);
    free(examples->numbers);
    free(examples->values);
    names_free(&examples->feature_names);
    feature_columns_free(&examples->columns);
    *examples = (struct examples){0};
}
