#include "common/learn/columns.h"

#include "common/base/memory.h"

void feature_names_from(const struct stream *in, struct names *names)
{
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (column_is_feature(names_get(&in->columns, column)))
            names_add(names, names_get(&in->columns, column));
}

static const char *first_vector_column(const struct stream *in)
{
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (span_starts(names_get(&in->columns, column), "emb."))
            return names_get(&in->columns, column).data;
    return NULL;
}

/* embed writes the vectors' fingerprint into its columns' names, so other vectors show as other
 * names. */
static bool require_feature(const struct stream *in, struct span name, uint32_t *column,
                            struct error *err)
{
    if (stream_require(in, name.data, column, err))
        return true;

    const char *found = span_starts(name, "emb.") ? first_vector_column(in) : NULL;

    return found != NULL
        && error_at(err, in->name, 1,
                    "embedded with other vectors than the model: it needs column \"%s\", but the "
                    "stream has \"%s\"; give embed the vectors used in training",
                    name.data, found);
}

bool feature_columns_bind(struct feature_columns *columns, const struct names *names,
                          const struct stream *in, struct error *err)
{
    uint32_t previous = 0, column;

    *columns = (struct feature_columns){
        .feature_of = allocate(in->columns.count, sizeof *columns->feature_of),
        .in_order = true,
        .wanted = allocate(in->columns.count, sizeof *columns->wanted),
        .numbers = allocate(names->count, sizeof *columns->numbers),
        .values = allocate(names->count, sizeof *columns->values),
    };
    for (column = 0; column < in->columns.count; column++)
        columns->feature_of[column] = NAME_MISSING;
    for (uint32_t feature = 0; feature < names->count; feature++) {
        if (!require_feature(in, names_get(names, feature), &column, err))
            return false;
        columns->feature_of[column] = feature;
        columns->in_order = columns->in_order && column >= previous;
        previous = column;
    }
    return true;
}

static void move_last_into_order(uint16_t *numbers, float *values, size_t last)
{
    uint16_t number = numbers[last];
    float value = values[last];

    for (; last > 0 && numbers[last - 1] > number; last--) {
        numbers[last] = numbers[last - 1];
        values[last] = values[last - 1];
    }
    numbers[last] = number;
    values[last] = value;
}

bool feature_columns_read(struct feature_columns *columns, const struct stream *in,
                          struct feature_row *row, struct error *err)
{
    size_t nwanted = 0, count = 0;

    /* In a pass of its own, this choice needs no branch. */
    for (size_t i = 0; i < in->nnonzero; i++) {
        columns->wanted[nwanted] = in->nonzero[i];
        nwanted += columns->feature_of[in->nonzero[i]] != NAME_MISSING;
    }
    for (size_t i = 0; i < nwanted; i++) {
        double value;

        if (!stream_number(in, columns->wanted[i], &value, err))
            return false;
        columns->numbers[count] = (uint16_t)columns->feature_of[columns->wanted[i]];
        columns->values[count] = (float)value;
        if (columns->values[count] != 0)
            count++;
    }
    for (size_t last = 1; !columns->in_order && last < count; last++)
        move_last_into_order(columns->numbers, columns->values, last);
    *row = (struct feature_row){columns->numbers, columns->values, count};
    return true;
}

void feature_columns_free(struct feature_columns *columns)
{
    free(columns->feature_of);
    free(columns->wanted);
    free(columns->numbers);
    free(columns->values);
    *columns = (struct feature_columns){0};
}
