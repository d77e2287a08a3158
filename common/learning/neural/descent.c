#include "common/learning/neural/descent.h"

#include "common/base/hash.h"
#include "common/base/notice.h"
#include "common/learning/neural/loss.h"
#include "common/learning/neural/shard.h"
#include "common/learning/neural/snapshot.h"

enum {
    ROWS_IN_A_SHARD = 16, /* fewer would make the products slow */
    MOST_PARTS = 32,      /* in which the weights are updated */
    MOST_WINDOWS = 16,    /* of one post, in one step */
};

/* Some of a post's windows. */
struct excerpt {
    uint32_t row;
    size_t first, count;
    size_t ntokens;
};

/* One shard of the batch. */
struct worker {
    struct shard shard;
    struct backprop backprop;
    struct batch_norm batch_norm;
    struct excerpt *excerpts;
    size_t count, ntokens;
    struct floats d_logits;
    double loss;
};

struct training {
    const struct network_job *job;
    struct adam mlp, branch;
    struct row_adam table;
    struct worker workers[MOST_SHARDS];
    size_t nshards, nparts;
    struct crew *crew;
    size_t batch_size;                           /* of the current batch */
    double squares, squares_by_part[MOST_PARTS]; /* of its gradients; 0 unless they are clipped */
    size_t nsteps;

    struct {
        size_t steps;
        size_t rows; /* this and the loss are sums over the epoch */
        double loss;
    } done;
    struct snapshot snapshot;
    size_t nlasting; /* of its parts: those that matter once training is over */
    size_t resumed_at;
    double started, snapshot_due;
};

static size_t count_shards(const struct network_job *job)
{
    size_t most = job->dataset->architecture->is_large ? MOST_SHARDS / 4 : MOST_SHARDS;
    size_t wanted = job->settings->batch_size / ROWS_IN_A_SHARD;

    return wanted < 2 ? 2 : wanted < most ? wanted : most;
}

static void worker_start(struct training *training, size_t i, const struct network *network,
                         struct random *random)
{
    const struct network_job *job = training->job;
    struct worker *worker = &training->workers[i];

    worker->batch_norm = batch_norm_new(network->branch->width);
    worker->backprop = (struct backprop){
        .settings = job->settings,
        .random = {random_next(random)},
        .mlp_gradients = training->mlp.gradients[i],
        .branch_gradients = training->branch.gradients[i],
        .table_gradients = &training->table.gradients[i],
        .batch_norm = job_normalises(job) ? &worker->batch_norm : NULL,
        .crew = crew_new((job->fit.nthreads + training->nshards - 1) / training->nshards),
    };
    crew_expect_quick_rounds(worker->backprop.crew);
    worker->shard = shard_new(network, &worker->backprop);
    worker->excerpts = allocate(job->settings->batch_size, sizeof *worker->excerpts);
}

static void training_start(struct training *training, struct network *network,
                           struct random *random)
{
    const struct branch *branch = network->branch;
    struct branch_weights *weights = &network->branch_weights;
    size_t nshards = count_shards(training->job), frozen = branch->nfrozen;

    training->nshards = nshards;
    training->nparts = network->architecture->is_large ? MOST_PARTS : nshards;
    training->mlp = adam_new(network->mlp_weights, NULL, network->mlp.nweights, nshards);
    training->branch = adam_new(weights->values + frozen,
                                weights->rounded != NULL ? weights->rounded + frozen : NULL,
                                branch->nweights - frozen, nshards);
    training->table =
        row_adam_new(weights->table, branch->table_rows, branch->table_width, nshards);
    for (size_t i = 0; i < nshards; i++)
        worker_start(training, i, network, random);
    training->crew = crew_new(training->job->fit.nthreads);
    crew_expect_quick_rounds(training->crew);
}

static void training_end(struct training *training)
{
    crew_free(training->crew);
    for (struct worker *worker = training->workers; worker < training->workers + training->nshards;
         worker++) {
        crew_free(worker->backprop.crew);
        shard_free(&worker->shard);
        batch_norm_free(&worker->batch_norm);
        free(worker->excerpts);
        free(worker->d_logits.data);
    }
    adam_free(&training->mlp);
    adam_free(&training->branch);
    row_adam_free(&training->table);
}

/* Of a very long post, each step takes another stretch. */
static struct excerpt excerpt_of(const struct training *training, uint32_t row)
{
    const struct dataset *dataset = training->job->dataset;
    const struct windowing *windowing = &dataset->branch->windowing;
    struct window whole = whole_text(&dataset->texts, row);
    struct excerpt excerpt = {row, .count = windows_count(windowing, whole)};

    if (excerpt.count > MOST_WINDOWS) {
        excerpt.first = hash_mix(row, training->done.steps) % (excerpt.count - MOST_WINDOWS + 1);
        excerpt.count = MOST_WINDOWS;
    }
    excerpt.ntokens = excerpt.count * (1 + windows_at(windowing, whole, 0).length);
    return excerpt;
}

/* Each row goes to the shard with the least work so far. */
static void deal(struct training *training, struct subset batch)
{
    struct worker *workers = training->workers;

    training->batch_size = batch.count;
    for (size_t i = 0; i < training->nshards; i++)
        workers[i].count = workers[i].ntokens = 0;
    for (size_t i = 0; i < batch.count; i++) {
        struct excerpt excerpt = excerpt_of(training, batch.rows[i]);
        struct worker *idlest = workers;

        for (size_t shard = 1; shard < training->nshards; shard++)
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
static double run_pass(const struct training *training, struct worker *worker,
                       const struct excerpt *excerpt, const struct excerpt *end)
{
    const struct dataset *dataset = training->job->dataset;
    const struct task *task = &dataset->examples->task;
    double loss = 0;

    fill_shard(&worker->shard, dataset, excerpt, end);

    const float *logits = shard_forward(&worker->shard);
    float *d_logits = floats_reserve(&worker->d_logits, worker->shard.texts.count * task->noutputs);

    for (size_t at = 0; excerpt < end; at += excerpt++->count * task->noutputs)
        loss +=
            loss_of_post(task, (struct window_logits){logits + at, excerpt->count, task->noutputs},
                         dataset_targets(dataset, excerpt->row), 1 / (double)training->batch_size,
                         d_logits + at);
    shard_backward(&worker->shard, d_logits);
    worker->backprop.adds = true;
    return loss;
}

/* Long posts go in several passes, so that memory does not grow with their length. */
static void find_gradients(void *context, size_t i)
{
    struct training *training = context;
    struct worker *worker = &training->workers[i];
    const struct architecture *architecture = training->job->dataset->architecture;
    const struct excerpt *last = worker->excerpts + worker->count;
    double perturbation =
        architecture->can_be_perturbed ? training->job->settings->perturbation : 0;

    row_gradients_start(worker->backprop.table_gradients, worker->ntokens);
    worker->backprop.adds = false;
    worker->loss = 0;
    for (const struct excerpt *first = worker->excerpts, *end = first; first < last; first = end) {
        for (size_t ntokens = 0; end < last
             && (end == first || ntokens + end->ntokens <= 2 * architecture->tokens_together);
             end++)
            ntokens += end->ntokens;
        worker->backprop.perturbation = 0;
        worker->loss += run_pass(training, worker, first, end);
        worker->backprop.perturbation = perturbation;
        if (perturbation > 0)
            run_pass(training, worker, first, end);
    }
}

/* The share of the full rates at the current step. */
static double rate_share(const struct training *training)
{
    const struct network_settings *settings = training->job->settings;
    double done = ((double)training->done.steps - 0.5) / (double)training->nsteps;

    if (done < settings->warm_up)
        return done / settings->warm_up;
    return 1 - (1 - settings->final_rate) * (done - settings->warm_up) / (1 - settings->warm_up);
}

static void gather_gradients(void *context, size_t number)
{
    struct training *training = context;
    struct adam_part part = {number, training->nparts};

    training->squares_by_part[number] =
        adam_gather(&training->mlp, part) + adam_gather(&training->branch, part);
}

/* A transformer's gradient is now and then tens of times its usual length. Unclipped, one such
 * batch can steer many steps, and leave an encoder that gives every text the same output. */
static struct adam_step step_at(const struct training *training, double rate, double decay)
{
    struct adam_step step = adam_step(training->done.steps, rate_share(training) * rate, decay);
    double length = sqrt(training->squares);
    double longest = training->job->settings->max_gradient;

    step.gathered = longest > 0;
    if (length > longest)
        step.scale = (float)(longest / length);
    return step;
}

/* Lower blocks hold general knowledge of the language, so each learns slower than the one above
 * it (Howard and Ruder 2018). */
static void update_branch(const struct training *training, struct adam_part part)
{
    const struct network_settings *settings = training->job->settings;
    const struct branch *branch = training->job->dataset->branch;
    size_t end = training->branch.count;
    double rate = settings->branch_rate;

    for (size_t i = 0; i <= branch->nblocks; i++) {
        size_t start = i < branch->nblocks ? end - branch->block_size : 0;
        struct adam slice = adam_slice(&training->branch, start, end);

        adam_update(&slice, step_at(training, rate, settings->weight_decay), part);
        rate *= settings->layer_decay;
        end = start;
    }
}

static void update_weights(void *context, size_t number)
{
    struct training *training = context;
    struct adam_part part = {number, training->nparts};
    const struct network_settings *settings = training->job->settings;
    double decay = settings->weight_decay;

    adam_update(&training->mlp, step_at(training, settings->head_rate, decay), part);
    update_branch(training, part);
    /* Trained words must stay comparable with the pre-trained ones, so they do not decay. */
    if (number < training->nshards)
        row_adam_update(&training->table, step_at(training, settings->embedding_rate, 0), number);
}

static void show_progress(const struct training *training, size_t epoch)
{
    const struct network_job *job = training->job;
    size_t rounds_left =
        (job->fit.count - 1) / job->fit.together - job->fit.number / job->fit.together;
    size_t steps_left = (rounds_left + 1) * training->nsteps - training->done.steps;
    double pace = (clock_seconds() - training->started)
        / (double)(training->done.steps - training->resumed_at);
    double loss = training->done.loss / (double)training->done.rows;
    long left = lround(pace * (double)steps_left);

    if (job->fit.count > 1)
        notice_progress("fold %zu/%zu, epoch %zu/%zu, loss %.4f, %ld:%02ld left",
                        job->fit.number + 1, job->fit.count, epoch, job->settings->epochs, loss,
                        left / 60, left % 60);
    else
        notice_progress("epoch %zu/%zu, loss %.4f, %ld:%02ld left", epoch, job->settings->epochs,
                        loss, left / 60, left % 60);
}

static void take_step(struct training *training, struct subset batch)
{
    training->done.steps++;
    deal(training, batch);
    crew_run(training->crew, training->nshards, find_gradients, training);
    if (training->job->settings->max_gradient > 0)
        crew_run(training->crew, training->nparts, gather_gradients, training);
    training->squares = 0;
    for (size_t i = 0; i < training->nparts; i++)
        training->squares += training->squares_by_part[i];
    crew_run(training->crew, training->nparts, update_weights, training);
    training->done.rows += batch.count;
    for (size_t i = 0; i < training->nshards; i++)
        training->done.loss += training->workers[i].loss;
}

static uint64_t hash_more(uint64_t hash, const void *items, size_t count, size_t size)
{
    return hash_mix(hash, hash_span((struct span){items, count * size}));
}

/* Of all that decides the course of training, before its first step. */
static uint64_t key_of(const struct network_job *job, const struct network *network,
                       struct subset rows)
{
    const struct branch *branch = network->branch;
    struct buffer settings = {0};

    buffer_printf(&settings, VERSION " %d %zu\n", branch->rounded, job->fit.number);
    settings_describe(job->settings, &settings);

    uint64_t hash = hash_span(buffer_span(&settings));

    hash = hash_more(hash, network->mlp_weights, network->mlp.nweights, sizeof(float));
    hash = hash_more(hash, network->branch_weights.values, branch->nweights, sizeof(float));
    hash = hash_more(hash, network->branch_weights.table, branch->table_rows * branch->table_width,
                     sizeof(float));
    for (size_t i = 0; i < rows.count; i++) {
        struct window text = whole_text(&job->dataset->texts, rows.rows[i]);
        struct feature_row features = dataset_features(job->dataset, rows.rows[i]);

        hash = hash_more(hash, text.ids, text.length, sizeof *text.ids);
        hash = hash_more(hash, features.numbers, features.count, sizeof *features.numbers);
        hash = hash_more(hash, features.values, features.count, sizeof *features.values);
        hash = hash_more(hash, dataset_targets(job->dataset, rows.rows[i]), network->noutputs,
                         sizeof(float));
    }
    buffer_free(&settings);
    return hash;
}

static void list_state(struct training *training, const struct branch *branch)
{
    struct snapshot *snapshot = &training->snapshot;
    struct adam *adams[] = {&training->mlp, &training->branch};
    size_t table_size = branch->table_rows * branch->table_width * sizeof(float);

    snapshot_add(snapshot, &training->done, sizeof training->done);
    snapshot_add(snapshot, training->table.table, table_size);
    for (size_t i = 0; i < COUNT_OF(adams); i++)
        snapshot_add(snapshot, adams[i]->weights, adams[i]->count * sizeof(float));
    training->nlasting = snapshot->nparts;
    snapshot_add(snapshot, training->table.moments, 2 * table_size);
    for (size_t i = 0; i < COUNT_OF(adams); i++) {
        snapshot_add(snapshot, adams[i]->mean, adams[i]->count * sizeof(float));
        snapshot_add(snapshot, adams[i]->variance, adams[i]->count * sizeof(float));
    }
    for (struct worker *worker = training->workers; worker < training->workers + training->nshards;
         worker++) {
        snapshot_add(snapshot, &worker->backprop.random, sizeof worker->backprop.random);
        snapshot_add(snapshot, &worker->batch_norm.rows, sizeof worker->batch_norm.rows);
        snapshot_add(snapshot, worker->batch_norm.mean, branch->width * sizeof(double));
        snapshot_add(snapshot, worker->batch_norm.variance, branch->width * sizeof(double));
    }
}

static void try_to_resume(struct training *training, struct network *network, struct subset rows)
{
    const struct network_job *job = training->job;

    if (job->settings->snapshot_seconds == 0)
        return;
    list_state(training, network->branch);
    training->snapshot.path = *job->snapshot_path = snapshot_path(key_of(job, network, rows));
    if (!snapshot_restore(&training->snapshot))
        return;
    network_round(network);
    training->resumed_at = training->done.steps;
    notice("resuming after step %zu of %zu, from %s", training->done.steps, training->nsteps,
           training->snapshot.path);
}

/* Other folds may follow this one, so one that took long is saved at its end too. */
static void consider_snapshot(struct training *training)
{
    struct snapshot *snapshot = &training->snapshot;

    if (training->done.steps == training->nsteps) {
        if (snapshot->exists && training->job->fit.count > 1)
            snapshot_take(snapshot, training->nlasting);
    } else if (clock_seconds() >= training->snapshot_due) {
        snapshot_take(snapshot, snapshot->nparts);
        training->snapshot_due = clock_seconds() + training->job->settings->snapshot_seconds;
    }
}

/* `step` is the number of those before this epoch. */
static void run_epoch(struct training *training, struct subset rows, size_t epoch, size_t step)
{
    const struct network_job *job = training->job;
    size_t batch_size = job->settings->batch_size;

    if (step == training->done.steps) {
        training->done.loss = 0;
        training->done.rows = 0;
    }
    for (size_t at = (training->done.steps - step) * batch_size;
         at < rows.count && training->done.steps < training->nsteps; at += batch_size) {
        take_step(training,
                  (struct subset){rows.rows + at,
                                  rows.count - at < batch_size ? rows.count - at : batch_size});
        show_progress(training, epoch);
        consider_snapshot(training);
    }
    if (job->settings->verbose && training->done.steps > training->resumed_at)
        notice("network %zu, epoch %zu: loss %.4f after %zu steps and %.2f s", job->fit.number + 1,
               epoch, training->done.loss / (double)training->done.rows, training->done.steps,
               clock_seconds() - training->started);
}

void descend_rows(struct network *network, const struct network_job *job, struct subset rows,
                  struct random *random)
{
    const struct network_settings *settings = job->settings;
    size_t nbatches = (rows.count + settings->batch_size - 1) / settings->batch_size;
    struct training training = {.job = job, .nsteps = settings->epochs * nbatches};

    if (settings->max_steps > 0 && settings->max_steps < training.nsteps)
        training.nsteps = settings->max_steps;
    training_start(&training, network, random);
    try_to_resume(&training, network, rows);
    training.started = clock_seconds();
    training.snapshot_due = training.started + settings->snapshot_seconds;
    if (network->architecture->precompute != NULL && training.nsteps > nbatches
        && training.done.steps < training.nsteps)
        network->architecture->precompute(network->branch, &job->dataset->texts,
                                          &network->branch_weights, job->fit.nthreads);
    for (size_t epoch = 0; epoch * nbatches < training.nsteps && isfinite(training.done.loss);
         epoch++) {
        random_shuffle(random, rows.rows, rows.count);
        run_epoch(&training, rows, epoch + 1, epoch * nbatches);
    }
    training_end(&training);
}
