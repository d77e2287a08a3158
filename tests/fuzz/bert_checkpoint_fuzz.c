/* The files of a checkpoint; the first byte picks which. What is accepted is then used: every
 * tensor is read, and a tokeniser must give ids within its vocabulary. */
#include "common/base/memory.h"
#include "common/learning/bert/checkpoint.h"
#include "common/learning/bert/layout.h"
#include "common/learning/bert/tokenizer_file.h"
#include "tests/fuzz/support.h"

enum { VOCABULARY = 1000 };

static void try_config(const char *path, struct error *err)
{
    struct bert_config config;
    struct named_weights tensor;

    if (!bert_config_read(&config, path, err))
        return;
    for (size_t i = 0; layout_tensor(&config, i, &tensor); i++)
        fuzz_require(tensor.offset + tensor.rows * tensor.columns <= layout_size(&config));
}

static void try_safetensors(const char *path, struct error *err)
{
    struct safetensors file;

    if (!safetensors_open(&file, path, err))
        return;
    for (uint32_t i = 0; i < file.names.count; i++) {
        const struct tensor *tensor = &file.tensors[i];
        float *values = allocate(tensor->rows * tensor->columns, sizeof *values);

        fuzz_require(tensor->bytes.data >= file.file.data
                     && span_end(tensor->bytes) <= span_end(file.file));
        if (tensor->element != ELEMENT_OTHER)
            tensor_read(tensor, 0, tensor->rows, values);
        free(values);
    }
    safetensors_close(&file);
}

static void try_tokenizer(const char *path, bool is_list, struct error *err)
{
    const struct span text = SPAN("¡Qué \uFB01n…! <s>[SEP] o\u0301\x01 東京 \u2581a İ😡");
    struct subwords subwords = {0};
    struct token_ids ids = {0};
    bool ok = is_list ? tokenizer_read_list(&subwords, path, NULL, err)
                      : tokenizer_read_json(&subwords, path, err);

    if (ok && subwords_finish(&subwords, VOCABULARY))
        subwords_encode(&subwords, text, &ids);
    for (size_t i = 0; i < ids.count; i++)
        fuzz_require(ids.ids[i] < VOCABULARY);
    free(ids.ids);
    subwords_free(&subwords);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    const char *path = fuzz_path(data + 1, size - 1);
    struct error err = {0};

    if (data[0] == 'c')
        try_config(path, &err);
    else if (data[0] == 'm')
        try_safetensors(path, &err);
    else
        try_tokenizer(path, data[0] == 'v', &err);
    return 0;
}
