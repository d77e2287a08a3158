/* Where each of an encoder's weights lies in the flat array, and what checkpoints call it.
 * Stored models depend on this order. The word embeddings are not trained, and not here. */
#ifndef COMMON_LEARNING_BERT_LAYOUT_H
#define COMMON_LEARNING_BERT_LAYOUT_H

#include "common/learning/bert/config.h"

struct linear_layout {
    size_t outputs, inputs;
    size_t matrix; /* [outputs x inputs] */
    size_t bias;   /* [outputs] */
};

struct norm_layout {
    size_t gain, bias;
};

struct block_layout {
    struct linear_layout project; /* to queries, keys and values, side by side */
    struct linear_layout merge;   /* of the heads */
    struct norm_layout attention_norm;
    struct linear_layout expand;
    struct linear_layout contract;
    struct norm_layout output_norm;
};

struct embedding_layout {
    size_t positions, segments;
    struct norm_layout norm;
};

struct embedding_layout layout_embedding(const struct bert_config *config);
struct block_layout layout_block(const struct bert_config *config, size_t block);

/* The length of a block, and of the whole array, which ends with the blocks. */
size_t layout_block_size(const struct bert_config *config);
size_t layout_size(const struct bert_config *config);

struct named_weights {
    char name[80]; /* as transformers has it, without the architecture's prefix */
    size_t offset;
    size_t rows, columns;
};

/* Describes tensor number `index`; false past the last. */
bool layout_tensor(const struct bert_config *config, size_t index, struct named_weights *tensor);

#endif
