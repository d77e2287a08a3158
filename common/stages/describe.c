#include "common/stages/describe.h"

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/formats/stream/escape.h"
#include "common/learning/linear/options.h"

struct entry {
    struct span kind, name;
    double weight;
};

static void put_row(struct buffer *out, struct entry entry)
{
    buffer_put(out, entry.kind);
    buffer_putc(out, '\t');
    cell_put(out, entry.name);
    buffer_putc(out, '\t');
    buffer_put_number(out, entry.weight, NUMBER_MAX_DECIMALS);
    buffer_putc(out, '\n');
}

static void put_choice(struct buffer *out, const char *name, const char *choices, size_t chosen)
{
    struct span rest = span_of(choices), choice;

    do
        choice = span_cut(&rest, '|');
    while (chosen-- > 0);
    buffer_printf(out, "setting\t%s\t%.*s\n", name, (int)choice.len, choice.data);
}

static void put_settings(struct buffer *out, const struct svm_model *model)
{
    const struct svm_settings *settings = &model->settings;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"positive_label", settings->positive_label},
        {"rows", (double)settings->nrows},
        {"aggressive_rows", (double)settings->naggressive},
        {"features", model->model.needs.features.count},
        {"ngrams", (double)model->nngrams},
        {"cost", settings->cost},
        {"tolerance", settings->tolerance},
        {"inner_folds", settings->inner_folds},
        {"bias", settings->biases[SCOPE_POST]},
        {"slope", settings->calibration.slope},
        {"intercept", settings->calibration.intercept},
        {"threshold", settings->calibration.threshold},
        {"passages_above", settings->passages_above},
    };

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_row(out, (struct entry){SPAN("setting"), span_of(numbers[i].name), numbers[i].value});
    buffer_printf(out, "setting\tseed\t%ju\n", (uintmax_t)settings->seed);
    put_choice(out, "scaling", SCALING_CHOICES, settings->scaling);
    put_choice(out, "class_weight", CLASS_WEIGHT_CHOICES, settings->balanced == 0);
    put_choice(out, "words", "text|umustats", settings->word_source);
    put_choice(out, "ignores", "nothing|mentions|identities|mentions,identities",
               settings->ignored);
    put_choice(out, "base", "none|adapted|patched", settings->regime);
}

static int strongest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (fabs(a->weight) != fabs(b->weight))
        return fabs(a->weight) > fabs(b->weight) ? -1 : 1;
    return a->name.data < b->name.data ? -1 : 1;
}

static void put_strongest(struct buffer *out, struct entry *entries, size_t count, size_t limit)
{
    qsort(entries, count, sizeof *entries, strongest_first);
    for (size_t i = 0; i < count && (limit == 0 || i < limit); i++)
        put_row(out, entries[i]);
}

void svm_describe(const struct svm_model *model, size_t limit, bool with_header, struct buffer *out)
{
    const size_t nfeatures = model->model.needs.features.count;
    struct entry *entries = allocate(nfeatures + model->nngrams, sizeof *entries);
    struct span names = buffer_span(&model->ngram_names);
    struct ngram ngram;

    if (with_header)
        buffer_puts(out, "kind\tname\tvalue\n");
    put_settings(out, model);
    for (uint32_t j = 0; j < nfeatures; j++)
        entries[j] = (struct entry){SPAN("feature"), names_get(&model->model.needs.features, j),
                                    model->feature_weights[j]};
    put_strongest(out, entries, nfeatures, limit);
    for (size_t j = 0; ngram_take(&names, &ngram); j++) {
        struct span kind = span_cut(&ngram.name, ' ');

        entries[j] =
            (struct entry){kind, span_trim(ngram.name), model->ngram_weights[SCOPE_POST][j]};
    }
    put_strongest(out, entries, model->nngrams, limit);
    free(entries);
}
