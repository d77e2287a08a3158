/* Arrays of floats: workspace that grows, and the loops that every layer needs. */
#ifndef COMMON_LEARNING_NEURAL_FLOATS_H
#define COMMON_LEARNING_NEURAL_FLOATS_H

#include "common/base/random.h"
#include "common/learning/neural/bfloat16.h"

/* A zeroed struct is empty and ready. Free its data with free(). */
struct floats {
    float *data;
    size_t capacity;
};

/* Room for count floats, starting on a cache line. Growing loses the contents. */
float *floats_reserve(struct floats *floats, size_t count);

/* The same, set to zero. */
float *floats_zeroed(struct floats *floats, size_t count);

/* to += from */
void floats_add(float *to, const float *from, size_t count);

/* to = a * b; to may be a. */
void floats_multiply(float *to, const float *a, const float *b, size_t count);

/* to [columns x rows] from [rows x columns] */
void floats_transpose(float *to, const float *from, size_t rows, size_t columns);

void floats_round(bfloat16 *to, const float *from, size_t count);
void floats_widen(float *to, const bfloat16 *from, size_t count);

bool floats_are_finite(const float *values, size_t count);

/* Uniform in [-limit, limit). */
void floats_randomise(float *values, size_t count, double limit, struct random *random);

/* Each entry is 0 with probability `rate`, else 1 / (1 - rate). Dropout multiplies values by the
 * mask on the way forward, and their gradients by the same mask on the way back. */
void dropout_mask(float *mask, size_t count, double rate, struct random *random);

#endif
