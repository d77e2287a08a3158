/* Entries for the tables of options of the programs that predict or train. */
#ifndef FILTERS_CLI_VERDICT_OPTIONS_H
#define FILTERS_CLI_VERDICT_OPTIONS_H

#include "common/stages/train.h"
#include "filters/cli/program.h"

/* clang-format off */

/* For a struct verdict_options. */
#define VERDICT_OPTION_SPECS(options)                                                              \
    {"threshold", "P", "flag from this probability up (default: chosen in training)",              \
     .real = &(options).classifier.threshold, .min = 0, .max = 1},                                 \
    {"prefix", "TEXT", "put TEXT before the names of the added columns",                           \
     .text = &(options).prefix},                                                                   \
    {"keep-features", NULL, "pass on the lf.*, tok.* and emb.* columns",                           \
     .flag = &(options).keep_features},                                                            \
    {"no-header", NULL, "leave out the header row", .flag = &(options).no_header}

#define EXPLAIN_OPTION_SPECS(options)                                                              \
    {"explain", NULL, "give the words and features behind each verdict",                           \
     .flag = &(options).classifier.explain},                                                       \
    {"mask", NULL, "add the text with its abuse and swearing starred out",                         \
     .flag = &(options).mask},                                                                     \
    {"top", "N", "reasons to show, 0 for all (default: 8)", .count = &(options).classifier.top}

/* For a struct training_options. */
#define TRAINING_OPTION_SPECS(options)                                                             \
    {"cross-validate", "K", "write out-of-fold predictions instead of a model",                    \
     .count = &(options).nfolds, .min = 2, .max = MAX_FOLDS},                                      \
    {"folds", "COLUMN", "the same, on the folds that COLUMN names",                                \
     .text = &(options).fold_column},                                                              \
    {"group", "COLUMN", "keep rows that agree in COLUMN in one fold", .text = &(options).group},   \
    {"train-share", "SHARE", "train on this share of the rows (default: 1)",                       \
     .real = &(options).train_share, .min = 0.001, .max = 1},                                      \
    {"teacher", "PREFIX", "where labels are missing, learn that predictor's probabilities",        \
     .text = &(options).teacher},                                                                  \
    {"seed", "N", "seed of every random choice (default: 1)", .count = &(options).seed},           \
    THREADS_OPTION_SPEC((options).nthreads),                                                       \
    VERDICT_OPTION_SPECS((options).verdicts)
/* clang-format on */

/* Ends the program if the options and the operands contradict each other. Returns the model's
 * path, or NULL in cross-validation. */
const char *training_model_path(const struct training_options *options, struct arguments operands);

#endif
