#include "common/tools/metrics/rival.h"

#include "common/base/memory.h"

#define NO_ROW SIZE_MAX
#define CURE "compare two runs on the same rows"

struct pairing {
    struct answers *ours;
    const struct answers *other;
    size_t our_question, other_question;
    bool by_id;
    size_t *first, *next; /* the other's unpaired rows, queued by their id */
    size_t nqueued;
};

static void queue_rows(struct pairing *pairing)
{
    const struct answers *other = pairing->other;
    size_t nqueues = pairing->by_id ? other->ids.values.count : 1;

    pairing->first = memset(allocate(nqueues, sizeof(size_t)), 0xFF, nqueues * sizeof(size_t));
    pairing->next = allocate(other->nrows, sizeof *pairing->next);
    for (size_t row = other->nrows; row-- > 0;) {
        size_t *first = &pairing->first[pairing->by_id ? other->ids.of_row[row] : 0];

        if (answers_row(other, row)[pairing->other_question].label == NO_CLASS)
            continue;
        pairing->next[row] = *first;
        *first = row;
        pairing->nqueued++;
    }
}

/* NULL if none is left. */
static const struct answer *take_partner(struct pairing *pairing, size_t row)
{
    const struct keys *ids = &pairing->ours->ids;
    uint32_t queue = pairing->by_id
        ? names_find(&pairing->other->ids.values, names_get(&ids->values, ids->of_row[row]))
        : 0;
    size_t partner = queue != NAME_MISSING ? pairing->first[queue] : NO_ROW;

    if (partner == NO_ROW)
        return NULL;
    pairing->first[queue] = pairing->next[partner];
    return &answers_row(pairing->other, partner)[pairing->other_question];
}

static bool pair_rows(struct pairing *pairing, struct error *err)
{
    struct answers *ours = pairing->ours;
    const struct answers *other = pairing->other;
    struct names *classes = &ours->questions[pairing->our_question].classes;
    const struct names *other_classes = &other->questions[pairing->other_question].classes;
    size_t npaired = 0;

    for (size_t row = 0; row < ours->nrows; row++) {
        struct answer *answer = &answers_row(ours, row)[pairing->our_question];

        if (answer->label == NO_CLASS)
            continue;

        const struct answer *partner = take_partner(pairing, row);

        if (partner == NULL)
            return error_at(err, ours->name, row + 2,
                            "this row is missing from %s, or has no label there; " CURE,
                            other->name);
        if (names_find(classes, names_get(other_classes, partner->label)) != answer->label)
            return error_at(err, ours->name, row + 2, "this row has %s label in %s; " CURE,
                            classes->count == 2 ? "the other" : "another", other->name);
        answer->rival = partner->prediction != NO_CLASS
            ? names_add(classes, names_get(other_classes, partner->prediction))
            : NO_CLASS;
        npaired++;
    }
    return npaired == pairing->nqueued
        || error_at(err, other->name, 0, "%zu labelled rows, but %s has %zu; " CURE,
                    pairing->nqueued, ours->name, npaired);
}

static bool pair_question(struct answers *ours, size_t which, const struct answers *other,
                          struct error *err)
{
    const struct question *question = &ours->questions[which];
    struct pairing pairing = {.ours = ours,
                              .other = other,
                              .our_question = which,
                              .by_id = ours->ids.of_row != NULL && other->ids.of_row != NULL};

    while (strcmp(other->questions[pairing.other_question].suffix, question->suffix) != 0)
        if (++pairing.other_question == other->nquestions)
            return error_at(err, other->name, 1,
                            "\"label%s\" is not scored here; choose a shared one with --label",
                            question->suffix);
    queue_rows(&pairing);

    bool ok = pair_rows(&pairing, err);

    free(pairing.first);
    free(pairing.next);
    return ok;
}

bool rival_pair(struct answers *ours, size_t first, size_t count, const struct answers *other,
                struct error *err)
{
    for (size_t which = first; which < first + count; which++)
        if (!pair_question(ours, which, other, err))
            return false;
    return true;
}
