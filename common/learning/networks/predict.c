#include "common/learning/networks/predict.h"

#include "common/base/notice.h"
#include "common/learning/neural/batch.h"

/* Huge rows make a batch end early, so that memory does not grow with its length times theirs. */
enum { MOST_HELD_BYTES = 4 * 1024 * 1024 };

struct predictor {
    const struct network *network;
    struct feature_columns columns;
    struct verdicts verdicts;
    struct scoring_batch batch;
};

static bool take_row(struct predictor *predictor, const struct stream *in, struct error *err)
{
    const struct network *network = predictor->network;
    struct feature_row features;

    if (!feature_columns_read(&predictor->columns, in, &features, err))
        return false;

    struct shard *shard = batch_next(&predictor->batch);

    if (!network->architecture->read(network->branch, in, &shard->texts, err))
        return false;
    shard_put_features(shard, features);
    verdicts_hold(&predictor->verdicts, in);
    return true;
}

static bool answer(struct predictor *predictor, struct error *err)
{
    struct verdicts *verdicts = &predictor->verdicts;
    bool ok = true;

    batch_run(&predictor->batch);
    for (size_t row = 0; ok && row < verdicts->nheld; row++) {
        verdicts_put_held(verdicts, row, &predictor->network->calibration,
                          batch_logit(&predictor->batch, row));
        ok = output_end_row(verdicts->out, err);
    }
    verdicts_release(verdicts);
    return ok;
}

static bool predict_rows(struct predictor *predictor, struct stream *in, struct error *err)
{
    while (stream_next(in, err) && take_row(predictor, in, err)) {
        notice_rows(in->line_number - 1);
        if ((batch_is_full(&predictor->batch)
             || predictor->verdicts.held_cells.len > MOST_HELD_BYTES || stream_would_block(in))
            && !answer(predictor, err))
            return false;
    }
    if (!error_is_set(err))
        return answer(predictor, err);

    /* The rows before a bad one still get their verdicts. */
    struct error later = {0};

    answer(predictor, &later);
    return false;
}

bool neural_predict(const struct neural_model *model, struct stream *in,
                    const struct verdict_options *options, size_t nthreads, struct output *out,
                    struct error *err)
{
    const struct network *network = &model->network;
    struct predictor predictor = {.network = network, .batch = batch_new(network, nthreads)};
    bool ok = feature_columns_bind(&predictor.columns, &model->feature_names, in, err)
        && network->architecture->bind(network->branch, in, err)
        && verdicts_open(&predictor.verdicts, in, options, NULL, out, err)
        && predict_rows(&predictor, in, err);

    batch_free(&predictor.batch);
    verdicts_free(&predictor.verdicts);
    feature_columns_free(&predictor.columns);
    return ok;
}
