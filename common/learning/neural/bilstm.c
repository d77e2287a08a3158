/* The branch of the paper's run 2: an LSTM that reads the word vectors forwards, another that
 * reads them backwards, and their last states side by side. It equals Keras's Bidirectional(LSTM)
 * with masked padding. As there, each text draws one dropout mask for its inputs and one for its
 * states, and keeps them for all its steps (Gal and Ghahramani 2016).
 *
 * The weights of each way are the kernel [width x gates], the recurrent kernel [units x gates]
 * and the bias [gates], where gates is LSTM_GATES x units. */
#include <math.h>

#include "common/learning/neural/lstm.h"
#include "common/learning/neural/projection.h"
#include "common/learning/neural/schedule.h"

enum { NWAYS = 2, AHEAD = 4 /* tokens, for prefetching */ };

struct layout {
    size_t width, units, gates;
    size_t kernel, recurrent, bias, end;
};

struct way {
    struct layout layout;
    struct projection projection; /* prediction's source of inputs times the kernel */

    /* In training, a row for each token; prediction needs only the gates of one step. */
    struct floats inputs, gates, earlier_states, earlier_cells;
    struct floats input_masks, state_masks; /* a row for each text, by rank */
};

struct workspace {
    const struct embedding *embedding;
    struct schedule schedule;
    struct way ways[NWAYS];
    struct floats states, cells; /* or their gradients: a row for each text, by rank */
    struct floats transposed;
};

static struct layout layout_of(const struct embedding_shape *shape, size_t way)
{
    struct layout layout = {shape->width, shape->units, .gates = LSTM_GATES * shape->units};

    layout.kernel = way * (layout.width + layout.units + 1) * layout.gates;
    layout.recurrent = layout.kernel + layout.width * layout.gates;
    layout.bias = layout.recurrent + layout.units * layout.gates;
    layout.end = layout.bias + layout.gates;
    return layout;
}

static void measure(struct branch *branch)
{
    const struct embedding_shape *shape = &embedding_of(branch)->shape;

    branch->width = NWAYS * shape->units;
    branch->nweights = layout_of(shape, NWAYS - 1).end;
}

/* Random rows of about unit length are nearly orthogonal, which is what Keras starts from. */
static bool initialise(struct branch *branch, const struct texts *texts, struct subset training,
                       struct branch_weights *weights, struct random *random, struct error *err)
{
    embedding_initialise(embedding_of(branch), texts, training, weights->table);
    for (size_t way = 0; way < NWAYS; way++) {
        struct layout at = layout_of(&embedding_of(branch)->shape, way);

        floats_randomise(weights->values + at.kernel, at.width * at.gates,
                         sqrt(6.0 / (double)(at.width + at.gates)), random);
        floats_randomise(weights->values + at.recurrent, at.units * at.gates,
                         sqrt(3.0 / (double)at.gates), random);
        for (size_t unit = 0; unit < at.units; unit++)
            weights->values[at.bias + LSTM_FORGET_GATE * at.units + unit] = 1;
    }
    (void)err;
    return true;
}

static void *workspace_new(const struct branch *branch)
{
    struct workspace *work = allocate(1, sizeof *work);

    work->embedding = embedding_of(branch);
    for (size_t i = 0; i < NWAYS; i++) {
        work->ways[i].layout = layout_of(&work->embedding->shape, i);
        work->ways[i].projection = projection_new(work->embedding, work->ways[i].layout.gates);
    }
    return work;
}

static void workspace_free(void *workspace)
{
    struct workspace *work = workspace;

    for (struct way *way = work->ways; way < work->ways + NWAYS; way++) {
        projection_free(&way->projection);
        free(way->inputs.data);
        free(way->gates.data);
        free(way->earlier_states.data);
        free(way->earlier_cells.data);
        free(way->input_masks.data);
        free(way->state_masks.data);
    }
    schedule_free(&work->schedule);
    free(work->states.data);
    free(work->cells.data);
    free(work->transposed.data);
    free(work);
}

static const uint32_t *words_of(const struct workspace *work, const struct way *way)
{
    return work->schedule.words[way - work->ways];
}

static void mask_inputs(const struct schedule *schedule, struct way *way)
{
    size_t width = way->layout.width;

    for (size_t step = 0; step < schedule->nsteps; step++) {
        float *inputs = way->inputs.data + schedule->first_rows[step] * width;

        floats_multiply(inputs, inputs, way->input_masks.data,
                        schedule_running(schedule, step) * width);
    }
}

/* Completes the gates' sums with the recurrent kernel. */
static void add_recurrence(const struct layout *at, const float *weights, size_t rows,
                           const float *states, float *gates)
{
    product_run((struct product){rows, at->gates, at->units, .a = {.data = states},
                                 .b = {.data = weights + at->recurrent}, .c = gates, .add = true});
}

static void predict_way(struct workspace *work, struct way *way, const struct pass *pass)
{
    const struct layout *at = &way->layout;
    const float *weights = pass->weights->values;
    const uint32_t *words = words_of(work, way);
    float *gates = floats_reserve(&way->gates, (pass->texts->count + 1) * at->gates);

    projection_cover(&way->projection, pass, (struct operand){.data = weights + at->kernel});
    for (size_t step = 0; step < work->schedule.nsteps; step++) {
        size_t first = work->schedule.first_rows[step];
        size_t rows = schedule_running(&work->schedule, step);

        for (size_t row = 0; row < rows; row++) {
            if (first + row + AHEAD < pass->texts->ntokens)
                projection_prefetch(&way->projection, words[first + row + AHEAD]);
            memcpy(gates + row * at->gates, projection_of(&way->projection, words[first + row]),
                   at->gates * sizeof *gates);
        }
        /* A spare row keeps a lone text from being summed, and so rounded, in another order. */
        add_recurrence(at, weights, rows + (rows == 1), work->states.data, gates);
        lstm_forward((struct lstm_step){rows, at->units, gates, work->cells.data},
                     weights + at->bias, work->states.data);
    }
}

static void project_inputs(struct workspace *work, struct way *way, const struct pass *pass)
{
    const struct layout *at = &way->layout;
    size_t ntokens = pass->texts->ntokens, nmasked = pass->texts->count * at->width;
    float *inputs = floats_reserve(&way->inputs, ntokens * at->width);

    for (size_t row = 0; row < ntokens; row++)
        embedding_fetch(work->embedding, pass, words_of(work, way)[row], inputs + row * at->width);
    dropout_mask(floats_reserve(&way->input_masks, nmasked), nmasked,
                 work->embedding->settings->input_dropout, pass->random);
    mask_inputs(&work->schedule, way);
    product_run((struct product){ntokens, at->gates, at->width, .a = {.data = inputs},
                                 .b = {.data = pass->weights->values + at->kernel},
                                 .c = floats_reserve(&way->gates, ntokens * at->gates)});
}

static void train_way(struct workspace *work, struct way *way, const struct pass *pass)
{
    const struct layout *at = &way->layout;
    size_t units = at->units, nmasked = pass->texts->count * units;
    float *states = floats_reserve(&way->earlier_states, pass->texts->ntokens * units);
    float *cells = floats_reserve(&way->earlier_cells, pass->texts->ntokens * units);

    project_inputs(work, way, pass);
    dropout_mask(floats_reserve(&way->state_masks, nmasked), nmasked,
                 work->embedding->settings->recurrent_dropout, pass->random);
    for (size_t step = 0; step < work->schedule.nsteps; step++) {
        size_t first = work->schedule.first_rows[step];
        size_t rows = schedule_running(&work->schedule, step);
        float *gates = way->gates.data + first * at->gates;

        floats_multiply(states + first * units, work->states.data, way->state_masks.data,
                        rows * units);
        memcpy(cells + first * units, work->cells.data, rows * units * sizeof *cells);
        add_recurrence(at, pass->weights->values, rows, states + first * units, gates);
        lstm_forward((struct lstm_step){rows, units, gates, work->cells.data},
                     pass->weights->values + at->bias, work->states.data);
    }
}

static void forward(void *workspace, const struct pass *pass, float *out)
{
    struct workspace *work = workspace;
    size_t units = work->embedding->shape.units, ntexts = pass->texts->count;

    schedule_plan(&work->schedule, pass->texts);
    for (size_t i = 0; i < NWAYS; i++) {
        const float *states = floats_zeroed(&work->states, (ntexts + 1) * units);

        floats_zeroed(&work->cells, ntexts * units);
        (pass->random != NULL ? train_way : predict_way)(work, &work->ways[i], pass);
        for (size_t rank = 0; rank < ntexts; rank++)
            memcpy(out + (work->schedule.ranked[rank] * NWAYS + i) * units, states + rank * units,
                   units * sizeof *out);
    }
}

/* Leaves the gradient of every step's sums in the way's gates. */
static void steps_backward(struct workspace *work, struct way *way, const float *weights)
{
    const struct layout *at = &way->layout;
    float *d_states = work->states.data;
    /* Transposing once is cheaper than leaving it to each of many small products. */
    float *recurrent = floats_reserve(&work->transposed, at->units * at->gates);

    floats_transpose(recurrent, weights + at->recurrent, at->units, at->gates);
    for (size_t step = work->schedule.nsteps; step-- > 0;) {
        size_t first = work->schedule.first_rows[step];
        size_t rows = schedule_running(&work->schedule, step);
        float *gates = way->gates.data + first * at->gates;

        lstm_backward(
            (struct lstm_step){rows, at->units, gates, way->earlier_cells.data + first * at->units},
            d_states, work->cells.data);
        product_run((struct product){rows, at->units, at->gates, .a = {.data = gates},
                                     .b = {.data = recurrent}, .c = d_states});
        floats_multiply(d_states, d_states, way->state_masks.data, rows * at->units);
    }
}

static void weights_backward(struct workspace *work, struct way *way, const struct pass *pass)
{
    const struct layout *at = &way->layout;
    const float *d_sums = way->gates.data;
    float *inputs = way->inputs.data;
    size_t ntokens = pass->texts->ntokens;

    for (size_t row = 0; row < ntokens; row++)
        floats_add(pass->gradients + at->bias, d_sums + row * at->gates, at->gates);
    product_run((struct product){
        at->units, at->gates, ntokens, .a = {.data = way->earlier_states.data, .transposed = true},
        .b = {.data = d_sums}, .c = pass->gradients + at->recurrent, .add = true});
    product_run((struct product){at->width, at->gates, ntokens,
                                 .a = {.data = inputs, .transposed = true}, .b = {.data = d_sums},
                                 .c = pass->gradients + at->kernel, .add = true});
    /* The inputs are done with, and their gradient takes their place. */
    product_run((struct product){
        ntokens, at->width, at->gates, .a = {.data = d_sums},
        .b = {.data = pass->weights->values + at->kernel, .transposed = true}, .c = inputs});
    mask_inputs(&work->schedule, way);
    for (size_t row = 0; row < ntokens; row++)
        embedding_backward(pass, words_of(work, way)[row], inputs + row * at->width);
}

static void backward(void *workspace, const struct pass *pass, const float *d_out)
{
    struct workspace *work = workspace;
    size_t units = work->embedding->shape.units, ntexts = pass->texts->count;

    for (size_t i = 0; i < NWAYS; i++) {
        floats_zeroed(&work->cells, ntexts * units);
        for (size_t rank = 0; rank < ntexts; rank++)
            memcpy(work->states.data + rank * units,
                   d_out + (work->schedule.ranked[rank] * NWAYS + i) * units,
                   units * sizeof *d_out);
        steps_backward(work, &work->ways[i], pass->weights->values);
        weights_backward(work, &work->ways[i], pass);
    }
}

const struct architecture BILSTM_ARCHITECTURE = {
    .name = "bilstm",
    .defaults = {WORD_NETWORK_DEFAULTS, .units = 64, .input_dropout = 0.2, .recurrent_dropout = 0.2,
                 .branch_dropout = 0.3, .branch_rate = 4e-4, .embedding_rate = 1.5e-3},
    .nnarrow = 1,
    .narrow_activation = ACTIVATION_SOFTMAX,
    WORD_NETWORK_METHODS,
    .measure = measure,
    .initialise = initialise,
    .workspace_new = workspace_new,
    .workspace_free = workspace_free,
    .forward = forward,
    .backward = backward,
};
