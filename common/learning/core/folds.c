#include "common/learning/core/folds.h"

#include "common/base/memory.h"
#include "common/base/random.h"

/* Rows that must share a fold. Clusters form a union-find forest over positions. */
struct cluster {
    uint32_t parent;
    uint32_t sizes[2]; /* by class; kept at the root */
    uint32_t turn;     /* breaks ties between clusters of one size, at random */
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
    for (uint32_t i = 0; i < whole.count; i++)
        clusters[root_of(clusters, i)].sizes[examples->items[whole.rows[i]].aggressive]++;
    return clusters;
}

static int largest_first(const void *left, const void *right)
{
    const struct cluster *a = left, *b = right;
    uint32_t a_size = a->sizes[0] + a->sizes[1], b_size = b->sizes[0] + b->sizes[1];

    if (a_size != b_size)
        return a_size > b_size ? -1 : 1;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    return a->parent < b->parent ? -1 : 1;
}

/* The fold with the least of what the cluster brings; among equals, the smallest. */
static size_t neediest_fold(size_t (*sizes)[2], size_t nfolds, const struct cluster *cluster)
{
    size_t best = 0, best_crowding = SIZE_MAX;

    for (size_t fold = 0; fold < nfolds; fold++) {
        size_t crowding = sizes[fold][0] * cluster->sizes[0] + sizes[fold][1] * cluster->sizes[1];
        bool smaller = sizes[fold][0] + sizes[fold][1] < sizes[best][0] + sizes[best][1];

        if (crowding < best_crowding || (crowding == best_crowding && smaller)) {
            best = fold;
            best_crowding = crowding;
        }
    }
    return best;
}

static void deal(struct folds *folds, struct cluster *clusters, size_t (*sizes)[2])
{
    struct cluster *roots = allocate(folds->whole.count, sizeof *roots);
    size_t nroots = 0;

    for (uint32_t i = 0; i < folds->whole.count; i++)
        if (clusters[i].parent == i)
            roots[nroots++] = clusters[i];
    qsort(roots, nroots, sizeof *roots, largest_first);
    for (size_t i = 0; i < nroots; i++) {
        size_t fold = neediest_fold(sizes, folds->count, &roots[i]);

        folds->fold_of[roots[i].parent] = (uint32_t)fold;
        sizes[fold][0] += roots[i].sizes[0];
        sizes[fold][1] += roots[i].sizes[1];
    }
    for (uint32_t i = 0; i < folds->whole.count; i++)
        folds->fold_of[i] = folds->fold_of[root_of(clusters, i)];
    free(roots);
}

bool folds_make(struct folds *folds, const struct examples *examples, struct subset whole,
                size_t nfolds, uint64_t seed, struct error *err)
{
    struct cluster *clusters = make_clusters(examples, whole, seed);
    size_t(*sizes)[2] = allocate(nfolds, sizeof *sizes);
    size_t naggressive = examples_count_aggressive(examples, whole);
    size_t nharmless = whole.count - naggressive;
    bool sound = true;

    *folds = (struct folds){nfolds, whole, allocate(whole.count, sizeof *folds->fold_of)};
    deal(folds, clusters, sizes);
    for (size_t fold = 0; fold < nfolds; fold++)
        sound = sound && sizes[fold][0] + sizes[fold][1] > 0 && sizes[fold][0] < nharmless
            && sizes[fold][1] < naggressive;
    free(sizes);
    free(clusters);
    return sound
        || error_set(err,
                     "%zu aggressive and %zu harmless rows hold too few different texts or groups "
                     "for %zu folds; ask for fewer folds, or add rows",
                     naggressive, nharmless, nfolds);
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

void folds_free(struct folds *folds)
{
    free(folds->fold_of);
    *folds = (struct folds){0};
}
