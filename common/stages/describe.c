#include "common/stages/describe.h"

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/formats/stream/escape.h"
#include "common/learning/linear/options.h"

struct entry {
    struct span kind, name;
    double weight;
};

struct listing {
    const struct svm_model *model;
    struct buffer *out;
    size_t limit;
    struct entry *entries;
    const char *ending; /* of each row: its output's cell, if there are several, and a newline */
};

static void put_row(const struct listing *listing, struct entry entry)
{
    buffer_put(listing->out, entry.kind);
    buffer_putc(listing->out, '\t');
    cell_put(listing->out, entry.name);
    buffer_putc(listing->out, '\t');
    buffer_put_number(listing->out, entry.weight, NUMBER_MAX_DECIMALS);
    buffer_puts(listing->out, listing->ending);
}

static void put_number(const struct listing *listing, const char *name, double value)
{
    put_row(listing, (struct entry){SPAN("setting"), span_of(name), value});
}

static void put_choice(const struct listing *listing, const char *name, const char *choices,
                       size_t chosen)
{
    struct span rest = span_of(choices), choice;

    do
        choice = span_cut(&rest, '|');
    while (chosen-- > 0);
    buffer_printf(listing->out, "setting\t%s\t%.*s%s", name, (int)choice.len, choice.data,
                  listing->ending);
}

static void put_settings(const struct listing *listing)
{
    const struct svm_model *model = listing->model;
    const struct svm_record *record = &model->record;

    if (task_is_simple(&model->model.task)) {
        put_number(listing, "positive_label", 1);
        put_number(listing, "aggressive_rows", (double)record->naggressive);
    }
    put_number(listing, "rows", (double)record->nrows);
    put_number(listing, "features", model->model.needs.features.count);
    put_number(listing, "ngrams", (double)model->ngrams.count);
    put_number(listing, "exceptions", model->nexceptions);
    put_number(listing, "cost", record->cost);
    put_number(listing, "tolerance", record->tolerance);
    put_number(listing, "inner_folds", record->inner_folds);
    buffer_printf(listing->out, "setting\tseed\t%ju%s", (uintmax_t)record->seed, listing->ending);
    put_choice(listing, "scaling", SCALING_CHOICES, record->scaling);
    put_choice(listing, "class_weight", CLASS_WEIGHT_CHOICES, record->balanced == 0);
    put_choice(listing, "words", "text|umustats", model->reading.source);
    put_choice(listing, "ignores", "nothing|mentions|identities|mentions,identities",
               model->reading.ignored & (IGNORE_MENTIONS | IGNORE_IDENTITIES));
    put_choice(listing, "base", "none|adapted|patched", record->regime);
}

static int strongest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (fabs(a->weight) != fabs(b->weight))
        return fabs(a->weight) > fabs(b->weight) ? -1 : 1;
    return a->kind.data < b->kind.data
            || (a->kind.data == b->kind.data && a->name.data < b->name.data)
        ? -1
        : 1;
}

static void put_strongest(const struct listing *listing, size_t count)
{
    qsort(listing->entries, count, sizeof *listing->entries, strongest_first);
    for (size_t i = 0; i < count && (listing->limit == 0 || i < listing->limit); i++)
        put_row(listing, listing->entries[i]);
}

static void put_output(const struct listing *listing, size_t k)
{
    const struct svm_model *model = listing->model;
    const struct names *features = &model->model.needs.features;
    const struct score_rule *rule = &model->rules[k];
    struct span names = buffer_span(&model->ngrams.names);

    put_number(listing, "bias", rule->bias);
    put_number(listing, "slope", model->model.calibrations[k].slope);
    put_number(listing, "intercept", model->model.calibrations[k].intercept);
    put_number(listing, "threshold", model->model.calibrations[k].threshold);
    put_choice(listing, "passages", "never|if_long|always", rule->passages);
    put_number(listing, "passages_above",
               rule->passages == PASSAGES_IF_LONG ? rule->windows_above : 0);
    for (uint32_t j = 0; j < features->count; j++)
        listing->entries[j] =
            (struct entry){SPAN("feature"), names_get(features, j),
                           model->feature_weights[j * model->model.task.noutputs + k]};
    put_strongest(listing, features->count);
    for (size_t j = 0; j < model->ngrams.count; j++) {
        struct span name = span_cut(&names, '\n'), kind = span_cut(&name, ' ');

        listing->entries[j] = (struct entry){kind, name.len > 0 ? name : SPAN("(private)"),
                                             ngram_table_row(&model->ngrams, j + 1)[k]};
    }
    put_strongest(listing, model->ngrams.count);
}

void svm_describe(const struct svm_model *model, size_t limit, bool with_header, struct buffer *out)
{
    const struct task *task = &model->model.task;
    const bool several = !task_is_simple(task);
    struct listing listing = {
        model, out, limit,
        allocate(model->model.needs.features.count + model->ngrams.count, sizeof(struct entry)),
        several ? "\t\n" : "\n"};

    if (with_header)
        buffer_printf(out, "kind\tname\tvalue%s\n", several ? "\toutput" : "");
    put_settings(&listing);
    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++)
        for (uint32_t k = 0; k < head->width; k++) {
            char *label = head_column(head, "\t", "label");
            char *ending = head_is_binary(head)
                ? string_printf("%s\n", label)
                : string_printf("%s=%s\n", label, names_get(&head->classes, k).data);

            listing.ending = several ? ending : "\n";
            put_output(&listing, head->first + k);
            free(ending);
            free(label);
        }
    free(listing.entries);
}
