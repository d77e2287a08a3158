/* What a user may choose about a network and its training; nntrain(1) explains each. Every
 * architecture has defaults of its own, and ignores what does not concern it. */
#ifndef COMMON_LEARNING_NEURAL_SETTINGS_H
#define COMMON_LEARNING_NEURAL_SETTINGS_H

#include "common/base/patterns.h"
#include "common/learning/core/metric.h"

#define PRECISION_CHOICES "auto|float32"
enum precision { PRECISION_AUTO, PRECISION_FLOAT32 };

#define STORAGE_CHOICES "auto|float32|int8"
enum storage { STORAGE_AUTO, STORAGE_FLOAT32, STORAGE_INT8 };

/* Models store these values. */
#define READING_CHOICES "lower|cased|repaired"
enum text_form { READING_LOWER, READING_CASED, READING_REPAIRED };

struct network_settings {
    const char *base; /* the path of a model to go on training, or NULL */
    struct selection features;

    /* The branch. */
    const char *pretrained; /* the path of the vectors or the checkpoint */
    size_t max_tokens;      /* in a window */
    size_t common_words;
    size_t units; /* of an LSTM, each way; or a convolution's filters */
    size_t window;
    size_t blocks, pieces; /* of an encoder, to keep; 0: all */
    size_t frozen_blocks;
    double input_dropout, recurrent_dropout, word_dropout, state_dropout;
    int precision, storage, reading;

    /* The dense layers. */
    size_t narrow_width; /* of those before the join */
    size_t hidden_width; /* of those after it */
    double branch_dropout, feature_dropout;

    /* Training. */
    size_t epochs;
    size_t batch_size;
    size_t max_steps; /* 0: no limit */
    double head_rate, branch_rate, embedding_rate;
    double layer_decay;   /* a block's rate, as a share of that of the block above */
    double perturbation;  /* of the input, in a second pass over each batch; 0: no such pass */
    double warm_up;       /* the share of the steps over which the rates rise from 0 */
    double final_rate;    /* the share of the rates left at the end, falling in a line */
    double weight_decay;  /* decoupled, as in AdamW */
    double max_gradient;  /* the length to which a longer one is cut; 0: no limit */
    double held_out;      /* the share of the rows kept back for calibration */
    struct metric metric; /* that the thresholds are set for */
    size_t anchors;       /* rows to keep in the model, for whoever trains it further */
    size_t seed;

    double snapshot_seconds; /* 0: take none */
    bool verbose;
};

/* Appends those that steer training, a line each. */
void settings_describe(const struct network_settings *s, struct buffer *out);

#endif
