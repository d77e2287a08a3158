/* One thread's use of a model: posts in, results out. Every door goes through this. */
#ifndef COMMON_LEARNING_CORE_CLASSIFIER_H
#define COMMON_LEARNING_CORE_CLASSIFIER_H

#include "common/language/posts.h"
#include "common/learning/core/learner.h"
#include "common/learning/core/moderation.h"

struct classifier_options {
    double threshold; /* of every binary head; negative: the model's own */
    bool explain;
    bool marks; /* find them even without explaining */
    size_t top; /* reasons to keep; 0: all */
};

#define CLASSIFIER_DEFAULTS                                                                        \
    {                                                                                              \
        .threshold = -1, .top = USUAL_REASONS                                                      \
    }

struct classifier {
    const struct model *model;
    struct classifier_options options;
    struct calibration *calibrations;
    void *context;
    bool moderates;

    const struct post *posts; /* the batch */
    size_t count;
    struct posts copies;
    bool scored;
    double *scores, *probabilities;
    double *lifts; /* by output: what rules added to the score */
    uint32_t *choices;
    struct explanation *explanations;
    struct marks marks;
};

/* What posts must have for a model used in this way. The features are borrowed from the model. */
struct needs classifier_needs(const struct model *model, const struct classifier_options *options);

/* The same for any needs, such as a trainer's. */
void needs_add_for(struct needs *needs, const struct classifier_options *options);

/* The model is borrowed. */
void classifier_open(struct classifier *classifier, const struct model *model,
                     const struct classifier_options *options);

/* Adds a post to the batch, or starts a new one if the last has been answered. Returns whether the
 * batch is full: the post must then stay as it is until its result has been used. */
bool classifier_add(struct classifier *classifier, const struct post *post);

/* The result of posts[i], valid until the next call. Ask once for each; the first call scores the
 * batch. */
struct result classifier_result(struct classifier *classifier, size_t i);

/* Accepts a zeroed struct. */
void classifier_close(struct classifier *classifier);

#endif
