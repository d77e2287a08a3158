#include "common/learning/bert/frozen.h"

#include <stdatomic.h>

#include "common/base/notice.h"

enum { MOST_BYTES = 1 << 30, TOKENS_IN_A_PASS = 1024 };

struct filling {
    struct frozen *frozen;
    const struct bert_config *config;
    const struct tensor *words;
    const struct branch_weights *weights;
    size_t *first_texts; /* by pass, and one more */
    size_t npasses;
    atomic_size_t next;
};

/* Each thread keeps its encoder, and takes passes until none is left. */
static void fill_passes(void *context, size_t thread)
{
    struct filling *filling = context;
    const struct frozen *frozen = filling->frozen;
    struct encoder *encoder = encoder_new(filling->config, filling->words, frozen);
    size_t width = filling->config->width;
    struct texts texts = {0};
    const struct pass pass = {.texts = &texts, .weights = filling->weights};

    (void)thread;
    for (size_t i; (i = filling->next++) < filling->npasses;) {
        texts_clear(&texts);
        for (size_t text = filling->first_texts[i]; text < filling->first_texts[i + 1]; text++) {
            struct span ids = names_get(&frozen->texts, (uint32_t)text);

            memcpy(texts_add(&texts, ids.len / sizeof *texts.ids), ids.data, ids.len);
        }
        floats_round(frozen->states + frozen->starts[filling->first_texts[i]] * width,
                     encoder_run_frozen(encoder, &pass), texts.ntokens * width);
        notice_progress("frozen blocks: %zu%% of the posts", 100 * i / filling->npasses);
    }
    texts_free(&texts);
    encoder_free(encoder);
}

void frozen_fill(struct frozen *frozen, const struct bert_config *config,
                 const struct tensor *words, const struct branch_weights *weights,
                 const struct texts *windows, size_t nthreads)
{
    if (windows->ntokens * config->width * sizeof *frozen->states > MOST_BYTES)
        return;

    struct filling filling = {frozen, config, words, weights,
                              .first_texts = allocate(windows->count + 1, sizeof(size_t))};
    size_t ntokens = 0, full_at = 0;

    frozen->starts = allocate(windows->count, sizeof *frozen->starts);
    for (size_t i = 0; i < windows->count; i++) {
        uint32_t fresh = frozen->texts.count;

        if (names_add(&frozen->texts, texts_bytes(windows, i)) != fresh)
            continue;
        if (ntokens >= full_at) {
            filling.first_texts[filling.npasses++] = fresh;
            full_at = ntokens + TOKENS_IN_A_PASS;
        }
        frozen->starts[fresh] = ntokens;
        ntokens += texts_length(windows, i);
    }
    filling.first_texts[filling.npasses] = frozen->texts.count;
    frozen->states = allocate_untouched(ntokens * config->width, sizeof *frozen->states);
    parallel_for(nthreads, nthreads, fill_passes, &filling);
    free(filling.first_texts);
}

void frozen_free(struct frozen *frozen)
{
    names_free(&frozen->texts);
    free(frozen->starts);
    free(frozen->states);
}
