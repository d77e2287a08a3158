#include "common/language/spanish/tagger.h"

const struct archive_kind TAGGER_KIND = {
    .name = "a tagger",
    .version = 1,
    .cure = "restore it from the distribution, or train it with make tagger",
};

bool tagger_open(struct tagger *tagger, const char *path, struct error *err)
{
    if (!archive_open(&tagger->archive, &TAGGER_KIND, path, err))
        return false;
    tagger->weights = archive_exactly(&tagger->archive, "weights", TAGGER_WIDTH, TAGGER_ROWS, err);
    return tagger->weights != NULL;
}

void tagger_close(struct tagger *tagger)
{
    archive_close(&tagger->archive);
}

ALWAYS_INLINE void find_rows(const struct tagger_context *context, uint32_t rows[TAGGER_CLUES])
{
    const struct word_clues *word = context->word, *next = context->next;
    uint32_t before = context->class_before;
    uint32_t shape = context->capital | context->opens_sentence << 1;
    const uint32_t clues[TAGGER_CLUES] = {
        word->form + context->capital,
        word->ending + context->capital,
        word->profile + shape,
        word->form + before,
        word->profile + before,
        word->form + 3 * next->profile,
        word->profile + 3 * next->profile,
        before * NCLASSES + context->class_two_before,
        (before << 3) + (shape << 1) + context->next_capital,
        context->previous->form,
        next->form,
        next->ending,
        next->profile + before,
    };

/* A different odd multiplier for each clue scatters equal values to different rows. */
#pragma GCC unroll 16
    for (uint32_t i = 0; i < TAGGER_CLUES; i++)
        rows[i] = (clues[i] + 1) * (0x9E3779B1U * (2 * i + 1)) >> (32 - TAGGER_ROW_BITS);
}

void tagger_rows(const struct tagger_context *context, uint32_t rows[TAGGER_CLUES])
{
    find_rows(context, rows);
}

/* Each class rides in the low bits of its score, so the choice is one maximum with no branch. */
VECTORISED static enum word_class best_class(const struct tagger *tagger,
                                             const struct tagger_context *context, unsigned allowed)
{
    typedef int16_t scores_vector __attribute__((vector_size(2 * TAGGER_WIDTH)));
    const scores_vector classes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const scores_vector bits = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096};
    scores_vector scores = {0};
    uint32_t rows[TAGGER_CLUES];
    int16_t ranked[TAGGER_WIDTH], best = INT16_MIN;

    _Static_assert(TAGGER_CLUES * 128 * TAGGER_WIDTH <= INT16_MAX, "ranked scores must fit");
    find_rows(context, rows);
#pragma GCC unroll 16
    for (size_t i = 0; i < TAGGER_CLUES; i++)
        scores += __builtin_convertvector(byte_vector_load((const char *)tagger->weights[rows[i]]),
                                          scores_vector);
    scores_vector barred = (bits & (int16_t)allowed) == 0;

    scores = ((scores * TAGGER_WIDTH + classes) & ~barred) | (barred & INT16_MIN);
    memcpy(ranked, &scores, sizeof ranked);
    for (size_t class = 0; class < TAGGER_WIDTH; class ++)
        best = ranked[class] > best ? ranked[class] : best;
    return best & (TAGGER_WIDTH - 1);
}

enum word_class tagger_choose(const struct tagger *tagger, const struct tagger_context *context,
                              unsigned allowed)
{
    return best_class(tagger, context, allowed);
}
