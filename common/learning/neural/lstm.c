#include "common/learning/neural/lstm.h"

#include "common/learning/neural/activation.h"

ALWAYS_INLINE void apply_sigmoid(float *restrict sums, const float *restrict bias, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] = quick_sigmoid(sums[i] + bias[i]);
}

ALWAYS_INLINE void apply_tanh(float *restrict sums, const float *restrict bias, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] = quick_tanh(sums[i] + bias[i]);
}

VECTORISED static void step_forward(struct lstm_step step, const float *bias,
                                    float *restrict states)
{
    size_t units = step.units;

    for (size_t row = 0; row < step.rows; row++) {
        float *input = step.gates + row * LSTM_GATES * units, *forget = input + units;
        float *candidate = forget + units, *output = candidate + units;
        float *restrict cell = step.cells + row * units;

        apply_sigmoid(input, bias, 2 * units);
        apply_tanh(candidate, bias + 2 * units, units);
        apply_sigmoid(output, bias + 3 * units, units);
        for (size_t i = 0; i < units; i++) {
            cell[i] = forget[i] * cell[i] + input[i] * candidate[i];
            states[row * units + i] = output[i] * quick_tanh(cell[i]);
        }
    }
}

void lstm_forward(struct lstm_step step, const float *bias, float *states)
{
    step_forward(step, bias, states);
}

ALWAYS_INLINE void row_backward(float *restrict input, float *restrict forget,
                                float *restrict candidate, float *restrict output,
                                const float *restrict before, const float *restrict d_state,
                                float *restrict d_cell, size_t units)
{
    for (size_t u = 0; u < units; u++) {
        float i = input[u], f = forget[u], c = candidate[u], o = output[u];
        float squashed = quick_tanh(f * before[u] + i * c);
        float d = d_cell[u] + d_state[u] * o * (1 - squashed * squashed);

        input[u] = d * c * i * (1 - i);
        forget[u] = d * before[u] * f * (1 - f);
        candidate[u] = d * i * (1 - c * c);
        output[u] = d_state[u] * squashed * o * (1 - o);
        d_cell[u] = d * f;
    }
}

VECTORISED static void step_backward(struct lstm_step step, const float *d_states, float *d_cells)
{
    size_t units = step.units;

    for (size_t at = 0; at < step.rows * units; at += units) {
        float *gates = step.gates + LSTM_GATES * at;

        row_backward(gates, gates + units, gates + 2 * units, gates + 3 * units, step.cells + at,
                     d_states + at, d_cells + at, units);
    }
}

void lstm_backward(struct lstm_step step, const float *d_states, float *d_cells)
{
    step_backward(step, d_states, d_cells);
}
