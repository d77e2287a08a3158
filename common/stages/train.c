#include "common/stages/train.h"

#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/formats/stream/label_reader.h"
#include "common/formats/stream/post_reader.h"
#include "common/language/origins.h"
#include "common/language/text/copies.h"
#include "common/learning/core/validation.h"

/* What cross-validation keeps of a row, besides its post. */
struct held_row {
    struct span cells; /* to pass on */
    uint32_t fold;     /* the number of its cell in the user's column of folds */
    char *verdict;
    size_t verdict_len;
};

struct training {
    struct trainer *trainer;
    const struct training_options *options;
    struct stream *in;
    struct post_reader reader;
    struct label_reader labels;
    uint32_t text_column, group_column, fold_column;
    struct tokens text_tokens;
    struct examples examples;

    struct verdict_writer writer;
    struct posts posts;
    struct held_row *held;
    size_t held_capacity;
    struct buffer scratch;
    struct names fold_names;
    struct folds folds;
};

static bool find_option_column(const struct stream *in, const char *name, uint32_t *column,
                               struct error *err)
{
    *column = NO_COLUMN;
    return name == NULL || stream_require(in, name, column, err);
}

static bool find_columns(struct training *training, struct error *err)
{
    const struct training_options *options = training->options;
    const struct stream *in = training->in;
    struct trainer *trainer = training->trainer;
    struct needs offer = {.tokens = tokens_offered(in)};

    feature_names_from(in, &offer.features);

    bool started = trainer->start(trainer, &offer, err);
    struct needs needs = trainer->needs;

    needs_free(&offer);
    needs_add_for(&needs, &options->verdicts.classifier);
    names_add_all(&training->examples.feature_names, &needs.features);
    training->text_column =
        stream_column(in, stream_column(in, "text") != NO_COLUMN ? "text" : "raw");
    return started && label_reader_open(&training->labels, in, trainer->task, options->teacher, err)
        && find_option_column(in, options->group, &training->group_column, err)
        && find_option_column(in, options->fold_column, &training->fold_column, err)
        && origins_check(&needs, &in->columns, err)
        && post_reader_open(&training->reader, &needs, in, err)
        && (!training_validates(options)
            || verdict_writer_open(&training->writer, in, &options->verdicts, err));
}

static bool hold_row(struct training *training, struct error *err)
{
    const struct stream *in = training->in;
    struct post post = training->reader.post;
    struct held_row row = {0};

    if (training->fold_column != NO_COLUMN) {
        row.fold = names_add(&training->fold_names, in->cells[training->fold_column]);
        if (in->cells[training->fold_column].len == 0 || row.fold >= MAX_FOLDS)
            return error_at(err, in->name, in->line_number,
                            "column \"%s\" must name a fold for each labelled row, and at most %d "
                            "in all",
                            training->options->fold_column, MAX_FOLDS);
    }
    training->scratch.len = 0;
    relay_row(&training->writer.relay, in, &training->scratch);
    row.cells = arena_text(&training->posts.contents, buffer_span(&training->scratch));
    post.features.count = 0; /* the examples have them */
    posts_add(&training->posts, &post);
    RESERVE(training->held, training->held_capacity, training->posts.count);
    training->held[training->posts.count - 1] = row;
    return true;
}

static bool add_row(struct training *training, struct error *err)
{
    const struct stream *in = training->in;
    const struct post *post = &training->reader.post;
    struct span group =
        training->group_column != NO_COLUMN ? in->cells[training->group_column] : SPAN("");
    bool has_text = training->text_column != NO_COLUMN;
    struct span text;

    if (!post_read_row(&training->reader, in, err)
        || (has_text && !stream_text(in, training->text_column, &training->scratch, &text, err)))
        return false;
    examples_add(&training->examples, post->features,
                 has_text ? copy_key(text, &training->text_tokens) : 0,
                 group.len > 0 ? hash_span(group) | 1 : 0);
    training->trainer->add(training->trainer, post);
    return !training_validates(training->options) || hold_row(training, err);
}

static bool read_rows(struct training *training, struct error *err)
{
    struct stream *in = training->in;
    bool labelled;

    while (stream_next(in, err) && label_read_row(&training->labels, in, &labelled, err)
           && (!labelled || add_row(training, err)))
        if (in->line_number % 1024 == 0)
            notice_progress("read %zu rows", in->line_number);
    return !error_is_set(err)
        && label_reader_finish(&training->labels, in, &training->examples, err);
}

static bool fit_and_save(struct training *training, struct subset *all, const char *path,
                         struct error *err)
{
    const struct training_options *options = training->options;

    subset_thin(all, &training->examples, options->train_share, options->seed);

    struct fit_job job = {*all, options->nthreads > 0 ? options->nthreads : parallel_cores(),
                          .count = 1, .together = 1};
    struct model *model = training->trainer->fit(training->trainer, &job, err);

    if (model != NULL)
        origins_record(&model->needs, &training->in->columns);

    bool ok = model != NULL && model->learner->save(model, path, err);

    model_close(model);
    return ok;
}

/* The user's folds are numbered in the natural order of their names. */
static bool take_own_folds(struct training *training, struct subset all, struct error *err)
{
    const struct names *names = &training->fold_names;
    uint32_t ranks[MAX_FOLDS] = {0};

    for (uint32_t a = 0; a < names->count; a++)
        for (uint32_t b = 0; b < names->count; b++)
            ranks[a] += strverscmp(names_get(names, b).data, names_get(names, a).data) < 0;
    training->folds = (struct folds){names->count, all, allocate(all.count, sizeof(uint32_t))};
    for (size_t row = 0; row < all.count; row++)
        training->folds.fold_of[row] = ranks[training->held[row].fold];
    return folds_are_sound(&training->folds, &training->examples)
        || error_set(err,
                     "without one of the folds in \"%s\", there are not two classes to train on",
                     training->options->fold_column);
}

static void keep_verdict(void *context, size_t row, const struct post *post,
                         const struct result *result)
{
    struct training *training = context;
    struct buffer cells = {0};

    verdict_put(&training->writer, post, result, training->folds.fold_of[row] + 1, &cells);
    training->held[row].verdict = reallocate(cells.data, cells.len, 1);
    training->held[row].verdict_len = cells.len;
}

static bool validate(struct training *training, struct subset all, struct output *out,
                     struct error *err)
{
    const struct training_options *options = training->options;
    const struct validation validation = {
        .trainer = training->trainer,
        .examples = &training->examples,
        .posts = training->posts.items,
        .folds = &training->folds,
        .classifier = options->verdicts.classifier,
        .train_share = options->train_share,
        .seed = options->seed,
        .nthreads = options->nthreads,
        .report = keep_verdict,
        .context = training,
    };

    training->writer.with_folds = true;

    bool ok = (options->fold_column != NULL ? take_own_folds(training, all, err)
                                            : folds_make(&training->folds, &training->examples, all,
                                                         options->nfolds, options->seed, err))
        && verdict_writer_start(&training->writer, training->in, &training->examples.task, NULL,
                                out, err)
        && cross_validate(&validation, err);

    for (const struct held_row *row = training->held; ok && row < training->held + all.count;
         row++) {
        buffer_put(&out->pending, row->cells);
        buffer_append(&out->pending, row->verdict, row->verdict_len);
        ok = output_end_row(out, err);
    }
    return ok;
}

static void training_free(struct training *training)
{
    for (size_t row = 0; row < training->posts.count; row++)
        free(training->held[row].verdict);
    free(training->held);
    folds_free(&training->folds);
    names_free(&training->fold_names);
    tokens_free(&training->text_tokens);
    buffer_free(&training->scratch);
    posts_free(&training->posts);
    verdict_writer_close(&training->writer);
    examples_free(&training->examples);
    label_reader_close(&training->labels);
    post_reader_close(&training->reader);
    stream_close(training->in);
}

bool train_stream(struct trainer *trainer, const struct training_options *options,
                  const char *model_path, struct output *out, struct error *err)
{
    struct training training = {.trainer = trainer, .options = options};
    bool validates = training_validates(options);
    bool ok = (validates || archive_can_replace(model_path, "model", err))
        && (training.in = stream_open(NULL, NULL, err)) != NULL && find_columns(&training, err)
        && read_rows(&training, err) && trainer->prepare(trainer, &training.examples, err);
    struct subset all = examples_all(&training.examples);

    ok = ok
        && (validates ? validate(&training, all, out, err)
                      : fit_and_save(&training, &all, model_path, err));
    free(all.rows);
    training_free(&training);
    return ok;
}
