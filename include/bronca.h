/* bronca: classifies posts in Spanish, with the same numbers as the programs. See libbronca(3).
 *
 *     struct bronca_error error;
 *     struct bronca_model *model = bronca_open(NULL, &error);
 *     struct bronca_context *context = bronca_context_open(model, 0);
 *
 *     if (bronca_classify(context, texts, NULL, count, &error))
 *         for (size_t i = 0; i < count; i++)
 *             use(bronca_result(context, i)->answers[0].probability);
 *
 * A model never changes, and any number of threads may share it. A context holds one thread's
 * caches and its latest results. The library prints nothing and handles no signal. It ends the
 * process only if memory runs out. */
#ifndef BRONCA_H
#define BRONCA_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

enum { BRONCA_MAX_TEXT = 16 * 1024 * 1024 };

/* Says where, what was found and what to do. Every function accepts NULL in its place. */
struct bronca_error {
    char message[1024];
};

/* Zeroed, these choose the best of the ready models. The strings are read only while opening. */
struct bronca_options {
    const char *model;    /* the path of a model made by svmtrain or nntrain */
    const char *lexicons; /* a folder of further word lists, as for umustats --lexicons */
    const char *rules;    /* a file of phrases that decide, as in bronca-rules(5) */
    bool fast;            /* without a path: the linear ready model alone */
};

struct bronca_model;
struct bronca_context;

/* "1.1.0", in static storage. */
const char *bronca_version(void);

/* `options` may be NULL. Returns NULL, and fills error, if a file is missing, damaged or unfit. */
struct bronca_model *bronca_open(const struct bronca_options *options, struct bronca_error *error);

/* Close its contexts first. Accepts NULL. */
void bronca_close(struct bronca_model *model);

/* A head is one question that the model answers. Its name is "" for the column label, which comes
 * first, and "A" for label.A. A binary head has no classes. Names last as long as the model; they
 * are NULL for a number that is out of range. */
size_t bronca_head_count(const struct bronca_model *model);
const char *bronca_head_name(const struct bronca_model *model, size_t head);
size_t bronca_class_count(const struct bronca_model *model, size_t head);
const char *bronca_class_name(const struct bronca_model *model, size_t head, size_t number);

enum {
    BRONCA_EXPLAIN = 1, /* give reasons and spans */
    BRONCA_SPANS = 2,   /* give spans alone, which costs little except on flagged posts */
};

/* Never NULL. `flags` is 0 or one of those. */
struct bronca_context *bronca_context_open(const struct bronca_model *model, unsigned flags);

/* Accepts NULL. */
void bronca_context_close(struct bronca_context *context);

/* Classifies `count` texts in UTF-8, on the calling thread. If `lengths` is NULL they end in NUL.
 * A post's result does not depend on the others. Returns false, fills error and leaves no results
 * if a text is NULL, is not UTF-8 or has more than BRONCA_MAX_TEXT bytes. */
bool bronca_classify(struct bronca_context *context, const char *const *texts,
                     const size_t *lengths, size_t count, struct bronca_error *error);

struct bronca_reason {
    const char *name; /* a word as it was typed, or a feature's name */
    double weight;    /* what it added to the score */
    bool is_word;
};

struct bronca_answer {
    size_t prediction;                   /* 1 or 0, or the number of a class */
    double probability;                  /* of 1, or of that class */
    double score;                        /* the margin or logit behind it */
    const double *probabilities;         /* of each class; NULL for a binary head */
    const struct bronca_reason *reasons; /* the strongest, strongest first */
    size_t nreasons;
};

/* The words behind a category. */
struct bronca_span {
    size_t start, end; /* in bytes of the text, the end excluded */
    size_t head;
};

struct bronca_result {
    const struct bronca_answer *answers; /* one for each head */
    const char *note;                    /* "", or why the verdict means little: "empty"... */

    /* With the ready models, or one that has their heads; otherwise 0. */
    double severity;                 /* from 0 to 1, to sort a queue by */
    const struct bronca_span *spans; /* by their starts; those of different heads may overlap */
    size_t nspans;
};

/* The result for texts[number], which lasts until the context next classifies or is closed. NULL
 * if there is no such text. */
const struct bronca_result *bronca_result(const struct bronca_context *context, size_t number);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
