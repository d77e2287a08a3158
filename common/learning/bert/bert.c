#include "common/learning/bert/bert.h"

#include "common/learning/bert/int8_encoder.h"
#include "common/learning/bert/layout.h"
#include "common/learning/bert/parts.h"
#include "common/learning/neural/product.h"

void bert_destroy(struct branch *branch)
{
    struct bert *bert = (struct bert *)branch;

    checkpoint_close(&bert->checkpoint);
    buffer_free(&bert->held);
    free(bert->own_words);
    frozen_free(&bert->frozen);
    free(bert);
}

void bert_describe(struct bert *bert, enum precision precision)
{
    const struct bert_config *config = &bert->header.config;
    const struct subword_rules *rules = &bert->checkpoint.subwords.rules;
    size_t frozen = bert->frozen.nblocks;

    bert->branch = (struct branch){
        .width = config->width,
        .nids = config->vocabulary,
        .windowing = {bert->header.max_tokens - NMARKS, .marked = true, rules->first, rules->last},
        .nweights = layout_size(config),
        .nfrozen = frozen > 0 ? layout_block(config, frozen).project.matrix : 0,
        .rounded = precision == PRECISION_AUTO && product_has_bfloat16(),
        .nblocks = config->blocks - frozen,
        .block_size = layout_block_size(config),
        .output_norm = layout_block(config, config->blocks - 1).output_norm.gain,
    };
    int8_weights_measure(config, &bert->branch.nbytes, &bert->branch.nfloats);
}

bool bert_load_sections(struct bert *bert, const struct archive *model, struct error *err)
{
    struct bert_header *header = &bert->header;
    size_t size = model->version > 1 ? sizeof *header : offsetof(struct bert_header, reading);
    const void *stored = archive_exactly(model, "bert.header", size, 1, err);

    if (stored == NULL)
        return false;
    memcpy(header, stored, size);
    if (!bert_config_is_sound(&header->config) || header->max_tokens < NMARKS
        || header->max_tokens > bert_config_max_tokens(&header->config)
        || header->word_element >= ELEMENT_OTHER || header->reading > READING_REPAIRED)
        return archive_damaged(model, "bert.header", err);

    size_t rows = header->config.vocabulary, columns = header->config.width;
    size_t len = rows * row_size(header->word_element, columns);
    const char *words = archive_exactly(model, "bert.words", 1, len, err);

    bert->words = (struct tensor){header->word_element, rows, columns, {words, len}};
    return words != NULL && subwords_load(&bert->checkpoint.subwords, model, rows, err);
}

static struct branch *load(const struct architecture *self, const struct archive *model,
                           enum precision precision, struct error *err)
{
    struct bert *bert = allocate(1, sizeof *bert);

    (void)self;
    if (!bert_load_sections(bert, model, err)) {
        bert_destroy(&bert->branch);
        return NULL;
    }
    bert_describe(bert, precision);
    bert->branch.windowing.only_first = model->version == 1;
    return &bert->branch;
}

static void save(struct branch *branch, const struct branch_weights *weights,
                 struct archive_writer *writer)
{
    const struct bert *bert = (const struct bert *)branch;

    (void)weights;
    archive_add(writer, "bert.header", &bert->header, sizeof bert->header);
    archive_add(writer, "bert.words", bert->words.bytes.data, bert->words.bytes.len);
    subwords_save(&bert->checkpoint.subwords, writer);
}

static void request(struct branch *branch, const struct needs *offer, struct needs *needs)
{
    bool repaired = ((const struct bert *)branch)->header.reading == READING_REPAIRED;

    (void)offer;
    needs->tokens = repaired ? TOKENS_ANALYSED : TOKENS_NONE;
    needs->raw = !repaired;
}

struct encoding {
    const struct bert *bert;
    struct token_ids *ids, *owners;
};

static bool encode_word(void *context, struct span word, uint32_t owner)
{
    const struct encoding *encoding = context;
    const struct windowing *windowing = &encoding->bert->branch.windowing;

    subwords_encode(&encoding->bert->checkpoint.subwords, word, encoding->ids);
    while (encoding->owners != NULL && encoding->owners->count < encoding->ids->count)
        token_ids_push(encoding->owners, owner);
    return !windowing->only_first || encoding->ids->count < windowing->length;
}

static void read_post(const struct branch *branch, const struct post *post, struct token_ids *ids,
                      struct token_ids *owners)
{
    struct encoding encoding = {(const struct bert *)branch, ids, owners};
    struct word_reader reader = bert_reader(encoding.bert);

    reader.owned = owners != NULL;
    reader.take = encode_word;
    reader.context = &encoding;
    read_words(&reader, post);
}

static void compress(const struct branch *branch, const struct texts *sample,
                     struct branch_weights *weights)
{
    const struct bert *bert = (const struct bert *)branch;
    struct int8_weights fitted =
        int8_weights_fit(&bert->header.config, &bert->words, weights->values, sample);

    weights->bytes = fitted.bytes;
    weights->floats = fitted.floats;
}

static void expand(const struct branch *branch, const struct branch_weights *weights)
{
    int8_weights_widen(&((const struct bert *)branch)->header.config,
                       (struct int8_weights){weights->bytes, weights->floats}, weights->values);
}

struct workspace {
    const struct bert *bert;
    struct encoder *encoder;
    struct int8_encoder *int8; /* made at its first use */
};

static void *workspace_new(const struct branch *branch)
{
    const struct bert *bert = (const struct bert *)branch;
    struct workspace *work = allocate(1, sizeof *work);

    work->bert = bert;
    work->encoder = encoder_new(&bert->header.config, &bert->words, &bert->frozen);
    return work;
}

static void workspace_free(void *workspace)
{
    struct workspace *work = workspace;

    encoder_free(work->encoder);
    int8_encoder_free(work->int8);
    free(work);
}

static void forward(void *workspace, const struct pass *pass, float *out)
{
    struct workspace *work = workspace;
    struct int8_weights weights = {pass->weights->bytes, pass->weights->floats};

    if (weights.bytes == NULL) {
        encoder_forward(work->encoder, pass, out);
        return;
    }
    if (work->int8 == NULL)
        work->int8 = int8_encoder_new(&work->bert->header.config, &work->bert->words, weights);
    int8_encoder_forward(work->int8, pass->texts, out);
}

static void backward(void *workspace, const struct pass *pass, const float *d_out)
{
    encoder_backward(((struct workspace *)workspace)->encoder, pass, d_out);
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
    .predicted_together = 32,
    .tokens_together = 1024,
    .is_large = true,
    .can_be_perturbed = true,
    .can_be_base = true,
    .suit = bert_suit,
    .create = bert_create,
    .load = load,
    .destroy = bert_destroy,
    .request = request,
    .add = bert_add,
    .complete = bert_complete,
    .read = read_post,
    .initialise = bert_initialise,
    .precompute = bert_precompute,
    .compress = compress,
    .expand = expand,
    .save = save,
    .workspace_new = workspace_new,
    .workspace_free = workspace_free,
    .forward = forward,
    .backward = backward,
};
