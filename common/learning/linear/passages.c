#include "common/learning/linear/passages.h"

#include "common/learning/linear/ngrams.h"

/* A window is scored as if some neutral words came with it: out of their context, a few words
 * should prove less than they would as a post. Stored models depend on all of these values. */
static const struct window_shape {
    size_t padding;
    uint8_t lengths[12]; /* rising, and ended by 0 */
} SHAPES[NPASSAGE_USES] = {
    [PASSAGES_IF_LONG] = {24, {4, 16}},
    [PASSAGES_ALWAYS] = {4, {1, 2, 3, 4, 6, 8, 11, 15, 20, 28}},
};

enum { UNPENALISED_LENGTH = 40 };

/* With PASSAGES_ALWAYS: the highest window's share of the score, and how far the rest of a post may
 * pull the score below that window's. Windows alone rank posts worse than wholes do, since they
 * leave out the words that excuse an insult. */
static const double WINDOW_SHARE = 0.6, MOST_DILUTION = 0.15;

bool score_rule_is_sound(const struct score_rule *rule, size_t ncolumns)
{
    return isfinite(rule->bias) && isfinite(rule->length_penalty) && isfinite(rule->window_bias)
        && isfinite(rule->window_scale) && !isnan(rule->window_floor)
        && rule->passages < NPASSAGE_USES && rule->window_column < ncolumns;
}

void score_rule_shift(struct score_rule *rule, double amount)
{
    rule->bias += amount;
    rule->window_bias += amount;
    rule->window_floor += amount;
}

struct score_rule worst_part_rule(uint32_t output)
{
    return (struct score_rule){
        .length_penalty = 0.05, .passages = PASSAGES_ALWAYS, .window_column = output};
}

VECTORISED static void scan_windows(struct term_sums terms, const struct window_shape *shape,
                                    double *restrict peaks)
{
    for (size_t lane = 0; lane < WEIGHT_LANES; lane++)
        peaks[lane] = -INFINITY;
    for (const uint8_t *length = shape->lengths; *length != 0 && *length <= terms.count; length++) {
        double factor = ngram_factor(*length + shape->padding);

        for (size_t end = *length; end <= terms.count; end++)
            for (size_t lane = 0; lane < WEIGHT_LANES; lane++) {
                double score = factor * (terms.sums[end][lane] - terms.sums[end - *length][lane]);

                peaks[lane] = score > peaks[lane] ? score : peaks[lane];
            }
    }
}

void find_peaks(struct term_sums terms, enum passage_use use, double peaks[WEIGHT_LANES])
{
    scan_windows(terms, &SHAPES[use], peaks);
}

struct passage locate_peak(struct term_sums terms, size_t lane, enum passage_use use, size_t from,
                           size_t to)
{
    struct passage best = {from, from, 0, -INFINITY};

    for (const uint8_t *length = SHAPES[use].lengths; *length != 0; length++) {
        double factor = ngram_factor(*length + SHAPES[use].padding);

        for (size_t end = from + *length; end <= to; end++) {
            double score = factor * (terms.sums[end][lane] - terms.sums[end - *length][lane]);

            if (score > best.peak)
                best = (struct passage){end - *length, end, factor, score};
        }
    }
    return best;
}

/* The more windows a post has, the likelier that one scores high by chance. */
static double penalty_for(const struct score_rule *rule, size_t nterms)
{
    return rule->length_penalty * log2((double)nterms / UNPENALISED_LENGTH);
}

static struct judgement overrule(const struct score_rule *rule, struct judgement whole, double peak,
                                 size_t nterms)
{
    struct judgement window = {.bias = rule->window_bias - penalty_for(rule, nterms),
                               .of_peak = rule->window_scale};

    window.score = window.bias + window.of_peak * peak;
    return nterms > rule->longest_whole || window.score > fmax(whole.score, rule->window_floor)
        ? window
        : whole;
}

static struct judgement blend(const struct score_rule *rule, struct judgement whole, double total,
                              double peak, size_t nterms)
{
    double penalty = nterms > UNPENALISED_LENGTH ? penalty_for(rule, nterms) : 0;
    double excess = peak - penalty - whole.of_terms * total;
    bool diluted = (1 - WINDOW_SHARE) * excess > MOST_DILUTION;
    double share = diluted ? 1 : WINDOW_SHARE, dilution = diluted ? MOST_DILUTION : 0;

    /* Enough of anything adds up, so a long post's whole may lower its score, but never raise it.
     */
    if (excess <= 0 && nterms <= UNPENALISED_LENGTH)
        return whole;
    share = excess <= 0 ? 1 : share;
    return (struct judgement){whole.score + share * excess - dilution,
                              whole.bias - share * penalty - dilution, 1,
                              (1 - share) * whole.of_terms, share};
}

struct judgement judge_sums(const struct score_rule *rule, double features, double total,
                            double peak, size_t nterms)
{
    struct judgement whole = {
        .bias = rule->bias, .of_features = 1, .of_terms = ngram_factor(nterms)};

    whole.score = rule->bias + features + whole.of_terms * total;
    if (!rule_uses_windows(rule, nterms) || !isfinite(peak))
        return whole;
    return rule->passages == PASSAGES_ALWAYS ? blend(rule, whole, total, peak, nterms)
                                             : overrule(rule, whole, peak, nterms);
}

double window_lift(const struct score_rule *rule, double total, double peak, size_t nterms)
{
    return judge_sums(rule, 0, total, peak, nterms).score - rule->bias
        - ngram_factor(nterms) * total;
}

static double loss_with(const struct score_rule *rule, const struct long_post *posts, size_t count,
                        const struct calibration *calibration)
{
    double loss = 0;

    for (const struct long_post *post = posts; post < posts + count; post++) {
        double window =
            rule->window_bias - penalty_for(rule, post->nterms) + rule->window_scale * post->peak;

        loss += log_loss(calibration->slope * fmax(post->whole, window) + calibration->intercept,
                         post->target);
    }
    return loss;
}

/* The log loss of the whole scores, if long posts had an intercept of their own. Windows must beat
 * that, or they would be chosen merely for raising the scores of long posts. */
static double loss_without(const struct long_post *posts, size_t count,
                           struct calibration calibration)
{
    const struct score_rule none = {.window_bias = -INFINITY};
    double least = INFINITY, intercept = calibration.intercept;

    for (int step = 0; step <= 6; step++) {
        calibration.intercept = intercept + 0.25 * step;
        least = fmin(least, loss_with(&none, posts, count, &calibration));
    }
    return least;
}

void windows_choose(struct score_rule *rule, const struct long_post *posts, size_t count,
                    const struct calibration *calibration)
{
    /* In log likelihood: the best of a few dozen rules gains about half of this by chance. */
    const double clear_gain = 6;
    const double unit = 1 / calibration->slope, even = -calibration->intercept * unit;
    double least = loss_without(posts, count, *calibration) - clear_gain;
    struct score_rule tried = *rule;

    tried.passages = PASSAGES_IF_LONG;
    tried.windows_above = WINDOWS_ABOVE;
    tried.longest_whole = UINT32_MAX;
    tried.window_floor = -INFINITY;
    for (int scale = 1; scale <= 2; scale++)
        for (int penalty = 1; penalty <= 2; penalty++)
            for (int drop = 2; drop <= 12; drop++) {
                tried.window_scale = scale;
                tried.length_penalty = 0.5 * penalty * unit;
                tried.window_bias = even - 0.5 * drop * scale * unit;

                double loss = loss_with(&tried, posts, count, calibration);

                if (loss < least) {
                    least = loss;
                    *rule = tried;
                }
            }
}
