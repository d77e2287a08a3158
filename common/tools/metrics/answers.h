/* A stream of predictions in memory: for each row and each label column, what is true and what the
 * predictor answered. */
#ifndef COMMON_TOOLS_METRICS_ANSWERS_H
#define COMMON_TOOLS_METRICS_ANSWERS_H

#include "common/tools/metrics/classes.h"

/* Each class is a number among its question's classes, or NO_CLASS for an empty cell. */
struct answer {
    uint32_t label, prediction;
    uint32_t rival; /* another run's prediction: see rival.h */
    float rank;     /* the probability or, without one, the score */
};

/* A label column that has predictions. */
struct question {
    char *suffix; /* "" for label, and ".A" for label.A */
    bool binary;
    struct names classes; /* as the stream has them; "0" and "1" if it is binary */
    bool has_rank, has_probability;
};

/* One column's cells, each as its number among the distinct values. */
struct keys {
    struct names values;
    uint32_t *of_row; /* NULL if the column was not read */
    size_t capacity;
};

struct answers {
    const char *name;
    struct question *questions;
    size_t nquestions;
    struct answer *cells; /* [nrows][nquestions] */
    size_t nrows, capacity;
    struct keys ids, groups; /* the groups are in their natural order */

    /* The rows that follow lines which were left out. */
    struct skip {
        size_t row, line;
    } * skips;
    size_t nskips, skips_capacity;
};

struct answers_wanted {
    const char *prefix;
    const char *label; /* the only one to read, or NULL */
    const char *group; /* a column, or NULL */
    bool ids;          /* if the stream has them */
};

/* path NULL is standard input. Leaves out a label column without predictions, or without any label
 * in it, and fails if that leaves none. The answers need freeing either way. */
MUST_USE bool answers_read(struct answers *answers, const char *path,
                           const struct answers_wanted *wanted, struct error *err);

/* The steps of answers_read, for a caller that reads the stream itself and may leave rows out. */
struct answers_reader {
    struct answers *answers;
    const struct stream *in;
    const char *prefix;
    struct question_columns *columns;
    uint32_t id, group;
};

MUST_USE bool answers_start(struct answers_reader *reader, struct answers *answers,
                            const struct stream *in, const struct answers_wanted *wanted,
                            struct error *err);
MUST_USE bool answers_add_row(struct answers_reader *reader, struct error *err);
MUST_USE bool answers_finish(struct answers_reader *reader, struct error *err);

/* Accepts a zeroed struct. */
void answers_reader_free(struct answers_reader *reader);

/* The line of the stream that a row came from. */
size_t answers_line(const struct answers *answers, size_t row);

/* Fails, saying why the stream may lack the column prefix + "prediction" + suffix. */
bool refuse_predictions(const struct stream *in, const char *prefix, const char *suffix,
                        struct error *err);

void answers_free(struct answers *answers);

static inline struct answer *answers_row(const struct answers *answers, size_t row)
{
    return &answers->cells[row * answers->nquestions];
}

static inline bool answer_is_scored(const struct answer *answer)
{
    return answer->label != NO_CLASS && answer->prediction != NO_CLASS;
}

#endif
