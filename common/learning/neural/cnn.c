/* The branch of the paper's run 3: a convolution with ReLU over the word vectors, then the
 * maximum of each filter over the text (Kim 2014). A window is centred on every token and sees
 * zeros beyond the ends, like Keras's padding="same", so a text of any length has a score.
 *
 * The weights are the kernel, [window x filters x width], and then the bias, [filters].
 *
 * Forward, each distinct word is multiplied by the kernel once, and a window is a sum of those
 * results. Backward, only the window that won a filter has a gradient, so no product is needed. */
#include <math.h>

#include "common/learning/neural/projection.h"

enum { NO_WINNER = -1 };

struct workspace {
    const struct embedding *embedding;
    size_t filters, window, width;
    struct projection projection;
    struct floats transposed; /* the kernel as prediction wants it */
    struct floats d_vectors;  /* [the projection's words x width] */
    int32_t *winners;         /* [texts x filters]: the position in the text */
    size_t winners_capacity;
};

static size_t kernel_size(const struct embedding_shape *shape)
{
    return (size_t)shape->window * shape->units * shape->width;
}

static void measure(struct branch *branch)
{
    const struct embedding_shape *shape = &embedding_of(branch)->shape;

    branch->width = shape->units;
    branch->nweights = kernel_size(shape) + shape->units;
}

static bool initialise(struct branch *branch, const struct texts *texts, struct subset training,
                       struct branch_weights *weights, struct random *random, struct error *err)
{
    const struct embedding_shape *shape = &embedding_of(branch)->shape;

    embedding_initialise(embedding_of(branch), texts, training, weights->table);
    floats_randomise(weights->values, kernel_size(shape),
                     sqrt(6.0 / (shape->window * (shape->width + shape->units))), random);
    (void)err;
    return true;
}

static void *workspace_new(const struct branch *branch)
{
    const struct embedding *embedding = embedding_of(branch);
    struct workspace *work = allocate(1, sizeof *work);

    work->embedding = embedding;
    work->filters = embedding->shape.units;
    work->window = embedding->shape.window;
    work->width = embedding->shape.width;
    work->projection = projection_new(embedding, work->window * work->filters);
    return work;
}

static void workspace_free(void *workspace)
{
    struct workspace *work = workspace;

    projection_free(&work->projection);
    free(work->transposed.data);
    free(work->d_vectors.data);
    free(work->winners);
    free(work);
}

/* The position under one tap of the window at `centre`. Before the start, it wraps around to
 * beyond any end. */
ALWAYS_INLINE size_t under_tap(const struct workspace *work, size_t centre, size_t tap)
{
    return centre + tap - (work->window - 1) / 2;
}

/* Starting the maximum at 0 is the ReLU. */
VECTORISED static void pool_text(const struct workspace *work, const struct texts *texts,
                                 size_t text, const float *bias, float *restrict best,
                                 int32_t *restrict winners)
{
    size_t filters = work->filters, start = texts_start(texts, text);
    size_t length = texts_length(texts, text);
    const uint32_t *words = texts->ids + start;
    _Alignas(64) float sums[MAX_UNITS];

    for (size_t f = 0; f < filters; f++) {
        best[f] = 0;
        winners[f] = NO_WINNER;
    }
    for (size_t centre = 0; centre < length; centre++) {
        if (start + centre + work->window < texts->ntokens)
            projection_prefetch(&work->projection, words[centre + work->window]);
        memcpy(sums, bias, filters * sizeof *sums);
        for (size_t tap = 0; tap < work->window; tap++) {
            size_t at = under_tap(work, centre, tap);

            if (at >= length)
                continue;

            const float *terms = projection_of(&work->projection, words[at]) + tap * filters;

            for (size_t f = 0; f < filters; f++)
                sums[f] += terms[f];
        }
        for (size_t f = 0; f < filters; f++) {
            winners[f] = sums[f] > best[f] ? (int32_t)centre : winners[f];
            best[f] = sums[f] > best[f] ? sums[f] : best[f];
        }
    }
}

/* Only without a transposed operand does oneDNN round a row alike in batches of any size. */
static struct operand kernel_for(struct workspace *work, const struct pass *pass)
{
    size_t outputs = work->projection.width;

    if (pass->random != NULL)
        return (struct operand){.data = pass->weights->values, .transposed = true};
    if (work->transposed.data == NULL)
        floats_transpose(floats_reserve(&work->transposed, outputs * work->width),
                         pass->weights->values, outputs, work->width);
    return (struct operand){.data = work->transposed.data};
}

static void forward(void *workspace, const struct pass *pass, float *out)
{
    struct workspace *work = workspace;
    const struct texts *texts = pass->texts;
    const float *bias = pass->weights->values + kernel_size(&work->embedding->shape);

    projection_cover(&work->projection, pass, kernel_for(work, pass));
    RESERVE(work->winners, work->winners_capacity, texts->count * work->filters);
    for (size_t text = 0; text < texts->count; text++)
        pool_text(work, texts, text, bias, out + text * work->filters,
                  work->winners + text * work->filters);
}

ALWAYS_INLINE void cross_gradients(float gradient, const float *restrict row, float *restrict d_row,
                                   const float *restrict vector, float *restrict d_vector,
                                   size_t width)
{
    for (size_t i = 0; i < width; i++) {
        d_row[i] += gradient * vector[i];
        d_vector[i] += gradient * row[i];
    }
}

/* A filter at a time, so that its rows of the kernel stay in the nearest cache. */
VECTORISED static void filter_backward(const struct workspace *work, const struct pass *pass,
                                       size_t filter, const float *d_out)
{
    const struct texts *texts = pass->texts;
    size_t filters = work->filters, width = work->width;
    float *d_bias = pass->gradients + kernel_size(&work->embedding->shape);

    for (size_t text = 0; text < texts->count; text++) {
        int32_t winner = work->winners[text * filters + filter];
        float gradient = d_out[text * filters + filter];

        if (winner == NO_WINNER || gradient == 0)
            continue;
        d_bias[filter] += gradient;
        for (size_t tap = 0; tap < work->window; tap++) {
            size_t at = under_tap(work, (size_t)winner, tap);
            uint32_t word =
                at < texts_length(texts, text) ? texts->ids[texts_start(texts, text) + at] : 0;

            if (word == 0)
                continue;

            size_t slot = projection_slot(&work->projection, word) * width;
            size_t row = (tap * filters + filter) * width;

            cross_gradients(gradient, pass->weights->values + row, pass->gradients + row,
                            work->projection.vectors.data + slot, work->d_vectors.data + slot,
                            width);
        }
    }
}

static void backward(void *workspace, const struct pass *pass, const float *d_out)
{
    struct workspace *work = workspace;
    const struct projection *projection = &work->projection;
    const float *d_vectors = floats_zeroed(&work->d_vectors, projection->count * work->width);

    for (size_t filter = 0; filter < work->filters; filter++)
        filter_backward(work, pass, filter, d_out);
    for (size_t slot = 0; slot < projection->count; slot++)
        embedding_backward(pass, projection->words[slot], d_vectors + slot * work->width);
}

const struct architecture CNN_ARCHITECTURE = {
    .name = "cnn",
    .defaults = {WORD_NETWORK_DEFAULTS, .units = 128, .window = 5, .branch_dropout = 0.5,
                 .branch_rate = 2e-4, .embedding_rate = 2e-3},
    .nnarrow = 2,
    .narrow_activation = ACTIVATION_NONE,
    WORD_NETWORK_METHODS,
    .measure = measure,
    .initialise = initialise,
    .workspace_new = workspace_new,
    .workspace_free = workspace_free,
    .forward = forward,
    .backward = backward,
};
