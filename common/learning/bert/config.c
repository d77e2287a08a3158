#include "common/learning/bert/config.h"

#include "common/learning/bert/json_file.h"

enum { MAX_BLOCKS = 256, MAX_WIDTH = 1 << 16, MAX_ROWS = 1 << 24 };

static bool within(uint32_t value, uint32_t max)
{
    return value >= 1 && value <= max;
}

static bool is_rate(float value)
{
    return value >= 0 && value < 1;
}

bool bert_config_is_sound(const struct bert_config *config)
{
    return within(config->blocks, MAX_BLOCKS) && within(config->width, MAX_WIDTH)
        && within(config->heads, config->width) && config->width % config->heads == 0
        && within(config->inner, MAX_WIDTH) && within(config->vocabulary, MAX_ROWS)
        && within(config->segments, MAX_ROWS) && within(config->positions, MAX_ROWS)
        && config->positions > 2 && config->first_position < config->positions - 2
        && config->norm_epsilon > 0 && is_rate(config->norm_epsilon)
        && is_rate(config->state_dropout) && is_rate(config->attention_dropout);
}

/* A setting that, if present, must have the one value that we implement. */
static bool require(const struct json *root, const char *key, const char *supported,
                    const char *path, struct error *err)
{
    const char *found = json_string(json_member(root, key), supported);

    return strcmp(found, supported) == 0
        || error_at(err, path, 0, "%s is \"%.60s\"; only \"%s\" is supported", key, found,
                    supported);
}

static bool check_architecture(const struct json *root, const char *type, const char *path,
                               struct error *err)
{
    if (strcmp(type, "bert") != 0 && strcmp(type, "roberta") != 0
        && strcmp(type, "xlm-roberta") != 0)
        return error_at(err, path, 0,
                        "model_type is \"%.60s\"; only \"bert\", \"roberta\" and "
                        "\"xlm-roberta\" are supported",
                        type);
    if (json_flag(json_member(root, "is_decoder"), false))
        return error_at(err, path, 0, "is_decoder is set; only encoders are supported");
    return require(root, "hidden_act", "gelu", path, err)
        && require(root, "position_embedding_type", "absolute", path, err);
}

static bool read_size(const struct json *root, const char *key, uint32_t *size, const char *path,
                      struct error *err)
{
    size_t value;

    if (!json_size(json_member(root, key), MAX_ROWS, &value))
        return error_at(err, path, 0, "%s is missing or not a size; download it again", key);
    *size = (uint32_t)value;
    return true;
}

static bool read_shape(struct bert_config *config, const struct json *root, const char *path,
                       struct error *err)
{
    const char *type = json_string(json_member(root, "model_type"), "");

    /* The defaults are those of transformers. */
    *config = (struct bert_config){
        .norm_epsilon = (float)json_number(json_member(root, "layer_norm_eps"), 1e-12),
        .attention_dropout =
            (float)json_number(json_member(root, "attention_probs_dropout_prob"), 0.1),
    };
    if (!check_architecture(root, type, path, err))
        return false;
    if (strcmp(type, "bert") != 0) {
        if (!read_size(root, "pad_token_id", &config->first_position, path, err))
            return false;
        config->first_position++;
    }
    return read_size(root, "num_hidden_layers", &config->blocks, path, err)
        && read_size(root, "hidden_size", &config->width, path, err)
        && read_size(root, "num_attention_heads", &config->heads, path, err)
        && read_size(root, "intermediate_size", &config->inner, path, err)
        && read_size(root, "vocab_size", &config->vocabulary, path, err)
        && read_size(root, "type_vocab_size", &config->segments, path, err)
        && read_size(root, "max_position_embeddings", &config->positions, path, err);
}

bool bert_config_read(struct bert_config *config, const char *path, struct error *err)
{
    struct json_file file;
    bool ok = json_file_read(&file, path, err) && read_shape(config, file.root, path, err)
        && (bert_config_is_sound(config)
            || error_at(err, path, 0, "its numbers describe no encoder; download it again"));

    json_file_close(&file);
    return ok;
}
