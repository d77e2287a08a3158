#include "common/learning/neural/loss.h"

#include "common/learning/core/calibration.h"

/* These two replace a head's scores by their gradients. */

static double binary_loss(double *score, double target)
{
    double loss = log_loss(*score, target);

    *score = sigmoid(*score) - target;
    return loss;
}

static double softmax_loss(double *scores, const float *targets, size_t count)
{
    double highest = scores[0], sum = 0, loss = 0;

    for (size_t k = 1; k < count; k++)
        highest = fmax(highest, scores[k]);
    for (size_t k = 0; k < count; k++)
        sum += exp(scores[k] - highest);
    for (size_t k = 0; k < count; k++) {
        double log_probability = scores[k] - highest - log(sum);

        loss -= targets[k] * log_probability;
        scores[k] = exp(log_probability) - targets[k];
    }
    return loss;
}

double loss_of_post(const struct task *task, struct window_logits logits, const float *targets,
                    double weight, float *d_logits)
{
    double scores[MAX_OUTPUTS], loss = 0;

    windows_pool(logits, task, scores);
    memset(d_logits, 0, logits.count * logits.noutputs * sizeof *d_logits);
    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++) {
        size_t first = head->first;

        if (isnan(targets[first]))
            continue;
        if (head_is_binary(head)) {
            loss += binary_loss(scores + first, targets[first]);
            d_logits[windows_worst(logits, first) * logits.noutputs + first] =
                (float)(weight * scores[first]);
            continue;
        }
        loss += softmax_loss(scores + first, targets + first, head->width);
        for (size_t i = 0; i < logits.count; i++)
            for (size_t k = first; k < first + head->width; k++)
                d_logits[i * logits.noutputs + k] =
                    (float)(weight * scores[k] / (double)logits.count);
    }
    return loss;
}
