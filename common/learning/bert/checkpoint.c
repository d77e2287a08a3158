#include "common/learning/bert/checkpoint.h"

#include <stdio.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/learning/bert/layout.h"
#include "common/learning/bert/tokenizer_file.h"
#include "common/learning/neural/floats.h"

/* The path of a file in the folder, to be freed, or NULL if it is not there. */
static char *find_file(const char *folder, const char *name)
{
    char *path = string_printf("%s/%s", folder, name);

    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

static bool open_config(struct checkpoint *checkpoint, const char *folder, struct error *err)
{
    char *path = find_file(folder, "config.json");
    bool ok = path != NULL
        ? bert_config_read(&checkpoint->config, path, err)
        : error_at(err, folder, 0,
                   "not a folder with a config.json; make checkpoint downloads one");

    free(path);
    return ok;
}

static bool open_tokenizer(struct checkpoint *checkpoint, const char *folder, struct error *err)
{
    struct subwords *subwords = &checkpoint->subwords;
    char *json = find_file(folder, "tokenizer.json");
    char *list = find_file(folder, "vocab.txt");
    char *settings = find_file(folder, "tokenizer_config.json");
    bool ok;

    if (json != NULL)
        ok = tokenizer_read_json(subwords, json, err);
    else if (list != NULL)
        ok = tokenizer_read_list(subwords, list, settings, err);
    else
        ok = error_at(err, folder, 0, "no tokenizer.json or vocab.txt; download one of them");
    if (ok && !subwords_finish(subwords, checkpoint->config.vocabulary))
        ok = error_at(err, json != NULL ? json : list, 0,
                      "damaged, or made for another encoder than this one of %u tokens; "
                      "download it again",
                      checkpoint->config.vocabulary);
    free(json);
    free(list);
    free(settings);
    return ok;
}

static bool refuse_other_weights(const char *folder, struct error *err)
{
    static const char *const others[][2] = {
        {"model.safetensors.index.json", "weights in shards"},
        {"pytorch_model.bin", "a pickle, which can run code when read"},
        {"tf_model.h5", "TensorFlow weights"},
        {"flax_model.msgpack", "Flax weights"},
        {"model.onnx", "an ONNX graph"},
    };

    for (size_t i = 0; i < COUNT_OF(others); i++) {
        char *path = find_file(folder, others[i][0]);

        if (path != NULL) {
            error_format(err, path, 0, "%s; convert it to one model.safetensors", others[i][1]);
            free(path);
            return false;
        }
    }
    return error_at(err, folder, 0, "no model.safetensors; download it");
}

static bool open_weights(struct checkpoint *checkpoint, const char *folder, struct error *err)
{
    char *path = find_file(folder, "model.safetensors");
    bool ok = path != NULL ? safetensors_open(&checkpoint->file, path, err)
                           : refuse_other_weights(folder, err);

    free(path);
    return ok;
}

/* A model saved with a head prefixes its encoder's names, and one converted from TensorFlow
 * calls a norm's weights gamma and beta. */
static const struct tensor *find_tensor(const struct safetensors *file, const char *name)
{
    static const char *const prefixes[] = {"", "bert.", "roberta."};
    static const char *const endings[][2] = {
        {"", ""}, {"Norm.weight", "Norm.gamma"}, {"Norm.bias", "Norm.beta"}};
    const struct tensor *tensor = NULL;

    for (size_t i = 0; tensor == NULL && i < COUNT_OF(prefixes) * COUNT_OF(endings); i++) {
        const char *const *ending = endings[i % COUNT_OF(endings)];
        char published[128];

        if (!span_ends(span_of(name), ending[0]))
            continue;
        snprintf(published, sizeof published, "%s%.*s%s", prefixes[i / COUNT_OF(endings)],
                 (int)(strlen(name) - strlen(ending[0])), name, ending[1]);
        tensor = safetensors_find(file, published);
    }
    return tensor;
}

static bool is_finite(const struct tensor *tensor)
{
    float *values = allocate(tensor->columns, sizeof *values);
    bool finite = true;

    for (size_t row = 0; finite && row < tensor->rows; row++) {
        tensor_read(tensor, row, 1, values);
        finite = floats_are_finite(values, tensor->columns);
    }
    free(values);
    return finite;
}

static bool check_tensor(const struct safetensors *file, const struct named_weights *wanted,
                         struct error *err)
{
    const struct tensor *tensor = find_tensor(file, wanted->name);

    if (tensor == NULL)
        return error_at(err, file->path, 0, "no tensor %s; does it belong with this config.json?",
                        wanted->name);
    if (tensor->element == ELEMENT_OTHER)
        return error_at(
            err, file->path, 0,
            "%s is not a matrix of F32, F16 or BF16; use weights that are not quantised",
            wanted->name);
    if (tensor->rows != wanted->rows || tensor->columns != wanted->columns)
        return error_at(err, file->path, 0,
                        "%s is %zu x %zu, but config.json makes it %zu x %zu; download both again",
                        wanted->name, tensor->rows, tensor->columns, wanted->rows, wanted->columns);
    return is_finite(tensor)
        || error_at(err, file->path, 0, "damaged: %s holds infinity or NaN; download it again",
                    wanted->name);
}

static bool check_tensors(struct checkpoint *checkpoint, struct error *err)
{
    const struct bert_config *config = &checkpoint->config;
    struct named_weights wanted = {"embeddings.word_embeddings.weight", 0, config->vocabulary,
                                   config->width};

    if (!check_tensor(&checkpoint->file, &wanted, err))
        return false;
    checkpoint->words = *find_tensor(&checkpoint->file, wanted.name);
    for (size_t i = 0; layout_tensor(config, i, &wanted); i++)
        if (!check_tensor(&checkpoint->file, &wanted, err))
            return false;
    return true;
}

bool checkpoint_open(struct checkpoint *checkpoint, const char *folder, struct error *err)
{
    *checkpoint = (struct checkpoint){0};
    if (open_config(checkpoint, folder, err) && open_tokenizer(checkpoint, folder, err))
        return true;
    checkpoint_close(checkpoint);
    return false;
}

bool checkpoint_open_weights(struct checkpoint *checkpoint, const char *folder, struct error *err)
{
    return open_weights(checkpoint, folder, err) && check_tensors(checkpoint, err);
}

void checkpoint_close_weights(struct checkpoint *checkpoint)
{
    safetensors_close(&checkpoint->file);
    checkpoint->words = (struct tensor){0};
}

void checkpoint_close(struct checkpoint *checkpoint)
{
    subwords_free(&checkpoint->subwords);
    safetensors_close(&checkpoint->file);
    *checkpoint = (struct checkpoint){0};
}

void checkpoint_read_weights(const struct checkpoint *checkpoint, const struct bert_config *shape,
                             float *weights)
{
    struct named_weights wanted;

    for (size_t i = 0; layout_tensor(shape, i, &wanted); i++)
        tensor_read(find_tensor(&checkpoint->file, wanted.name), 0, wanted.rows,
                    weights + wanted.offset);
}
