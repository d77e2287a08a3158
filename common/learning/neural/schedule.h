/* The order in which a recurrent layer visits the tokens of several texts, without padding.
 * Texts are ranked longest first, so those still running at any step are the first few, and the
 * tokens of one step get adjacent rows. A zeroed struct is empty and ready. */
#ifndef COMMON_LEARNING_NEURAL_SCHEDULE_H
#define COMMON_LEARNING_NEURAL_SCHEDULE_H

#include "common/learning/neural/texts.h"

struct schedule {
    size_t nsteps;
    size_t *first_rows; /* [nsteps + 1] */
    size_t *ranked;     /* [texts] */
    uint32_t *words[2]; /* [tokens]: each row's, reading forwards and reading backwards */
    size_t steps_capacity, ranked_capacity, words_capacity[2];
};

void schedule_plan(struct schedule *schedule, const struct texts *texts);

static inline size_t schedule_running(const struct schedule *schedule, size_t step)
{
    return schedule->first_rows[step + 1] - schedule->first_rows[step];
}

void schedule_free(struct schedule *schedule);

#endif
