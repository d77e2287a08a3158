/* The part of a network that reads the text. Everything else is shared by all architectures:
 * the head that joins the branch to the features, training, the model file and prediction.
 *
 *     training:    create, request, add each post, complete; then for each network (the folds of a
 *                  cross-validation share one branch) initialise, and forward and backward for
 *                  each shard of each batch; then freeze_statistics, and save
 *     prediction:  load, request; then read each post, and forward for each batch
 *
 * From initialise on, several threads use the branch at once, each with its own workspace. */
#ifndef COMMON_LEARNING_NEURAL_BRANCH_H
#define COMMON_LEARNING_NEURAL_BRANCH_H

#include "common/base/archive.h"
#include "common/learning/core/examples.h"
#include "common/learning/neural/adam.h"
#include "common/learning/neural/dense.h"
#include "common/learning/neural/settings.h"
#include "common/learning/neural/texts.h"

/* The first member of each architecture's own struct. Filled in by complete, or by load. */
struct branch {
    size_t width;    /* of its output for a text */
    size_t nweights; /* in its flat array, which the network owns, trains and stores */
    bool rounded;    /* it wants a bfloat16 twin of that array */

    /* The array ends with this many blocks of layers, from the lowest up; or 0 and 0. */
    size_t nblocks, block_size;

    /* A table that training updates by rows, and that the branch stores itself; or 0 and 0.
     * Token ids are its row numbers, and id 0 is a word that is unknown or was dropped. */
    size_t table_rows, table_width;
};

/* What one network has learnt of a branch. */
struct branch_weights {
    float *values;     /* read-only in a loaded model */
    bfloat16 *rounded; /* NULL unless the branch wants it */
    float *table;      /* NULL in a loaded model */
};

/* Some texts on their way through a branch. */
struct pass {
    const struct texts *texts; /* at least one */
    const struct branch_weights *weights;

    /* NULL when predicting. A workspace serves either training or prediction, and in prediction
     * its weights never change. */
    struct random *random;                 /* for dropout */
    float *gradients;                      /* a twin of weights->values, to add to */
    struct row_gradients *table_gradients; /* started, with room for every token */

    /* Above 0 in a repeat of the pass that has just gone backward: each text's input is moved this
     * far, in lengths of a word vector, the way that raises its loss the most. */
    double perturbation;
};

struct architecture {
    const char *name;              /* as --arch and model files have it */
    const char *pretrained_option; /* the option that it cannot do without: "vectors" */
    struct network_settings defaults;
    size_t nnarrow; /* narrow dense layers between the branch and the join: 0 to 2 */
    enum activation narrow_activation;
    size_t predicted_together; /* the texts in one pass, at most, when predicting */
    bool one_fold_at_a_time;   /* for want of memory */
    bool can_be_perturbed;     /* it heeds pass.perturbation */

    /* These two return NULL on failure. The settings and the archive outlive the branch. */
    struct branch *(*create)(const struct architecture *self,
                             const struct network_settings *settings, struct error *err);
    struct branch *(*load)(const struct architecture *self, const struct archive *model,
                           enum precision precision, struct error *err);
    void (*destroy)(struct branch *branch);

    /* Sets the width and nweights, once the size of the word vectors is known. Only for those
     * that embedding.h serves. */
    void (*measure)(struct branch *branch);

    /* Says what it needs of a post. In training it may choose among what is offered; for a loaded
     * model `offer` is NULL. */
    void (*request)(struct branch *branch, const struct needs *offer, struct needs *needs);

    /* Adds a post to train on to texts. */
    void (*add)(struct branch *branch, const struct post *post, struct texts *texts);

    /* Adds a post to texts without learning from it. */
    void (*read)(const struct branch *branch, const struct post *post, struct texts *texts);

    /* Called when all the rows to train on have been read. May be NULL. */
    bool (*complete)(struct branch *branch, struct error *err);

    /* Fills the values and the table, which start as zeros, for training on those texts. */
    void (*initialise)(const struct branch *branch, const struct texts *texts,
                       struct subset training, struct branch_weights *weights,
                       struct random *random);

    /* Readies trained weights for prediction, given a sample of the rows they saw. May be NULL. */
    void (*freeze_statistics)(const struct branch *branch, const struct texts *texts,
                              struct subset sample, struct branch_weights *weights,
                              size_t nthreads);

    /* Adds the branch's own sections, whose bytes it must keep until it is destroyed. */
    void (*save)(struct branch *branch, const struct branch_weights *weights,
                 struct archive_writer *writer);

    void *(*workspace_new)(const struct branch *branch);
    void (*workspace_free)(void *workspace);

    /* Writes out [texts x width]. */
    void (*forward)(void *workspace, const struct pass *pass, float *out);

    /* Follows a forward with the same pass. Unless that is perturbed, the gradients start as
     * zeros. d_out is [texts x width]. */
    void (*backward)(void *workspace, const struct pass *pass, const float *d_out);
};

#endif
