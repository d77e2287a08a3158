#include "common/learning/neural/lanes.h"
#include "common/learning/neural/product.h"

typedef float vector __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

enum { TILE_ROWS = 4, MOST_VECTORS = 2 };

ALWAYS_INLINE const float *row_of(const struct operand *a, size_t row)
{
    return (const float *)a->data + (a->transposed ? row : row * a->stride);
}

/* The entries of c from (top, left) on, `width` vectors wide. Past the last row, that one is done
 * again, so that every loop has a fixed length and the sums stay in registers. */
ALWAYS_INLINE void multiply_tile(const struct product *p, size_t top, size_t left, size_t width)
{
    size_t across = p->a.transposed ? p->a.stride : 1;
    const float *a[TILE_ROWS], *b = (const float *)p->b.data + left;
    vector *c[TILE_ROWS], sums[TILE_ROWS * MOST_VECTORS];

#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i++) {
        size_t row = top + i < p->m ? top + i : p->m - 1;

        a[i] = row_of(&p->a, row);
        c[i] = (vector *)(p->c + row * p->c_stride + left);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < TILE_ROWS * width; i++)
        sums[i] = p->add ? c[i / width][i % width] : (vector){0};
    for (size_t k = 0; k < p->k; k++, b += p->b.stride) {
#pragma GCC unroll 8
        for (size_t i = 0; i < TILE_ROWS * width; i++)
            sums[i] += a[i / width][k * across] * ((const vector *)b)[i % width];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < TILE_ROWS * width; i++)
        c[i / width][i % width] = sums[i];
}

ALWAYS_INLINE void multiply_column(const struct product *p, size_t column)
{
    size_t across = p->a.transposed ? p->a.stride : 1;

    for (size_t row = 0; row < p->m; row++) {
        const float *a = row_of(&p->a, row), *b = (const float *)p->b.data + column;
        float *c = p->c + row * p->c_stride + column, sum = p->add ? *c : 0;

        for (size_t k = 0; k < p->k; k++)
            sum += a[k * across] * b[k * p->b.stride];
        *c = sum;
    }
}

VECTORISED static void multiply_small(struct product p)
{
    size_t left = 0;

    for (; left + MOST_VECTORS * LANES <= p.n; left += MOST_VECTORS * LANES)
        for (size_t top = 0; top < p.m; top += TILE_ROWS)
            multiply_tile(&p, top, left, MOST_VECTORS);
    for (; left + LANES <= p.n; left += LANES)
        for (size_t top = 0; top < p.m; top += TILE_ROWS)
            multiply_tile(&p, top, left, 1);
    for (; left < p.n; left++)
        multiply_column(&p, left);
}

void product_run_small(struct product product)
{
    product_fill_strides(&product);
    multiply_small(product);
}
