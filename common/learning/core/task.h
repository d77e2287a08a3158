/* What a model answers. Each head is a question about a post: yes or no, or which of some classes.
 * A learner sees only outputs, numbered through all the heads: one for a binary head, and one for
 * each class of the others. */
#ifndef COMMON_LEARNING_CORE_TASK_H
#define COMMON_LEARNING_CORE_TASK_H

#include "common/base/archive.h"

enum { MAX_HEADS = 64, MAX_OUTPUTS = 1024 };

struct head {
    char *name;           /* "A" for the column label.A, and "" for label */
    struct names classes; /* empty if it is binary */
    size_t first, width;  /* its outputs */
};

/* A zeroed struct is empty and ready. */
struct task {
    struct head *heads;
    size_t nheads, noutputs;
};

static inline bool head_is_binary(const struct head *head)
{
    return head->classes.count == 0;
}

/* The output behind a choice: 1 or 0, or a class's number. */
static inline size_t head_output(const struct head *head, uint32_t choice)
{
    return head->first + (head_is_binary(head) ? 0 : choice);
}

/* The name of one of a head's columns: "probability", or "probability.A". The caller frees it. */
char *head_column(const struct head *head, const char *prefix, const char *stem);

/* Both are copied. `classes` is NULL or empty for a binary head. */
void task_add_head(struct task *task, struct span name, const struct names *classes);

/* NULL if there is none of that name. */
const struct head *task_find(const struct task *task, struct span name);

/* Whether it is one binary head without a name, as in every model of format 1. */
bool task_is_simple(const struct task *task);

struct task task_copy(const struct task *task);
bool task_equal(const struct task *a, const struct task *b);

/* Adds the section "task", whose bytes are kept in `storage` until the archive is saved. */
void task_save(const struct task *task, struct buffer *storage, struct archive_writer *writer);

/* An archive of format 1 has the simple task. */
MUST_USE bool task_load(struct task *task, const struct archive *archive, struct error *err);

void task_free(struct task *task);

#endif
