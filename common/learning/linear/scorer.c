#include "common/learning/linear/scorer.h"

#include "common/base/memory.h"

enum { MOST_REMEMBERED = 1 << 16, REMEMBERED_BYTES = 2 << 20 };

void *scorer_open(const struct model *common)
{
    const struct svm_model *model = (const struct svm_model *)common;
    const size_t noutputs = common->task.noutputs;
    struct scorer *scorer = allocate(1, sizeof *scorer);

    *scorer = (struct scorer){
        .model = model,
        .blank_scores = allocate(noutputs, sizeof *scorer->blank_scores),
        .nwords = MOST_REMEMBERED,
        .word_size = 1 + model->ngrams.width,
        .judgements = allocate(noutputs, sizeof *scorer->judgements),
        .feature_scores = allocate(noutputs, sizeof *scorer->feature_scores),
    };
    while (scorer->nwords * scorer->word_size * sizeof *scorer->words > REMEMBERED_BYTES)
        scorer->nwords /= 2;
    scorer->words =
        allocate(scorer->nwords * scorer->word_size + WEIGHT_LANES, sizeof *scorer->words);
    gram_terms_start(&scorer->terms, model->reading);
    for (size_t j = 0; j < common->needs.features.count; j++)
        for (size_t k = 0; k < noutputs; k++)
            scorer->blank_scores[k] -= (double)model->feature_weights[j * noutputs + k]
                * model->scales[j].factor * model->scales[j].centre;
    return scorer;
}

void scorer_close(void *context)
{
    struct scorer *scorer = context;

    gram_terms_free(&scorer->terms);
    free(scorer->blank_scores);
    free(scorer->words);
    free(scorer->rows);
    free(scorer->sums);
    free(scorer->judgements);
    free(scorer->feature_scores);
    free(scorer);
}

ALWAYS_INLINE void add_features(const struct svm_model *model, struct feature_row features,
                                size_t noutputs, double *restrict scores)
{
    for (size_t i = 0; i < features.count; i++) {
        const struct scale *scale = &model->scales[features.numbers[i]];
        const float *weights = model->feature_weights + features.numbers[i] * noutputs;
        double value = (double)scale->factor * scale_shape(scale, features.values[i]);

        for (size_t k = 0; k < noutputs; k++)
            scores[k] += weights[k] * value;
    }
}

static void score_features(struct scorer *scorer, struct feature_row features)
{
    const size_t noutputs = scorer->model->model.task.noutputs;

    memcpy(scorer->feature_scores, scorer->blank_scores, noutputs * sizeof(double));
    if (noutputs == 1)
        add_features(scorer->model, features, 1, scorer->feature_scores);
    else
        add_features(scorer->model, features, noutputs, scorer->feature_scores);
}

VECTORISED static void weigh_word(const struct ngram_table *table, const struct gram_term *term,
                                  union remembered *sums)
{
    struct pieces pieces;
    uint64_t keys[COUNT_OF(pieces.items) + 1];
    const float *rows[COUNT_OF(keys)];

    pieces_cut(&pieces, term->views[VIEW_WORD].text);
    for (size_t i = 0; i <= pieces.count; i++) {
        keys[i] = i < pieces.count ? piece_key(pieces.items[i]) : ngram_key(PATTERN_WORD, term);
        __builtin_prefetch(bucket_home(table, keys[i]));
    }
    for (size_t i = 0; i <= pieces.count; i++)
        rows[i] = ngram_table_row(table, ngram_table_find(table, keys[i]));
    for (size_t first = 0; first < table->width; first += WEIGHT_LANES) {
        double lanes[WEIGHT_LANES] = {0};

        for (size_t i = 0; i <= pieces.count; i++)
            for (size_t lane = 0; lane < WEIGHT_LANES; lane++)
                lanes[lane] += rows[i][first + lane];
        for (size_t lane = 0; lane < WEIGHT_LANES && first + lane < table->width; lane++)
            sums[first + lane].sum = lanes[lane];
    }
}

ALWAYS_INLINE union remembered *place_of(const struct scorer *scorer, const struct gram_term *term)
{
    return scorer->words + (term->views[VIEW_WORD].hash & (scorer->nwords - 1)) * scorer->word_size;
}

/* The sums are the same whether or not the word is remembered from an earlier post. */
ALWAYS_INLINE const union remembered *sums_of_word(struct scorer *scorer,
                                                   const struct gram_term *term)
{
    union remembered *word = place_of(scorer, term);
    uint64_t mark = term->views[VIEW_WORD].hash | 1;

    if (word->mark != mark) {
        word->mark = mark;
        weigh_word(&scorer->model->ngrams, term, word + 1);
    }
    return word + 1;
}

/* The tables outgrow the nearer caches, so a batch of terms asks for all its lines at once. */
ALWAYS_INLINE void find_batch(struct scorer *scorer, size_t first, size_t end, size_t npatterns)
{
    const struct ngram_table table = scorer->model->ngrams;
    const struct gram_term *terms = scorer->terms.terms;

    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(place_of(scorer, &terms[i]));
#pragma GCC unroll NPATTERNS
        for (size_t pattern = FIRST_IN_CONTEXT; pattern < npatterns; pattern++)
            __builtin_prefetch(bucket_home(&table, ngram_key(pattern, &terms[i])));
    }
    for (size_t i = first; i < end; i++) {
#pragma GCC unroll NPATTERNS
        for (size_t pattern = FIRST_IN_CONTEXT; pattern < NPATTERNS; pattern++) {
            uint32_t row =
                pattern < npatterns ? ngram_table_find(&table, ngram_key(pattern, &terms[i])) : 0;

            scorer->rows[i][pattern - FIRST_IN_CONTEXT] = row;
            __builtin_prefetch(ngram_table_row(&table, row));
        }
    }
}

VECTORISED static void find_rows(struct scorer *scorer)
{
    enum { BATCH = 32 };
    const size_t count = scorer->terms.count;

    for (size_t first = 0; first < count; first += BATCH) {
        size_t end = count - first < BATCH ? count : first + BATCH;

        if (scorer->model->reading.source == TOKENS_ANALYSED)
            find_batch(scorer, first, end, NPATTERNS);
        else
            find_batch(scorer, first, end, FIRST_TAGGED);
    }
}

/* Lanes past the last column hold other rows' weights, and are never looked at. */
VECTORISED static void sum_terms(struct scorer *scorer, size_t first_column)
{
    typedef float floats __attribute__((vector_size(WEIGHT_LANES * sizeof(float))));
    typedef double doubles __attribute__((vector_size(WEIGHT_LANES * sizeof(double))));
    const float *weights = scorer->model->ngrams.weights + first_column;
    const size_t width = scorer->model->ngrams.width;
    doubles total = {0}, of_word;

    scorer->first_column = first_column;
    scorer->peaks_use = PASSAGES_NEVER;
    memcpy(scorer->sums[0], &total, sizeof total);
    for (size_t i = 0; i < scorer->terms.count; i++) {
        floats in_context = {0}, row;

#pragma GCC unroll CONTEXT_PATTERNS
        for (size_t pattern = 0; pattern < CONTEXT_PATTERNS; pattern++) {
            memcpy(&row, weights + scorer->rows[i][pattern] * width, sizeof row);
            in_context += row;
        }
        memcpy(&of_word, sums_of_word(scorer, &scorer->terms.terms[i]) + first_column,
               sizeof of_word);
        total += of_word + __builtin_convertvector(in_context, doubles);
        memcpy(scorer->sums[i + 1], &total, sizeof total);
    }
}

struct term_sums scorer_sums(struct scorer *scorer, size_t column)
{
    size_t lane = column % WEIGHT_LANES;

    if (scorer->first_column != column - lane)
        sum_terms(scorer, column - lane);
    return (struct term_sums){scorer->sums, scorer->terms.count};
}

static double peak_of(struct scorer *scorer, const struct score_rule *rule)
{
    if (!rule_uses_windows(rule, scorer->terms.count))
        return 0;

    struct term_sums terms = scorer_sums(scorer, rule->window_column);

    if (scorer->peaks_use != rule->passages)
        find_peaks(terms, rule->passages, scorer->peaks);
    scorer->peaks_use = rule->passages;
    return scorer->peaks[rule->window_column % WEIGHT_LANES];
}

static void score_post(struct scorer *scorer, const struct post *post, double *scores)
{
    const struct svm_model *model = scorer->model;
    const struct ngram_table *table = &model->ngrams;

    score_features(scorer, post->features);
    if (table->count > 0)
        gram_terms_read(&scorer->terms, post);
    RESERVE(scorer->rows, scorer->rows_capacity, scorer->terms.count);
    RESERVE(scorer->sums, scorer->sums_capacity, scorer->terms.count + 1);
    find_rows(scorer);
    sum_terms(scorer, 0);

    const float *exception = ngram_table_row(
        table,
        model->nexceptions > 0 ? ngram_table_find(table, whole_post_key(&scorer->terms, post)) : 0);

    for (size_t k = 0; k < model->model.task.noutputs; k++) {
        const struct score_rule *rule = &model->rules[k];
        double total = scorer_sums(scorer, k).sums[scorer->terms.count][k % WEIGHT_LANES];
        struct judgement *judgement = &scorer->judgements[k];

        *judgement = judge_sums(rule, scorer->feature_scores[k], total, peak_of(scorer, rule),
                                scorer->terms.count);
        judgement->bias += exception[k];
        scores[k] = judgement->score + exception[k];
    }
}

void scorer_score(void *context, const struct post *posts, size_t count, double *scores)
{
    struct scorer *scorer = context;

    for (size_t i = 0; i < count; i++)
        score_post(scorer, &posts[i], scores + i * scorer->model->model.task.noutputs);
}
