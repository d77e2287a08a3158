/* From a checkpoint, or a stored model, to an encoder that is ready to train. */
#include "common/learning/bert/bert.h"
#include "common/learning/bert/int8_layer.h"
#include "common/learning/bert/parts.h"
#include "common/learning/bert/prune.h"

bool bert_check_checkpoint(const char *folder, struct error *err)
{
    struct checkpoint checkpoint;
    bool ok = checkpoint_open(&checkpoint, folder, err);

    checkpoint_close(&checkpoint);
    return ok;
}

/* A fault is left for bert_create to report. */
static struct bert_config config_in(const char *folder)
{
    char *path = string_printf("%s/config.json", folder);
    struct bert_config config = {0};
    struct error ignored = {0};
    bool ok = bert_config_read(&config, path, &ignored);

    free(path);
    return ok ? config : (struct bert_config){0};
}

/* A narrow encoder can take long steps. A large one cannot, and freezing its lower half saves much
 * of its time and memory. A model that is only corrected should change least. */
void bert_suit(struct network_settings *defaults, const struct branch *base)
{
    struct bert_config config =
        base != NULL ? ((const struct bert *)base)->header.config : config_in(defaults->pretrained);

    if (config.width <= 512)
        defaults->branch_rate = 2e-4;
    if (config.width >= 1024) {
        defaults->branch_rate = 5e-5;
        defaults->layer_decay = 0.92;
        defaults->frozen_blocks = config.blocks / 2;
    }
    if (base != NULL) {
        defaults->branch_rate /= 2;
        defaults->head_rate /= 3;
        defaults->frozen_blocks = config.blocks / 2;
    }
}

/* The model keeps only the positions that a window can reach. */
static bool start_from_checkpoint(struct bert *bert, struct error *err)
{
    const struct network_settings *settings = bert->settings;
    struct bert_config *config = &bert->header.config;

    if (!checkpoint_open(&bert->checkpoint, settings->pretrained, err)
        || !checkpoint_open_weights(&bert->checkpoint, settings->pretrained, err))
        return false;
    *config = bert->checkpoint.config;
    if (settings->blocks > config->blocks)
        return error_at(err, settings->pretrained, 0, "it has only %u blocks; lower --blocks",
                        config->blocks);
    if (settings->blocks > 0)
        config->blocks = (uint32_t)settings->blocks;

    size_t wanted = settings->max_tokens + NMARKS, most = bert_config_max_tokens(config);

    bert->header.max_tokens = (uint32_t)(wanted < most ? wanted : most);
    if (wanted < most)
        config->positions = config->first_position + bert->header.max_tokens + 1;
    bert->header.reading = (uint32_t)settings->reading;
    bert->words = bert->checkpoint.words;
    return true;
}

struct branch *bert_create(const struct architecture *self, const struct network_settings *settings,
                           const struct archive *base, struct error *err)
{
    struct bert *bert = allocate(1, sizeof *bert);
    struct bert_config *config = &bert->header.config;

    (void)self;
    bert->settings = settings;
    if (!(base != NULL ? bert_load_sections(bert, base, err) : start_from_checkpoint(bert, err))) {
        bert_destroy(&bert->branch);
        return NULL;
    }
    config->state_dropout = (float)settings->state_dropout;
    bert->frozen.nblocks =
        settings->frozen_blocks < config->blocks ? settings->frozen_blocks : config->blocks - 1;
    return &bert->branch;
}

static bool hold_word(void *held, struct span word, uint32_t owner)
{
    (void)owner;
    buffer_put(held, word);
    return true;
}

/* The vocabulary may yet change, so the text is kept and cut later. */
void bert_add(struct branch *branch, const struct post *post, struct texts *texts)
{
    struct bert *bert = (struct bert *)branch;
    struct word_reader reader = bert_reader(bert);

    (void)texts;
    reader.take = hold_word;
    reader.context = &bert->held;
    read_words(&reader, post);
    buffer_putc(&bert->held, '\n');
}

static void encode_held(const struct bert *bert, struct texts *texts)
{
    struct token_ids ids = {0};

    texts_clear(texts);
    for (struct span rest = buffer_span(&bert->held); rest.len > 0; ids.count = 0) {
        subwords_encode(&bert->checkpoint.subwords, span_cut(&rest, '\n'), &ids);
        texts_append(texts, ids.ids, ids.count);
    }
    free(ids.ids);
}

/* Returns the old id of each piece that is left. */
static uint32_t *prune(struct bert *bert, struct texts *texts)
{
    size_t vocabulary = bert->header.config.vocabulary;
    uint32_t *uses = allocate(vocabulary, sizeof *uses);

    for (size_t i = 0; i < texts->ntokens; i++)
        uses[texts->ids[i]]++;

    uint32_t *old_ids =
        subwords_prune(&bert->checkpoint.subwords, &vocabulary, uses, bert->settings->pieces);

    bert->header.config.vocabulary = (uint32_t)vocabulary;
    encode_held(bert, texts);
    free(uses);
    return old_ids;
}

/* Copies the rows of `old_ids`, or all if that is NULL. They are rounded now if they ever will be,
 * so that training sees them as prediction does. */
static void copy_words(struct bert *bert, const uint32_t *old_ids)
{
    const struct tensor old = bert->words;
    enum element element = bert->settings->storage == STORAGE_FLOAT32 ? old.element : ELEMENT_INT8;
    size_t rows = bert->header.config.vocabulary, size = row_size(element, old.columns);
    float *values = allocate(old.columns, sizeof *values);

    bert->own_words = allocate_untouched(rows, size);
    for (size_t row = 0; row < rows; row++) {
        size_t from = old_ids != NULL ? old_ids[row] : row;
        char *to = bert->own_words + row * size;

        if (element == old.element) {
            memcpy(to, old.bytes.data + from * size, size);
            continue;
        }
        tensor_read(&old, from, 1, values);

        float scale = int8_round(values, old.columns, (int8_t *)to + sizeof(float));

        memcpy(to, &scale, sizeof scale);
    }
    bert->words = (struct tensor){element, rows, old.columns, {bert->own_words, rows * size}};
    bert->header.word_element = element;
    free(values);
}

bool bert_complete(struct branch *branch, struct texts *texts, struct error *err)
{
    struct bert *bert = (struct bert *)branch;

    (void)err;
    encode_held(bert, texts);

    uint32_t *old_ids = bert->settings->pieces > 0 ? prune(bert, texts) : NULL;

    copy_words(bert, old_ids);
    bert_describe(bert, bert->settings->precision);
    buffer_free(&bert->held);
    free(old_ids);
    return true;
}

/* The file is as large as the network, so it is not kept open through training. */
bool bert_initialise(struct branch *branch, const struct texts *texts, struct subset training,
                     struct branch_weights *weights, struct random *random, struct error *err)
{
    struct bert *bert = (struct bert *)branch;
    struct checkpoint *checkpoint = &bert->checkpoint;

    (void)texts;
    (void)training;
    (void)random;
    if (checkpoint->words.rows == 0
        && !checkpoint_open_weights(checkpoint, bert->settings->pretrained, err)) {
        checkpoint_close_weights(checkpoint);
        return false;
    }
    checkpoint_read_weights(checkpoint, &bert->header.config, weights->values);
    checkpoint_close_weights(checkpoint);
    return true;
}

void bert_precompute(struct branch *branch, const struct texts *texts,
                     const struct branch_weights *weights, size_t nthreads)
{
    struct bert *bert = (struct bert *)branch;
    struct texts windows = {0};

    if (bert->frozen.nblocks == 0 || bert->frozen.states != NULL)
        return;
    for (size_t text = 0; text < texts->count; text++)
        for (size_t i = 0; i < windows_count(&branch->windowing, whole_text(texts, text)); i++)
            window_put(&branch->windowing,
                       windows_at(&branch->windowing, whole_text(texts, text), i), &windows);
    frozen_fill(&bert->frozen, &bert->header.config, &bert->words, weights, &windows, nthreads);
    texts_free(&windows);
}
