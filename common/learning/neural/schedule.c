#include "common/learning/neural/schedule.h"

static int longest_first(const void *left, const void *right, void *texts)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    size_t a_length = texts_length(texts, a), b_length = texts_length(texts, b);

    return a_length != b_length ? (a_length < b_length) - (a_length > b_length) : (a > b) - (a < b);
}

void schedule_plan(struct schedule *schedule, const struct texts *texts)
{
    size_t row = 0;

    RESERVE(schedule->ranked, schedule->ranked_capacity, texts->count);
    for (size_t text = 0; text < texts->count; text++)
        schedule->ranked[text] = text;
    qsort_r(schedule->ranked, texts->count, sizeof(size_t), longest_first, (void *)texts);
    schedule->nsteps = texts_length(texts, schedule->ranked[0]);
    RESERVE(schedule->first_rows, schedule->steps_capacity, schedule->nsteps + 1);
    for (size_t way = 0; way < 2; way++)
        RESERVE(schedule->words[way], schedule->words_capacity[way], texts->ntokens + 1);
    for (size_t step = 0; step <= schedule->nsteps; step++) {
        schedule->first_rows[step] = row;
        for (size_t rank = 0; rank < texts->count; rank++, row++) {
            size_t text = schedule->ranked[rank];

            if (texts_length(texts, text) <= step)
                break;
            schedule->words[0][row] = texts->ids[texts_start(texts, text) + step];
            schedule->words[1][row] = texts->ids[texts->ends[text] - 1 - step];
        }
    }
}

void schedule_free(struct schedule *schedule)
{
    free(schedule->first_rows);
    free(schedule->ranked);
    free(schedule->words[0]);
    free(schedule->words[1]);
}
