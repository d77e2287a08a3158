/* The shape of an encoder, from a checkpoint's config.json. */
#ifndef COMMON_LEARNING_BERT_CONFIG_H
#define COMMON_LEARNING_BERT_CONFIG_H

#include <stdint.h>

#include "common/base/error.h"

/* Stored in models as it is. */
struct bert_config {
    uint32_t blocks;
    uint32_t width; /* of a token's state */
    uint32_t heads;
    uint32_t inner; /* the width inside a feed-forward layer */
    uint32_t vocabulary;
    uint32_t segments;
    uint32_t positions;
    uint32_t first_position; /* RoBERTa's numbering starts after its padding id */
    float norm_epsilon;
    float state_dropout; /* ours to set: not read from the file */
    float attention_dropout;
};

/* Refuses, by name, any architecture but BERT's, RoBERTa's and XLM-RoBERTa's. */
MUST_USE bool bert_config_read(struct bert_config *config, const char *path, struct error *err);

/* Whether the numbers agree with each other, and are small enough to multiply. */
bool bert_config_is_sound(const struct bert_config *config);

/* The longest text that it can read, in tokens. */
static inline size_t bert_config_max_tokens(const struct bert_config *config)
{
    return config->positions - config->first_position;
}

#endif
