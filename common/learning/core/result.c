#include "common/learning/core/result.h"

#include <math.h>

#include "common/base/memory.h"

void explanation_start(struct explanation *explanation, size_t ntokens)
{
    RESERVE(explanation->shares, explanation->shares_capacity, 2 * ntokens + 1);
    memset(explanation->shares, 0, 2 * ntokens * sizeof *explanation->shares);
    explanation->echoes = explanation->shares + ntokens;
    explanation->bias = explanation->rest = 0;
    explanation->nreasons = 0;
}

void explanation_add(struct explanation *explanation, struct reason reason)
{
    RESERVE(explanation->reasons, explanation->reasons_capacity, explanation->nreasons + 1);
    explanation->reasons[explanation->nreasons] = reason;
    explanation->nreasons += reason.weight != 0;
}

/* Among equals, words come first, and then whichever was added first. */
static bool is_stronger(const struct reason *a, const struct reason *b)
{
    if (fabs(a->weight) != fabs(b->weight))
        return fabs(a->weight) > fabs(b->weight);
    return a->is_word != b->is_word ? a->is_word : a->order < b->order;
}

static int strongest_first(const void *left, const void *right)
{
    return is_stronger(right, left) - is_stronger(left, right);
}

/* Picking a few of the reasons is several times quicker than sorting them all. */
static void move_strongest_forward(struct reason *items, size_t count, size_t limit)
{
    for (size_t i = 1; i < count; i++) {
        size_t at = i < limit ? i : limit;
        struct reason moving = items[i];

        if (!is_stronger(&moving, &items[at - 1]))
            continue;
        items[i] = items[at];
        for (; at > 0 && is_stronger(&moving, &items[at - 1]); at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

void explanation_finish(struct explanation *explanation, const struct post *post, size_t limit)
{
    enum { FEW = 32 };

    for (size_t i = 0; i < post->ntokens; i++)
        explanation_add(explanation,
                        (struct reason){post->tokens[i].typed, explanation->shares[i], true, 0});
    for (uint32_t i = 0; i < explanation->nreasons; i++)
        explanation->reasons[i].order = i;
    if (limit > 0 && limit <= FEW)
        move_strongest_forward(explanation->reasons, explanation->nreasons, limit);
    else if (explanation->nreasons > 0)
        qsort(explanation->reasons, explanation->nreasons, sizeof(struct reason), strongest_first);
    while (limit > 0 && explanation->nreasons > limit)
        explanation->rest += explanation->reasons[--explanation->nreasons].weight;
}

void explanation_free(struct explanation *explanation)
{
    free(explanation->shares);
    free(explanation->reasons);
    *explanation = (struct explanation){0};
}
