/* How to train: see svmtrain(1). */
#ifndef COMMON_LEARNING_LINEAR_OPTIONS_H
#define COMMON_LEARNING_LINEAR_OPTIONS_H

#include "common/base/patterns.h"
#include "common/learning/core/folds.h"
#include "common/learning/linear/model.h"

#define CLASS_WEIGHT_CHOICES "balanced|none"
enum { CLASS_WEIGHT_BALANCED, CLASS_WEIGHT_NONE };

#define CALIBRATION_CHOICES "platt|none"
enum { CALIBRATION_PLATT, CALIBRATION_NONE };

struct svm_options {
    double cost; /* 0: chosen on the inner folds */
    double tolerance;
    int scaling, class_weight, calibration;
    size_t inner_folds;
    size_t max_ngrams;
    unsigned unused_patterns; /* a bit for each of PATTERNS */
    bool names_patterns;      /* the user chose those */
    bool no_ngrams, no_passages, worst_part;
    bool ignore_mentions, ignore_identities;
    struct selection selection; /* of features */
    const char *base;
    size_t seed;
    double threshold; /* negative: chosen on the inner folds */
    struct metric metric;
    bool verbose;
};

#define SVM_DEFAULTS                                                                               \
    {                                                                                              \
        .tolerance = 0.1, .inner_folds = 5, .max_ngrams = 250000, .threshold = -1                  \
    }

#endif
