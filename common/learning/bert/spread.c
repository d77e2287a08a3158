#include "common/learning/bert/spread.h"

#include <math.h>

#include "common/base/memory.h"

static const double WANTED_DEVIATION = 0.5, LEAST_VARIANCE = 1e-6;

/* Earlier batches count as this many rows, so that a batch of one still tells its text apart. */
static const double PAST_ROWS = 2;

struct spread spread_new(size_t width)
{
    return (struct spread){
        .width = width,
        .mean = allocate(width, sizeof(double)),
        .variance = allocate(width, sizeof(double)),
    };
}

void spread_free(struct spread *spread)
{
    free(spread->mean);
    free(spread->variance);
    free(spread->standard.data);
    free(spread->d_in.data);
}

static double deviation_of(const struct spread *spread, size_t column)
{
    return sqrt(spread->variance[column] + LEAST_VARIANCE);
}

void spread_forward(struct spread *spread, float *values, size_t rows)
{
    size_t width = spread->width, end = rows * width;
    double past = spread->rows > 0 ? PAST_ROWS : 0, share = 1 / ((double)rows + past);
    float *standard = floats_reserve(&spread->standard, end);

    spread->rows = rows;
    spread->share = share;
    for (size_t column = 0; column < width; column++) {
        double mean = share * past * spread->mean[column];
        double variance = share * past * spread->variance[column];

        for (size_t at = column; at < end; at += width)
            mean += share * values[at];
        for (size_t at = column; at < end; at += width)
            variance += share * (values[at] - mean) * (values[at] - mean);
        spread->mean[column] = mean;
        spread->variance[column] = variance;
        for (size_t at = column; at < end; at += width) {
            standard[at] = (float)((values[at] - mean) / deviation_of(spread, column));
            values[at] = (float)(WANTED_DEVIATION * standard[at]);
        }
    }
}

const float *spread_backward(struct spread *spread, const float *d_out)
{
    size_t width = spread->width, end = spread->rows * width;
    const float *standard = spread->standard.data;
    float *d_in = floats_reserve(&spread->d_in, end);

    for (size_t column = 0; column < width; column++) {
        double scale = WANTED_DEVIATION / deviation_of(spread, column);
        double common = 0, along = 0, centre = 0;

        for (size_t at = column; at < end; at += width) {
            common += spread->share * d_out[at];
            along += spread->share * d_out[at] * standard[at];
            centre += spread->share * standard[at];
        }
        for (size_t at = column; at < end; at += width)
            d_in[at] = (float)(scale * (d_out[at] - common - along * (standard[at] - centre)));
    }
    return d_in;
}

void spread_fold(const struct spread *spread, float *gain, float *bias)
{
    for (size_t column = 0; column < spread->width; column++) {
        double scale = WANTED_DEVIATION / deviation_of(spread, column);

        gain[column] = (float)(gain[column] * scale);
        bias[column] = (float)((bias[column] - spread->mean[column]) * scale);
    }
}
