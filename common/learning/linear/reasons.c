/* Takes a score apart into what each word and each feature added to the bias. */
#include "common/learning/linear/scorer.h"

/* An n-gram's weight goes in equal parts to the terms in it; an edge's part, to its neighbour. */
static void share_out(double *shares, struct scorer *scorer, size_t column, struct passage window)
{
    const struct gram_term *terms = scorer->terms.terms;
    struct term_sums sums = scorer_sums(scorer, column);
    const size_t lane = column % WEIGHT_LANES;

    for (size_t at = window.first; at < window.end; at++) {
        double *own = &shares[terms[at].token];

        *own += window.factor * (sums.sums[at + 1][lane] - sums.sums[at][lane]);
        for (size_t n = 0; n < CONTEXT_PATTERNS; n++) {
            const struct pattern *pattern = &PATTERNS[FIRST_IN_CONTEXT + n];
            double part = window.factor / (double)pattern->nparts
                * ngram_table_row(&scorer->model->ngrams, scorer->rows[at][n])[column];

            for (size_t i = 0; i < pattern->nparts; i++) {
                size_t owner = at + (size_t)pattern->parts[i].offset;

                if (owner == at || owner < window.first || owner >= window.end)
                    continue;
                shares[terms[owner].token] += part;
                *own -= part;
            }
        }
    }
}

static void add_features(struct explanation *explanation, const struct svm_model *model,
                         struct feature_row features, size_t output)
{
    const struct names *names = &model->model.needs.features;
    size_t k = 0;

    for (uint32_t j = 0; j < names->count; j++) {
        const struct scale *scale = &model->scales[j];
        double weight = model->feature_weights[j * model->model.task.noutputs + output];
        float value = k < features.count && features.numbers[k] == j ? features.values[k++] : 0;

        if (value != 0 || scale->centre != 0)
            explanation_add(
                explanation,
                (struct reason){.name = names_get(names, j),
                                .weight = weight * scale->factor
                                    * ((double)scale_shape(scale, value) - scale->centre)});
    }
}

static struct passage peak_between(struct scorer *scorer, const struct score_rule *rule,
                                   size_t from, size_t to)
{
    return locate_peak(scorer_sums(scorer, rule->window_column), rule->window_column % WEIGHT_LANES,
                       rule->passages, from, to);
}

/* The worst window of the sentence that starts at *at, which moves on to the next. */
static struct passage next_peak(struct scorer *scorer, const struct score_rule *rule, size_t *at)
{
    const struct gram_terms *terms = &scorer->terms;
    size_t from = *at;

    while (*at < terms->count && terms->terms[(*at)++].views[VIEW_CLASS].hash != terms->edge.hash)
        continue;
    return peak_between(scorer, rule, from, *at);
}

/* A reader wants the worst sentence, and any other that is nearly as bad by its words alone: the
 * post's features must not convict those. */
static void echo(double *echoes, struct scorer *scorer, const struct score_rule *rule)
{
    const double least_peak = 0.15, share_of_worst = 0.7;
    double worst = 0;

    for (size_t at = 0; at < scorer->terms.count;)
        worst = fmax(worst, next_peak(scorer, rule, &at).peak);
    for (size_t at = 0; worst > least_peak && at < scorer->terms.count;) {
        struct passage window = next_peak(scorer, rule, &at);

        if (window.peak >= fmin(worst, fmax(-rule->bias, share_of_worst * worst)))
            share_out(echoes, scorer, rule->window_column, window);
    }
}

void scorer_explain(void *context, const struct post *posts, size_t i, size_t output,
                    struct explanation *explanation)
{
    struct scorer *scorer = context;
    const struct score_rule *rule = &scorer->model->rules[output];
    const struct judgement *judgement = &scorer->judgements[output];
    const size_t nterms = scorer->terms.count;

    explanation->bias = judgement->bias;
    if (judgement->of_features != 0)
        add_features(explanation, scorer->model, posts[i].features, output);
    if (judgement->of_terms != 0)
        share_out(explanation->shares, scorer, output,
                  (struct passage){.end = nterms, .factor = judgement->of_terms});
    if (judgement->of_peak != 0) {
        struct passage window = peak_between(scorer, rule, 0, nterms);

        window.factor *= judgement->of_peak;
        share_out(explanation->shares, scorer, rule->window_column, window);
    }
    if (rule->passages == PASSAGES_ALWAYS && judgement->score >= 0)
        echo(explanation->echoes, scorer, rule);
}
