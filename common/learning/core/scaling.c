#include "common/learning/core/scaling.h"

#include "common/base/memory.h"

struct moments {
    double nonzero, sum, squares;
};

static struct moments *measure(const struct examples *examples, struct subset training,
                               const struct scale *scales)
{
    struct moments *moments = allocate(examples->feature_names.count, sizeof *moments);

    for (size_t i = 0; i < training.count; i++) {
        struct feature_row row = examples_features(examples, training.rows[i]);

        for (size_t k = 0; k < row.count; k++) {
            struct moments *feature = &moments[row.numbers[k]];
            double value = scale_shape(&scales[row.numbers[k]], row.values[k]);

            feature->nonzero++;
            feature->sum += value;
            feature->squares += value * value;
        }
    }
    return moments;
}

/* A feature that never varies gets the factor 0: nothing can be learnt about it. */
static void fit_one(struct scale *scale, const struct moments *moments, double nrows, bool centred)
{
    const double rounding = 1e-10, least_spread = 1e-30;
    double mean = centred ? moments->sum / nrows : 0;
    double mean_square = moments->squares / (centred ? nrows : fmax(moments->nonzero, 1));
    double variance = mean_square - mean * mean;

    scale->centre = (float)mean;
    scale->factor = variance > rounding * mean_square + least_spread ? 1 / sqrt(variance) : 0;
}

struct scale *scaling_fit(const struct examples *examples, struct subset training,
                          enum scaling_method method)
{
    const struct names *names = &examples->feature_names;
    struct scale *scales = allocate(names->count, sizeof *scales);

    for (uint32_t i = 0; i < names->count; i++) {
        scales[i].factor = 1;
        if (method == SCALING_GENTLE && span_starts(names_get(names, i), "lf."))
            scales[i].shaping = SHAPE_SIGNED_ROOT;
        if (method == SCALING_PRESENCE)
            scales[i].shaping = SHAPE_SIGN;
    }
    if (method == SCALING_NONE || method == SCALING_PRESENCE)
        return scales;

    struct moments *moments = measure(examples, training, scales);
    double nrows = (double)training.count;

    for (uint32_t i = 0; i < names->count; i++)
        fit_one(&scales[i], &moments[i], nrows,
                method == SCALING_STANDARD || moments[i].nonzero > 0.9 * nrows);
    free(moments);
    return scales;
}

void scaling_fill(const struct scale *scales, size_t nfeatures, struct feature_row row, float *out)
{
    for (size_t i = 0; i < nfeatures; i++)
        out[i] = -scales[i].centre * scales[i].factor;
    for (size_t k = 0; k < row.count; k++)
        out[row.numbers[k]] = scale_value(&scales[row.numbers[k]], row.values[k]);
}

bool scaling_is_sound(const struct scale *scales, size_t nfeatures)
{
    for (size_t i = 0; i < nfeatures; i++)
        if (!isfinite(scales[i].centre) || !isfinite(scales[i].factor))
            return false;
    return true;
}
