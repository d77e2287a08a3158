/* What the two halves of the branch share: bert.c, which predicts, and tuning.c. */
#ifndef COMMON_LEARNING_BERT_PARTS_H
#define COMMON_LEARNING_BERT_PARTS_H

#include "common/learning/bert/checkpoint.h"
#include "common/learning/bert/frozen.h"
#include "common/learning/bert/reading.h"

enum { NMARKS = 2 };

/* Stored in models as it is. */
struct bert_header {
    struct bert_config config;
    uint32_t max_tokens; /* with the marks */
    uint32_t word_element;
    uint32_t reading; /* not in models of format 1 */
};

struct bert {
    struct branch branch;
    struct bert_header header;
    struct checkpoint checkpoint; /* in a loaded model, only its subwords */
    struct tensor words;

    /* Only for training. */
    const struct network_settings *settings;
    struct buffer held; /* the text of each post, and a newline */
    char *own_words;
    struct frozen frozen;
};

static inline struct word_reader bert_reader(const struct bert *bert)
{
    return (struct word_reader){bert->header.reading,
                                .keeps_markup = bert->branch.windowing.only_first};
}

/* Fills in the struct branch from the header. */
void bert_describe(struct bert *bert, enum precision precision);

MUST_USE bool bert_load_sections(struct bert *bert, const struct archive *model, struct error *err);

/* These are the members of struct architecture that have the same names. */
void bert_destroy(struct branch *branch);
void bert_suit(struct network_settings *defaults, const struct branch *base);
struct branch *bert_create(const struct architecture *self, const struct network_settings *settings,
                           const struct archive *base, struct error *err);
void bert_add(struct branch *branch, const struct post *post, struct texts *texts);
bool bert_complete(struct branch *branch, struct texts *texts, struct error *err);
bool bert_initialise(struct branch *branch, const struct texts *texts, struct subset training,
                     struct branch_weights *weights, struct random *random, struct error *err);
void bert_precompute(struct branch *branch, const struct texts *texts,
                     const struct branch_weights *weights, size_t nthreads);

#endif
