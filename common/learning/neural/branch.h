/* The part of a network that reads the text. Everything else is shared by all architectures:
 * the dense layers that join the branch to the features, training, the model file and prediction.
 *
 *     training:    create, request, add each post, complete; then for each network (the folds of a
 *                  cross-validation share one branch) initialise, precompute, forward and backward
 *                  for each shard of each batch, finish and compress; then save
 *     prediction:  load, request; then read each post, and forward for each batch
 *
 * From initialise on, several threads use the branch at once, each with its own workspace. */
#ifndef COMMON_LEARNING_NEURAL_BRANCH_H
#define COMMON_LEARNING_NEURAL_BRANCH_H

#include "common/base/archive.h"
#include "common/base/parallel.h"
#include "common/learning/core/examples.h"
#include "common/learning/neural/adam.h"
#include "common/learning/neural/dense.h"
#include "common/learning/neural/settings.h"
#include "common/learning/neural/windows.h"

/* The first member of each architecture's own struct. Filled in by complete, or by load. */
struct branch {
    size_t width; /* of its output for a text */
    size_t nids;  /* in its vocabulary */
    struct windowing windowing;

    size_t nweights; /* in its flat array, which the network owns, trains and stores */
    size_t nfrozen;  /* the first of those, which training leaves alone */
    bool rounded;    /* it wants a bfloat16 twin of that array */

    /* The trained weights end with this many blocks of layers, from the lowest up; or 0 and 0. */
    size_t nblocks, block_size;

    /* Where the gain and then the bias of its output lie, if that needs a batch norm; or 0. */
    size_t output_norm;

    /* A table that training updates by rows, and that the branch stores itself; or 0 and 0.
     * Token ids are its row numbers, and id 0 is a word that is unknown or was dropped. */
    size_t table_rows, table_width;

    size_t nbytes, nfloats; /* of its weights when compressed; or 0 and 0 */
};

/* What one network has learnt of a branch. */
struct branch_weights {
    float *values;     /* may be NULL once they are compressed */
    bfloat16 *rounded; /* NULL unless the branch wants it */
    float *table;      /* NULL in a loaded model */
    int8_t *bytes;     /* NULL unless they are compressed; prediction then uses these two */
    float *floats;
};

/* Some texts on their way through a branch. */
struct pass {
    const struct texts *texts; /* at least one, and each a window */
    const struct branch_weights *weights;

    /* NULL when predicting. A workspace serves either training or prediction, and in prediction
     * its weights never change. */
    struct random *random;                 /* for dropout */
    float *gradients;                      /* of the weights from nfrozen on, to add to */
    struct row_gradients *table_gradients; /* started, with room for every token */
    struct crew *crew;                     /* to share large products with; may be NULL */
    size_t nfrozen;                        /* as in the branch */
    bool adds; /* the gradients hold those of an earlier pass, and not just zeros */

    /* Above 0 in a repeat of the pass that has just gone backward: each text's input is moved this
     * far, in lengths of a word vector, the way that raises its loss the most. */
    double perturbation;
};

static inline float *pass_gradients(const struct pass *pass, size_t offset)
{
    return pass->gradients + (offset - pass->nfrozen);
}

/* The rows that networks are trained on. Text number i belongs to example number i, and the
 * anchors of a base model follow those. */
struct dataset {
    const struct architecture *architecture;
    struct branch *branch;
    const struct examples *examples;
    struct texts texts;
    float *targets; /* [texts x outputs], as in struct examples */
};

struct architecture {
    const char *name;              /* as --arch and model files have it */
    const char *pretrained_option; /* the option that it cannot do without: "vectors" */
    struct network_settings defaults;
    size_t nnarrow; /* narrow dense layers between the branch and the join: 0 to 2 */
    enum activation narrow_activation;
    size_t predicted_together; /* the texts in one pass, at most, when predicting */
    size_t tokens_together;    /* and the tokens, roughly; in training, twice as many */
    bool is_large;             /* memory allows only one network at a time, and few shards */
    bool can_be_perturbed;     /* it heeds pass.perturbation */
    bool can_be_base;          /* it heeds create's `base` */

    /* Changes the defaults to suit their `pretrained` or `base`. May be NULL. */
    void (*suit)(struct network_settings *defaults, const struct branch *base);

    /* These two return NULL on failure. The settings and the archives outlive the branch. `base`
     * is NULL, or a model whose vocabulary and shape to take. */
    struct branch *(*create)(const struct architecture *self,
                             const struct network_settings *settings, const struct archive *base,
                             struct error *err);
    struct branch *(*load)(const struct architecture *self, const struct archive *model,
                           enum precision precision, struct error *err);
    void (*destroy)(struct branch *branch);

    /* Sets the width and nweights, once the size of the word vectors is known. Only for those
     * that embedding.h serves. */
    void (*measure)(struct branch *branch);

    /* Says what it needs of a post. In training it may choose among what is offered; for a loaded
     * model `offer` is NULL. */
    void (*request)(struct branch *branch, const struct needs *offer, struct needs *needs);

    /* Takes a post to train on. By the end of complete, `texts` has a text for each. */
    void (*add)(struct branch *branch, const struct post *post, struct texts *texts);
    bool (*complete)(struct branch *branch, struct texts *texts, struct error *err);

    /* Appends a whole post's ids. If the post's tokens are typed, `owners` need not be NULL: for
     * each id it then gets the number of a token, which never falls. */
    void (*read)(const struct branch *branch, const struct post *post, struct token_ids *ids,
                 struct token_ids *owners);

    /* Fills the values and the table, which start as zeros, for training on those texts. */
    bool (*initialise)(struct branch *branch, const struct texts *texts, struct subset training,
                       struct branch_weights *weights, struct random *random, struct error *err);

    /* Does once what every epoch would repeat. May be NULL. */
    void (*precompute)(struct branch *branch, const struct texts *texts,
                       const struct branch_weights *weights, size_t nthreads);

    /* Forgets what a model must not reveal of the rows that it saw. May be NULL. */
    void (*finish)(const struct dataset *dataset, struct subset training,
                   struct branch_weights *weights);

    /* Allocates the bytes and floats, and makes them from the values and some typical windows;
     * and fills the values from them. Both are NULL if it has no compressed form. */
    void (*compress)(const struct branch *branch, const struct texts *sample,
                     struct branch_weights *weights);
    void (*expand)(const struct branch *branch, const struct branch_weights *weights);

    /* Adds the branch's own sections, whose bytes it must keep until it is destroyed. */
    void (*save)(struct branch *branch, const struct branch_weights *weights,
                 struct archive_writer *writer);

    void *(*workspace_new)(const struct branch *branch);
    void (*workspace_free)(void *workspace);

    /* Writes out [texts x width]. */
    void (*forward)(void *workspace, const struct pass *pass, float *out);

    /* Follows a forward with the same pass. d_out is [texts x width]. */
    void (*backward)(void *workspace, const struct pass *pass, const float *d_out);
};

#endif
