#include "common/formats/export/fields.h"

#include <fnmatch.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"

/* For a column named PREFIXstem or PREFIXstem.REST, the length of the prefix; else SIZE_MAX. */
static size_t find_stem(struct span name, const char *stem)
{
    for (const char *at = name.data; (at = strstr(at, stem)) != NULL; at++)
        if (at[strlen(stem)] == '\0' || at[strlen(stem)] == '.')
            return (size_t)(at - name.data);
    return SIZE_MAX;
}

/* A predictor writes a probability beside each prediction. A user's own `score` may hold anything.
 */
static void find_predictors(struct names *prefixes, const struct stream *in)
{
    struct buffer sibling = {0};

    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span name = names_get(&in->columns, column);
        size_t len = find_stem(name, "prediction");

        if (len == SIZE_MAX || span_starts(name, "input."))
            continue;
        sibling.len = 0;
        buffer_printf(&sibling, "%.*sprobability%s", (int)len, name.data,
                      name.data + len + strlen("prediction"));
        if (names_find(&in->columns, buffer_span(&sibling)) != NAME_MISSING)
            names_add(prefixes, (struct span){name.data, len});
    }
    buffer_free(&sibling);
}

static bool is_predictors(const struct fields *fields, struct span name, const char *stem)
{
    size_t len = find_stem(name, stem);

    return len != SIZE_MAX
        && names_find(&fields->predictors, (struct span){name.data, len}) != NAME_MISSING;
}

static enum field_type type_of(const struct fields *fields, struct span name)
{
    static const char *const numbers[] = {"probability", "score", "bias", "fold", "severity"};

    if (column_is_feature(name))
        return FIELD_NUMBER;
    if (column_is_label(name) || find_stem(name, "prediction") == 0
        || is_predictors(fields, name, "prediction"))
        return FIELD_CLASS;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (is_predictors(fields, name, numbers[i]))
            return FIELD_NUMBER;
    return FIELD_TEXT;
}

/* False if the name is already another column's. */
static bool add(struct fields *fields, const struct stream *in, uint32_t column, struct span name)
{
    uint32_t count = fields->names.count;
    uint32_t number = names_add(&fields->names, name);

    if (number < count)
        return fields->items[number].column == column;
    if (count == 0)
        find_predictors(&fields->predictors, in);
    RESERVE(fields->items, fields->capacity, (size_t)count + 1);
    fields->items[count] = (struct field){column, type_of(fields, names_get(&in->columns, column))};
    return true;
}

void fields_add_those(struct fields *fields, const struct stream *in,
                      bool (*wanted)(struct span name))
{
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (wanted(names_get(&in->columns, column)))
            add(fields, in, column, names_get(&in->columns, column));
}

static bool add_named(struct fields *fields, const struct stream *in, uint32_t column,
                      struct span name, struct error *err)
{
    if (utf8_valid_prefix(name) < name.len)
        return error_set(err, "a name in --columns is not UTF-8; check the terminal's encoding");
    return add(fields, in, column, name)
        || error_set(err, "--columns gives two columns the name \"%.*s\"; rename one",
                     SPAN_QUOTED(name));
}

static bool add_entry(struct fields *fields, const struct stream *in, const char *entry,
                      struct error *err)
{
    const char *equals = strchr(entry, '=');
    uint32_t column = stream_column(in, entry);
    bool matched = false;

    if (column != NO_COLUMN)
        return add_named(fields, in, column, span_of(entry), err);
    if (equals != NULL)
        return stream_require(in, equals + 1, &column, err)
            && add_named(fields, in, column, span_between(entry, equals), err);
    for (column = 0; column < in->columns.count; column++) {
        struct span name = names_get(&in->columns, column);

        if (fnmatch(entry, name.data, FNM_NOESCAPE) != 0)
            continue;
        if (!add_named(fields, in, column, name, err))
            return false;
        matched = true;
    }
    return matched || stream_require(in, entry, &column, err);
}

bool fields_add(struct fields *fields, const struct stream *in, const char *list, struct error *err)
{
    struct span rest = span_of(list);
    struct buffer entry = {0};
    bool ok;

    do {
        entry.len = 0;
        cell_put(&entry, span_trim(span_cut(&rest, ',')));
        ok = add_entry(fields, in, buffer_string(&entry), err);
    } while (ok && rest.len > 0);
    buffer_free(&entry);
    return ok;
}

void fields_free(struct fields *fields)
{
    names_free(&fields->names);
    names_free(&fields->predictors);
    free(fields->items);
}
