#include "common/learning/neural/descent.h"

#include "common/base/hash.h"
#include "common/base/notice.h"
#include "common/learning/neural/step.h"

static void show_progress(const struct descent *descent, size_t epoch)
{
    const struct network_job *job = descent->job;
    size_t rounds_left =
        (job->fit.count - 1) / job->fit.together - job->fit.number / job->fit.together;
    size_t steps_left = (rounds_left + 1) * descent->nsteps - descent->done.steps;
    double pace =
        (clock_seconds() - descent->started) / (double)(descent->done.steps - descent->resumed_at);
    double loss = descent->done.loss / (double)descent->done.rows;
    long left = lround(pace * (double)steps_left);

    if (job->fit.count > 1)
        notice_progress("fold %zu/%zu, epoch %zu/%zu, loss %.4f, %ld:%02ld left",
                        job->fit.number + 1, job->fit.count, epoch, job->settings->epochs, loss,
                        left / 60, left % 60);
    else
        notice_progress("epoch %zu/%zu, loss %.4f, %ld:%02ld left", epoch, job->settings->epochs,
                        loss, left / 60, left % 60);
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

static void list_state(struct descent *descent, const struct branch *branch)
{
    struct snapshot *snapshot = &descent->snapshot;
    struct adam *adams[] = {&descent->mlp, &descent->branch};
    size_t table_size = branch->table_rows * branch->table_width * sizeof(float);

    snapshot_add(snapshot, &descent->done, sizeof descent->done);
    snapshot_add(snapshot, descent->table.table, table_size);
    for (size_t i = 0; i < COUNT_OF(adams); i++)
        snapshot_add(snapshot, adams[i]->weights, adams[i]->count * sizeof(float));
    descent->nlasting = snapshot->nparts;
    snapshot_add(snapshot, descent->table.moments, 2 * table_size);
    for (size_t i = 0; i < COUNT_OF(adams); i++) {
        snapshot_add(snapshot, adams[i]->mean, adams[i]->count * sizeof(float));
        snapshot_add(snapshot, adams[i]->variance, adams[i]->count * sizeof(float));
    }
    for (struct shard_worker *worker = descent->workers;
         worker < descent->workers + descent->nshards; worker++) {
        snapshot_add(snapshot, &worker->backprop.random, sizeof worker->backprop.random);
        snapshot_add(snapshot, &worker->batch_norm.rows, sizeof worker->batch_norm.rows);
        snapshot_add(snapshot, worker->batch_norm.mean, branch->width * sizeof(double));
        snapshot_add(snapshot, worker->batch_norm.variance, branch->width * sizeof(double));
    }
}

static void try_to_resume(struct descent *descent, struct network *network, struct subset rows)
{
    const struct network_job *job = descent->job;

    if (job->settings->snapshot_seconds == 0)
        return;
    list_state(descent, network->branch);
    descent->snapshot.path = *job->snapshot_path = snapshot_path(key_of(job, network, rows));
    if (!snapshot_restore(&descent->snapshot))
        return;
    network_round(network);
    descent->resumed_at = descent->done.steps;
    notice("resuming after step %zu of %zu, from %s", descent->done.steps, descent->nsteps,
           descent->snapshot.path);
}

/* Other folds may follow this one, so one that took long is saved at its end too. */
static void consider_snapshot(struct descent *descent)
{
    struct snapshot *snapshot = &descent->snapshot;

    if (descent->done.steps == descent->nsteps) {
        if (snapshot->exists && descent->job->fit.count > 1)
            snapshot_take(snapshot, descent->nlasting);
    } else if (clock_seconds() >= descent->snapshot_due) {
        snapshot_take(snapshot, snapshot->nparts);
        descent->snapshot_due = clock_seconds() + descent->job->settings->snapshot_seconds;
    }
}

/* `step` is the number of those before this epoch. */
static void run_epoch(struct descent *descent, struct subset rows, size_t epoch, size_t step)
{
    const struct network_job *job = descent->job;
    size_t batch_size = job->settings->batch_size;

    if (step == descent->done.steps) {
        descent->done.loss = 0;
        descent->done.rows = 0;
    }
    for (size_t at = (descent->done.steps - step) * batch_size;
         at < rows.count && descent->done.steps < descent->nsteps; at += batch_size) {
        descent_step(descent,
                     (struct subset){rows.rows + at,
                                     rows.count - at < batch_size ? rows.count - at : batch_size});
        show_progress(descent, epoch);
        consider_snapshot(descent);
    }
    if (job->settings->verbose && descent->done.steps > descent->resumed_at)
        notice("network %zu, epoch %zu: loss %.4f after %zu steps and %.2f s", job->fit.number + 1,
               epoch, descent->done.loss / (double)descent->done.rows, descent->done.steps,
               clock_seconds() - descent->started);
}

void descend_rows(struct network *network, const struct network_job *job, struct subset rows,
                  struct random *random)
{
    const struct network_settings *settings = job->settings;
    size_t nbatches = (rows.count + settings->batch_size - 1) / settings->batch_size;
    struct descent descent = {.job = job, .nsteps = settings->epochs * nbatches};

    if (settings->max_steps > 0 && settings->max_steps < descent.nsteps)
        descent.nsteps = settings->max_steps;
    descent_start(&descent, network, random);
    try_to_resume(&descent, network, rows);
    descent.started = clock_seconds();
    descent.snapshot_due = descent.started + settings->snapshot_seconds;
    if (network->architecture->precompute != NULL && descent.nsteps > nbatches
        && descent.done.steps < descent.nsteps)
        network->architecture->precompute(network->branch, &job->dataset->texts,
                                          &network->branch_weights, job->fit.nthreads);
    for (size_t epoch = 0; epoch * nbatches < descent.nsteps && isfinite(descent.done.loss);
         epoch++) {
        random_shuffle(random, rows.rows, rows.count);
        run_epoch(&descent, rows, epoch + 1, epoch * nbatches);
    }
    descent_end(&descent);
}
