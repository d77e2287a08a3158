#include "common/learning/neural/windows.h"

size_t windows_count(const struct windowing *windowing, struct window whole)
{
    size_t length = windowing->length, stride = length - length / 4;

    if (whole.length <= length || length == 0 || windowing->only_first)
        return 1;
    return 1 + (whole.length - length + stride - 1) / stride;
}

/* They are all full, and evenly spaced. */
struct window windows_at(const struct windowing *windowing, struct window whole, size_t number)
{
    size_t length = whole.length < windowing->length ? whole.length : windowing->length;
    size_t last = windows_count(windowing, whole) - 1;

    if (last > 0)
        whole.ids += (whole.length - length) * number / last;
    return (struct window){whole.ids, length};
}

void window_put(const struct windowing *windowing, struct window window, struct texts *texts)
{
    uint32_t *ids = texts_add(texts, window.length + (windowing->marked ? 2 : 0));

    if (windowing->marked) {
        *ids++ = windowing->first_mark;
        ids[window.length] = windowing->last_mark;
    }
    if (window.length > 0)
        memcpy(ids, window.ids, window.length * sizeof *ids);
}

size_t windows_worst(struct window_logits logits, size_t output)
{
    const float *column = logits.values + output;
    size_t worst = 0;

    for (size_t i = 1; i < logits.count; i++)
        if (column[i * logits.noutputs] > column[worst * logits.noutputs])
            worst = i;
    return worst;
}

static double mean_of(struct window_logits logits, size_t output)
{
    double sum = 0;

    for (size_t i = 0; i < logits.count; i++)
        sum += logits.values[i * logits.noutputs + output];
    return sum / (double)logits.count;
}

void windows_pool(struct window_logits logits, const struct task *task, double *scores)
{
    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++)
        for (size_t k = head->first; k < head->first + head->width; k++)
            scores[k] = head_is_binary(head)
                ? logits.values[windows_worst(logits, k) * logits.noutputs + k]
                : mean_of(logits, k);
}
