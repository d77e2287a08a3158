/* A word's share of a score is what it adds when the post is read up to it, averaged with what it
 * adds when the post is read back from its end. Those are two of the orders that a Shapley value
 * averages over, and enough to split evenly what any two words do together (Mitchell et al. 2022).
 * The shares add up exactly to the score, less that of no words at all, which is the bias. */
#include "common/learning/networks/scorer.h"

#include "common/learning/networks/model.h"
#include "common/learning/neural/scoring.h"

struct scorer {
    const struct model *model;
    const struct network *network;
    struct scoring scoring;
    struct token_ids ids, owners; /* of one post */

    struct floats logits;  /* of the windows of the last batch */
    size_t *first_windows; /* by post, and one more */

    /* The window that was last taken apart, which serves all the outputs. */
    const struct post *post;
    size_t window;
    size_t nwords;
    size_t *cuts; /* [nwords + 1]: where each word's ids start, among the post's */
    size_t cuts_capacity;
    const float *parts; /* the logits of the ids before each cut, and then of those after it */
};

void *network_open_context(const struct model *model)
{
    struct scorer *scorer = allocate(1, sizeof *scorer);

    scorer->model = model;
    scorer->network = &((const struct network_model *)model)->network;
    scorer->scoring = scoring_new(scorer->network);
    scorer->first_windows = allocate(model->batch_size + 1, sizeof *scorer->first_windows);
    RESERVE(scorer->ids.ids, scorer->ids.capacity, 1);
    return scorer;
}

void network_close_context(void *context)
{
    struct scorer *scorer = context;

    scoring_free(&scorer->scoring);
    free(scorer->ids.ids);
    free(scorer->owners.ids);
    free(scorer->logits.data);
    free(scorer->first_windows);
    free(scorer->cuts);
    free(scorer);
}

static struct window whole_post(const struct scorer *scorer)
{
    return (struct window){scorer->ids.ids, scorer->ids.count};
}

static struct window_logits logits_of(const struct scorer *scorer, size_t i)
{
    size_t noutputs = scorer->network->noutputs, first = scorer->first_windows[i];

    return (struct window_logits){scorer->logits.data + first * noutputs,
                                  scorer->first_windows[i + 1] - first, noutputs};
}

void network_score(void *context, const struct post *posts, size_t count, double *scores)
{
    struct scorer *scorer = context;
    const struct network *network = scorer->network;

    scorer->post = NULL;
    for (size_t i = 0; i < count; i++) {
        scorer->ids.count = 0;
        network->architecture->read(network->branch, &posts[i], &scorer->ids, NULL);
        scoring_add_text(&scorer->scoring, whole_post(scorer), posts[i].features);
        scorer->first_windows[i + 1] = scorer->scoring.count;
    }

    size_t nlogits = scorer->first_windows[count] * network->noutputs;

    memcpy(floats_reserve(&scorer->logits, nlogits), scoring_finish(&scorer->scoring),
           nlogits * sizeof(float));
    for (size_t i = 0; i < count; i++)
        windows_pool(logits_of(scorer, i), &scorer->model->task, scores + i * network->noutputs);
}

static void cut_into_words(struct scorer *scorer, struct window window)
{
    size_t start = (size_t)(window.ids - scorer->ids.ids), end = start + window.length;

    RESERVE(scorer->cuts, scorer->cuts_capacity, window.length + 1);
    scorer->nwords = 0;
    for (size_t at = start; at < end; at++)
        if (at == start || scorer->owners.ids[at] != scorer->owners.ids[at - 1])
            scorer->cuts[scorer->nwords++] = at;
    scorer->cuts[scorer->nwords] = end;
}

static void take_apart(struct scorer *scorer, const struct post *post, size_t window)
{
    const struct network *network = scorer->network;

    if (post == scorer->post && window == scorer->window)
        return;
    if (post != scorer->post) {
        scorer->ids.count = scorer->owners.count = 0;
        network->architecture->read(network->branch, post, &scorer->ids, &scorer->owners);
    }
    scorer->post = post;
    scorer->window = window;
    cut_into_words(scorer, windows_at(&network->branch->windowing, whole_post(scorer), window));

    const size_t *cuts = scorer->cuts, nwords = scorer->nwords;

    for (size_t i = 0; i <= nwords; i++)
        scoring_add(&scorer->scoring, (struct window){scorer->ids.ids + cuts[0], cuts[i] - cuts[0]},
                    post->features);
    for (size_t i = 1; i < nwords; i++)
        scoring_add(&scorer->scoring,
                    (struct window){scorer->ids.ids + cuts[i], cuts[nwords] - cuts[i]},
                    post->features);
    scorer->parts = scoring_finish(&scorer->scoring);
}

static double logit_before(const struct scorer *scorer, size_t cut, size_t output)
{
    return scorer->parts[cut * scorer->network->noutputs + output];
}

/* All the words, and none of them, were scored among the beginnings. */
static double logit_after(const struct scorer *scorer, size_t cut, size_t output)
{
    return logit_before(scorer, cut < scorer->nwords ? scorer->nwords + cut : 0, output);
}

static void add_shares(const struct scorer *scorer, size_t output, double weight,
                       struct explanation *explanation)
{
    explanation->bias += weight * logit_before(scorer, 0, output);
    for (size_t i = 0; i < scorer->nwords; i++) {
        double forwards = logit_before(scorer, i + 1, output) - logit_before(scorer, i, output);
        double backwards = logit_after(scorer, i, output) - logit_after(scorer, i + 1, output);
        uint32_t owner = scorer->owners.ids[scorer->cuts[i]];

        *(owner < scorer->post->ntokens ? &explanation->shares[owner] : &explanation->bias) +=
            weight * (forwards + backwards) / 2;
    }
}

void network_explain(void *context, const struct post *posts, size_t i, size_t output,
                     struct explanation *explanation)
{
    struct scorer *scorer = context;
    struct window_logits logits = logits_of(scorer, i);
    const struct head *head = scorer->model->task.heads;

    while (output >= head->first + head->width)
        head++;

    size_t first = head_is_binary(head) ? windows_worst(logits, output) : 0;
    size_t count = head_is_binary(head) ? 1 : logits.count;

    for (size_t window = first; window < first + count; window++) {
        take_apart(scorer, &posts[i], window);
        add_shares(scorer, output, 1 / (double)count, explanation);
    }
}
