#include "common/learning/bert/bert.h"

#include "common/learning/bert/checkpoint.h"
#include "common/learning/bert/frozen.h"
#include "common/learning/bert/int8_encoder.h"
#include "common/learning/bert/int8_layer.h"
#include "common/learning/bert/prune.h"
#include "common/learning/bert/reading.h"
#include "common/learning/neural/product.h"

enum { NMARKS = 2 };

/* Stored in models as it is. */
struct bert_header {
    struct bert_config config;
    uint32_t max_tokens; /* with the marks */
    uint32_t word_element;
    uint32_t reading; /* not in models of format 1 */
};

struct bert {
    struct branch branch;
    struct bert_header header;
    struct checkpoint checkpoint; /* in a loaded model, only its subwords */
    struct tensor words;

    /* Only for training. */
    const struct network_settings *settings;
    struct buffer held; /* the text of each post, and a newline */
    char *own_words;
    struct frozen frozen;
};

static void destroy(struct branch *branch)
{
    struct bert *bert = (struct bert *)branch;

    checkpoint_close(&bert->checkpoint);
    buffer_free(&bert->held);
    free(bert->own_words);
    frozen_free(&bert->frozen);
    free(bert);
}

static void describe(struct bert *bert, enum precision precision)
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

static bool load_sections(struct bert *bert, const struct archive *model, struct error *err)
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
    if (!load_sections(bert, model, err)) {
        destroy(&bert->branch);
        return NULL;
    }
    describe(bert, precision);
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

bool bert_check_checkpoint(const char *folder, struct error *err)
{
    struct checkpoint checkpoint;
    bool ok = checkpoint_open(&checkpoint, folder, err);

    checkpoint_close(&checkpoint);
    return ok;
}

/* A narrow encoder can take long steps. A large one cannot, and its lower half, which holds what
 * it knows of the language, does as well frozen. A model that is only corrected changes least. */
static void suit(struct network_settings *defaults, const struct branch *base)
{
    char *path = string_printf("%s/config.json", base == NULL ? defaults->pretrained : "");
    struct bert_config config;
    struct error reported_later = {0};

    if (base != NULL)
        config = ((const struct bert *)base)->header.config;
    else if (!bert_config_read(&config, path, &reported_later))
        config.width = 768;
    free(path);
    if (config.width <= 512)
        defaults->branch_rate = 2e-4;
    if (config.width >= 1024) {
        defaults->branch_rate = 5e-5;
        defaults->layer_decay = 0.92;
        defaults->frozen_blocks = config.blocks / 2;
    }
    if (base != NULL) {
        defaults->branch_rate /= 2;
        defaults->head_rate /= 3;
        defaults->frozen_blocks = config.blocks / 2;
    }
}

/* The model keeps only the positions that a window can reach. */
static bool start_from_checkpoint(struct bert *bert, struct error *err)
{
    const struct network_settings *settings = bert->settings;
    struct bert_config *config = &bert->header.config;

    if (!checkpoint_open(&bert->checkpoint, settings->pretrained, err)
        || !checkpoint_open_weights(&bert->checkpoint, settings->pretrained, err))
        return false;
    *config = bert->checkpoint.config;
    if (settings->blocks > config->blocks)
        return error_at(err, settings->pretrained, 0, "it has only %u blocks; lower --blocks",
                        config->blocks);
    if (settings->blocks > 0)
        config->blocks = (uint32_t)settings->blocks;

    size_t wanted = settings->max_tokens + NMARKS, most = bert_config_max_tokens(config);

    bert->header.max_tokens = (uint32_t)(wanted < most ? wanted : most);
    if (wanted < most)
        config->positions = config->first_position + bert->header.max_tokens + 1;
    bert->header.reading = (uint32_t)settings->reading;
    bert->words = bert->checkpoint.words;
    return true;
}

static struct branch *create(const struct architecture *self,
                             const struct network_settings *settings, const struct archive *base,
                             struct error *err)
{
    struct bert *bert = allocate(1, sizeof *bert);
    struct bert_config *config = &bert->header.config;

    (void)self;
    bert->settings = settings;
    if (!(base != NULL ? load_sections(bert, base, err) : start_from_checkpoint(bert, err))) {
        destroy(&bert->branch);
        return NULL;
    }
    config->state_dropout = (float)settings->state_dropout;
    bert->frozen.nblocks =
        settings->frozen_blocks < config->blocks ? settings->frozen_blocks : config->blocks - 1;
    return &bert->branch;
}

static void request(struct branch *branch, const struct needs *offer, struct needs *needs)
{
    bool repaired = ((const struct bert *)branch)->header.reading == READING_REPAIRED;

    (void)offer;
    needs->tokens = repaired ? TOKENS_ANALYSED : TOKENS_NONE;
    needs->raw = !repaired;
}

static struct word_reader reader_of(const struct bert *bert)
{
    return (struct word_reader){bert->header.reading,
                                .keeps_markup = bert->branch.windowing.only_first};
}

static bool hold_word(void *held, struct span word, uint32_t owner)
{
    (void)owner;
    buffer_put(held, word);
    return true;
}

/* The vocabulary may yet change, so the text is kept and cut later. */
static void add(struct branch *branch, const struct post *post, struct texts *texts)
{
    struct bert *bert = (struct bert *)branch;
    struct word_reader reader = reader_of(bert);

    (void)texts;
    reader.take = hold_word;
    reader.context = &bert->held;
    read_words(&reader, post);
    buffer_putc(&bert->held, '\n');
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
    struct word_reader reader = reader_of(encoding.bert);

    reader.owned = owners != NULL;
    reader.take = encode_word;
    reader.context = &encoding;
    read_words(&reader, post);
}

static void encode_held(const struct bert *bert, struct texts *texts)
{
    struct token_ids ids = {0};

    texts_clear(texts);
    for (struct span rest = buffer_span(&bert->held); rest.len > 0; ids.count = 0) {
        subwords_encode(&bert->checkpoint.subwords, span_cut(&rest, '\n'), &ids);
        texts_append(texts, ids.ids, ids.count);
    }
    free(ids.ids);
}

/* Returns the old id of each piece that is left. */
static uint32_t *prune(struct bert *bert, struct texts *texts)
{
    size_t vocabulary = bert->header.config.vocabulary;
    uint32_t *uses = allocate(vocabulary, sizeof *uses);

    for (size_t i = 0; i < texts->ntokens; i++)
        uses[texts->ids[i]]++;

    uint32_t *old_ids =
        subwords_prune(&bert->checkpoint.subwords, &vocabulary, uses, bert->settings->pieces);

    bert->header.config.vocabulary = (uint32_t)vocabulary;
    encode_held(bert, texts);
    free(uses);
    return old_ids;
}

/* Copies the rows of `old_ids`, or all if that is NULL. They are rounded now if they ever will be,
 * so that training sees them as prediction does. */
static void copy_words(struct bert *bert, const uint32_t *old_ids)
{
    const struct tensor old = bert->words;
    enum element element = bert->settings->storage == STORAGE_FLOAT32 ? old.element : ELEMENT_INT8;
    size_t rows = bert->header.config.vocabulary, size = row_size(element, old.columns);
    float *values = allocate(old.columns, sizeof *values);

    bert->own_words = allocate_untouched(rows, size);
    for (size_t row = 0; row < rows; row++) {
        size_t from = old_ids != NULL ? old_ids[row] : row;
        char *to = bert->own_words + row * size;

        if (element == old.element) {
            memcpy(to, old.bytes.data + from * size, size);
            continue;
        }
        tensor_read(&old, from, 1, values);

        float scale = int8_round(values, old.columns, (int8_t *)to + sizeof(float));

        memcpy(to, &scale, sizeof scale);
    }
    bert->words = (struct tensor){element, rows, old.columns, {bert->own_words, rows * size}};
    bert->header.word_element = element;
    free(values);
}

static bool complete(struct branch *branch, struct texts *texts, struct error *err)
{
    struct bert *bert = (struct bert *)branch;

    (void)err;
    encode_held(bert, texts);

    uint32_t *old_ids = bert->settings->pieces > 0 ? prune(bert, texts) : NULL;

    copy_words(bert, old_ids);
    describe(bert, bert->settings->precision);
    buffer_free(&bert->held);
    free(old_ids);
    return true;
}

/* The file is as large as the network, so it is not kept open through training. */
static bool initialise(struct branch *branch, const struct texts *texts, struct subset training,
                       struct branch_weights *weights, struct random *random, struct error *err)
{
    struct bert *bert = (struct bert *)branch;
    struct checkpoint *checkpoint = &bert->checkpoint;

    (void)texts;
    (void)training;
    (void)random;
    if (checkpoint->words.rows == 0
        && !checkpoint_open_weights(checkpoint, bert->settings->pretrained, err)) {
        checkpoint_close_weights(checkpoint);
        return false;
    }
    checkpoint_read_weights(checkpoint, &bert->header.config, weights->values);
    checkpoint_close_weights(checkpoint);
    return true;
}

static void precompute(struct branch *branch, const struct texts *texts,
                       const struct branch_weights *weights, size_t nthreads)
{
    struct bert *bert = (struct bert *)branch;
    struct texts windows = {0};

    if (bert->frozen.nblocks == 0 || bert->frozen.states != NULL)
        return;
    for (size_t text = 0; text < texts->count; text++)
        for (size_t i = 0; i < windows_count(&branch->windowing, whole_text(texts, text)); i++)
            window_put(&branch->windowing,
                       windows_at(&branch->windowing, whole_text(texts, text), i), &windows);
    frozen_fill(&bert->frozen, &bert->header.config, &bert->words, weights, &windows, nthreads);
    texts_free(&windows);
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
    .suit = suit,
    .create = create,
    .load = load,
    .destroy = destroy,
    .request = request,
    .add = add,
    .complete = complete,
    .read = read_post,
    .initialise = initialise,
    .precompute = precompute,
    .compress = compress,
    .expand = expand,
    .save = save,
    .workspace_new = workspace_new,
    .workspace_free = workspace_free,
    .forward = forward,
    .backward = backward,
};
