#include "common/learning/linear/predict.h"

#include <stdlib.h>

#include "common/base/notice.h"
#include "common/learning/linear/describe.h"
#include "common/learning/linear/display.h"

struct predictor {
    const struct svm_predict_options *options;
    struct svm_model model;
    struct scorer scorer;
    struct stream *in;
    struct feature_columns columns;
    struct words words;
    struct verdicts verdicts;
    struct reasons reasons;

    bool for_a_person, colour;
    uint32_t shown_column;
    struct buffer shown;
};

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");

    return refusal == NULL || refusal[0] == '\0';
}

static bool bind(struct predictor *predictor, struct output *out, struct error *err)
{
    static const char *const explanation[] = {REASON_COLUMNS, NULL};
    const struct svm_model *model = &predictor->model;
    const struct stream *in = predictor->in;
    const bool explain = predictor->options->explain;
    struct verdict_options verdict_options = predictor->options->verdicts;

    predictor->shown_column =
        stream_column(in, stream_column(in, "raw") != NO_COLUMN ? "raw" : "text");
    predictor->for_a_person = explain && out->guarded && predictor->shown_column != NO_COLUMN;
    predictor->colour = wants_colour();
    if (predictor->for_a_person) {
        verdict_options.no_header = true;
        out->guarded = false; /* the display lets only its own colours through */
    }
    return feature_columns_bind(&predictor->columns, &model->feature_names, in, err)
        && (model->nngrams == 0
            || words_bind(&predictor->words, model->settings.word_source,
                          POST_LAYERS | (explain ? LAYER_BIT(LAYER_RAW) : 0), in, err))
        && verdicts_open(&predictor->verdicts, in, &verdict_options, explain ? explanation : NULL,
                         out, err);
}

static bool show(struct predictor *predictor, double score, struct error *err)
{
    struct verdict verdict = verdicts_decide(&predictor->verdicts, predictor->in,
                                             &predictor->model.settings.calibration, score);
    struct span text;

    if (!stream_text(predictor->in, predictor->shown_column, &predictor->shown, &text, err))
        return false;
    display_verdict(&predictor->verdicts.out->pending, verdict, text, &predictor->words,
                    &predictor->reasons, predictor->colour);
    return true;
}

static bool predict_row(struct predictor *predictor, struct error *err)
{
    struct feature_row features;

    if (!feature_columns_read(&predictor->columns, predictor->in, &features, err)
        || (predictor->model.nngrams > 0 && !words_read(&predictor->words, predictor->in, err)))
        return false;

    struct judgement judgement = scorer_judge(&predictor->scorer, features, &predictor->words);

    if (predictor->options->explain)
        reasons_find(&predictor->reasons, &predictor->scorer, &judgement, features,
                     &predictor->words, predictor->options->top);
    if (predictor->for_a_person)
        return show(predictor, judgement.score, err);
    verdicts_put_current(&predictor->verdicts, predictor->in,
                         &predictor->model.settings.calibration, judgement.score);
    if (predictor->options->explain)
        reasons_put_cells(&predictor->reasons, &predictor->verdicts.out->pending);
    return true;
}

static bool predict_stream(struct predictor *predictor, struct output *out, struct error *err)
{
    scorer_start(&predictor->scorer, &predictor->model);
    predictor->in = stream_open(NULL, out, err);
    if (predictor->in == NULL || !bind(predictor, out, err))
        return false;
    while (stream_next(predictor->in, err) && predict_row(predictor, err)
           && output_end_row(out, err))
        notice_rows(predictor->in->line_number - 1);
    return !error_is_set(err);
}

bool svm_predict(const struct svm_predict_options *options, struct output *out, struct error *err)
{
    struct predictor predictor = {.options = options};
    bool ok = svm_model_load(&predictor.model, options->model, err)
        && predict_stream(&predictor, out, err);

    buffer_free(&predictor.shown);
    reasons_free(&predictor.reasons);
    verdicts_free(&predictor.verdicts);
    words_free(&predictor.words);
    feature_columns_free(&predictor.columns);
    stream_close(predictor.in);
    scorer_free(&predictor.scorer);
    svm_model_free(&predictor.model);
    return ok;
}

bool svm_list_model(const struct svm_predict_options *options, struct output *out,
                    struct error *err)
{
    struct svm_model model;
    bool ok = svm_model_load(&model, options->model, err);

    if (ok && !options->verdicts.no_header)
        buffer_puts(&out->pending, "kind\tname\tvalue\n");
    if (ok)
        svm_describe(&model, options->top, &out->pending);
    svm_model_free(&model);
    return ok;
}
