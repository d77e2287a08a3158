#include "common/learning/linear/model.h"

#include "common/base/memory.h"
#include "common/learning/linear/scorer.h"

struct svm_model *svm_model_new(const struct task *task, const struct needs *needs)
{
    struct svm_model *model = allocate(1, sizeof *model);
    size_t nfeatures = needs->features.count;

    model_start(&model->model, &SVM_LEARNER, task, needs);
    model->rules = allocate(task->noutputs, sizeof *model->rules);
    model->scales = allocate(nfeatures, sizeof *model->scales);
    model->feature_weights = allocate(nfeatures * task->noutputs, sizeof *model->feature_weights);
    return model;
}

void svm_model_set_ngrams(struct svm_model *model, struct ngram_table ngrams)
{
    ngram_table_free(&model->ngrams);
    model->ngrams = ngrams;
    model->model.needs.tokens = ngrams.count > 0 ? model->reading.source : TOKENS_NONE;
    model->model.needs.grammar = true;
}

static void release(struct model *common)
{
    struct svm_model *model = (struct svm_model *)common;

    free(model->rules);
    free(model->scales);
    free(model->feature_weights);
    ngram_table_free(&model->ngrams);
}

const struct learner SVM_LEARNER = {
    .open_context = scorer_open,
    .close_context = scorer_close,
    .score = scorer_score,
    .explain = scorer_explain,
    .save = svm_model_save,
    .release = release,
};
