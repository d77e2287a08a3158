#include "common/learning/neural/step.h"

#include "common/base/hash.h"
#include "common/learning/neural/loss.h"

enum {
    ROWS_IN_A_SHARD = 16, /* fewer would make the products slow */
    MOST_WINDOWS = 16,    /* of one post, in one step */
};

static size_t count_shards(const struct network_job *job)
{
    size_t most = job->dataset->architecture->is_large ? MOST_SHARDS / 4 : MOST_SHARDS;
    size_t wanted = job->settings->batch_size / ROWS_IN_A_SHARD;

    return wanted < 2 ? 2 : wanted < most ? wanted : most;
}

static void worker_start(struct descent *descent, size_t i, const struct network *network,
                         struct random *random)
{
    const struct network_job *job = descent->job;
    struct shard_worker *worker = &descent->workers[i];

    worker->batch_norm = batch_norm_new(network->branch->width);
    worker->backprop = (struct backprop){
        .settings = job->settings,
        .random = {random_next(random)},
        .mlp_gradients = descent->mlp.gradients[i],
        .branch_gradients = descent->branch.gradients[i],
        .table_gradients = &descent->table.gradients[i],
        .batch_norm = job_normalises(job) ? &worker->batch_norm : NULL,
        .crew = crew_new((job->fit.nthreads + descent->nshards - 1) / descent->nshards),
    };
    crew_expect_quick_rounds(worker->backprop.crew);
    worker->shard = shard_new(network, &worker->backprop);
    worker->excerpts = allocate(job->settings->batch_size, sizeof *worker->excerpts);
}

void descent_start(struct descent *descent, struct network *network, struct random *random)
{
    const struct branch *branch = network->branch;
    struct branch_weights *weights = &network->branch_weights;
    size_t nshards = count_shards(descent->job), frozen = branch->nfrozen;

    descent->nshards = nshards;
    descent->nparts = network->architecture->is_large ? MOST_PARTS : nshards;
    descent->mlp = adam_new(network->mlp_weights, NULL, network->mlp.nweights, nshards);
    descent->branch = adam_new(weights->values + frozen,
                               weights->rounded != NULL ? weights->rounded + frozen : NULL,
                               branch->nweights - frozen, nshards);
    descent->table = row_adam_new(weights->table, branch->table_rows, branch->table_width, nshards);
    for (size_t i = 0; i < nshards; i++)
        worker_start(descent, i, network, random);
    descent->crew = crew_new(descent->job->fit.nthreads);
    crew_expect_quick_rounds(descent->crew);
}

void descent_end(struct descent *descent)
{
    crew_free(descent->crew);
    for (struct shard_worker *worker = descent->workers;
         worker < descent->workers + descent->nshards; worker++) {
        crew_free(worker->backprop.crew);
        shard_free(&worker->shard);
        batch_norm_free(&worker->batch_norm);
        free(worker->excerpts);
        free(worker->d_logits.data);
    }
    adam_free(&descent->mlp);
    adam_free(&descent->branch);
    row_adam_free(&descent->table);
}

/* Of a very long post, each step takes another stretch. */
static struct excerpt excerpt_of(const struct descent *descent, uint32_t row)
{
    const struct dataset *dataset = descent->job->dataset;
    const struct windowing *windowing = &dataset->branch->windowing;
    struct window whole = whole_text(&dataset->texts, row);
    struct excerpt excerpt = {row, .count = windows_count(windowing, whole)};

    if (excerpt.count > MOST_WINDOWS) {
        excerpt.first = hash_mix(row, descent->done.steps) % (excerpt.count - MOST_WINDOWS + 1);
        excerpt.count = MOST_WINDOWS;
    }
    excerpt.ntokens = excerpt.count * (1 + windows_at(windowing, whole, 0).length);
    return excerpt;
}

/* Each row goes to the shard with the least work so far. */
static void deal(struct descent *descent, struct subset batch)
{
    struct shard_worker *workers = descent->workers;

    descent->batch_size = batch.count;
    for (size_t i = 0; i < descent->nshards; i++)
        workers[i].count = workers[i].ntokens = 0;
    for (size_t i = 0; i < batch.count; i++) {
        struct excerpt excerpt = excerpt_of(descent, batch.rows[i]);
        struct shard_worker *idlest = workers;

        for (size_t shard = 1; shard < descent->nshards; shard++)
            if (workers[shard].ntokens < idlest->ntokens)
                idlest = &workers[shard];
        idlest->excerpts[idlest->count++] = excerpt;
        idlest->ntokens += excerpt.ntokens;
    }
}

static void fill_shard(struct shard *shard, const struct dataset *dataset,
                       const struct excerpt *excerpt, const struct excerpt *end)
{
    texts_clear(&shard->texts);
    for (; excerpt < end; excerpt++) {
        struct window whole = whole_text(&dataset->texts, excerpt->row);

        for (size_t i = excerpt->first; i < excerpt->first + excerpt->count; i++)
            shard_add(shard, windows_at(&dataset->branch->windowing, whole, i),
                      dataset_features(dataset, excerpt->row));
    }
}

/* Takes some of the worker's excerpts there and back, and returns the sum of their losses. */
static double run_pass(const struct descent *descent, struct shard_worker *worker,
                       const struct excerpt *excerpt, const struct excerpt *end)
{
    const struct dataset *dataset = descent->job->dataset;
    const struct task *task = &dataset->examples->task;
    double loss = 0;

    fill_shard(&worker->shard, dataset, excerpt, end);

    const float *logits = shard_forward(&worker->shard);
    float *d_logits = floats_reserve(&worker->d_logits, worker->shard.texts.count * task->noutputs);

    for (size_t at = 0; excerpt < end; at += excerpt++->count * task->noutputs)
        loss += loss_of_post(
            task, (struct window_logits){logits + at, excerpt->count, task->noutputs},
            dataset_targets(dataset, excerpt->row), 1 / (double)descent->batch_size, d_logits + at);
    shard_backward(&worker->shard, d_logits);
    worker->backprop.adds = true;
    return loss;
}

/* Long posts go in several passes, so that memory does not grow with their length. */
static void find_gradients(void *context, size_t i)
{
    struct descent *descent = context;
    struct shard_worker *worker = &descent->workers[i];
    const struct architecture *architecture = descent->job->dataset->architecture;
    const struct excerpt *last = worker->excerpts + worker->count;
    double perturbation = architecture->can_be_perturbed ? descent->job->settings->perturbation : 0;

    row_gradients_start(worker->backprop.table_gradients, worker->ntokens);
    worker->backprop.adds = false;
    worker->loss = 0;
    for (const struct excerpt *first = worker->excerpts, *end = first; first < last; first = end) {
        for (size_t ntokens = 0; end < last
             && (end == first || ntokens + end->ntokens <= 2 * architecture->tokens_together);
             end++)
            ntokens += end->ntokens;
        worker->backprop.perturbation = 0;
        worker->loss += run_pass(descent, worker, first, end);
        worker->backprop.perturbation = perturbation;
        if (perturbation > 0)
            run_pass(descent, worker, first, end);
    }
}

/* The share of the full rates at the current step. */
static double rate_share(const struct descent *descent)
{
    const struct network_settings *settings = descent->job->settings;
    double done = ((double)descent->done.steps - 0.5) / (double)descent->nsteps;

    if (done < settings->warm_up)
        return done / settings->warm_up;
    return 1 - (1 - settings->final_rate) * (done - settings->warm_up) / (1 - settings->warm_up);
}

static void gather_gradients(void *context, size_t number)
{
    struct descent *descent = context;
    struct adam_part part = {number, descent->nparts};

    descent->squares_by_part[number] =
        adam_gather(&descent->mlp, part) + adam_gather(&descent->branch, part);
}

/* A transformer's gradient is now and then tens of times its usual length. Unclipped, one such
 * batch can steer many steps, and leave an encoder that gives every text the same output. */
static struct adam_step step_at(const struct descent *descent, double rate, double decay)
{
    struct adam_step step = adam_step(descent->done.steps, rate_share(descent) * rate, decay);
    double length = sqrt(descent->squares);
    double longest = descent->job->settings->max_gradient;

    step.gathered = longest > 0;
    if (length > longest)
        step.scale = (float)(longest / length);
    return step;
}

/* Lower blocks hold general knowledge of the language, so each learns slower than the one above
 * it (Howard and Ruder 2018). */
static void update_branch(const struct descent *descent, struct adam_part part)
{
    const struct network_settings *settings = descent->job->settings;
    const struct branch *branch = descent->job->dataset->branch;
    size_t end = descent->branch.count;
    double rate = settings->branch_rate;

    for (size_t i = 0; i <= branch->nblocks; i++) {
        size_t start = i < branch->nblocks ? end - branch->block_size : 0;
        struct adam slice = adam_slice(&descent->branch, start, end);

        adam_update(&slice, step_at(descent, rate, settings->weight_decay), part);
        rate *= settings->layer_decay;
        end = start;
    }
}

static void update_weights(void *context, size_t number)
{
    struct descent *descent = context;
    struct adam_part part = {number, descent->nparts};
    const struct network_settings *settings = descent->job->settings;
    double decay = settings->weight_decay;

    adam_update(&descent->mlp, step_at(descent, settings->head_rate, decay), part);
    update_branch(descent, part);
    /* Trained words must stay comparable with the pre-trained ones, so they do not decay. */
    if (number < descent->nshards)
        row_adam_update(&descent->table, step_at(descent, settings->embedding_rate, 0), number);
}

void descent_step(struct descent *descent, struct subset batch)
{
    descent->done.steps++;
    deal(descent, batch);
    crew_run(descent->crew, descent->nshards, find_gradients, descent);
    if (descent->job->settings->max_gradient > 0)
        crew_run(descent->crew, descent->nparts, gather_gradients, descent);
    descent->squares = 0;
    for (size_t i = 0; i < descent->nparts; i++)
        descent->squares += descent->squares_by_part[i];
    crew_run(descent->crew, descent->nparts, update_weights, descent);
    descent->done.rows += batch.count;
    for (size_t i = 0; i < descent->nshards; i++)
        descent->done.loss += descent->workers[i].loss;
}
