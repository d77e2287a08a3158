/* The arithmetic of one LSTM step for some texts (Hochreiter and Schmidhuber 1997), as Keras has
 * it. A text's gates are four runs of `units`: input, forget, candidate and output. */
#ifndef COMMON_LEARNING_NEURAL_LSTM_H
#define COMMON_LEARNING_NEURAL_LSTM_H

#include <stddef.h>

enum { LSTM_GATES = 4, LSTM_FORGET_GATE = 1 };

struct lstm_step {
    size_t rows, units;
    float *gates; /* [rows x LSTM_GATES x units] */
    float *cells; /* [rows x units] */
};

/* The gates come as sums without the bias, and leave activated. Moves the cells on, and writes
 * the new states [rows x units]. */
void lstm_forward(struct lstm_step step, const float *bias, float *states);

/* Takes the activated gates and the cells from before the step. Replaces the gates by the
 * gradient of their sums, and moves d_cells back a step. */
void lstm_backward(struct lstm_step step, const float *d_states, float *d_cells);

#endif
