#include "common/spanish/tagger.h"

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

void tagger_rows(const struct tagger_context *context, uint32_t rows[TAGGER_CLUES])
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
    for (uint32_t i = 0; i < TAGGER_CLUES; i++)
        rows[i] = (clues[i] + 1) * (0x9E3779B1U * (2 * i + 1)) >> (32 - TAGGER_ROW_BITS);
}

enum word_class tagger_choose(const struct tagger *tagger, const struct tagger_context *context,
                              unsigned allowed)
{
    int16_t scores[TAGGER_WIDTH] = {0};
    uint32_t rows[TAGGER_CLUES];
    int best = INT32_MIN;

    tagger_rows(context, rows);
    for (size_t i = 0; i < TAGGER_CLUES; i++)
        for (size_t class = 0; class < TAGGER_WIDTH; class ++)
            scores[class] += tagger->weights[rows[i]][class];
    /* The class rides in the low bits of its score, so the maximum needs no branch. */
    for (; allowed != 0; allowed &= allowed - 1) {
        int class = __builtin_ctz(allowed);
        int ranked = scores[class] * TAGGER_WIDTH + class;

        best = ranked > best ? ranked : best;
    }
    return best & (TAGGER_WIDTH - 1);
}
