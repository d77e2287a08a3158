#include "common/learning/neural/batch_norm.h"

#include <math.h>

#include "common/base/memory.h"

static const double WANTED_DEVIATION = 0.5, LEAST_VARIANCE = 1e-6;

/* Earlier batches count as this many rows, so that a batch of one still tells its text apart. */
static const double PAST_ROWS = 2;

struct batch_norm batch_norm_new(size_t width)
{
    return (struct batch_norm){
        .width = width,
        .mean = allocate(width, sizeof(double)),
        .variance = allocate(width, sizeof(double)),
    };
}

void batch_norm_free(struct batch_norm *batch_norm)
{
    free(batch_norm->mean);
    free(batch_norm->variance);
    free(batch_norm->standard.data);
    free(batch_norm->d_in.data);
}

static double deviation_of(const struct batch_norm *batch_norm, size_t column)
{
    return sqrt(batch_norm->variance[column] + LEAST_VARIANCE);
}

void batch_norm_forward(struct batch_norm *batch_norm, float *values, size_t rows)
{
    size_t width = batch_norm->width, end = rows * width;
    double past = batch_norm->rows > 0 ? PAST_ROWS : 0, share = 1 / ((double)rows + past);
    float *standard = floats_reserve(&batch_norm->standard, end);

    batch_norm->rows = rows;
    batch_norm->share = share;
    for (size_t column = 0; column < width; column++) {
        double mean = share * past * batch_norm->mean[column];
        double variance = share * past * batch_norm->variance[column];

        for (size_t at = column; at < end; at += width)
            mean += share * values[at];
        for (size_t at = column; at < end; at += width)
            variance += share * (values[at] - mean) * (values[at] - mean);
        batch_norm->mean[column] = mean;
        batch_norm->variance[column] = variance;
        for (size_t at = column; at < end; at += width) {
            standard[at] = (float)((values[at] - mean) / deviation_of(batch_norm, column));
            values[at] = (float)(WANTED_DEVIATION * standard[at]);
        }
    }
}

const float *batch_norm_backward(struct batch_norm *batch_norm, const float *d_out)
{
    size_t width = batch_norm->width, end = batch_norm->rows * width;
    const float *standard = batch_norm->standard.data;
    float *d_in = floats_reserve(&batch_norm->d_in, end);

    for (size_t column = 0; column < width; column++) {
        double scale = WANTED_DEVIATION / deviation_of(batch_norm, column);
        double common = 0, along = 0, centre = 0;

        for (size_t at = column; at < end; at += width) {
            common += batch_norm->share * d_out[at];
            along += batch_norm->share * d_out[at] * standard[at];
            centre += batch_norm->share * standard[at];
        }
        for (size_t at = column; at < end; at += width)
            d_in[at] = (float)(scale * (d_out[at] - common - along * (standard[at] - centre)));
    }
    return d_in;
}

void batch_norm_fold(const struct batch_norm *batch_norm, float *gain, float *bias)
{
    for (size_t column = 0; column < batch_norm->width; column++) {
        double scale = WANTED_DEVIATION / deviation_of(batch_norm, column);

        gain[column] = (float)(gain[column] * scale);
        bias[column] = (float)((bias[column] - batch_norm->mean[column]) * scale);
    }
}
