/* What the CNN and the BiLSTM share: a vocabulary, and a vector for each of its words.
 *
 * Word 0 stands for every unknown word, and its vector stays zero. The words of the training
 * rows follow, then the commonest pre-trained words, which are not trained. A training word
 * without a pre-trained vector also starts at zero, so until it is learnt it is simply unknown,
 * and a vocabulary shared by the folds of a cross-validation gives nothing away.
 *
 * A model keeps a word that the pre-trained vectors do not list only if several different posts
 * have it, and stores its words in alphabetical order, so it holds no one's name or message. */
#ifndef COMMON_LEARNING_NEURAL_EMBEDDING_H
#define COMMON_LEARNING_NEURAL_EMBEDDING_H

#include "common/learning/neural/branch.h"

enum { MAX_TOKENS = 10000, MAX_UNITS = 1024, MAX_WINDOW = 15 };

/* Models store this as it is. */
struct embedding_shape {
    uint32_t source; /* an enum token_source */
    uint32_t max_tokens;
    uint32_t width; /* of a word's vector */
    uint32_t units;
    uint32_t window;
};

struct embedding {
    struct branch branch;
    struct embedding_shape shape;
    struct names vocabulary;
    const bfloat16 *vectors; /* [vocabulary x width] */

    const struct architecture *architecture;

    /* NULL in a loaded model. */
    const struct network_settings *settings;
    bfloat16 *own_vectors;
    bool *common; /* for each word, whether a model holds it even if no training row does */
    bool *listed; /* and whether the pre-trained vectors list it */
};

static inline const struct embedding *embedding_of(const struct branch *branch)
{
    return (const struct embedding *)branch;
}

extern const struct architecture CNN_ARCHITECTURE, BILSTM_ARCHITECTURE;

/* The settings that the paper's two networks have in common. */
#define WORD_NETWORK_DEFAULTS                                                                      \
    .max_tokens = 500, .common_words = 50000, .word_dropout = 0.35, .narrow_width = 10,            \
    .hidden_width = 32, .feature_dropout = 0.2, .epochs = 10, .batch_size = 32, .head_rate = 1e-3, \
    .weight_decay = 0.5, .held_out = 0.1

/* And the members of struct architecture. */
#define WORD_NETWORK_METHODS                                                                       \
    .pretrained_option = "vectors", .predicted_together = 128, .tokens_together = 16384,           \
    .finish = embedding_finish, .create = embedding_create, .load = embedding_load,                \
    .destroy = embedding_destroy, .request = embedding_request, .add = embedding_add,              \
    .read = embedding_read, .complete = embedding_complete, .save = embedding_save

/* These do the work of the members of struct architecture that have the same names. */
struct branch *embedding_create(const struct architecture *architecture,
                                const struct network_settings *settings, const struct archive *base,
                                struct error *err);
struct branch *embedding_load(const struct architecture *architecture, const struct archive *model,
                              enum precision precision, struct error *err);
void embedding_destroy(struct branch *branch);
void embedding_request(struct branch *branch, const struct needs *offer, struct needs *needs);
void embedding_add(struct branch *branch, const struct post *post, struct texts *texts);
void embedding_read(const struct branch *branch, const struct post *post, struct token_ids *ids,
                    struct token_ids *owners);
MUST_USE bool embedding_complete(struct branch *branch, struct texts *texts, struct error *err);
void embedding_initialise(const struct embedding *embedding, const struct texts *texts,
                          struct subset training, float *table);
void embedding_finish(const struct dataset *dataset, struct subset training,
                      struct branch_weights *weights);
void embedding_save(struct branch *branch, const struct branch_weights *weights,
                    struct archive_writer *writer);

/* Writes a word's vector. */
void embedding_fetch(const struct embedding *embedding, const struct pass *pass, uint32_t word,
                     float *vector);

/* Adds to the gradient of a word's vector. */
void embedding_backward(const struct pass *pass, uint32_t word, const float *d_vector);

#endif
