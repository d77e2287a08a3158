#include "common/formats/stream/columns.h"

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
        .count = names->count,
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
        columns->wanted[feature] = column;
        columns->in_order = columns->in_order && column >= previous;
        previous = column;
    }
    return true;
}

/* Lists the columns worth reading, in the order of their features, and returns their number. */
static size_t list_wanted(struct feature_columns *columns, const struct stream *in)
{
    size_t count = 0;

    if (!columns->in_order)
        return columns->count; /* all of them, as binding left the list */
    for (size_t i = 0; i < in->nnonzero; i++) {
        columns->wanted[count] = in->nonzero[i];
        count += columns->feature_of[in->nonzero[i]] != NAME_MISSING;
    }
    return count;
}

bool feature_columns_read(struct feature_columns *columns, const struct stream *in,
                          struct feature_row *row, struct error *err)
{
    size_t nwanted = list_wanted(columns, in), count = 0;

    for (size_t i = 0; i < nwanted; i++) {
        double value;

        if (!stream_number(in, columns->wanted[i], &value, err))
            return false;
        columns->numbers[count] = (uint16_t)columns->feature_of[columns->wanted[i]];
        columns->values[count] = (float)value;
        count += columns->values[count] != 0;
    }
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
