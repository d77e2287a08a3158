#include "common/learning/linear/train.h"

#include <stdatomic.h>

#include "common/base/archive.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/learning/linear/fit.h"
#include "common/learning/linear/reasons.h"

struct input {
    struct stream *in;
    struct svm_model base;
    struct corpus corpus;
    struct subset all;
};

static bool input_open(struct input *input, const struct svm_options *options, struct error *err)
{
    if (options->base != NULL && !svm_model_load(&input->base, options->base, err))
        return false;
    input->in = stream_open(NULL, NULL, err);
    return input->in != NULL;
}

static bool input_read(struct input *input, const struct svm_options *options,
                       struct verdicts *verdicts, struct error *err)
{
    if (!corpus_read(&input->corpus, input->in, options,
                     options->base != NULL ? &input->base : NULL, verdicts, err))
        return false;
    input->all = examples_all(&input->corpus.examples);
    return true;
}

static void input_close(struct input *input)
{
    free(input->all.rows);
    corpus_free(&input->corpus);
    svm_model_free(&input->base);
    stream_close(input->in);
}

static void report_stall(const struct svm_options *options)
{
    notice("the solver stalled short of the optimum; %s",
           options->scaling == SCALING_NONE
               ? "let it scale the features (leave out --scaling none), or lower --cost"
               : "lower --cost, or raise --tolerance");
}

bool svm_train(const struct svm_options *options, const char *path, struct error *err)
{
    struct input input = {0};
    struct svm_model model = {0};
    bool ok = archive_can_replace(path, "model", err) && input_open(&input, options, err)
        && input_read(&input, options, NULL, err);

    if (ok && !svm_fit(&model, &input.corpus, input.all, options, options->threads))
        report_stall(options);
    if (ok && model.settings.regime == REGIME_PATCHING)
        notice("the base gets so many of these rows wrong that they are learnt as "
               "exceptions; add verdicts that it got right, and it will learn more");
    else if (ok && options->inner_folds > 0 && model.settings.inner_folds == 0)
        notice("too few rows of a class to calibrate; the probabilities are rough");
    ok = ok && svm_model_save(&model, path, err);
    svm_model_free(&model);
    input_close(&input);
    return ok;
}

struct validation {
    const struct svm_options *options;
    const struct corpus *corpus;
    struct folds folds;
    double *scores;                   /* by row */
    struct calibration *calibrations; /* by fold */
    struct buffer *explanations;      /* by fold: the cells of each row, and a newline */
    atomic_size_t ndone;
    atomic_bool stalled;
};

static void score_held_out(const struct validation *validation, const struct svm_model *model,
                           struct subset held_out, struct buffer *explanations)
{
    const struct corpus *corpus = validation->corpus;
    struct words words = {0};
    struct reasons reasons = {0};
    struct scorer scorer;

    scorer_start(&scorer, model);
    for (size_t i = 0; i < held_out.count; i++) {
        uint32_t row = held_out.rows[i];
        struct feature_row features = examples_features(&corpus->examples, row);

        words_recall(&words, &corpus->words, row);

        struct judgement judgement = scorer_judge(&scorer, features, &words);

        validation->scores[row] = judgement.score;
        if (validation->options->explain) {
            reasons_find(&reasons, &scorer, &judgement, features, &words, USUAL_REASONS);
            reasons_put_cells(&reasons, explanations);
        }
        buffer_putc(explanations, '\n');
    }
    reasons_free(&reasons);
    scorer_free(&scorer);
    words_free(&words);
}

static void validate_fold(void *context, size_t fold)
{
    struct validation *validation = context;
    struct subset training, held_out;
    struct svm_model model;

    folds_split(&validation->folds, fold, &training, &held_out);
    if (!svm_fit(&model, validation->corpus, training, validation->options, 1))
        validation->stalled = true;
    score_held_out(validation, &model, held_out, &validation->explanations[fold]);
    validation->calibrations[fold] = model.settings.calibration;
    notice_progress("%zu of %zu folds done", ++validation->ndone, validation->folds.count);
    svm_model_free(&model);
    free(training.rows);
    free(held_out.rows);
}

static bool write_validation(const struct validation *validation, struct verdicts *verdicts,
                             struct error *err)
{
    struct span unwritten[MAX_FOLDS];

    for (size_t fold = 0; fold < validation->folds.count; fold++)
        unwritten[fold] = buffer_span(&validation->explanations[fold]);
    notice_done();
    for (size_t row = 0; row < validation->folds.whole.count; row++) {
        uint32_t fold = validation->folds.fold_of[row];

        verdicts_put_held(verdicts, row, &validation->calibrations[fold], validation->scores[row]);
        buffer_putc(&verdicts->out->pending, '\t');
        buffer_put_integer(&verdicts->out->pending, fold + 1);
        buffer_put(&verdicts->out->pending, span_cut(&unwritten[fold], '\n'));
        if (!output_end_row(verdicts->out, err))
            return false;
    }
    return true;
}

static bool validate(const struct input *input, const struct svm_options *options,
                     struct verdicts *verdicts, struct error *err)
{
    struct validation validation = {
        .options = options,
        .corpus = &input->corpus,
        .scores = allocate(input->all.count, sizeof *validation.scores),
        .calibrations = allocate(options->folds, sizeof *validation.calibrations),
        .explanations = allocate(options->folds, sizeof *validation.explanations),
    };
    bool ok = folds_make(&validation.folds, &input->corpus.examples, input->all, options->folds,
                         options->seed, err);

    if (ok)
        parallel_for(options->folds, options->threads, validate_fold, &validation);
    if (validation.stalled)
        report_stall(options);
    ok = ok && write_validation(&validation, verdicts, err);
    for (size_t fold = 0; fold < options->folds; fold++)
        buffer_free(&validation.explanations[fold]);
    free(validation.explanations);
    folds_free(&validation.folds);
    free(validation.scores);
    free(validation.calibrations);
    return ok;
}

bool svm_cross_validate(const struct svm_options *options, struct output *out, struct error *err)
{
    static const char *const plain[] = {"fold", NULL};
    static const char *const explained[] = {"fold", REASON_COLUMNS, NULL};
    struct input input = {0};
    struct verdicts verdicts = {0};
    bool ok = input_open(&input, options, err)
        && verdicts_open(&verdicts, input.in, &options->verdicts,
                         options->explain ? explained : plain, out, err)
        && input_read(&input, options, &verdicts, err) && validate(&input, options, &verdicts, err);

    verdicts_free(&verdicts);
    input_close(&input);
    return ok;
}
