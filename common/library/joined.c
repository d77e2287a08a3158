#include "common/library/joined.h"

#include "common/base/memory.h"
#include "common/learning/core/moderation.h"

/* Three in four ordinary tweets are below this, where the slow model seldom changes a verdict. */
static const double LEAST_SUSPICION = 0.08;
static const double SLOW_SHARE = 0.65;

/* Enough posts to fill the slow model's batches with the few that it gets. */
enum { BATCH_SIZE = 128, MOST_READINGS = 2 * BATCH_SIZE };

/* Calm words around an insult soothe the slow model. So of a long and suspect post, it also reads
 * the worst stretch alone. In tokens: */
enum { LONG_POST = 32, STRETCH = 14 };
static const double STRONG_SUSPICION = 0.2;

enum { QUICK, SLOW, NMEMBERS };

struct joined {
    struct model model;
    struct model *members[NMEMBERS];
};

/* Some tokens of a post in the batch. */
struct reading {
    size_t post, first, count;
};

struct context {
    const struct joined *joined;
    void *members[NMEMBERS];
    double *logits[NMEMBERS];        /* [posts x outputs] */
    struct reading kept[BATCH_SIZE]; /* by post: what the slow model judged it by, if anything */

    struct reading readings[MOST_READINGS]; /* for one member, with their views and scores */
    struct post views[MOST_READINGS];
    double *scores;

    size_t explained[NMEMBERS]; /* the post that the member scored last, alone; or SIZE_MAX */
    struct explanation part;
};

static void *open_context(const struct model *model)
{
    const struct joined *joined = (const struct joined *)model;
    const size_t nscores = BATCH_SIZE * model->task.noutputs;
    struct context *context = allocate(1, sizeof *context);

    context->joined = joined;
    context->scores = allocate(MOST_READINGS * model->task.noutputs, sizeof *context->scores);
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
    free(context->scores);
    free(context);
}

static double log_odds(const struct model *model, size_t output, double score)
{
    return model->calibrations[output].slope * score + model->calibrations[output].intercept;
}

static struct post view_of(const struct post *post, int m, struct reading reading)
{
    struct post view = *post;

    if (m == SLOW) {
        view.features.count = 0;
        view.tokens += reading.first;
        view.ntokens = reading.count;
    }
    return view;
}

/* Has a member score the first `count` readings. Of two of one post, the worse counts. */
static void consult(struct context *context, int m, const struct post *posts, size_t count)
{
    const struct model *member = context->joined->members[m];
    const size_t noutputs = member->task.noutputs;

    for (size_t i = 0; i < count; i++)
        context->views[i] = view_of(&posts[context->readings[i].post], m, context->readings[i]);
    for (size_t done = 0; done < count; done += member->batch_size)
        member->learner->score(context->members[m], context->views + done,
                               count - done < member->batch_size ? count - done
                                                                 : member->batch_size,
                               context->scores + done * noutputs);
    for (size_t i = 0; i < count; i++) {
        const size_t post = context->readings[i].post;
        const double *scores = context->scores + i * noutputs;
        double *logits = context->logits[m] + post * noutputs;

        if (i > 0 && post == context->readings[i - 1].post
            && log_odds(member, 0, scores[0]) <= logits[0])
            continue;
        for (size_t k = 0; k < noutputs; k++)
            logits[k] = log_odds(member, k, scores[k]);
        if (m == SLOW)
            context->kept[post] = context->readings[i];
    }
    context->explained[m] = SIZE_MAX;
}

/* Leaves in context->part what a member makes of its view of post i. */
static void take_apart(struct context *context, int m, const struct post *post, size_t i,
                       size_t output)
{
    const struct learner *learner = context->joined->members[m]->learner;
    struct post view = view_of(post, m, context->kept[i]);

    if (context->explained[m] != i)
        learner->score(context->members[m], &view, 1, context->scores);
    context->explained[m] = i;
    explanation_start(&context->part, view.ntokens);
    learner->explain(context->members[m], &view, 0, output, &context->part);
}

/* The stretch of a long post that the quick model likes least. */
static struct reading worst_stretch(struct context *context, const struct post *post, size_t i)
{
    struct reading worst = {.post = i, .count = STRETCH};
    double sum = 0, most = -INFINITY;

    take_apart(context, QUICK, post, i, 0);
    for (size_t end = 1; end <= post->ntokens; end++) {
        sum += context->part.shares[end - 1]
            - (end > STRETCH ? context->part.shares[end - 1 - STRETCH] : 0);
        if (end >= STRETCH && sum > most) {
            most = sum;
            worst.first = end - STRETCH;
        }
    }
    return worst;
}

static double slow_share(const struct context *context, size_t i)
{
    return context->kept[i].count > 0 ? SLOW_SHARE : 0;
}

static void score(void *state, const struct post *posts, size_t count, double *scores)
{
    struct context *context = state;
    const size_t noutputs = context->joined->model.task.noutputs;
    size_t nreadings = 0;

    for (size_t i = 0; i < count; i++)
        context->readings[i] = context->kept[i] = (struct reading){.post = i};
    consult(context, QUICK, posts, count);
    for (size_t i = 0; i < count; i++) {
        if (sigmoid(context->logits[QUICK][i * noutputs]) < LEAST_SUSPICION
            || posts[i].ntokens == 0)
            continue;
        context->readings[nreadings++] = (struct reading){.post = i, .count = posts[i].ntokens};
        if (posts[i].ntokens > LONG_POST
            && sigmoid(context->logits[QUICK][i * noutputs]) >= STRONG_SUSPICION)
            context->readings[nreadings++] = worst_stretch(context, &posts[i], i);
    }
    consult(context, SLOW, posts, nreadings);
    for (size_t at = 0; at < count * noutputs; at++) {
        double share = slow_share(context, at / noutputs);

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
    const struct reading read =
        m == SLOW ? context->kept[i] : (struct reading){.count = post->ntokens};

    take_apart(context, m, post, i, output);
    explanation->bias += factor * part->bias + share * calibration->intercept;
    for (size_t t = 0; t < read.count; t++) {
        explanation->shares[read.first + t] += factor * part->shares[t];
        explanation->echoes[read.first + t] += factor * part->echoes[t];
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
    const double share = slow_share(context, i);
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
