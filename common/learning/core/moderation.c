#include "common/learning/core/moderation.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"

const char *const CATEGORY_NAMES[NCATEGORIES] = {"insult", "threat", "identity", "sexual",
                                                 "profanity"};

bool task_is_moderation(const struct task *task)
{
    bool fits = task->nheads == 1 + NCATEGORIES && task->noutputs == task->nheads
        && task->heads[0].name[0] == '\0';

    for (int category = 0; fits && category < NCATEGORIES; category++)
        fits = strcmp(task->heads[1 + category].name, CATEGORY_NAMES[category]) == 0;
    return fits;
}

enum category category_named(const char *name)
{
    int category = 0;

    while (category < NCATEGORIES && strcmp(name, CATEGORY_NAMES[category]) != 0)
        category++;
    return category;
}

void moderation_agree(uint32_t *choices, const double *probabilities,
                      const struct calibration *calibrations)
{
    size_t nearest = 1;

    for (size_t k = 1; k <= CATEGORY_PROFANITY; k++) {
        choices[k] &= choices[0];
        if (probabilities[k] * calibrations[nearest].threshold
            > probabilities[nearest] * calibrations[k].threshold)
            nearest = k;
    }
    choices[nearest] = choices[0];
}

/* Each kind has a band of its own, so that no sure insult outranks a likely threat. */
double moderation_severity(const struct result *result, const struct calibration *calibrations)
{
    static const double floors[CATEGORY_PROFANITY] = {[CATEGORY_INSULT] = 0.3,
                                                      [CATEGORY_THREAT] = 0.8,
                                                      [CATEGORY_IDENTITY] = 0.6,
                                                      [CATEGORY_SEXUAL] = 0.6};
    const double width = 0.2, for_swearing = 0.1, *probabilities = result->probabilities;
    double severity = width * fmin(probabilities[0] / fmax(calibrations->threshold, 1e-6), 1);

    for (int category = 0; category < CATEGORY_PROFANITY; category++) {
        double own = floors[category] + width * probabilities[0] * probabilities[1 + category];

        if (category == CATEGORY_INSULT)
            own += for_swearing * probabilities[1 + CATEGORY_PROFANITY];
        if (result->choices[1 + category] != 0)
            severity = fmax(severity, own);
    }
    return severity;
}

#define ROLE(name) ((uint64_t)1 << ROLE_##name)
#define AIMED_INSULTS                                                                              \
    (ROLE(INSULT_YOU) | ROLE(INSULT_THIRD) | ROLE(INSULT_GROUP) | ROLE(INSULT) | ROLE(DEHUMANISING))

/* A role covers a whole phrase, of which weights often favour one word. */
static const uint64_t TELLING_ROLES[NCATEGORIES] = {
    [CATEGORY_INSULT] = AIMED_INSULTS | ROLE(DISMISSAL) | ROLE(COMMAND),
    [CATEGORY_THREAT] = ROLE(THREAT) | ROLE(WISH) | ROLE(VIOLENCE),
    [CATEGORY_IDENTITY] = ROLE(IDENTITY) | ROLE(DEHUMANISING),
    [CATEGORY_SEXUAL] = ROLE(SEXUAL),
    [CATEGORY_PROFANITY] = ROLE(SWEAR_PRAISE) | ROLE(SWEAR_COMPLAINT) | ROLE(SWEAR_EXCLAMATION)
        | ROLE(SWEAR_INTENSIFIER) | ROLE(SWEAR),
};

static void add_mark(struct marks *marks, struct mark mark)
{
    RESERVE(marks->items, marks->capacity, marks->count + 1);
    marks->items[marks->count++] = mark;
}

static bool is_markable(const struct post_token *token, struct span place)
{
    unsigned classes = CLASS(PUNCT) | CLASS(MENTION) | CLASS(LINK);

    return place.len > 0 && (classes >> token->tag & 1) == 0;
}

static double strongest(const struct post *post, const struct span *places, const double *weights)
{
    double most = 0;

    for (size_t i = 0; i < post->ntokens; i++)
        if (is_markable(&post->tokens[i], places[i]))
            most = fmax(most, weights[i]);
    return most;
}

/* Marked words with only a few others between them make a phrase; swear words stand alone. */
static void mark_category(struct marks *marks, const struct post *post, enum category category,
                          const struct explanation *explanation)
{
    const double share_of_strongest = 0.35;
    const size_t widest_gap = category == CATEGORY_PROFANITY ? 0 : 2;
    const struct span *places = marks->places;
    const double *weights = strongest(post, places, explanation->echoes) > 0 ? explanation->echoes
                                                                             : explanation->shares;
    const double least = share_of_strongest * strongest(post, places, weights);
    size_t gap = SIZE_MAX;

    for (size_t i = 0; i < post->ntokens; i++) {
        const struct post_token *token = &post->tokens[i];
        /* A phrase does not end in "a" or "un". */
        bool awaited =
            gap == 0 && widest_gap > 0 && ((CLASS(ADP) | CLASS(DET)) >> token[-1].tag & 1);
        bool telling = awaited || (weights[i] >= least && least > 0)
            || (TELLING_ROLES[category] >> token->role & 1);

        if (!is_markable(token, places[i]))
            gap = SIZE_MAX;
        else if (!telling)
            gap += gap != SIZE_MAX;
        else if (gap <= widest_gap)
            marks->items[marks->count - 1].text.len =
                (size_t)(span_end(places[i]) - marks->items[marks->count - 1].text.data);
        else
            add_mark(marks, (struct mark){places[i], 1 + category});
        if (telling && is_markable(token, places[i]))
            gap = 0;
    }
}

static const char *skip_characters(const char *at, const char *end, size_t count)
{
    for (; count > 0 && at < end; count--)
        at += utf8_decode(at, end).len;
    return at;
}

static void mark_rulings(struct marks *marks, const struct post *post)
{
    const char *at = post->raw.data, *end = span_end(post->raw);
    size_t passed = 0;

    for (size_t i = 0; i < post->nrulings; i++) {
        const struct ruling *ruling = &post->rulings[i];

        if (ruling->start < passed || ruling->end <= ruling->start)
            continue;
        at = skip_characters(at, end, ruling->start - passed);
        passed = ruling->start;
        add_mark(marks,
                 (struct mark){span_between(at, skip_characters(at, end, ruling->end - passed)),
                               1 + category_named(ruling->category)});
    }
}

static int in_reading_order(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;

    if (a->text.data != b->text.data)
        return a->text.data < b->text.data ? -1 : 1;
    return a->head != b->head ? (a->head < b->head ? -1 : 1)
                              : (a->text.len < b->text.len) - (a->text.len > b->text.len);
}

/* Marks of one category that overlap, as a rule's and the model's may, become one. */
static void merge_marks(struct marks *marks)
{
    struct mark *last[1 + NCATEGORIES] = {0};
    size_t count = 0;

    qsort(marks->items, marks->count, sizeof *marks->items, in_reading_order);
    for (size_t i = 0; i < marks->count; i++) {
        struct mark mark = marks->items[i], *earlier = last[mark.head];

        if (earlier == NULL || span_end(earlier->text) <= mark.text.data)
            *(last[mark.head] = &marks->items[count++]) = mark;
        else if (span_end(earlier->text) < span_end(mark.text))
            earlier->text = span_between(earlier->text.data, span_end(mark.text));
    }
    marks->count = count;
}

void marks_find(struct marks *marks, const struct post *post, const uint32_t *choices,
                const struct explanation *explanations)
{
    marks->count = 0;
    if (choices[0] == 0 && choices[1 + CATEGORY_PROFANITY] == 0)
        return;
    RESERVE(marks->places, marks->places_capacity, post->ntokens + 1);
    post_locate(post, marks->places);
    for (int category = 0; category < NCATEGORIES; category++)
        if (choices[1 + category] != 0 && !explanations[1 + category].only_by_rule)
            mark_category(marks, post, category, &explanations[1 + category]);
    mark_rulings(marks, post);
    if (marks->count > 1)
        merge_marks(marks);
}

void marks_free(struct marks *marks)
{
    free(marks->items);
    free(marks->places);
}
