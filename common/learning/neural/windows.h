/* A post that is longer than a branch can take is read in windows, which overlap by at least a
 * quarter, so that any phrase lies whole in one of them. A binary head scores the post as its
 * highest window, since a post is as abusive as its worst part; classes take the mean. Training
 * pools the windows in the same way, so long posts raise no more false alarms than it saw. */
#ifndef COMMON_LEARNING_NEURAL_WINDOWS_H
#define COMMON_LEARNING_NEURAL_WINDOWS_H

#include "common/learning/core/task.h"
#include "common/learning/neural/texts.h"

struct windowing {
    size_t length;   /* the most ids in a window, without its marks */
    bool only_first; /* as models of format 1 were trained */
    bool marked;     /* each window goes between two marks */
    uint32_t first_mark, last_mark;
};

/* Part of a text. */
struct window {
    const uint32_t *ids;
    size_t length;
};

static inline struct window whole_text(const struct texts *texts, size_t text)
{
    return (struct window){texts_ids(texts, text), texts_length(texts, text)};
}

/* At least one. */
size_t windows_count(const struct windowing *windowing, struct window whole);

struct window windows_at(const struct windowing *windowing, struct window whole, size_t number);

/* Adds a window to texts, with its marks. */
void window_put(const struct windowing *windowing, struct window window, struct texts *texts);

/* The logits of one post's windows. */
struct window_logits {
    const float *values; /* [count x outputs] */
    size_t count, noutputs;
};

/* The first of those with the highest logit for an output. */
size_t windows_worst(struct window_logits logits, size_t output);

/* Writes the post's scores, [outputs]. */
void windows_pool(struct window_logits logits, const struct task *task, double *scores);

#endif
