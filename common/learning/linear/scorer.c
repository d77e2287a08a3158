#include "common/learning/linear/scorer.h"

#include "common/base/memory.h"

/* A passage is a phrase or a sentence's worth of terms, starting anywhere, since people do not
 * always punctuate. It is scored as if some neutral words came with it: out of their context, a
 * few words should prove less than they would as a post. Stored models depend on these values. */
enum { SHORT_PASSAGE = 4, LONG_PASSAGE = 16, PASSAGE_PADDING = 24 };

/* Past this, a post's length and rates are unlike any in training, and only passages count. */
enum { LONGEST_WHOLE = 96 };

void *scorer_open(const struct model *common)
{
    const struct svm_model *model = (const struct svm_model *)common;
    struct scorer *scorer = allocate(1, sizeof *scorer);

    *scorer = (struct scorer){.model = model, .blank_score = model->settings.biases[SCOPE_POST]};
    for (size_t i = 0; i < model->model.needs.features.count; i++)
        scorer->blank_score -=
            (double)model->feature_weights[i] * model->scales[i].factor * model->scales[i].centre;
    for (int scope = 0; scope < NSCOPES; scope++) {
        scorer->lookups[scope] = model->lookups[scope];
        scorer->lookups[scope].words = allocate(REMEMBERED_WORDS, sizeof(struct remembered_word));
    }
    return scorer;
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
    const struct gram_terms *post = &scorer->post;
    struct lookup *lookup = &scorer->lookups[scope];

    RESERVE(scorer->sums, scorer->sums_capacity, post->count + 1);
    lookup_post(lookup, post, scorer->model->settings.word_source, scorer->sums);
}

static void consider_passages_of(const struct scorer *scorer, size_t length, double bias,
                                 struct judgement *best)
{
    double factor = ngram_factor(length + PASSAGE_PADDING);

    for (size_t end = length; end <= scorer->post.count; end++) {
        double score = bias + factor * (scorer->sums[end] - scorer->sums[end - length]);

        if (score > best->score)
            *best = (struct judgement){score, SCOPE_PASSAGE, bias, end - length, end, factor};
    }
}

/* The more passages a post has, the likelier that one scores high by chance: hence the penalty. */
static void consider_passages(struct scorer *scorer, struct judgement *best)
{
    const struct svm_settings *settings = &scorer->model->settings;
    double bias = settings->biases[SCOPE_PASSAGE]
        - settings->length_penalty
            * log2((double)scorer->post.count / (LONG_PASSAGE + PASSAGE_PADDING));

    sum_terms(scorer, SCOPE_PASSAGE);
    consider_passages_of(scorer, SHORT_PASSAGE, bias, best);
    consider_passages_of(scorer, LONG_PASSAGE, bias, best);
}

static struct judgement judge_whole(struct scorer *scorer, enum scope scope,
                                    struct feature_row features)
{
    struct judgement whole = {.scope = scope, .bias = scorer->model->settings.biases[scope]};

    whole.score = scope == SCOPE_POST ? score_features(scorer, features) : whole.bias;
    if (scorer->post.count == 0)
        return whole;
    sum_terms(scorer, scope);
    whole.end = scorer->post.count;
    whole.factor = ngram_factor(whole.end);
    whole.score += whole.factor * scorer->sums[whole.end];
    return whole;
}

static void read_post(struct scorer *scorer, const struct post *post)
{
    if (scorer->model->nngrams > 0)
        gram_terms_read(&scorer->post, post, scorer->model->settings.word_source,
                        scorer->model->settings.ignored);
}

static struct judgement judge(struct scorer *scorer, const struct post *post)
{
    struct feature_row features = post->features;
    size_t passages_above = scorer->model->settings.passages_above;
    struct judgement passage = {.score = -INFINITY};

    read_post(scorer, post);
    if (passages_above == 0 || scorer->post.count <= passages_above)
        return judge_whole(scorer, SCOPE_POST, features);
    consider_passages(scorer, &passage);
    if (scorer->post.count > LONGEST_WHOLE)
        return passage;

    struct judgement whole = judge_whole(scorer, SCOPE_POST, features);

    /* The worst few words of a harmless post look worse than the post is, so they overrule the
     * whole only to flag it. */
    return passage.score > fmax(whole.score, 0) ? passage : whole;
}

void scorer_score(void *context, const struct post *posts, size_t count, double *scores)
{
    struct scorer *scorer = context;

    for (size_t i = 0; i < count; i++) {
        scorer->judgement = judge(scorer, &posts[i]);
        scores[i] = scorer->judgement.score;
    }
}

double scorer_score_whole(struct scorer *scorer, enum scope scope, const struct post *post)
{
    read_post(scorer, post);
    return judge_whole(scorer, scope, post->features).score;
}

void scorer_close(void *context)
{
    struct scorer *scorer = context;

    for (int scope = 0; scope < NSCOPES; scope++)
        free(scorer->lookups[scope].words);
    gram_terms_free(&scorer->post);
    free(scorer->sums);
    free(scorer);
}
