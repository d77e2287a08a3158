#include "common/learning/bert/bert.h"

#include "common/base/parallel.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"
#include "common/learning/bert/batch_norm.h"
#include "common/learning/bert/checkpoint.h"
#include "common/learning/bert/encoder.h"
#include "common/learning/bert/layout.h"
#include "common/learning/neural/product.h"

enum { PREDICTED_TOGETHER = 32 };

/* Stored in models as it is. */
struct bert_header {
    struct bert_config config;
    uint32_t max_tokens;
    uint32_t word_element;
};

struct bert {
    struct branch branch;
    struct checkpoint checkpoint; /* in a loaded model, without its file */
    struct bert_header header;
};

static void bert_destroy(struct branch *branch)
{
    struct bert *bert = (struct bert *)branch;

    checkpoint_close(&bert->checkpoint);
    free(bert);
}

static struct branch *finish(struct bert *bert, bool ok, enum precision precision)
{
    if (!ok) {
        bert_destroy(&bert->branch);
        return NULL;
    }
    bert->branch = (struct branch){
        .width = bert->header.config.width,
        .nweights = layout_size(&bert->header.config),
        .nblocks = bert->header.config.blocks,
        .block_size = layout_block_size(&bert->header.config),
        .rounded = precision == PRECISION_AUTO && product_has_bfloat16(),
    };
    return &bert->branch;
}

static struct branch *bert_create(const struct architecture *self,
                                  const struct network_settings *settings, struct error *err)
{
    struct bert *bert = allocate(1, sizeof *bert);
    const struct checkpoint *checkpoint = &bert->checkpoint;
    bool ok = checkpoint_open(&bert->checkpoint, settings->pretrained, err);

    (void)self;
    if (ok) {
        /* Two more for the marks at the ends. */
        size_t wanted = settings->max_tokens + 2,
               most = bert_config_max_tokens(&checkpoint->config);

        bert->header = (struct bert_header){checkpoint->config, wanted < most ? wanted : most,
                                            checkpoint->words.element};
        bert->header.config.state_dropout = (float)settings->state_dropout;
    }
    return finish(bert, ok, settings->precision);
}

static void bert_save(struct branch *branch, const struct branch_weights *weights,
                      struct archive_writer *writer)
{
    const struct bert *bert = (const struct bert *)branch;
    struct span words = bert->checkpoint.words.bytes;

    (void)weights;
    archive_add(writer, "bert.header", &bert->header, sizeof bert->header);
    archive_add(writer, "bert.words", words.data, words.len);
    subwords_save(&bert->checkpoint.subwords, writer);
}

static bool load_sections(struct bert *bert, const struct archive *model, struct error *err)
{
    const struct bert_header *header =
        archive_exactly(model, "bert.header", sizeof *header, 1, err);

    if (header == NULL || !bert_config_is_sound(&header->config) || header->max_tokens < 2
        || header->max_tokens > bert_config_max_tokens(&header->config)
        || header->word_element >= ELEMENT_OTHER)
        return archive_damaged(model, "bert.header", err);
    bert->header = *header;

    size_t rows = header->config.vocabulary, columns = header->config.width;
    size_t len = rows * columns * element_size(header->word_element);
    const char *words = archive_exactly(model, "bert.words", 1, len, err);

    bert->checkpoint.words = (struct tensor){header->word_element, rows, columns, {words, len}};
    return words != NULL && subwords_load(&bert->checkpoint.subwords, model, rows, err);
}

static struct branch *bert_load(const struct architecture *self, const struct archive *model,
                                enum precision precision, struct error *err)
{
    struct bert *bert = allocate(1, sizeof *bert);

    (void)self;
    return finish(bert, load_sections(bert, model, err), precision);
}

static void bert_request(struct branch *branch, const struct needs *offer, struct needs *needs)
{
    (void)branch;
    (void)offer;
    needs->tokens = TOKENS_NONE;
    needs->raw = true;
}

/* Vocabularies made from edited prose shatter words in capitals into letters, so the encoder
 * reads lower case, and shouting is left to the features. Invisible characters would split
 * a word, but those inside an emoji are part of it. */
static struct span prepare(struct span text, struct buffer *out)
{
    out->len = 0;
    while (text.len > 0) {
        struct span emoji = span_between(text.data, emoji_end(text.data, span_end(text)));
        struct rune rune = utf8_decode(text.data, span_end(text));

        if (emoji.len > 0)
            buffer_put(out, emoji);
        else if (character_class(rune.code) != CHARACTER_INVISIBLE)
            utf8_append(out, character_lower(rune.code));
        text = span_after(text, emoji.len > 0 ? emoji.len : rune.len);
    }
    return buffer_span(out);
}

static void bert_read(const struct branch *branch, const struct post *post, struct texts *texts)
{
    const struct bert *bert = (const struct bert *)branch;
    uint32_t *ids = allocate(bert->header.max_tokens, sizeof *ids);
    struct buffer lowered = {0};
    size_t count = subwords_encode(&bert->checkpoint.subwords, prepare(post->raw, &lowered), ids,
                                   bert->header.max_tokens);

    memcpy(texts_add(texts, count), ids, count * sizeof *ids);
    buffer_free(&lowered);
    free(ids);
}

static void bert_add(struct branch *branch, const struct post *post, struct texts *texts)
{
    bert_read(branch, post, texts);
}

static void bert_initialise(const struct branch *branch, const struct texts *texts,
                            struct subset training, struct branch_weights *weights,
                            struct random *random)
{
    (void)texts;
    (void)training;
    (void)random;
    checkpoint_read_weights(&((const struct bert *)branch)->checkpoint, weights->values);
}

struct sample {
    const struct bert *bert;
    const struct branch_weights *weights;
    const struct texts *texts;
    struct subset rows;
    float *out; /* [rows x width] */
};

static void encode_part(void *context, size_t part)
{
    const struct sample *sample = context;
    const struct bert *bert = sample->bert;
    struct encoder *encoder = encoder_new(&bert->header.config, &bert->checkpoint.words);
    size_t first = part * PREDICTED_TOGETHER;
    struct texts texts = {0};

    for (size_t i = first; i < sample->rows.count && texts.count < PREDICTED_TOGETHER; i++)
        texts_copy(&texts, sample->texts, sample->rows.rows[i]);
    encoder_forward(encoder, &(struct pass){.texts = &texts, .weights = sample->weights},
                    sample->out + first * bert->branch.width);
    texts_free(&texts);
    encoder_free(encoder);
}

/* Training normalised each batch by its own statistics. A text's score must not depend on its
 * neighbours, so from now on the last norm does it, by those of a sample. */
static void bert_freeze_statistics(const struct branch *branch, const struct texts *texts,
                                   struct subset rows, struct branch_weights *weights,
                                   size_t nthreads)
{
    const struct bert *bert = (const struct bert *)branch;
    struct norm_layout last = layout_block(&bert->header.config, branch->nblocks - 1).output_norm;
    float *out = allocate(rows.count * branch->width, sizeof *out);
    struct sample sample = {bert, weights, texts, rows, out};
    struct batch_norm batch_norm = batch_norm_new(branch->width);

    parallel_for((rows.count + PREDICTED_TOGETHER - 1) / PREDICTED_TOGETHER,
                 nthreads < NSHARDS ? nthreads : NSHARDS, encode_part, &sample);
    batch_norm_forward(&batch_norm, out, rows.count);
    batch_norm_fold(&batch_norm, weights->values + last.gain, weights->values + last.bias);
    batch_norm_free(&batch_norm);
    free(out);
}

struct workspace {
    struct encoder *encoder;
    struct batch_norm batch_norm;
};

static void *workspace_new(const struct branch *branch)
{
    const struct bert *bert = (const struct bert *)branch;
    struct workspace *work = allocate(1, sizeof *work);

    work->encoder = encoder_new(&bert->header.config, &bert->checkpoint.words);
    work->batch_norm = batch_norm_new(branch->width);
    return work;
}

static void workspace_free(void *workspace)
{
    struct workspace *work = workspace;

    encoder_free(work->encoder);
    batch_norm_free(&work->batch_norm);
    free(work);
}

static void forward(void *workspace, const struct pass *pass, float *out)
{
    struct workspace *work = workspace;

    encoder_forward(work->encoder, pass, out);
    if (pass->gradients != NULL)
        batch_norm_forward(&work->batch_norm, out, pass->texts->count);
}

static void backward(void *workspace, const struct pass *pass, const float *d_out)
{
    struct workspace *work = workspace;

    encoder_backward(work->encoder, pass, batch_norm_backward(&work->batch_norm, d_out));
}

const struct architecture BERT_ARCHITECTURE = {
    .name = "bert",
    .pretrained_option = "checkpoint",
    .defaults =
        {
            .max_tokens = 126,
            .epochs = 3,
            .batch_size = 32,
            .narrow_width = 10,
            .hidden_width = 128,
            .branch_dropout = 0.1,
            .feature_dropout = 0.2,
            .head_rate = 3e-4,
            .branch_rate = 1.2e-4,
            .layer_decay = 0.85,
            .warm_up = 0.1,
            .weight_decay = 0.01,
            .max_gradient = 1,
        },
    .predicted_together = PREDICTED_TOGETHER,
    .one_fold_at_a_time = true,
    .can_be_perturbed = true,
    .create = bert_create,
    .load = bert_load,
    .destroy = bert_destroy,
    .request = bert_request,
    .add = bert_add,
    .read = bert_read,
    .initialise = bert_initialise,
    .freeze_statistics = bert_freeze_statistics,
    .save = bert_save,
    .workspace_new = workspace_new,
    .workspace_free = workspace_free,
    .forward = forward,
    .backward = backward,
};
