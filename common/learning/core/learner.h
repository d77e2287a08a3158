/* What every kind of learner provides. A trainer takes posts and fits models; a model is immutable
 * and shared between threads; a context belongs to one thread and owns its caches. Learners give
 * scores, and classifier.h turns those into probabilities, verdicts and reasons. */
#ifndef COMMON_LEARNING_CORE_LEARNER_H
#define COMMON_LEARNING_CORE_LEARNER_H

#include "common/learning/core/calibration.h"
#include "common/learning/core/result.h"

/* The first member of each learner's own struct. */
struct model {
    const struct learner *learner;
    struct task task;
    struct calibration *calibrations; /* by output */
    struct needs needs;
    size_t batch_size; /* the most posts that it wants to score at once */
};

struct learner {
    void *(*open_context)(const struct model *model);
    void (*close_context)(void *context);

    /* Writes scores [count x outputs], for 1 to batch_size posts. A post's scores never depend on
     * the others, or on what the context saw before. */
    void (*score)(void *context, const struct post *posts, size_t count, double *scores);

    /* For posts[i] of the last call of score, whose tokens are typed: sets the bias and the shares
     * of a started explanation, and adds the features as reasons. NULL if it cannot explain. */
    void (*explain)(void *context, const struct post *posts, size_t i, size_t output,
                    struct explanation *explanation);

    /* Only for a model that a trainer has fitted. It may be good only for closing afterwards. */
    bool (*save)(struct model *model, const char *path, struct error *err);

    /* Frees what is the learner's own: neither the members of struct model nor the struct. */
    void (*release)(struct model *model);
};

/* Starts a fitted model with copies of the examples' task and of `needs`, and plain calibrations.
 */
void model_start(struct model *model, const struct learner *learner, const struct task *task,
                 const struct needs *needs);

/* Frees a model that came from allocate(), whole or half made. Accepts NULL. */
void model_close(struct model *model);

struct fit_job {
    struct subset rows;
    size_t nthreads; /* at least 1 */

    /* For progress: this is model `number`, from 0, of `count`, fitted `together` at a time. */
    size_t number, count, together;
};

/* The first member of each trainer's own struct. The driver calls start, then add for each example
 * in turn, then prepare, then fit once for each model, perhaps on several threads at once. Fitted
 * models may borrow from their trainer, and are closed before it. */
struct trainer {
    struct needs needs;       /* set by start */
    const struct task *task;  /* if not NULL, the labels must fit it: that of a base model */
    bool one_model_at_a_time; /* for want of memory */

    /* `offer` has the input's features and the best tokens that it can give. */
    bool (*start)(struct trainer *trainer, const struct needs *offer, struct error *err);

    /* The examples keep the post's features; this keeps whatever else it wants of it. */
    void (*add)(struct trainer *trainer, const struct post *post);

    /* The examples, whose task and targets are known only now, outlive the trainer's use. */
    bool (*prepare)(struct trainer *trainer, const struct examples *examples, struct error *err);

    /* NULL on failure. */
    struct model *(*fit)(struct trainer *trainer, const struct fit_job *job, struct error *err);

    /* As in struct learner. */
    void (*release)(struct trainer *trainer);
};

/* Accepts NULL. */
void trainer_close(struct trainer *trainer);

#endif
