#include "common/language/features/catalogue.h"

#include "common/base/memory.h"

#define AS_ROW(constant, name, unit, definition) {name, definition, unit},

static const struct {
    const char *name, *definition;
    enum unit unit;
} CODED[] = {FEATURE_TABLE(AS_ROW)};

const char *const UNIT_NAMES[] = {
    [PER_WORD] = "per 100 words",
    [PER_SENTENCE] = "per 100 sentences",
    [PER_CHARACTER] = "per 100 characters",
    [COUNT] = "count",
    [VALUE] = "value",
};

static struct column describe(const struct lexicon *lexicon, size_t feature)
{
    struct column column = {.feature = feature, .unit = PER_WORD};
    const char *name;

    if (feature < NCODED_FEATURES) {
        name = CODED[feature].name;
        column.definition = CODED[feature].definition;
        column.unit = CODED[feature].unit;
    } else {
        const struct word_list *list = &lexicon->lists[feature - NCODED_FEATURES];

        name = names_get(&lexicon->list_names, feature - NCODED_FEATURES).data;
        column.definition = list->definition != NULL ? list->definition : "Words of this list";
    }
    while (!span_starts(span_of(name), CATEGORIES[column.category]))
        column.category++;
    column.name = string_printf("lf.%s", name);
    return column;
}

static int by_category_then_name(const void *left, const void *right)
{
    const struct column *a = left, *b = right;

    return a->category != b->category ? a->category - b->category : strcmp(a->name, b->name);
}

static bool keep_selected(struct catalogue *catalogue, size_t nfeatures,
                          const struct selection *selection, struct error *err)
{
    size_t all = catalogue->count;
    bool *wanted = allocate(all, sizeof *wanted);

    for (size_t column = 0; column < all; column++)
        names_add(&catalogue->names, span_of(catalogue->columns[column].name));

    bool ok = selection_mark(selection, &catalogue->names, wanted, err);

    names_clear(&catalogue->names);
    catalogue->count = 0;
    for (size_t column = 0; column < all; column++) {
        if (wanted[column])
            catalogue->columns[catalogue->count++] = catalogue->columns[column];
        else
            free(catalogue->columns[column].name);
    }
    for (size_t feature = 0; feature < nfeatures; feature++)
        catalogue->column_of[feature] = catalogue->count;
    for (size_t column = 0; column < catalogue->count; column++) {
        catalogue->column_of[catalogue->columns[column].feature] = column;
        names_add(&catalogue->names, span_of(catalogue->columns[column].name));
    }
    free(wanted);
    return ok;
}

bool catalogue_make(struct catalogue *catalogue, const struct lexicon *lexicon,
                    const struct selection *selection, struct error *err)
{
    size_t all = feature_of_list(lexicon->list_names.count);

    *catalogue = (struct catalogue){.columns = allocate(all, sizeof *catalogue->columns),
                                    .column_of = allocate(all, sizeof *catalogue->column_of)};
    for (size_t feature = 0; feature < all; feature++)
        if (feature < NCODED_FEATURES || lexicon->lists[feature - NCODED_FEATURES].is_counted)
            catalogue->columns[catalogue->count++] = describe(lexicon, feature);
    for (size_t feature = 0; feature < NCODED_FEATURES; feature++) {
        uint32_t list = names_find(&lexicon->list_names, span_of(CODED[feature].name));

        if (list != NO_LIST)
            return error_at(err, lexicon->lists[list].path, 0,
                            "lf.%s is a feature that umustats computes; rename the list",
                            CODED[feature].name);
    }
    qsort(catalogue->columns, catalogue->count, sizeof *catalogue->columns, by_category_then_name);
    return keep_selected(catalogue, all, selection, err);
}

void catalogue_free(struct catalogue *catalogue)
{
    for (size_t i = 0; i < catalogue->count; i++)
        free(catalogue->columns[i].name);
    free(catalogue->columns);
    free(catalogue->column_of);
    names_free(&catalogue->names);
}
