#include "common/learning/neural/fit.h"

#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/learning/core/folds.h"
#include "common/learning/neural/shard.h"

/* Fewer held-out rows of a class than this would calibrate worse than none. */
enum { FEWEST_TO_CALIBRATE = 15 };

/* One shard of the batch. */
struct worker {
    struct shard shard;
    struct backprop backprop;
    uint32_t *rows;
    size_t count, ntokens;
    struct floats d_logits;
    double loss; /* summed over the epoch */
};

struct training {
    const struct network_job *job;
    struct adam mlp, branch;
    struct row_adam table;
    struct worker workers[NSHARDS];
    struct crew *crew;
    size_t batch_size;       /* of the current batch */
    double squares[NSHARDS]; /* of its gradients, by part; left at 0 unless they are clipped */
    size_t step, nsteps;
    double started;
};

static void training_start(struct training *training, struct network *network,
                           struct random *random)
{
    const struct network_settings *settings = training->job->settings;
    const struct branch *branch = network->branch;
    struct branch_weights *weights = &network->branch_weights;

    training->mlp = adam_new(network->mlp_weights, NULL, network->mlp.nweights);
    training->branch = adam_new(weights->values, weights->rounded, branch->nweights);
    training->table = row_adam_new(weights->table, branch->table_rows, branch->table_width);
    for (size_t i = 0; i < NSHARDS; i++) {
        struct worker *worker = &training->workers[i];

        worker->backprop = (struct backprop){
            .settings = settings,
            .random = {random_next(random)},
            .mlp_gradients = training->mlp.gradients[i],
            .branch_gradients = training->branch.gradients[i],
            .table_gradients = &training->table.gradients[i],
        };
        worker->shard = shard_new(network, &worker->backprop);
        worker->rows = allocate(settings->batch_size, sizeof *worker->rows);
    }
    training->crew =
        crew_new(training->job->fit.nthreads < NSHARDS ? training->job->fit.nthreads : NSHARDS);
    crew_expect_quick_rounds(training->crew);
    training->started = clock_seconds();
}

static void training_end(struct training *training)
{
    crew_free(training->crew);
    for (size_t i = 0; i < NSHARDS; i++) {
        shard_free(&training->workers[i].shard);
        free(training->workers[i].rows);
        free(training->workers[i].d_logits.data);
    }
    adam_free(&training->mlp);
    adam_free(&training->branch);
    row_adam_free(&training->table);
}

/* Each row goes to the shard with the least work so far. */
static void deal(struct training *training, struct subset batch)
{
    struct worker *workers = training->workers;

    training->batch_size = batch.count;
    for (size_t i = 0; i < NSHARDS; i++)
        workers[i].count = workers[i].ntokens = 0;
    for (size_t i = 0; i < batch.count; i++) {
        struct worker *idlest = &workers[workers[1].ntokens < workers[0].ntokens];

        idlest->rows[idlest->count++] = batch.rows[i];
        idlest->ntokens += 1 + texts_length(&training->job->dataset->texts, batch.rows[i]);
    }
}

/* Adds to the worker's gradients, and returns the sum of its rows' losses. */
static double add_gradients(const struct training *training, struct worker *worker,
                            double perturbation)
{
    const struct dataset *dataset = training->job->dataset;
    float *d_logits = floats_reserve(&worker->d_logits, worker->count);
    double loss = 0;

    worker->backprop.perturbation = perturbation;
    texts_clear(&worker->shard.texts);
    for (size_t row = 0; row < worker->count; row++)
        shard_add_example(&worker->shard, dataset, worker->rows[row]);

    const float *logits = shard_forward(&worker->shard);

    for (size_t row = 0; row < worker->count; row++) {
        double logit = logits[row], label = *examples_targets(dataset->examples, worker->rows[row]);

        loss += log_loss(logit, label);
        d_logits[row] = (float)((sigmoid(logit) - label) / (double)training->batch_size);
    }
    shard_backward(&worker->shard, d_logits);
    return loss;
}

static void find_gradients(void *context, size_t i)
{
    struct training *training = context;
    struct worker *worker = &training->workers[i];
    double perturbation = training->job->settings->perturbation;

    worker->loss += add_gradients(training, worker, 0);
    if (perturbation > 0 && training->job->dataset->architecture->can_be_perturbed)
        add_gradients(training, worker, perturbation);
}

/* The share of the full rates at the current step. */
static double rate_share(const struct training *training)
{
    const struct network_settings *settings = training->job->settings;
    double done = ((double)training->step - 0.5) / (double)training->nsteps;

    if (done < settings->warm_up)
        return done / settings->warm_up;
    return 1 - (1 - settings->final_rate) * (done - settings->warm_up) / (1 - settings->warm_up);
}

static void measure_gradients(void *context, size_t part)
{
    struct training *training = context;

    training->squares[part] =
        adam_squares(&training->mlp, part) + adam_squares(&training->branch, part);
}

/* A transformer's gradient is now and then tens of times its usual length. Unclipped, one such
 * batch can steer many steps, and leave an encoder that gives every text the same output. */
static struct adam_step step_at(const struct training *training, double rate, double decay)
{
    struct adam_step step = adam_step(training->step, rate_share(training) * rate, decay);
    double length = sqrt(training->squares[0] + training->squares[1]);
    double longest = training->job->settings->max_gradient;

    if (length > longest)
        step.scale = (float)(longest / length);
    return step;
}

/* Lower blocks hold general knowledge of the language, so each learns slower than the one above
 * it (Howard and Ruder 2018). */
static void update_branch(const struct training *training, size_t part)
{
    const struct network_settings *settings = training->job->settings;
    const struct branch *branch = training->job->dataset->branch;
    size_t end = branch->nweights;
    double rate = settings->branch_rate;

    for (size_t i = 0; i <= branch->nblocks; i++) {
        size_t start = i < branch->nblocks ? end - branch->block_size : 0;
        struct adam slice = adam_slice(&training->branch, start, end);

        adam_update(&slice, step_at(training, rate, settings->weight_decay), part);
        rate *= settings->layer_decay;
        end = start;
    }
}

static void update_weights(void *context, size_t part)
{
    struct training *training = context;
    const struct network_settings *settings = training->job->settings;
    double decay = settings->weight_decay;

    adam_update(&training->mlp, step_at(training, settings->head_rate, decay), part);
    update_branch(training, part);
    /* Trained words must stay comparable with the pre-trained ones, so they do not decay. */
    row_adam_update(&training->table, step_at(training, settings->embedding_rate, 0), part);
}

static void show_progress(const struct training *training, size_t epoch, double loss)
{
    const struct network_job *job = training->job;
    size_t rounds_left =
        (job->fit.count - 1) / job->fit.together - job->fit.number / job->fit.together;
    size_t steps_left = (rounds_left + 1) * training->nsteps - training->step;
    double pace = (clock_seconds() - training->started) / (double)training->step;
    long left = lround(pace * (double)steps_left);

    if (job->fit.count > 1)
        notice_progress("fold %zu/%zu, epoch %zu/%zu, loss %.4f, %ld:%02ld left",
                        job->fit.number + 1, job->fit.count, epoch, job->settings->epochs, loss,
                        left / 60, left % 60);
    else
        notice_progress("epoch %zu/%zu, loss %.4f, %ld:%02ld left", epoch, job->settings->epochs,
                        loss, left / 60, left % 60);
}

/* Returns the mean loss. */
static double run_epoch(struct training *training, struct subset rows, size_t epoch)
{
    size_t batch_size = training->job->settings->batch_size;
    struct worker *workers = training->workers;
    double loss = 0;

    workers[0].loss = workers[1].loss = 0;
    for (size_t done = 0; done < rows.count && training->step < training->nsteps;) {
        size_t count = rows.count - done < batch_size ? rows.count - done : batch_size;

        deal(training, (struct subset){rows.rows + done, count});
        training->step++;
        crew_run(training->crew, NSHARDS, find_gradients, training);
        if (training->job->settings->max_gradient > 0)
            crew_run(training->crew, NSHARDS, measure_gradients, training);
        crew_run(training->crew, NSHARDS, update_weights, training);
        done += count;
        loss = (workers[0].loss + workers[1].loss) / (double)done;
        show_progress(training, epoch, loss);
    }
    return loss;
}

/* Shuffles the rows. */
static void train(struct network *network, const struct network_job *job, struct subset rows,
                  struct random *random)
{
    const struct network_settings *settings = job->settings;
    size_t nbatches = (rows.count + settings->batch_size - 1) / settings->batch_size;
    struct training training = {.job = job, .nsteps = settings->epochs * nbatches};
    double loss = 0;

    if (settings->max_steps > 0 && settings->max_steps < training.nsteps)
        training.nsteps = settings->max_steps;
    training_start(&training, network, random);
    for (size_t epoch = 1; training.step < training.nsteps && isfinite(loss); epoch++) {
        random_shuffle(random, rows.rows, rows.count);
        loss = run_epoch(&training, rows, epoch);
        if (job->settings->verbose)
            notice("network %zu, epoch %zu: loss %.4f after %zu steps and %.2f s",
                   job->fit.number + 1, epoch, loss, training.step,
                   clock_seconds() - training.started);
    }
    training_end(&training);
}

/* Takes the classes in the proportion that they have in all the rows: chance there would shift
 * every score. */
static void freeze_statistics(struct network *network, const struct network_job *job,
                              struct subset shuffled)
{
    enum { SAMPLE_SIZE = 512 };
    const struct examples *examples = job->dataset->examples;
    size_t size = shuffled.count < SAMPLE_SIZE ? shuffled.count : SAMPLE_SIZE;
    size_t naggressive = examples_count_positive(examples, shuffled, 0) * size / shuffled.count;
    size_t wanted[] = {size - naggressive, naggressive};
    uint32_t rows[SAMPLE_SIZE];

    for (size_t i = 0, count = 0; count < size; i++) {
        size_t *left = &wanted[examples->items[shuffled.rows[i]].stratum];

        if (*left > 0) {
            rows[count++] = shuffled.rows[i];
            --*left;
        }
    }
    network->architecture->freeze_statistics(network->branch, &job->dataset->texts,
                                             (struct subset){rows, size}, &network->branch_weights,
                                             job->fit.nthreads);
}

/* Holds out nothing if the rows are too few. The caller frees the rows of both. */
static void hold_out(const struct network_job *job, struct subset *training,
                     struct subset *held_out)
{
    const struct examples *examples = job->dataset->examples;
    double share = job->settings->held_out;
    size_t naggressive = examples_count_positive(examples, job->fit.rows, 0);
    double rarer = fmin((double)naggressive, (double)(job->fit.rows.count - naggressive));
    struct folds folds = {0};
    struct error unsplittable = {0};

    if (rarer * share >= FEWEST_TO_CALIBRATE
        && folds_make(&folds, examples, job->fit.rows, (size_t)lround(fmin(1 / share, MAX_FOLDS)),
                      job->settings->seed, &unsplittable)) {
        folds_split(&folds, 0, training, held_out);
    } else {
        *held_out = (struct subset){0};
        *training =
            (struct subset){allocate(job->fit.rows.count, sizeof(uint32_t)), job->fit.rows.count};
        memcpy(training->rows, job->fit.rows.rows, job->fit.rows.count * sizeof(uint32_t));
        if (share > 0 && job->fit.number == 0)
            notice("too few rows to hold some out, so probabilities are not calibrated");
    }
    folds_free(&folds);
}

struct scoring {
    const struct network *network;
    const struct dataset *dataset;
    struct subset rows;
    double *scores;
};

static void score_part(void *context, size_t part)
{
    const struct scoring *scoring = context;
    size_t together = scoring->network->architecture->predicted_together, first = part * together;
    struct shard shard = shard_new(scoring->network, NULL);

    for (size_t i = first; i < scoring->rows.count && i < first + together; i++)
        shard_add_example(&shard, scoring->dataset, scoring->rows.rows[i]);

    const float *logits = shard_forward(&shard);

    for (size_t i = 0; i < shard.texts.count; i++)
        scoring->scores[first + i] = logits[i];
    shard_free(&shard);
}

static void calibrate(const struct network *network, struct calibration *calibrations,
                      const struct network_job *job, struct subset rows)
{
    size_t together = network->architecture->predicted_together;
    struct scoring scoring = {network, job->dataset, rows, allocate(rows.count, sizeof(double))};
    const struct outcomes outcomes = {job->dataset->examples, rows, scoring.scores};
    const struct head *head = job->dataset->examples->task.heads;

    parallel_for((rows.count + together - 1) / together, job->fit.nthreads, score_part, &scoring);
    calibration_fit(calibrations, head, &outcomes);
    calibration_tune(calibrations, head, &outcomes, &job->settings->metric);
    free(scoring.scores);
}

bool fit_network(struct network *network, struct calibration *calibrations,
                 const struct network_job *job, struct error *err)
{
    struct random random = {job->settings->seed};
    struct subset training, held_out;

    hold_out(job, &training, &held_out);
    *network = network_new(job->dataset, training, job->settings, &random);
    train(network, job, training, &random);
    if (network->architecture->freeze_statistics != NULL)
        freeze_statistics(network, job, training);

    bool ok = network_is_sound(network)
        || error_set(err, "training diverged: its weights overflowed; lower the learning rates");

    if (ok && held_out.count > 0)
        calibrate(network, calibrations, job, held_out);
    free(training.rows);
    free(held_out.rows);
    return ok;
}
