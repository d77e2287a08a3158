/* Matrix products, through oneDNN 2 or 3. Each runs on the calling thread alone, and any number
 * of threads may call at once. Matrices are row-major. */
#ifndef COMMON_LEARNING_NEURAL_PRODUCT_H
#define COMMON_LEARNING_NEURAL_PRODUCT_H

#include <stdbool.h>

#include "common/base/parallel.h"

struct operand {
    const void *data; /* floats, or bfloat16s in a rounded product */
    size_t stride;    /* items from one stored row to the next; 0 if the rows are adjacent */
    bool transposed;  /* stored as [k x m] for a, or [n x k] for b */
};

/* c [m x n] = a [m x k] times b [k x n]. */
struct product {
    size_t m, n, k;
    struct operand a, b;
    float *c;
    size_t c_stride; /* 0 if the rows are adjacent */
    bool add;        /* to what c holds */
    bool rounded;    /* a and b are bfloat16: only where product_has_bfloat16() */
};

static inline void product_fill_strides(struct product *p)
{
    if (p->a.stride == 0)
        p->a.stride = p->a.transposed ? p->m : p->k;
    if (p->b.stride == 0)
        p->b.stride = p->b.transposed ? p->k : p->n;
    if (p->c_stride == 0)
        p->c_stride = p->n;
}

/* Any size may be 0. Like allocation, it fails only on a full machine, and then exits. */
void product_run(struct product product);

/* The same, cut by its shape alone into tiles, which a crew shares. It may be NULL. */
void product_run_shared(struct product product, struct crew *crew);

/* The same for small matrices of floats, of which b is not transposed, without oneDNN and its cost
 * for each call. Every sum is made in order, so a row's result depends neither on the other rows
 * nor on the processor. */
void product_run_small(struct product product);

/* Whether the processor multiplies bfloat16 natively. */
bool product_has_bfloat16(void);

#endif
