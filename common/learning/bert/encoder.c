#include "common/learning/bert/encoder.h"

#include <math.h>

#include "common/learning/bert/attention.h"
#include "common/learning/bert/layers.h"
#include "common/learning/bert/linear.h"
#include "common/learning/neural/lanes.h"

/* Memos are what the forward pass leaves for the backward one. Dropout's masks are not kept
 * but drawn again, from a copy of the generator as it was. */
struct norm_memo {
    struct floats rows;
    struct random random;
};

struct block_memo {
    struct floats input, context, attended, activated; /* operands of the four products */
    struct floats projected, attention_weights, slopes;
    struct random attention_random;
    struct norm_memo attention_norm, output_norm;
};

struct encoder {
    const struct bert_config *config;
    const struct tensor *words;
    const struct frozen *frozen;
    size_t nfrozen;          /* of the blocks, in training */
    const struct pass *pass; /* the current one */
    size_t tokens;           /* in it */

    struct floats state;  /* [tokens x width]; on the way back, its gradient */
    struct floats result; /* of the last product */
    struct floats d_out;  /* an operand: the gradient of a product's result */
    struct floats row;    /* scratch for one token */
    struct floats text;   /* and for one text */
    struct floats attention_scratch;
    struct floats above_frozen; /* a copy of the state there, for a perturbed pass */

    struct norm_memo embedding_norm;
    struct block_memo *memos; /* one a block; prediction uses the first for them all */
};

struct encoder *encoder_new(const struct bert_config *config, const struct tensor *words,
                            const struct frozen *frozen)
{
    struct encoder *encoder = allocate(1, sizeof *encoder);

    encoder->config = config;
    encoder->words = words;
    encoder->frozen = frozen;
    encoder->nfrozen = frozen != NULL ? frozen->nblocks : 0;
    encoder->memos = allocate(config->blocks, sizeof *encoder->memos);
    floats_reserve(&encoder->row, config->width + config->inner);
    return encoder;
}

static void free_block_memo(struct block_memo *memo)
{
    free(memo->input.data);
    free(memo->context.data);
    free(memo->attended.data);
    free(memo->activated.data);
    free(memo->projected.data);
    free(memo->attention_weights.data);
    free(memo->slopes.data);
    free(memo->attention_norm.rows.data);
    free(memo->output_norm.rows.data);
}

void encoder_free(struct encoder *encoder)
{
    for (size_t block = 0; block < encoder->config->blocks; block++)
        free_block_memo(&encoder->memos[block]);
    free(encoder->memos);
    free(encoder->embedding_norm.rows.data);
    free(encoder->state.data);
    free(encoder->result.data);
    free(encoder->d_out.data);
    free(encoder->row.data);
    free(encoder->text.data);
    free(encoder->attention_scratch.data);
    free(encoder->above_frozen.data);
    free(encoder);
}

static const float *weights_at(const struct encoder *encoder, size_t offset)
{
    return encoder->pass->weights->values + offset;
}

static float *state_of(const struct encoder *encoder, size_t token)
{
    return encoder->state.data + token * encoder->config->width;
}

static float *reserve_rows(const struct encoder *encoder, struct floats *floats, size_t width)
{
    return floats_reserve(floats, encoder->tokens * width);
}

static struct norm norm_of(const struct encoder *encoder, struct norm_layout layout)
{
    const struct pass *pass = encoder->pass;

    return (struct norm){
        .width = encoder->config->width,
        .epsilon = encoder->config->norm_epsilon,
        .gain = weights_at(encoder, layout.gain),
        .bias = weights_at(encoder, layout.bias),
        .d_gain = pass->gradients != NULL ? pass_gradients(pass, layout.gain) : NULL,
        .d_bias = pass->gradients != NULL ? pass_gradients(pass, layout.bias) : NULL,
    };
}

static float *norm_row(const struct encoder *encoder, const struct norm_memo *memo, size_t token)
{
    return memo->rows.data + token * norm_memo_size(encoder->config->width);
}

/* The generator for the forward pass, which is noted in `saved`; NULL when predicting. */
static struct random *record(const struct encoder *encoder, struct random *saved)
{
    if (encoder->pass->random != NULL)
        *saved = *encoder->pass->random;
    return encoder->pass->random;
}

static struct random *replay(const struct encoder *encoder, struct random *saved)
{
    return encoder->pass->random != NULL ? saved : NULL;
}

static void drop_out(const struct encoder *encoder, float *values, struct random *random)
{
    size_t width = encoder->config->width;

    if (random == NULL)
        return;
    dropout_mask(encoder->row.data, width, encoder->config->state_dropout, random);
    floats_multiply(values, values, encoder->row.data, width);
}

/* Copies the state into the operand of the next product. */
static void put_state(const struct encoder *encoder, struct floats *operand)
{
    for (size_t token = 0; token < encoder->tokens; token++)
        operand_put(encoder->pass, operand, token, state_of(encoder, token),
                    encoder->config->width);
}

static size_t position_offset(const struct encoder *encoder, size_t text, size_t token)
{
    const struct bert_config *config = encoder->config;
    size_t position = config->first_position + token - texts_start(encoder->pass->texts, text);

    return layout_embedding(config).positions + position * config->width;
}

/* In a perturbed pass a text's states still hold the gradient of its inputs, from the backward pass
 * before. They become the inputs plus a step along it: adversarial training (Miyato, Dai and
 * Goodfellow 2017). */
static void perturb(const struct encoder *encoder, size_t text, const float *inputs)
{
    const struct pass *pass = encoder->pass;
    size_t tokens = texts_length(pass->texts, text), count = tokens * encoder->config->width;
    float *states = state_of(encoder, texts_start(pass->texts, text));
    double word_length = sqrt(lanes_dot(inputs, inputs, count) / (double)tokens);
    double slope = sqrtf(lanes_dot(states, states, count));
    double step = slope > 0 ? pass->perturbation * word_length / slope : 0;

    for (size_t i = 0; i < count; i++)
        states[i] = (float)(inputs[i] + step * states[i]);
}

/* Starts a text's states as its word vectors. */
static void fetch_words(struct encoder *encoder, size_t text)
{
    const struct pass *pass = encoder->pass;
    size_t tokens = texts_length(pass->texts, text), width = encoder->config->width;
    float *words = pass->perturbation > 0 ? floats_reserve(&encoder->text, tokens * width)
                                          : state_of(encoder, texts_start(pass->texts, text));

    for (size_t i = 0; i < tokens; i++)
        tensor_read(encoder->words, texts_ids(pass->texts, text)[i], 1, words + i * width);
    if (pass->perturbation > 0)
        perturb(encoder, text, words);
}

static void embedding_forward(struct encoder *encoder)
{
    const struct texts *texts = encoder->pass->texts;
    struct embedding_layout layout = layout_embedding(encoder->config);
    struct norm norm = norm_of(encoder, layout.norm);
    struct norm_memo *memo = &encoder->embedding_norm;
    struct random *random = record(encoder, &memo->random);

    reserve_rows(encoder, &memo->rows, norm_memo_size(norm.width));
    for (size_t text = 0, token = 0; text < texts->count; text++) {
        fetch_words(encoder, text);
        for (; token < texts->ends[text]; token++) {
            float *state = state_of(encoder, token);

            floats_add(state, weights_at(encoder, layout.segments), norm.width);
            floats_add(state, weights_at(encoder, position_offset(encoder, text, token)),
                       norm.width);
            norm_forward(&norm, state, norm_row(encoder, memo, token));
            drop_out(encoder, state, random);
        }
    }
}

static void embedding_backward(struct encoder *encoder)
{
    const struct texts *texts = encoder->pass->texts;
    struct embedding_layout layout = layout_embedding(encoder->config);
    struct norm norm = norm_of(encoder, layout.norm);
    struct norm_memo *memo = &encoder->embedding_norm;
    float *gradients = encoder->pass->gradients;

    for (size_t text = 0, token = 0; text < texts->count; text++)
        for (; token < texts->ends[text]; token++) {
            float *d_state = state_of(encoder, token);

            drop_out(encoder, d_state, replay(encoder, &memo->random));
            norm_backward(&norm, d_state, norm_row(encoder, memo, token));
            floats_add(gradients + layout.segments, d_state, norm.width);
            floats_add(gradients + position_offset(encoder, text, token), d_state, norm.width);
        }
}

/* How both halves of a block end: state = norm(state + dropout(layer(in))). */
static void rejoin_forward(struct encoder *encoder, const struct linear_layout *layer,
                           const struct floats *in, struct norm_layout norm_layout,
                           struct norm_memo *memo)
{
    struct norm norm = norm_of(encoder, norm_layout);
    struct random *random = record(encoder, &memo->random);
    float *update = reserve_rows(encoder, &encoder->result, norm.width);

    reserve_rows(encoder, &memo->rows, norm_memo_size(norm.width));
    linear_forward(encoder->pass, layer, in, update);
    for (size_t token = 0; token < encoder->tokens; token++, update += norm.width) {
        floats_add(update, weights_at(encoder, layer->bias), norm.width);
        drop_out(encoder, update, random);
        floats_add(state_of(encoder, token), update, norm.width);
        norm_forward(&norm, state_of(encoder, token), norm_row(encoder, memo, token));
    }
}

/* Returns the gradient of `in`, [tokens x the layer's inputs]. */
static float *rejoin_backward(struct encoder *encoder, const struct linear_layout *layer,
                              const struct floats *in, struct norm_layout norm_layout,
                              struct norm_memo *memo)
{
    struct norm norm = norm_of(encoder, norm_layout);
    float *d_update = floats_reserve(&encoder->text, norm.width);
    float *d_in = reserve_rows(encoder, &encoder->result, layer->inputs);

    for (size_t token = 0; token < encoder->tokens; token++) {
        norm_backward(&norm, state_of(encoder, token), norm_row(encoder, memo, token));
        memcpy(d_update, state_of(encoder, token), norm.width * sizeof *d_update);
        drop_out(encoder, d_update, replay(encoder, &memo->random));
        linear_put_gradient(encoder->pass, layer, &encoder->d_out, token, d_update);
    }
    linear_backward(encoder->pass, layer, in, &encoder->d_out, d_in, false);
    return d_in;
}

/* Attention before the first text. */
static struct attention attention_start(struct encoder *encoder, const struct block_memo *memo,
                                        struct random *random)
{
    const struct bert_config *config = encoder->config;

    return (struct attention){
        .heads = config->heads,
        .width = config->width,
        .projected = memo->projected.data,
        .weights = memo->attention_weights.data,
        .dropout = config->attention_dropout,
        .random = random,
        .scratch = &encoder->attention_scratch,
        .by_onednn = encoder->pass->gradients == NULL,
    };
}

static void attention_next(struct attention *attention, size_t tokens)
{
    attention->projected += attention->tokens * 3 * attention->width;
    attention->weights += attention_weights_size(attention->tokens, attention->heads);
    attention->tokens = tokens;
}

static void reserve_attention_weights(const struct encoder *encoder,
                                      struct floats *attention_weights)
{
    const struct texts *texts = encoder->pass->texts;
    size_t size = 0;

    for (size_t text = 0; text < texts->count; text++)
        size += attention_weights_size(texts_length(texts, text), encoder->config->heads);
    floats_reserve(attention_weights, size);
}

static void attend_forward(struct encoder *encoder, const struct block_layout *block,
                           struct block_memo *memo)
{
    const struct pass *pass = encoder->pass;
    size_t width = encoder->config->width;

    put_state(encoder, &memo->input);
    linear_forward(pass, &block->project, &memo->input,
                   reserve_rows(encoder, &memo->projected, 3 * width));
    reserve_attention_weights(encoder, &memo->attention_weights);

    struct attention attention =
        attention_start(encoder, memo, record(encoder, &memo->attention_random));

    for (size_t text = 0, token = 0; text < pass->texts->count; text++) {
        attention_next(&attention, texts_length(pass->texts, text));
        float *context = floats_reserve(&encoder->text, attention.tokens * width);

        for (size_t i = 0; i < attention.tokens; i++)
            floats_add(attention.projected + i * 3 * width,
                       weights_at(encoder, block->project.bias), 3 * width);
        attention_forward(&attention, context);
        for (size_t i = 0; i < attention.tokens; i++)
            operand_put(pass, &memo->context, token++, context + i * width, width);
    }
    rejoin_forward(encoder, &block->merge, &memo->context, block->attention_norm,
                   &memo->attention_norm);
}

static void attend_backward(struct encoder *encoder, const struct block_layout *block,
                            struct block_memo *memo)
{
    const struct pass *pass = encoder->pass;
    size_t width = encoder->config->width;
    const float *d_context = rejoin_backward(encoder, &block->merge, &memo->context,
                                             block->attention_norm, &memo->attention_norm);
    struct attention attention =
        attention_start(encoder, memo, replay(encoder, &memo->attention_random));

    for (size_t text = 0, token = 0; text < pass->texts->count; text++) {
        attention_next(&attention, texts_length(pass->texts, text));
        float *d_projected = floats_reserve(&encoder->text, attention.tokens * 3 * width);

        attention_backward(&attention, d_context + token * width, d_projected);
        for (size_t i = 0; i < attention.tokens; i++)
            linear_put_gradient(pass, &block->project, &encoder->d_out, token++,
                                d_projected + i * 3 * width);
    }
    linear_backward(pass, &block->project, &memo->input, &encoder->d_out, encoder->state.data,
                    true);
}

static void feed_forward(struct encoder *encoder, const struct block_layout *block,
                         struct block_memo *memo)
{
    size_t inner = encoder->config->inner;
    float *values = reserve_rows(encoder, &memo->slopes, inner);

    put_state(encoder, &memo->attended);
    linear_forward(encoder->pass, &block->expand, &memo->attended, values);
    for (size_t token = 0; token < encoder->tokens; token++, values += inner) {
        gelu_forward(values, weights_at(encoder, block->expand.bias), encoder->row.data, inner);
        operand_put(encoder->pass, &memo->activated, token, encoder->row.data, inner);
    }
    rejoin_forward(encoder, &block->contract, &memo->activated, block->output_norm,
                   &memo->output_norm);
}

static void feed_backward(struct encoder *encoder, const struct block_layout *block,
                          struct block_memo *memo)
{
    size_t inner = encoder->config->inner;
    const float *d_activated = rejoin_backward(encoder, &block->contract, &memo->activated,
                                               block->output_norm, &memo->output_norm);

    for (size_t token = 0; token < encoder->tokens; token++) {
        floats_multiply(encoder->row.data, d_activated + token * inner,
                        memo->slopes.data + token * inner, inner);
        linear_put_gradient(encoder->pass, &block->expand, &encoder->d_out, token,
                            encoder->row.data);
    }
    linear_backward(encoder->pass, &block->expand, &memo->attended, &encoder->d_out,
                    encoder->state.data, true);
}

static void mean_backward(const struct encoder *encoder, const float *d_out)
{
    const struct texts *texts = encoder->pass->texts;
    size_t width = encoder->config->width;

    for (size_t text = 0, token = 0; text < texts->count; text++, d_out += width)
        for (; token < texts->ends[text]; token++)
            for (size_t i = 0; i < width; i++)
                state_of(encoder, token)[i] = d_out[i] / (float)texts_length(texts, text);
}

static void start_pass(struct encoder *encoder, const struct pass *pass)
{
    encoder->pass = pass;
    encoder->tokens = pass->texts->ntokens;
    reserve_rows(encoder, &encoder->state, encoder->config->width);
}

static void blocks_forward(struct encoder *encoder, size_t first, size_t end)
{
    for (size_t number = first; number < end; number++) {
        struct block_layout block = layout_block(encoder->config, number);
        struct block_memo *memo = &encoder->memos[encoder->pass->gradients != NULL ? number : 0];

        attend_forward(encoder, &block, memo);
        feed_forward(encoder, &block, memo);
    }
}

const float *encoder_run_frozen(struct encoder *encoder, const struct pass *pass)
{
    const struct pass predicting = {pass->texts, pass->weights, .crew = pass->crew};

    start_pass(encoder, &predicting);
    embedding_forward(encoder);
    blocks_forward(encoder, 0, encoder->nfrozen);
    encoder->pass = pass;
    return encoder->state.data;
}

/* False if some text's states were not kept. */
static bool recall_frozen(struct encoder *encoder)
{
    const struct frozen *frozen = encoder->frozen;
    const struct texts *texts = encoder->pass->texts;
    size_t width = encoder->config->width;

    for (size_t text = 0; text < texts->count; text++) {
        uint32_t number = names_find(&frozen->texts, texts_bytes(texts, text));

        if (number == NAME_MISSING)
            return false;
        floats_widen(state_of(encoder, texts_start(texts, text)),
                     frozen->states + frozen->starts[number] * width,
                     texts_length(texts, text) * width);
    }
    return true;
}

static void frozen_forward(struct encoder *encoder)
{
    const struct pass *pass = encoder->pass;
    size_t width = encoder->config->width;
    float *copy = reserve_rows(encoder, &encoder->above_frozen, width);

    if (pass->perturbation > 0) {
        for (size_t text = 0; text < pass->texts->count; text++)
            perturb(encoder, text, copy + texts_start(pass->texts, text) * width);
        return;
    }
    if (!recall_frozen(encoder))
        encoder_run_frozen(encoder, pass);
    memcpy(copy, encoder->state.data, encoder->tokens * width * sizeof *copy);
}

void encoder_forward(struct encoder *encoder, const struct pass *pass, float *out)
{
    size_t first = pass->gradients != NULL ? encoder->nfrozen : 0;

    start_pass(encoder, pass);
    (first > 0 ? frozen_forward : embedding_forward)(encoder);
    blocks_forward(encoder, first, encoder->config->blocks);
    mean_states(pass->texts, encoder->state.data, encoder->config->width, out);
}

void encoder_backward(struct encoder *encoder, const struct pass *pass, const float *d_out)
{
    encoder->pass = pass;
    mean_backward(encoder, d_out);
    for (size_t number = encoder->config->blocks; number-- > encoder->nfrozen;) {
        struct block_layout block = layout_block(encoder->config, number);

        feed_backward(encoder, &block, &encoder->memos[number]);
        attend_backward(encoder, &block, &encoder->memos[number]);
    }
    if (encoder->nfrozen == 0)
        embedding_backward(encoder);
}
