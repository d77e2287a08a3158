/* Brings features to a common size, from training rows alone.
 *
 * Most lf.* features are rates that are nearly always zero. A z-score would make a rare one
 * enormous and fill in all the zeros, so the gentle method takes square roots, divides by the
 * typical value that is not zero, and centres only the features that most rows have. */
#ifndef COMMON_LEARNING_CORE_SCALING_H
#define COMMON_LEARNING_CORE_SCALING_H

#include <math.h>

#include "common/learning/core/examples.h"

#define SCALING_CHOICES "gentle|standard|none|presence"
enum scaling_method { SCALING_GENTLE, SCALING_STANDARD, SCALING_NONE, SCALING_PRESENCE, NSCALINGS };

/* What is done to a value first. Models store these numbers. */
enum shaping { SHAPE_AS_IT_IS, SHAPE_SIGNED_ROOT, SHAPE_SIGN };

/* One for each feature. Models store the array as it is, and any finite values are safe. */
struct scale {
    float centre;
    float factor;
    uint32_t shaping;
};

/* The caller frees the array. */
struct scale *scaling_fit(const struct examples *examples, struct subset training,
                          enum scaling_method method);

static inline float scale_shape(const struct scale *scale, float value)
{
    if (scale->shaping == SHAPE_SIGN)
        return (float)((value > 0) - (value < 0));
    return scale->shaping != SHAPE_AS_IT_IS ? copysignf(sqrtf(fabsf(value)), value) : value;
}

static inline float scale_value(const struct scale *scale, float value)
{
    return (scale_shape(scale, value) - scale->centre) * scale->factor;
}

/* Writes all nfeatures scaled values of a row, those of its zeros too. */
void scaling_fill(const struct scale *scales, size_t nfeatures, struct feature_row row, float *out);

/* Whether scales read from a file hold only finite numbers. */
bool scaling_is_sound(const struct scale *scales, size_t nfeatures);

#endif
