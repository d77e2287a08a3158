#include "common/tools/metrics/question.h"

#include <utf8proc.h>

#include "common/base/memory.h"

/* As a number, because pandas writes 1.0. */
static bool is_binary_prediction(struct span cell)
{
    double value;

    return parse_number(cell, &value) && (value == 0 || value == 1);
}

/* What one question's cells suggest. The odd rows are the first that are not binary. */
struct evidence {
    size_t odd_label, odd_prediction; /* SIZE_MAX if there is none */
    bool has_predictions;
    bool shares_a_class; /* some prediction is also a label */
};

static struct evidence gather_evidence(const struct answers *answers, size_t which)
{
    enum { AS_LABEL = 1, AS_PREDICTION = 2 };
    const struct names *classes = &answers->questions[which].classes;
    struct evidence evidence = {.odd_label = SIZE_MAX, .odd_prediction = SIZE_MAX};
    uint8_t *seen = allocate(classes->count, sizeof *seen);

    for (size_t row = 0; row < answers->nrows; row++) {
        uint32_t label = answers_row(answers, row)[which].label;
        uint32_t prediction = answers_row(answers, row)[which].prediction;

        if (label != NO_CLASS && !(seen[label] & AS_LABEL)) {
            evidence.shares_a_class |= seen[label] != 0;
            seen[label] |= AS_LABEL;
            if (evidence.odd_label > row && !is_binary_label(names_get(classes, label)))
                evidence.odd_label = row;
        }
        if (prediction != NO_CLASS && !(seen[prediction] & AS_PREDICTION)) {
            evidence.has_predictions = true;
            evidence.shares_a_class |= seen[prediction] != 0;
            seen[prediction] |= AS_PREDICTION;
            if (evidence.odd_prediction > row
                && !is_binary_prediction(names_get(classes, prediction)))
                evidence.odd_prediction = row;
        }
    }
    free(seen);
    return evidence;
}

/* A predictor of classes writes a probability for each, which settles it even if they are called
 * 0, 1 and 2 and only the first two occur. */
static bool has_class_columns(const struct stream *in, const char *prefix,
                              const struct question *question)
{
    char *stem = string_printf("%sprobability%s.", prefix, question->suffix);
    char *label_stem = string_printf("%sprediction%s.", prefix, question->suffix);
    bool found = false;

    for (uint32_t i = 0; !found && i < question->classes.count; i++) {
        const char *name = names_get(&question->classes, i).data;

        found = column_of_parts(in, stem, name, "") != NO_COLUMN
            && column_of_parts(in, label_stem, name, "") == NO_COLUMN;
    }
    free(stem);
    free(label_stem);
    return found;
}

static bool refuse_mixture(const struct answers *answers, size_t which, struct evidence evidence,
                           struct error *err)
{
    const struct question *question = &answers->questions[which];
    bool of_label = evidence.odd_label != SIZE_MAX;
    size_t row = of_label ? evidence.odd_label : evidence.odd_prediction;
    const struct answer *answer = &answers_row(answers, row)[which];
    struct span cell = names_get(&question->classes, of_label ? answer->label : answer->prediction);

    if (!of_label)
        return error_at(err, answers->name, answers_line(answers, row),
                        "prediction%s \"%.*s\" is not 1 or 0, as the labels are; correct it, or "
                        "predict again",
                        question->suffix, SPAN_QUOTED(cell));
    if (evidence.odd_prediction == SIZE_MAX)
        return error_at(err, answers->name, answers_line(answers, row),
                        "label%s \"%.*s\" is not 1, 0 or empty, as the predictions are; name the "
                        "values that mean 1 with normalize --positive",
                        question->suffix, SPAN_QUOTED(cell));
    return error_at(err, answers->name, answers_line(answers, row),
                    "label%s \"%.*s\" is never predicted, nor is any other label; name the classes "
                    "as they were named in training",
                    question->suffix, SPAN_QUOTED(cell));
}

static bool all_are_numbers(const struct names *classes)
{
    double value;

    for (uint32_t i = 0; i < classes->count; i++)
        if (!parse_number(names_get(classes, i), &value))
            return false;
    return true;
}

/* Scores of labels against predictions of another kind would look real, so they are refused. Bare
 * predictions, from another tool, may be numbered classes of which it happened to use two. */
static bool decide_kind(struct answers *answers, size_t which, bool declared, struct error *err)
{
    struct evidence evidence = gather_evidence(answers, which);
    struct question *question = &answers->questions[which];
    bool binary_labels = evidence.odd_label == SIZE_MAX;
    bool binary_predictions = evidence.odd_prediction == SIZE_MAX;
    bool of_classes = !binary_labels && !binary_predictions;
    bool numbered = !binary_labels && !question->has_rank && all_are_numbers(&question->classes);

    question->binary = !declared && binary_labels && binary_predictions;
    return question->binary || !evidence.has_predictions
        || ((declared || of_classes || numbered) && evidence.shares_a_class)
        || (declared && binary_labels && binary_predictions)
        || refuse_mixture(answers, which, evidence, err);
}

/* Without the differences that typing or a spreadsheet leaves: case, the form of accents, spaces
 * around it, a full stop or ".0" after it. The caller frees it. */
static char *plain_spelling(struct span name)
{
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)name.data);
    struct span plain = span_trim(folded != NULL ? span_of(folded) : name);

    plain.len -= span_ends(plain, ".0") ? 2 : span_ends(plain, ".");

    char *spelling = string_from(plain);

    free(folded);
    return spelling;
}

/* A label that is a predicted class spelt another way would count as a mistake in every row. */
static bool check_spellings(const struct answers *answers, size_t which, struct error *err)
{
    const struct question *question = &answers->questions[which];
    const struct names *classes = &question->classes;
    struct names spellings = {0};
    uint32_t *spelling_of = allocate(classes->count, sizeof *spelling_of);
    uint32_t *predicted_as = allocate(classes->count, sizeof *predicted_as); /* a class, plus one */
    bool *is_predicted = allocate(classes->count, sizeof *is_predicted), ok = true;

    for (uint32_t i = 0; i < classes->count; i++) {
        char *spelling = plain_spelling(names_get(classes, i));

        spelling_of[i] = names_add(&spellings, span_of(spelling));
        free(spelling);
    }
    for (size_t row = 0; row < answers->nrows; row++) {
        uint32_t prediction = answers_row(answers, row)[which].prediction;

        if (prediction != NO_CLASS) {
            is_predicted[prediction] = true;
            predicted_as[spelling_of[prediction]] = prediction + 1;
        }
    }
    for (size_t row = 0; ok && row < answers->nrows; row++) {
        uint32_t label = answers_row(answers, row)[which].label;

        if (label != NO_CLASS && !is_predicted[label] && predicted_as[spelling_of[label]] != 0)
            ok = error_at(
                err, answers->name, answers_line(answers, row),
                "label%s \"%.*s\" is spelt unlike the prediction \"%.*s\"; write each class "
                "in one way",
                question->suffix, SPAN_QUOTED(names_get(classes, label)),
                SPAN_QUOTED(names_get(classes, predicted_as[spelling_of[label]] - 1)));
    }
    names_free(&spellings);
    free(spelling_of);
    free(predicted_as);
    free(is_predicted);
    return ok;
}

static void renumber(struct answers *answers, size_t which)
{
    struct question *question = &answers->questions[which];
    uint32_t *numbers = classes_settle(&question->classes, question->binary);

    for (size_t row = 0; row < answers->nrows; row++) {
        struct answer *answer = &answers_row(answers, row)[which];

        answer->label = class_renumbered(numbers, answer->label);
        answer->prediction = class_renumbered(numbers, answer->prediction);
    }
    free(numbers);
}

bool question_settle(struct answers *answers, size_t which, const struct stream *in,
                     const char *prefix, struct error *err)
{
    struct question *question = &answers->questions[which];
    bool declared = has_class_columns(in, prefix, question);

    if (!decide_kind(answers, which, declared, err))
        return false;
    renumber(answers, which);
    return classes_are_few(&question->classes, in, question->suffix, err)
        && (question->binary || check_spellings(answers, which, err));
}
