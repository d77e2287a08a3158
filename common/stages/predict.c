#include "common/stages/predict.h"

#include <stdatomic.h>

#include "common/base/memory.h"
#include "common/formats/stream/conveyor.h"
#include "common/formats/stream/post_reader.h"
#include "common/formats/stream/post_writer.h"
#include "common/formats/terminal/display.h"
#include "common/language/origins.h"

enum { BLOCK_ROWS = 256 };

struct predictor {
    struct stage stage;
    const struct model *model;
    const struct extractor *extractor; /* NULL: the stream has the features */
    struct verdict_options options;
    struct needs needs;
    const struct stream *in;
    uint32_t text_column, note_column; /* for the extractor */
    struct verdict_writer writer;

    bool for_a_person;
    bool only_flagged; /* and then a count */
    uint32_t heading_columns[3];
    atomic_size_t nposts, nflagged;
};

struct worker {
    struct predictor *predictor;
    struct post_reader reader;
    struct post_maker maker;
    struct buffer unescaped;
    struct classifier classifier;
    struct buffer held; /* the cells to pass on or to show, with a newline after each row's */
};

static bool check_columns(struct predictor *predictor, const struct stream *in, struct error *err)
{
    struct post_reader trial = {0};

    predictor->note_column = stream_column(in, "note");
    predictor->text_column = stream_column(in, "raw");
    if (predictor->extractor != NULL)
        return predictor->text_column != NO_COLUMN
            || stream_require(in, "text", &predictor->text_column, err);

    bool ok = origins_check(&predictor->needs, &in->columns, err)
        && post_reader_open(&trial, &predictor->needs, in, err);

    predictor->text_column = trial.raw_column;
    post_reader_close(&trial);
    return ok;
}

static bool start(struct stage *stage, const struct stream *in, struct output *out,
                  struct error *err)
{
    struct predictor *predictor = (struct predictor *)stage;
    const struct verdict_options *options = &predictor->options;
    struct names features = {0};

    predictor->in = in;
    if (!check_columns(predictor, in, err)
        || !verdict_writer_open(&predictor->writer, in, options, err))
        return false;
    predictor->for_a_person = (options->classifier.explain || predictor->only_flagged)
        && out->guarded && predictor->text_column != NO_COLUMN;
    predictor->heading_columns[0] = stream_column(in, "id");
    predictor->heading_columns[1] = stream_column(in, "date");
    predictor->heading_columns[2] = stream_column(in, "author");
    if (predictor->for_a_person) {
        out->guarded = false; /* the display lets only its own colours through */
        return true;
    }
    if (predictor->extractor != NULL && options->keep_features)
        post_columns_add(&features, predictor->extractor);

    bool ok =
        verdict_writer_start(&predictor->writer, in, &predictor->model->task, &features, out, err);

    names_free(&features);
    return ok;
}

static void *open_worker(const struct stage *stage)
{
    struct predictor *predictor = (struct predictor *)stage;
    struct worker *worker = allocate(1, sizeof *worker);
    struct error ruled_out = {0};

    worker->predictor = predictor;
    if (predictor->extractor != NULL)
        post_maker_open(&worker->maker, predictor->extractor, &predictor->needs);
    else if (!post_reader_open(&worker->reader, &predictor->needs, predictor->in, &ruled_out))
        abort();
    classifier_open(&worker->classifier, predictor->model, &predictor->options.classifier);
    return worker;
}

static void close_worker(void *state)
{
    struct worker *worker = state;

    classifier_close(&worker->classifier);
    post_reader_close(&worker->reader);
    post_maker_close(&worker->maker);
    buffer_free(&worker->unescaped);
    buffer_free(&worker->held);
    free(worker);
}

/* NULL on failure. */
static const struct post *post_of_row(struct worker *worker, const struct stream *rows,
                                      struct error *err)
{
    const struct predictor *predictor = worker->predictor;
    struct span text;

    if (predictor->extractor == NULL)
        return post_read_row(&worker->reader, rows, err) ? &worker->reader.post : NULL;
    if (!stream_text(rows, predictor->text_column, &worker->unescaped, &text, err))
        return NULL;

    struct post *post = post_make(&worker->maker, text);

    if (row_is_set_aside(rows, predictor->note_column))
        post->note = NOTE_ERROR;
    return post;
}

static void hold_cells(struct worker *worker, const struct stream *rows)
{
    const struct predictor *predictor = worker->predictor;

    for (size_t i = 0; predictor->for_a_person && i < COUNT_OF(predictor->heading_columns); i++) {
        uint32_t column = predictor->heading_columns[i];

        if (column == NO_COLUMN || rows->cells[column].len == 0)
            continue;
        buffer_put(&worker->held, rows->cells[column]);
        buffer_put(&worker->held, i == 2 ? SPAN(": ") : SPAN("  "));
    }
    if (!predictor->for_a_person)
        relay_row(&predictor->writer.relay, rows, &worker->held);
    if (predictor->extractor != NULL && predictor->options.keep_features
        && !predictor->for_a_person)
        post_put_cells(&worker->held, &worker->maker);
    buffer_putc(&worker->held, '\n');
}

static void show(struct predictor *predictor, const struct post *post, const struct result *result,
                 struct span heading, struct buffer *out)
{
    const struct task *task = &predictor->model->task;
    bool judged = result->note != NOTE_ERROR, flagged = judged && result->choices[0] != 0;

    predictor->nposts += judged;
    predictor->nflagged += flagged;
    if (predictor->only_flagged && !flagged)
        return;
    if (task_is_moderation(task) && judged)
        display_marked(out, post, result, heading);
    else
        display_verdict(out, task, post, result);
    buffer_putc(out, '\n');
}

static void answer_batch(struct worker *worker, struct buffer *out)
{
    const struct predictor *predictor = worker->predictor;
    struct span held = buffer_span(&worker->held);

    for (size_t i = 0; held.len > 0; i++) {
        struct result result = classifier_result(&worker->classifier, i);
        struct span cells = span_cut(&held, '\n');

        if (predictor->for_a_person) {
            show(worker->predictor, &worker->classifier.posts[i], &result, cells, out);
            continue;
        }
        buffer_put(out, cells);
        verdict_put(&predictor->writer, &worker->classifier.posts[i], &result, 0, out);
        buffer_putc(out, '\n');
    }
    worker->held.len = 0;
}

static bool run(void *state, struct stream *rows, struct buffer *out, struct error *err)
{
    struct worker *worker = state;
    const struct post *post;

    while (stream_next(rows, err) && (post = post_of_row(worker, rows, err)) != NULL) {
        hold_cells(worker, rows);
        if (classifier_add(&worker->classifier, post))
            answer_batch(worker, out);
    }
    answer_batch(worker, out);
    return !error_is_set(err);
}

static void predictor_open(struct predictor *predictor, const struct model *model,
                           const struct extractor *extractor, const struct verdict_options *options)
{
    size_t block_rows = model->batch_size > 1 ? model->batch_size : BLOCK_ROWS;

    *predictor = (struct predictor){
        .stage = {block_rows, start, open_worker, close_worker, run},
        .model = model,
        .extractor = extractor,
        .options = *options,
    };
    predictor->options.classifier.marks |= options->mask;
    predictor->needs = classifier_needs(model, &predictor->options.classifier);
}

/* A model that reads only analysed tokens can do without umustats, at little cost beside its own.
 */
static bool analyse_if_need_be(const struct model *model, const struct stream *in, size_t nthreads,
                               struct extractor **extractor, struct error *err)
{
    if (model->needs.tokens != TOKENS_ANALYSED || model->needs.features.count > 0
        || tokens_offered(in) == TOKENS_ANALYSED)
        return true;
    *extractor = extractor_open(&(struct extractor_options){.nthreads = nthreads}, err);
    return *extractor != NULL && post_maker_check(*extractor, &model->needs, err);
}

bool predict_stream(const struct model *model, const struct verdict_options *options,
                    size_t nthreads, struct output *out, struct error *err)
{
    struct stream *in = stream_open(NULL, out, err);
    struct extractor *extractor = NULL;
    struct predictor predictor;
    bool ok = in != NULL && analyse_if_need_be(model, in, nthreads, &extractor, err);

    predictor_open(&predictor, model, extractor, options);
    predictor.options.keep_features &= extractor == NULL;
    ok = ok && convey_stream(&predictor.stage, in, nthreads, out, err);
    verdict_writer_close(&predictor.writer);
    extractor_close(extractor);
    stream_close(in);
    return ok;
}

bool predict_texts(const struct model *model, const struct extractor *extractor,
                   bool (*produce)(void *context, struct output *rows, struct error *err),
                   void *context, const struct verdict_options *options, struct output *out,
                   struct error *err)
{
    struct verdict_options wanted = *options;
    struct predictor predictor;
    bool digest = out->guarded && task_is_moderation(&model->task) && !options->classifier.explain
        && !options->mask && !options->keep_features;

    wanted.classifier.marks = digest;
    predictor_open(&predictor, model, extractor, &wanted);
    predictor.only_flagged = digest;

    bool ok = convey_output(&predictor.stage, produce, context, extractor->nthreads, out, err);

    if (ok && digest)
        display_count(&out->pending, predictor.nflagged, predictor.nposts);
    verdict_writer_close(&predictor.writer);
    return ok;
}
