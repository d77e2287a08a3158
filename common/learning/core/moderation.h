/* What is made of a result when the task is the ready models': aggressive or not, and a head for
 * each category. The heads are made to agree, the post gets a severity, and its words are marked.
 */
#ifndef COMMON_LEARNING_CORE_MODERATION_H
#define COMMON_LEARNING_CORE_MODERATION_H

#include "common/learning/core/calibration.h"
#include "common/learning/core/result.h"

/* A post is aggressive if it is any of those before profanity. */
enum category {
    CATEGORY_INSULT,
    CATEGORY_THREAT,
    CATEGORY_IDENTITY,
    CATEGORY_SEXUAL,
    CATEGORY_PROFANITY,
    NCATEGORIES,
};

extern const char *const CATEGORY_NAMES[NCATEGORIES];

/* Whether its heads are all binary: first the one without a name, and then those of the categories,
 * in their order. So a category's head, and its output, is one more than its number. */
bool task_is_moderation(const struct task *task);

/* NCATEGORIES if there is none of that name. */
enum category category_named(const char *name);

/* A harmless post has no category of abuse, and an aggressive one has at least one. */
void moderation_agree(uint32_t *choices, const double *probabilities,
                      const struct calibration *calibrations);

double moderation_severity(const struct result *result, const struct calibration *calibrations);

/* Meant to be reused from post to post. A zeroed struct is empty and ready. */
struct marks {
    struct mark *items;
    size_t count, capacity;
    struct span *places;
    size_t places_capacity;
};

/* Marks the words behind each category that was chosen, which must have been explained, and those
 * that a rule flags. */
void marks_find(struct marks *marks, const struct post *post, const uint32_t *choices,
                const struct explanation *explanations);

void marks_free(struct marks *marks);

#endif
