#include "common/learning/core/folds.h"

#include "common/base/memory.h"
#include "common/base/random.h"

/* Rows that must share a fold. Clusters form a union-find forest over positions. */
struct cluster {
    uint32_t parent;
    uint32_t size; /* kept at the root */
    uint32_t next; /* from the root, a chain through the other members; 0 ends it, so it is + 1 */
    uint32_t turn; /* breaks ties between clusters of one size, at random */
};

static uint32_t root_of(struct cluster *clusters, uint32_t position)
{
    while (clusters[position].parent != position)
        position = clusters[position].parent = clusters[clusters[position].parent].parent;
    return position;
}

static void join_equal_keys(struct cluster *clusters, const struct examples *examples,
                            struct subset whole, bool by_group)
{
    struct names keys = {0};
    uint32_t *first_with = allocate(whole.count, sizeof *first_with);

    for (uint32_t i = 0; i < whole.count; i++) {
        const struct example *example = &examples->items[whole.rows[i]];
        uint64_t key = by_group ? example->group_key : example->text_key;
        uint32_t nkeys = keys.count;

        if (key == 0)
            continue;

        uint32_t number = names_add(&keys, (struct span){(const char *)&key, sizeof key});

        if (number == nkeys)
            first_with[number] = i;
        else
            clusters[root_of(clusters, i)].parent = root_of(clusters, first_with[number]);
    }
    free(first_with);
    names_free(&keys);
}

static struct cluster *make_clusters(const struct examples *examples, struct subset whole,
                                     uint64_t seed)
{
    struct cluster *clusters = allocate(whole.count, sizeof *clusters);
    struct random random = {seed};

    for (uint32_t i = 0; i < whole.count; i++)
        clusters[i] = (struct cluster){.parent = i, .turn = (uint32_t)random_next(&random)};
    join_equal_keys(clusters, examples, whole, false);
    join_equal_keys(clusters, examples, whole, true);
    for (uint32_t i = 0; i < whole.count; i++) {
        struct cluster *root = &clusters[root_of(clusters, i)];

        root->size++;
        if (root != &clusters[i]) {
            clusters[i].next = root->next;
            root->next = i + 1;
        }
    }
    return clusters;
}

static int largest_first(const void *left, const void *right)
{
    const struct cluster *a = left, *b = right;

    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    return a->parent < b->parent ? -1 : 1;
}

struct dealer {
    const struct examples *examples;
    struct folds *folds;
    struct cluster *clusters;
    size_t *held;   /* [folds x strata] */
    size_t *totals; /* by fold */
};

static size_t *held_like(const struct dealer *dealer, size_t fold, uint32_t position)
{
    const struct examples *examples = dealer->examples;

    return &dealer->held[fold * examples->nstrata
                         + examples->items[dealer->folds->whole.rows[position]].stratum];
}

/* The fold with the least of what the cluster brings; among equals, the smallest. */
static size_t neediest_fold(const struct dealer *dealer, uint32_t root)
{
    size_t best = 0, best_crowding = SIZE_MAX;

    for (size_t fold = 0; fold < dealer->folds->count; fold++) {
        size_t crowding = 0;

        for (uint32_t next = root + 1; next != 0; next = dealer->clusters[next - 1].next)
            crowding += *held_like(dealer, fold, next - 1);
        if (crowding < best_crowding
            || (crowding == best_crowding && dealer->totals[fold] < dealer->totals[best])) {
            best = fold;
            best_crowding = crowding;
        }
    }
    return best;
}

static void deal(struct dealer *dealer)
{
    struct folds *folds = dealer->folds;
    struct cluster *roots = allocate(folds->whole.count, sizeof *roots);
    size_t nroots = 0;

    for (uint32_t i = 0; i < folds->whole.count; i++)
        if (dealer->clusters[i].parent == i)
            roots[nroots++] = dealer->clusters[i];
    qsort(roots, nroots, sizeof *roots, largest_first);
    for (const struct cluster *root = roots; root < roots + nroots; root++) {
        size_t fold = neediest_fold(dealer, root->parent);

        for (uint32_t next = root->parent + 1; next != 0; next = dealer->clusters[next - 1].next) {
            folds->fold_of[next - 1] = (uint32_t)fold;
            ++*held_like(dealer, fold, next - 1);
        }
        dealer->totals[fold] += root->size;
    }
    free(roots);
}

bool folds_are_sound(const struct folds *folds, const struct examples *examples)
{
    for (size_t fold = 0; fold < folds->count; fold++) {
        uint32_t first = UINT32_MAX;
        bool filled = false, varied = false;

        for (size_t i = 0; i < folds->whole.count && !(filled && varied); i++) {
            uint32_t stratum = examples->items[folds->whole.rows[i]].stratum;

            if (folds->fold_of[i] == fold)
                filled = true;
            else if (first == UINT32_MAX)
                first = stratum;
            else
                varied |= stratum != first;
        }
        if (!filled || !varied)
            return false;
    }
    return true;
}

bool folds_make(struct folds *folds, const struct examples *examples, struct subset whole,
                size_t nfolds, uint64_t seed, struct error *err)
{
    struct dealer dealer = {examples, folds, make_clusters(examples, whole, seed),
                            allocate(nfolds * examples->nstrata, sizeof *dealer.held),
                            allocate(nfolds, sizeof *dealer.totals)};

    *folds = (struct folds){nfolds, whole, allocate(whole.count, sizeof *folds->fold_of)};
    deal(&dealer);
    free(dealer.clusters);
    free(dealer.held);
    free(dealer.totals);
    return folds_are_sound(folds, examples)
        || error_set(err,
                     "%zu rows hold too few different texts or groups of each class for %zu "
                     "folds; ask for fewer folds, or add rows",
                     whole.count, nfolds);
}

void folds_split(const struct folds *folds, size_t fold, struct subset *training,
                 struct subset *held_out)
{
    *training = (struct subset){allocate(folds->whole.count, sizeof *training->rows), 0};
    *held_out = (struct subset){allocate(folds->whole.count, sizeof *held_out->rows), 0};
    for (size_t i = 0; i < folds->whole.count; i++) {
        struct subset *side = folds->fold_of[i] == fold ? held_out : training;

        side->rows[side->count++] = folds->whole.rows[i];
    }
}

void subset_thin(struct subset *subset, const struct examples *examples, double share,
                 uint64_t seed)
{
    if (share >= 1)
        return;

    uint32_t *shuffled = allocate(subset->count, sizeof *shuffled);
    double *quotas = allocate(examples->nstrata, sizeof *quotas);
    bool *kept = allocate(examples->count, sizeof *kept);
    size_t count = 0;

    for (size_t i = 0; i < subset->count; i++) {
        shuffled[i] = subset->rows[i];
        quotas[examples->items[shuffled[i]].stratum] += share;
    }
    random_shuffle(&(struct random){seed}, shuffled, subset->count);
    for (size_t i = 0; i < subset->count; i++)
        kept[shuffled[i]] = quotas[examples->items[shuffled[i]].stratum]-- > 1e-6;
    for (size_t i = 0; i < subset->count; i++)
        if (kept[subset->rows[i]])
            subset->rows[count++] = subset->rows[i];
    subset->count = count;
    free(kept);
    free(quotas);
    free(shuffled);
}

void folds_free(struct folds *folds)
{
    free(folds->fold_of);
    *folds = (struct folds){0};
}
