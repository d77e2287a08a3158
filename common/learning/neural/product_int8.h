/* Products of 8-bit integers. They are exact, so a row's result is the same in any batch and on
 * any processor. */
#ifndef COMMON_LEARNING_NEURAL_PRODUCT_INT8_H
#define COMMON_LEARNING_NEURAL_PRODUCT_INT8_H

#include <stddef.h>
#include <stdint.h>

/* n and k are multiples of INT8_BLOCK, and m is one of INT8_ROWS. */
enum { INT8_BLOCK = 64, INT8_ROWS = 16 };

/* c [m x n] = a [m x k] times b [k x n], which is packed. */
struct int8_product {
    size_t m, n, k;
    const uint8_t *a;
    const int8_t *b;
    int32_t *c;
};

/* Where an entry of b lies: in panels of 64 columns, with four rows interleaved. It is oneDNN's
 * BA16a64b4a, which its kernels read as it stands. Models store it, so they open without a copy. */
static inline size_t int8_packed_at(size_t k, size_t row, size_t column)
{
    return column / INT8_BLOCK * INT8_BLOCK * k + row / 4 * 4 * INT8_BLOCK + column % INT8_BLOCK * 4
        + row % 4;
}

/* Keeps a kernel for each shape that it has met. For one thread at a time. */
struct int8_multiplier *int8_multiplier_new(void);

void int8_multiply(struct int8_multiplier *multiplier, struct int8_product product);

void int8_multiplier_free(struct int8_multiplier *multiplier);

#endif
