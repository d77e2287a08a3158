#include "common/svm/scorer.h"

#include "common/base/memory.h"

enum { PASSAGE_TERMS = 20 };

void scorer_start(struct scorer *scorer, const struct svm_model *model)
{
    *scorer = (struct scorer){.model = model, .blank_score = model->settings.biases[SCOPE_POST]};
    for (size_t i = 0; i < model->feature_names.count; i++)
        scorer->blank_score -=
            (double)model->feature_weights[i] * model->scales[i].factor * model->scales[i].centre;
}

static double score_features(const struct scorer *scorer, struct feature_row features)
{
    double score = scorer->blank_score;

    for (size_t k = 0; k < features.count; k++) {
        const struct scale *scale = &scorer->model->scales[features.numbers[k]];

        score += (double)scorer->model->feature_weights[features.numbers[k]] * scale->factor
            * scale_shape(scale, features.values[k]);
    }
    return score;
}

static void sum_terms(struct scorer *scorer, enum scope scope)
{
    const size_t npatterns = patterns_available(scorer->model->settings.word_source);
    const struct svm_post *post = &scorer->post;
    struct lookup *lookup = &scorer->lookups[scope];

    if (lookup->buckets == NULL)
        lookup_build(lookup, scorer->model, scope);
    RESERVE(scorer->sums, scorer->sums_capacity, post->count + 1);
    scorer->sums[0] = 0;
    for (size_t i = 0; i < post->count; i++) {
        float in_context = 0;

        for (size_t pattern = FIRST_IN_CONTEXT; pattern < npatterns; pattern++)
            in_context += lookup_weight(lookup, ngram_key(pattern, &post->terms[i]));
        scorer->sums[i + 1] = scorer->sums[i] + (lookup_word(lookup, &post->terms[i]) + in_context);
    }
}

static void consider_passage(const struct scorer *scorer, size_t first, size_t end, double bias,
                             struct judgement *best)
{
    double factor = ngram_factor(end - first);
    double score = bias + factor * (scorer->sums[end] - scorer->sums[first]);

    if (score > best->score)
        *best = (struct judgement){score, SCOPE_PASSAGE, bias, first, end, factor};
}

/* The more passages a post has, the likelier that one scores high by chance: hence the penalty. */
static void consider_passages(struct scorer *scorer, struct judgement *best)
{
    const struct svm_settings *settings = &scorer->model->settings;
    const size_t count = scorer->post.count;
    double bias = settings->biases[SCOPE_PASSAGE]
        - settings->length_penalty * log2((double)count / PASSAGE_TERMS);

    sum_terms(scorer, SCOPE_PASSAGE);
    for (size_t first = 0; first + PASSAGE_TERMS <= count; first++)
        consider_passage(scorer, first, first + PASSAGE_TERMS, bias, best);
}

static struct judgement judge_whole(struct scorer *scorer, enum scope scope,
                                    struct feature_row features, const struct words *words)
{
    const struct svm_settings *settings = &scorer->model->settings;
    struct judgement whole = {.scope = scope, .bias = settings->biases[scope]};

    whole.score = scope == SCOPE_POST ? score_features(scorer, features) : whole.bias;
    if (scorer->model->nngrams == 0)
        return whole;
    svm_post_read(&scorer->post, words, settings->ignored);
    sum_terms(scorer, scope);
    whole.end = scorer->post.count;
    whole.factor = ngram_factor(whole.end);
    whole.score += whole.factor * scorer->sums[whole.end];
    return whole;
}

struct judgement scorer_judge(struct scorer *scorer, struct feature_row features,
                              const struct words *words)
{
    size_t longest_whole = scorer->model->settings.longest_whole;
    struct judgement best = judge_whole(scorer, SCOPE_POST, features, words);

    if (longest_whole > 0 && best.end > longest_whole)
        consider_passages(scorer, &best);
    return best;
}

double scorer_score_whole(struct scorer *scorer, enum scope scope, struct feature_row features,
                          const struct words *words)
{
    return judge_whole(scorer, scope, features, words).score;
}

void scorer_free(struct scorer *scorer)
{
    for (int scope = 0; scope < NSCOPES; scope++)
        lookup_free(&scorer->lookups[scope]);
    svm_post_free(&scorer->post);
    free(scorer->sums);
    *scorer = (struct scorer){0};
}
