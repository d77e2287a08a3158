#include "common/library/joined.h"

#include "common/base/memory.h"
#include "common/learning/core/moderation.h"

/* Below this probability, the slow model almost never changes the verdict. */
static const double LEAST_SUSPICION = 0.03;
static const double SLOW_SHARE = 0.65;

/* Enough posts to fill the slow model's batches with the few that it gets. */
enum { BATCH_SIZE = 128 };

enum { QUICK, SLOW, NMEMBERS };

struct joined {
    struct model model;
    struct model *members[NMEMBERS];
};

struct context {
    const struct joined *joined;
    void *members[NMEMBERS];
    double *logits[NMEMBERS]; /* [posts x outputs] */
    double *slow_shares;      /* by post: 0 if the slow model did not read it */
    struct post *chosen;
    size_t *places; /* of those in the batch */
    double *scores; /* of one member */

    size_t explained[NMEMBERS]; /* the post that the member scored last, alone; or SIZE_MAX */
    struct explanation part;
};

static void *open_context(const struct model *model)
{
    const struct joined *joined = (const struct joined *)model;
    const size_t nscores = BATCH_SIZE * model->task.noutputs;
    struct context *context = allocate(1, sizeof *context);

    *context = (struct context){
        .joined = joined,
        .slow_shares = allocate(BATCH_SIZE, sizeof *context->slow_shares),
        .chosen = allocate(BATCH_SIZE, sizeof *context->chosen),
        .places = allocate(BATCH_SIZE, sizeof *context->places),
        .scores = allocate(nscores, sizeof *context->scores),
    };
    for (int m = 0; m < NMEMBERS; m++) {
        context->members[m] = joined->members[m]->learner->open_context(joined->members[m]);
        context->logits[m] = allocate(nscores, sizeof(double));
    }
    return context;
}

static void close_context(void *state)
{
    struct context *context = state;

    for (int m = 0; m < NMEMBERS; m++) {
        context->joined->members[m]->learner->close_context(context->members[m]);
        free(context->logits[m]);
    }
    explanation_free(&context->part);
    free(context->slow_shares);
    free(context->chosen);
    free(context->places);
    free(context->scores);
    free(context);
}

/* Sets a member's log odds for the chosen posts. */
static void consult(struct context *context, int m, size_t count)
{
    const struct model *member = context->joined->members[m];
    const size_t noutputs = member->task.noutputs;

    for (size_t done = 0; done < count; done += member->batch_size)
        member->learner->score(context->members[m], context->chosen + done,
                               count - done < member->batch_size ? count - done
                                                                 : member->batch_size,
                               context->scores + done * noutputs);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < noutputs; k++)
            context->logits[m][context->places[i] * noutputs + k] =
                member->calibrations[k].slope * context->scores[i * noutputs + k]
                + member->calibrations[k].intercept;
    context->explained[m] = SIZE_MAX;
}

static void choose(struct context *context, size_t n, const struct post *posts, size_t i)
{
    context->chosen[n] = posts[i];
    context->chosen[n].features.count *= context->slow_shares[i] == 0;
    context->places[n] = i;
}

static void score(void *state, const struct post *posts, size_t count, double *scores)
{
    struct context *context = state;
    const size_t noutputs = context->joined->model.task.noutputs;
    size_t nchosen = 0;

    for (size_t i = 0; i < count; i++) {
        context->slow_shares[i] = 0;
        choose(context, i, posts, i);
    }
    consult(context, QUICK, count);
    for (size_t i = 0; i < count; i++)
        if (sigmoid(context->logits[QUICK][i * noutputs]) >= LEAST_SUSPICION
            && posts[i].ntokens > 0) {
            context->slow_shares[i] = SLOW_SHARE;
            choose(context, nchosen++, posts, i);
        }
    consult(context, SLOW, nchosen);
    for (size_t at = 0; at < count * noutputs; at++) {
        double share = context->slow_shares[at / noutputs];

        scores[at] = (1 - share) * context->logits[QUICK][at] + share * context->logits[SLOW][at];
    }
}

static void add_part(struct context *context, int m, const struct post *post, size_t i,
                     size_t output, double share, struct explanation *explanation)
{
    const struct model *member = context->joined->members[m];
    const struct calibration *calibration = &member->calibrations[output];
    const double factor = share * calibration->slope;
    struct explanation *part = &context->part;
    struct post own = *post;

    own.features.count *= m == QUICK;
    if (context->explained[m] != i)
        member->learner->score(context->members[m], &own, 1, context->scores);
    context->explained[m] = i;
    explanation_start(part, post->ntokens);
    member->learner->explain(context->members[m], &own, 0, output, part);
    explanation->bias += factor * part->bias + share * calibration->intercept;
    for (size_t t = 0; t < post->ntokens; t++) {
        explanation->shares[t] += factor * part->shares[t];
        explanation->echoes[t] += factor * part->echoes[t];
    }
    for (size_t r = 0; r < part->nreasons; r++) {
        part->reasons[r].weight *= factor;
        explanation_add(explanation, part->reasons[r]);
    }
}

/* Taking the slow model's score apart costs dozens of scorings. So that is done only for a flagged
 * post that the quick model cannot account for; otherwise its part is one reason. */
static void explain(void *state, const struct post *posts, size_t i, size_t output,
                    struct explanation *explanation)
{
    struct context *context = state;
    const size_t first = i * context->joined->model.task.noutputs;
    const double share = context->slow_shares[i];
    const double *quick = context->logits[QUICK] + first, *slow = context->logits[SLOW] + first;

    add_part(context, QUICK, &posts[i], i, output, 1 - share, explanation);
    if (quick[output] < 0 && (1 - share) * quick[0] + share * slow[0] >= 0
        && share * slow[output] > 0)
        add_part(context, SLOW, &posts[i], i, output, share, explanation);
    else
        explanation_add(explanation,
                        (struct reason){.name = SPAN("(encoder)"), .weight = share * slow[output]});
}

static void release(struct model *model)
{
    for (int m = 0; m < NMEMBERS; m++)
        model_close(((struct joined *)model)->members[m]);
}

struct model *joined_model(struct model *quick, struct model *slow, struct error *err)
{
    static const struct learner learner = {open_context, close_context, score,
                                           explain,      NULL,          release};
    struct joined *joined = allocate(1, sizeof *joined);

    *joined = (struct joined){.members = {quick, slow}};
    model_start(&joined->model, &learner, &quick->task, &quick->needs);
    joined->model.batch_size = BATCH_SIZE;
    if (task_is_moderation(&quick->task) && task_equal(&quick->task, &slow->task)
        && slow->needs.features.count == 0 && slow->needs.tokens == quick->needs.tokens)
        return &joined->model;
    error_format(err, NULL, 0, "the two ready models do not belong together; install them again");
    model_close(&joined->model);
    return NULL;
}
