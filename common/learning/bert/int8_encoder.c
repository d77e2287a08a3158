#include "common/learning/bert/int8_encoder.h"

#include "common/learning/bert/attention.h"
#include "common/learning/bert/int8_layer.h"
#include "common/learning/bert/layers.h"

enum { PROJECT, MERGE, EXPAND, CONTRACT, NLINEARS };
enum { AFTER_ATTENTION, AFTER_FEED, NNORMS };

struct int8_block {
    struct linear_layout shapes[NLINEARS];
    struct int8_layer layers[NLINEARS];
    size_t float_norms[NNORMS]; /* where each lies in the float weights */
    float *norms[NNORMS];       /* the gain, and then the bias */
};

struct int8_encoder {
    const struct bert_config *config;
    const struct tensor *words;
    const float *embeddings;
    struct int8_block *blocks;
    struct int8_multiplier *multiplier;
    const struct texts *texts;

    struct floats state;       /* [tokens x width] */
    struct floats operand;     /* bytes, [tokens x depth] */
    struct floats product;     /* integers, [tokens x breadth] */
    struct int8_range *ranges; /* [tokens] */
    size_t ranges_capacity;
    struct floats row, room; /* scratch for one token */
    struct floats projected, attention_weights, context, attention_scratch; /* for one text */

    /* Only while the weights are being fitted, each just before its first use. */
    const float *originals;
    struct floats sample; /* the operand, as floats */
};

static size_t embeddings_size(const struct bert_config *config)
{
    return layout_block(config, 0).project.matrix;
}

static struct int8_block place_block(const struct bert_config *config, size_t number,
                                     struct int8_weights weights, struct int8_place *next)
{
    struct block_layout at = layout_block(config, number);
    struct int8_block block = {
        .shapes = {at.project, at.merge, at.expand, at.contract},
        .float_norms = {at.attention_norm.gain, at.output_norm.gain},
    };

    for (size_t i = 0; i < NLINEARS; i++)
        block.layers[i] = int8_layer_place(&block.shapes[i], weights.bytes, weights.floats, next);
    for (size_t i = 0; i < NNORMS; i++, next->floats += 2 * config->width)
        block.norms[i] = weights.floats != NULL ? weights.floats + next->floats : NULL;
    return block;
}

void int8_weights_measure(const struct bert_config *config, size_t *nbytes, size_t *nfloats)
{
    struct int8_place next = {.floats = embeddings_size(config)};

    for (size_t number = 0; number < config->blocks; number++)
        place_block(config, number, (struct int8_weights){0}, &next);
    *nbytes = next.bytes;
    *nfloats = next.floats;
}

struct int8_encoder *int8_encoder_new(const struct bert_config *config, const struct tensor *words,
                                      struct int8_weights weights)
{
    struct int8_encoder *encoder = allocate(1, sizeof *encoder);
    struct int8_place next = {.floats = embeddings_size(config)};
    size_t widest = config->width + config->inner + INT8_BLOCK;

    encoder->config = config;
    encoder->words = words;
    encoder->embeddings = weights.floats;
    encoder->blocks = allocate(config->blocks, sizeof *encoder->blocks);
    for (size_t number = 0; number < config->blocks; number++)
        encoder->blocks[number] = place_block(config, number, weights, &next);
    encoder->multiplier = int8_multiplier_new();
    floats_reserve(&encoder->row, widest);
    floats_reserve(&encoder->room, widest);
    return encoder;
}

void int8_encoder_free(struct int8_encoder *encoder)
{
    if (encoder == NULL)
        return;

    struct floats arrays[] = {encoder->state,
                              encoder->operand,
                              encoder->product,
                              encoder->row,
                              encoder->room,
                              encoder->projected,
                              encoder->attention_weights,
                              encoder->context,
                              encoder->attention_scratch,
                              encoder->sample};

    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i].data);
    int8_multiplier_free(encoder->multiplier);
    free(encoder->ranges);
    free(encoder->blocks);
    free(encoder);
}

static size_t rows_of(const struct int8_encoder *encoder)
{
    return (encoder->texts->ntokens + INT8_ROWS - 1) / INT8_ROWS * INT8_ROWS;
}

static float *state_of(const struct int8_encoder *encoder, size_t token)
{
    return encoder->state.data + token * encoder->config->width;
}

static void reserve(struct int8_encoder *encoder)
{
    const struct bert_config *config = encoder->config;
    size_t rows = rows_of(encoder);
    size_t widest =
        (config->inner > 3 * config->width ? config->inner : 3 * config->width) + INT8_BLOCK;

    floats_reserve(&encoder->state, rows * config->width);
    floats_reserve(&encoder->operand, rows * widest / sizeof(float));
    floats_reserve(&encoder->product, rows * widest);
    RESERVE(encoder->ranges, encoder->ranges_capacity, rows);
    if (encoder->originals != NULL)
        floats_reserve(&encoder->sample, rows * widest);
}

static void put_bytes(struct int8_encoder *encoder, const struct int8_layer *layer, size_t token,
                      const float *inputs)
{
    uint8_t *bytes = (uint8_t *)encoder->operand.data + token * layer->depth;

    encoder->ranges[token] = int8_layer_put(layer, inputs, encoder->room.data, bytes);
}

/* Gives a layer one token's inputs, while they are still in the cache. */
static void put(struct int8_encoder *encoder, const struct int8_layer *layer, size_t token,
                const float *inputs)
{
    if (encoder->originals == NULL)
        put_bytes(encoder, layer, token, inputs);
    else
        memcpy(encoder->sample.data + token * layer->inputs, inputs,
               layer->inputs * sizeof *inputs);
}

static void multiply(struct int8_encoder *encoder, const struct int8_block *block, size_t which)
{
    const struct int8_layer *layer = &block->layers[which];
    size_t tokens = encoder->texts->ntokens;

    if (encoder->originals != NULL) {
        int8_layer_fit(layer, &block->shapes[which], encoder->originals, encoder->sample.data,
                       tokens);
        for (size_t token = 0; token < tokens; token++)
            put_bytes(encoder, layer, token, encoder->sample.data + token * layer->inputs);
    }
    int8_multiply(encoder->multiplier,
                  (struct int8_product){rows_of(encoder), layer->breadth, layer->depth,
                                        (const uint8_t *)encoder->operand.data, layer->matrix,
                                        (int32_t *)encoder->product.data});
}

/* Take a token's outputs before putting its next inputs. */
static float *get(const struct int8_encoder *encoder, const struct int8_layer *layer, size_t token,
                  float *outputs)
{
    int8_layer_get(layer, (const int32_t *)encoder->product.data + token * layer->breadth,
                   encoder->ranges[token], outputs);
    return outputs;
}

static void normalise(const struct int8_encoder *encoder, const float *gain, float *state)
{
    size_t width = encoder->config->width;
    struct norm norm = {width, encoder->config->norm_epsilon, gain, .bias = gain + width};

    norm_forward(&norm, state, encoder->room.data);
}

static void embed(struct int8_encoder *encoder)
{
    const struct bert_config *config = encoder->config;
    const struct texts *texts = encoder->texts;
    struct embedding_layout layout = layout_embedding(config);

    for (size_t text = 0, token = 0; text < texts->count; text++)
        for (size_t position = config->first_position; token < texts->ends[text];
             token++, position++) {
            float *state = state_of(encoder, token);

            tensor_read(encoder->words, texts->ids[token], 1, state);
            floats_add(state, encoder->embeddings + layout.segments, config->width);
            floats_add(state, encoder->embeddings + layout.positions + position * config->width,
                       config->width);
            normalise(encoder, encoder->embeddings + layout.norm.gain, state);
        }
}

static void multiply_state(struct int8_encoder *encoder, const struct int8_block *block,
                           size_t which)
{
    for (size_t token = 0; token < encoder->texts->ntokens; token++)
        put(encoder, &block->layers[which], token, state_of(encoder, token));
    multiply(encoder, block, which);
}

static void attend(struct int8_encoder *encoder, const struct int8_block *block, size_t text)
{
    size_t first = texts_start(encoder->texts, text), tokens = texts_length(encoder->texts, text);
    size_t width = encoder->config->width, heads = encoder->config->heads;
    float *context = floats_reserve(&encoder->context, tokens * width);
    struct attention attention = {
        .tokens = tokens,
        .heads = heads,
        .width = width,
        .projected = floats_reserve(&encoder->projected, tokens * 3 * width),
        .weights =
            floats_reserve(&encoder->attention_weights, attention_weights_size(tokens, heads)),
        .scratch = &encoder->attention_scratch,
    };

    for (size_t i = 0; i < tokens; i++)
        get(encoder, &block->layers[PROJECT], first + i, attention.projected + i * 3 * width);
    attention_forward(&attention, context);
    for (size_t i = 0; i < tokens; i++)
        put(encoder, &block->layers[MERGE], first + i, context + i * width);
}

static void activate(struct int8_encoder *encoder, const struct int8_block *block)
{
    for (size_t token = 0; token < encoder->texts->ntokens; token++) {
        gelu_in_place(get(encoder, &block->layers[EXPAND], token, encoder->row.data),
                      encoder->config->inner);
        put(encoder, &block->layers[CONTRACT], token, encoder->row.data);
    }
}

/* state = norm(state + layer(its inputs)) */
static void rejoin(struct int8_encoder *encoder, const struct int8_block *block, size_t which,
                   size_t norm)
{
    multiply(encoder, block, which);
    for (size_t token = 0; token < encoder->texts->ntokens; token++) {
        floats_add(state_of(encoder, token),
                   get(encoder, &block->layers[which], token, encoder->row.data),
                   encoder->config->width);
        normalise(encoder, block->norms[norm], state_of(encoder, token));
    }
}

static void run_blocks(struct int8_encoder *encoder, const struct texts *texts)
{
    const struct int8_block *end = encoder->blocks + encoder->config->blocks;

    encoder->texts = texts;
    reserve(encoder);
    embed(encoder);
    for (const struct int8_block *block = encoder->blocks; block < end; block++) {
        multiply_state(encoder, block, PROJECT);
        for (size_t text = 0; text < texts->count; text++)
            attend(encoder, block, text);
        rejoin(encoder, block, MERGE, AFTER_ATTENTION);
        multiply_state(encoder, block, EXPAND);
        activate(encoder, block);
        rejoin(encoder, block, CONTRACT, AFTER_FEED);
    }
}

void int8_encoder_forward(struct int8_encoder *encoder, const struct texts *texts, float *out)
{
    run_blocks(encoder, texts);
    mean_states(texts, encoder->state.data, encoder->config->width, out);
}

struct int8_weights int8_weights_fit(const struct bert_config *config, const struct tensor *words,
                                     const float *values, const struct texts *sample)
{
    size_t nbytes, nfloats;

    int8_weights_measure(config, &nbytes, &nfloats);

    struct int8_weights weights = {allocate_aligned(nbytes, 1),
                                   allocate_aligned(nfloats, sizeof(float))};
    struct int8_encoder *encoder = int8_encoder_new(config, words, weights);

    memcpy(weights.floats, values, embeddings_size(config) * sizeof *values);
    for (struct int8_block *block = encoder->blocks; block < encoder->blocks + config->blocks;
         block++)
        for (size_t i = 0; i < NNORMS; i++)
            memcpy(block->norms[i], values + block->float_norms[i],
                   2 * config->width * sizeof *values);
    encoder->originals = values;
    run_blocks(encoder, sample);
    int8_encoder_free(encoder);
    return weights;
}

void int8_weights_widen(const struct bert_config *config, struct int8_weights weights,
                        float *values)
{
    struct int8_place next = {.floats = embeddings_size(config)};

    memcpy(values, weights.floats, next.floats * sizeof *values);
    for (size_t number = 0; number < config->blocks; number++) {
        struct int8_block block = place_block(config, number, weights, &next);

        for (size_t i = 0; i < NLINEARS; i++)
            int8_layer_widen(&block.layers[i], &block.shapes[i], values);
        for (size_t i = 0; i < NNORMS; i++)
            memcpy(values + block.float_norms[i], block.norms[i],
                   2 * config->width * sizeof *values);
    }
}
