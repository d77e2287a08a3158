/* What a report is about: the predictor's task, where a post's parts are in the stream, and what
 * each answer is called. */
#ifndef COMMON_TOOLS_REPORT_SUBJECT_H
#define COMMON_TOOLS_REPORT_SUBJECT_H

#include "common/formats/stream/verdict_reader.h"
#include "common/tools/report/page.h"

/* More than chats and forums allow. */
enum { POST_TEXT_BYTES = 100000 };

enum post_field {
    POST_ID,
    POST_TEXT,
    POST_AUTHOR,
    POST_DATE,
    POST_SPANS,
    POST_REASONS,
    POST_LABEL,
    POST_PREDICTION,
    POST_FIELDS
};

struct subject {
    const struct stream *in;
    const struct task *task;
    struct verdict_reader verdicts;
    uint32_t (*columns)[POST_FIELDS]; /* by head; any may be NO_COLUMN, as may the next two */
    uint32_t severity, score;
    struct span label_names[2]; /* of a plain binary label; empty if the user gave none */
};

/* `label_names` is "NO,YES" or NULL, and borrowed. The subject needs closing either way. */
MUST_USE bool subject_open(struct subject *subject, const struct stream *in, const char *prefix,
                           const char *label_names, struct error *err);
void subject_close(struct subject *subject);

/* The current row's cell, which is empty if there is no such column. */
struct span subject_cell(const struct subject *subject, size_t head, enum post_field field);

/* The same unescaped, into `scratch` if need be, and cut to what a page can use. */
struct span subject_text(const struct subject *subject, size_t head, enum post_field field,
                         struct buffer *scratch);

static inline bool subject_has(const struct subject *subject, enum post_field field)
{
    return subject->columns[0][field] != NO_COLUMN;
}

static inline bool subject_has_probability(const struct subject *subject, size_t head)
{
    return subject->verdicts.probability_columns[subject->task->heads[head].first] != NO_COLUMN;
}

static inline uint32_t count_answers(const struct head *head)
{
    return head_is_binary(head) ? 2 : head->classes.count;
}

/* The heads that give the verdict: the plain label if there is one, and otherwise all. */
static inline size_t subject_deciding_heads(const struct subject *subject)
{
    return subject->task->heads[0].name[0] == '\0' ? 1 : subject->task->nheads;
}

/* Whether a verdict flags a post or passes it. No class is known to be worse than another. */
bool subject_flags(const struct subject *subject);

/* A head's probability in the current row: of yes, or of the class chosen. Without a probability it
 * is the score, or else the choice. */
MUST_USE bool subject_rank(const struct subject *subject, size_t head, double *rank,
                           struct error *err);

/* Of a label, or of a category of spans. A lower number is a worse kind of abuse. */
unsigned tone_of_label(const struct subject *subject, struct span name);
unsigned tone_of_answer(const struct subject *subject, size_t head, uint32_t choice);

/* Whether a yes of this head makes a post aggressive, as an insult does and swearing does not. */
bool subject_head_is_abuse(const struct subject *subject, size_t head);

/* Names are the user's, except that the ready models' are translated. */
void put_label_name(struct page page, struct span name);
void put_answer_name(struct page page, const struct subject *subject, size_t head, uint32_t choice);

#endif
