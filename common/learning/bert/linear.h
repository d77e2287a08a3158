/* The encoder's large products, over all the tokens of a pass at once.
 *
 * Their operands are bfloat16 if the pass has rounded weights, else floats. The loop that
 * computes a row puts it in that form while it is still in the cache, and the loop that reads
 * a result adds the bias, so neither costs a sweep of its own. */
#ifndef COMMON_LEARNING_BERT_LINEAR_H
#define COMMON_LEARNING_BERT_LINEAR_H

#include "common/learning/bert/layout.h"
#include "common/learning/neural/branch.h"

/* Sets one token's row of an operand. The first token's makes room for them all. */
void operand_put(const struct pass *pass, struct floats *operand, size_t token, const float *row,
                 size_t width);

/* out [tokens x outputs] = in [tokens x inputs] through the matrix, without the bias. */
void linear_forward(const struct pass *pass, const struct linear_layout *layer,
                    const struct floats *in, float *out);

/* operand_put for the gradient of a token's output, which is also added to the bias's. */
void linear_put_gradient(const struct pass *pass, const struct linear_layout *layer,
                         struct floats *d_out, size_t token, const float *row);

/* Sets d_in [tokens x inputs], or adds to it. In a step's first pass the matrix's gradient is set
 * and not added to: it is zero, and waiting to read it would slow that product by a third. */
void linear_backward(const struct pass *pass, const struct linear_layout *layer,
                     const struct floats *in, const struct floats *d_out, float *d_in, bool add);

#endif
