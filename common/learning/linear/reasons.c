/* Takes a score apart into what each word and each feature added to the bias. */
#include "common/learning/linear/scorer.h"

/* An n-gram's weight goes in equal parts to the terms in it; an edge's part, to its neighbour. */
static void share_ngram(double *shares, const struct scorer *scorer,
                        const struct judgement *judgement, size_t pattern, size_t at)
{
    const struct gram_term *terms = scorer->post.terms;
    double weight =
        lookup_weight(&scorer->lookups[judgement->scope], ngram_key(pattern, &terms[at]));

    for (size_t i = 0; i < PATTERNS[pattern].nparts; i++) {
        size_t owner = at + (size_t)PATTERNS[pattern].parts[i].offset;

        if (owner < judgement->first || owner >= judgement->end)
            owner = at;
        shares[terms[owner].token] += judgement->factor * weight / (double)PATTERNS[pattern].nparts;
    }
}

static void share_out(struct explanation *reasons, struct scorer *scorer,
                      const struct judgement *judgement)
{
    for (size_t at = judgement->first; at < judgement->end; at++) {
        const struct gram_term *term = &scorer->post.terms[at];

        reasons->shares[term->token] +=
            judgement->factor * lookup_word(&scorer->lookups[judgement->scope], term);
        for (size_t pattern = FIRST_IN_CONTEXT;
             pattern < patterns_available(scorer->model->settings.word_source); pattern++)
            share_ngram(reasons->shares, scorer, judgement, pattern, at);
    }
}

static void add_features(struct explanation *reasons, const struct svm_model *model,
                         struct feature_row features)
{
    size_t k = 0;

    for (uint32_t j = 0; j < model->model.needs.features.count; j++) {
        const struct scale *scale = &model->scales[j];
        float value = k < features.count && features.numbers[k] == j ? features.values[k++] : 0;

        if (value != 0 || scale->centre != 0)
            explanation_add(
                reasons,
                (struct reason){names_get(&model->model.needs.features, j),
                                (double)model->feature_weights[j] * scale->factor
                                    * ((double)scale_shape(scale, value) - scale->centre),
                                false, 0});
    }
}

void scorer_explain(void *context, const struct post *posts, size_t i, size_t output,
                    struct explanation *explanation)
{
    struct scorer *scorer = context;

    (void)output;
    explanation->bias = scorer->judgement.bias;
    share_out(explanation, scorer, &scorer->judgement);
    if (scorer->judgement.scope == SCOPE_POST)
        add_features(explanation, scorer->model, posts[i].features);
}
