#include "common/formats/input/conditions.h"

#include "common/base/memory.h"

bool conditions_bind(struct conditions *conditions, const struct input *in, struct error *err)
{
    conditions->count = in->options.conditions.count;
    conditions->items =
        reallocate(conditions->items, conditions->count + 1, sizeof *conditions->items);
    for (size_t i = 0; i < conditions->count; i++) {
        struct condition *condition = &conditions->items[i];
        struct span values = span_of(in->options.conditions.items[i]),
                    name = span_cut(&values, '=');

        *condition = (struct condition){NO_COLUMN, values, span_ends(name, "!")};
        name.len -= condition->negated;
        if (!header_choose(&in->header, span_trim(name), "--where", in->name, in->header_line,
                           &condition->column, err))
            return false;
    }
    return true;
}

static bool is_among(struct span cell, struct span values)
{
    do {
        struct span value = span_trim(span_cut(&values, ','));

        if (value.len == cell.len && strncasecmp(value.data, cell.data, cell.len) == 0)
            return true;
    } while (values.len > 0);
    return false;
}

bool conditions_hold(const struct conditions *conditions, const struct input *in)
{
    for (size_t i = 0; i < conditions->count; i++) {
        struct condition condition = conditions->items[i];

        if (is_among(span_trim(in->cells[condition.column]), condition.values) == condition.negated)
            return false;
    }
    return true;
}

void conditions_free(struct conditions *conditions)
{
    free(conditions->items);
}
