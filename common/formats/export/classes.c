#include "common/formats/export/classes.h"

#include "common/base/memory.h"
#include "common/base/number.h"

static enum class_kind kind_of(struct span cell)
{
    double number;

    if (span_is(cell, "0") || span_is(cell, "1"))
        return CLASSES_BINARY;
    if (!parse_number(cell, &number))
        return CLASSES_NAMED;
    return number >= 0 && number <= 1 ? CLASSES_SOFT : CLASSES_NUMBERED;
}

void class_set_add(struct class_set *set, struct span cell)
{
    const uint32_t count = set->values.count;

    if (cell.len > 0 && names_add(&set->values, cell) == count && kind_of(cell) > set->kind)
        set->kind = kind_of(cell);
}

static int compare_values(const void *first, const void *second)
{
    return strcmp(((const struct span *)first)->data, ((const struct span *)second)->data);
}

void class_set_sort(struct class_set *set)
{
    struct names unsorted = set->values;
    struct span *values = allocate((size_t)unsorted.count + 1, sizeof *values);

    for (uint32_t i = 0; i < unsorted.count; i++)
        values[i] = names_get(&unsorted, i);
    qsort(values, unsorted.count, sizeof *values, compare_values);
    set->values = (struct names){0};
    for (uint32_t i = 0; i < unsorted.count; i++)
        names_add(&set->values, values[i]);
    names_free(&unsorted);
    free(values);
}
