#include "common/learning/linear/reasons.h"

#include "common/base/memory.h"
#include "common/formats/stream/escape.h"
#include "common/learning/core/verdict.h"

/* An n-gram's weight goes in equal parts to the terms in it; an edge's part, to its neighbour. */
static void share_ngram(double *shares, const struct scorer *scorer,
                        const struct judgement *judgement, size_t pattern, size_t at)
{
    const struct term *terms = scorer->post.terms;
    double weight =
        lookup_weight(&scorer->lookups[judgement->scope], ngram_key(pattern, &terms[at]));

    for (size_t i = 0; i < PATTERNS[pattern].nparts; i++) {
        size_t owner = at + (size_t)PATTERNS[pattern].parts[i].offset;

        if (owner < judgement->first || owner >= judgement->end)
            owner = at;
        shares[terms[owner].token] += judgement->factor * weight / (double)PATTERNS[pattern].nparts;
    }
}

static void share_out(struct reasons *reasons, struct scorer *scorer,
                      const struct judgement *judgement, const struct words *words)
{
    RESERVE(reasons->shares, reasons->shares_capacity, words->count + 1);
    memset(reasons->shares, 0, words->count * sizeof *reasons->shares);
    for (size_t at = judgement->first; at < judgement->end; at++) {
        const struct term *term = &scorer->post.terms[at];

        reasons->shares[term->token] +=
            judgement->factor * lookup_word(&scorer->lookups[judgement->scope], term);
        for (size_t pattern = FIRST_IN_CONTEXT; pattern < patterns_available(words->source);
             pattern++)
            share_ngram(reasons->shares, scorer, judgement, pattern, at);
    }
}

static void add(struct reasons *reasons, struct reason reason)
{
    RESERVE(reasons->items, reasons->capacity, reasons->count + 1);
    reasons->items[reasons->count] = reason;
    reasons->count += reason.weight != 0;
}

static void add_features(struct reasons *reasons, const struct svm_model *model,
                         struct feature_row features)
{
    size_t k = 0;

    for (uint32_t j = 0; j < model->feature_names.count; j++) {
        const struct scale *scale = &model->scales[j];
        float value = k < features.count && features.numbers[k] == j ? features.values[k++] : 0;

        if (value != 0 || scale->centre != 0)
            add(reasons,
                (struct reason){names_get(&model->feature_names, j),
                                (double)model->feature_weights[j] * scale->factor
                                    * ((double)scale_shape(scale, value) - scale->centre),
                                false});
    }
}

static int strongest_first(const void *left, const void *right)
{
    const struct reason *a = left, *b = right;

    if (fabs(a->weight) != fabs(b->weight))
        return fabs(a->weight) > fabs(b->weight) ? -1 : 1;
    if (a->is_word != b->is_word)
        return a->is_word ? -1 : 1;
    return (a->name.data > b->name.data) - (a->name.data < b->name.data);
}

/* Picking a few of the reasons is several times quicker than sorting them all. */
static void move_strongest_forward(struct reason *items, size_t count, size_t limit)
{
    for (size_t i = 1; i < count; i++) {
        size_t at = i < limit ? i : limit;
        struct reason moving = items[i];

        if (fabs(moving.weight) <= fabs(items[at - 1].weight))
            continue;
        items[i] = items[at];
        for (; at > 0 && fabs(moving.weight) > fabs(items[at - 1].weight); at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

void reasons_find(struct reasons *reasons, struct scorer *scorer, const struct judgement *judgement,
                  struct feature_row features, const struct words *words, size_t limit)
{
    enum { FEW = 32 };

    reasons->count = 0;
    reasons->bias = judgement->bias;
    reasons->rest = 0;
    share_out(reasons, scorer, judgement, words);
    for (size_t token = 0; token < words->count; token++)
        add(reasons,
            (struct reason){words->layers[LAYER_RAW][token], reasons->shares[token], true});
    if (judgement->scope == SCOPE_POST)
        add_features(reasons, scorer->model, features);
    if (limit > 0 && limit <= FEW)
        move_strongest_forward(reasons->items, reasons->count, limit);
    else if (reasons->count > 0)
        qsort(reasons->items, reasons->count, sizeof *reasons->items, strongest_first);
    while (limit > 0 && reasons->count > limit)
        reasons->rest += reasons->items[--reasons->count].weight;
}

static void put_weight(struct buffer *out, double weight)
{
    buffer_puts(out, weight < 0 ? "=-" : "=+");
    buffer_put_number(out, fabs(weight), SCORE_DECIMALS);
}

void reasons_put_cells(const struct reasons *reasons, struct buffer *out)
{
    buffer_putc(out, '\t');
    buffer_put_number(out, reasons->bias, SCORE_DECIMALS);
    buffer_putc(out, '\t');
    for (const struct reason *reason = reasons->items; reason < reasons->items + reasons->count;
         reason++) {
        if (!reason->is_word) {
            buffer_put(out, reason->name);
        } else {
            /* A word must not pass for a feature. */
            if (column_is_feature(reason->name) || span_is(reason->name, "(rest)"))
                buffer_putc(out, '\'');
            cell_put(out, reason->name);
        }
        put_weight(out, reason->weight);
        buffer_putc(out, ' ');
    }
    buffer_puts(out, "(rest)");
    put_weight(out, reasons->rest);
}

void reasons_free(struct reasons *reasons)
{
    free(reasons->items);
    free(reasons->shares);
    *reasons = (struct reasons){0};
}
